"""Rich Text Format 1.9, read in one pass in which each group inherits its parent's state.

striprtf 0.0.35 misses 11 of the 71 distinct words of the three sample files, drops footnotes, shows hidden text, fails
on some Shift JIS, and gives no properties or markup. rtfparse gives only a tree of control words.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats.code_pages import decode
from ingest.formats.metadata import Metadata
from ingest.formats.writer import Writer

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_HYPERLINK = re.compile(r'\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\]\S*))')
_CHARACTERS = {
    **{"tab": " ", "line": " ", "~": " ", "emspace": " ", "enspace": " ", "_": "-", "emdash": "—", "endash": "–"},
    **{"bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
}
_BLOCK_ENDS = {"par", "sect", "page", "cell", "nestcell", "row", "\n", "\r"}
_PROPERTIES = {"title", "author", "subject", "keywords", "doccomm"}
# Text that stands beside the body, and is written after it.
_ASIDES = {"footnote", "annotation", "shptxt", "dptxbxtext"} | {
    margin + page for margin in ("header", "footer") for page in ("", "l", "r", "f")
}
_UNSEEN = {"info", "colortbl", "stylesheet", "pict", "listtext", "pntext", "nonesttables", "shprslt", "sp", "xe", "tc"}
_CODE_PAGES = {"mac": 10000, "pc": 437, "pca": 850}
# The code page of each font character set. The rest use the document's.
_CHARSETS = {
    **{77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258},
    **{0: 1252, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437, 255: 850},
}


@dataclass(frozen=True)
class _State:
    destination: str = "body"
    font: int | None = None
    substitutes: int = 1
    """How many characters follow each Unicode one, for readers that know no Unicode."""
    bold: bool = False
    italic: bool = False
    heading: bool = False
    hidden: bool = False
    href: str = ""


def read(content: Content) -> Document:
    reader = _Reader(content)
    reader.read()
    writer = Writer(content.url)
    for destination in ("body", "aside"):
        anchor: list[str] = []
        runs = reader.runs[destination]
        for (text, state), (_, following) in zip(runs, [*runs[1:], ("", _State())], strict=False):
            if text == "\n":
                writer.end_block()
            writer.write(text, heading=state.heading, bold=state.bold, italic=state.italic)
            anchor += [text] if state.href else []
            if state.href and state.href != following.href:
                writer.link(state.href, "".join(anchor))
                anchor = []
        writer.end_block()
    for href in reader.hrefs:
        writer.link(href)
    return writer.document(reader.metadata())


class _Reader:
    """Gathers the runs of text of each destination: the body, the asides, and each property."""

    def __init__(self, content: Content) -> None:
        self.runs: dict[str, list[tuple[str, _State]]] = defaultdict(list)
        self.hrefs: list[str] = []
        self._content = content
        self._state = _State()
        self._outer: list[_State] = []
        self._code_page = 1252
        self._fonts: dict[int | None, int] = {}
        self._default_font: int | None = None
        self._created: dict[str, int] = {}
        self._bytes = bytearray()  # a character may take two tokens, so text is decoded when something else comes
        self._units = bytearray()
        self._to_skip = 0
        self._starred = False

    def read(self) -> None:
        body, position = self._content.body, self._content.body.find(b"{")
        while token := _TOKEN.search(body, position):
            position = token.end()
            if token["text"] or token["hex"] or token["symbol"] in (b"\\", b"{", b"}"):
                self._add_bytes(token["text"] or token["symbol"] or bytes.fromhex(token["hex"].decode()))
            elif token["word"] == b"u":
                self._flush(self._bytes)
                self._units += (int(token["number"] or 0) & 0xFFFF).to_bytes(2, "little")
                self._to_skip = self._state.substitutes
            elif token["word"] == b"bin":
                position += max(0, int(token["number"] or 0))
            elif token["word"] == b"uc":
                self._state = replace(self._state, substitutes=max(0, int(token["number"] or 0)))
            else:
                self._flush(self._bytes or self._units)
                self._to_skip = 0
                if token["brace"]:
                    self._group(opens=token["brace"] == b"{")
                    if not self._outer:
                        return
                else:
                    number = int(token["number"]) if token["number"] else None
                    self._control((token["word"] or token["symbol"]).decode("latin-1"), number)
        self._flush(self._bytes or self._units)

    def metadata(self) -> Metadata:
        def value(name: str) -> str:
            return "".join(text for text, _ in self.runs[name])

        day = "{:04}-{:02}-{:02}".format(*(self._created.get(unit, 0) for unit in ("yr", "mo", "dy")))
        return Metadata(
            value("title"), [value("author")], day, value("doccomm") or value("subject"), [value("keywords")]
        )

    def _add_bytes(self, data: bytes) -> None:
        kept = data[self._to_skip :]
        self._to_skip -= len(data) - len(kept)
        if kept and self._state.destination != "unseen":
            self._flush(self._units)
            self._bytes += kept

    def _flush(self, pending: bytearray) -> None:
        if pending:
            font = self._default_font if self._state.font is None else self._state.font
            if pending is self._units:
                self._emit(pending.decode("utf-16-le", "replace"))
            else:
                self._emit(decode(bytes(pending), self._fonts.get(font, self._code_page)))
            pending.clear()

    def _emit(self, text: str) -> None:
        if self._state.destination != "unseen" and not self._state.hidden:
            self.runs[self._state.destination].append((text, self._state))

    def _group(self, *, opens: bool) -> None:
        self._starred = False
        if opens:
            self._outer.append(self._state)
            self._content.limits.check_depth(len(self._outer))
        elif self._outer:
            self._state = self._outer.pop()

    def _control(self, word: str, number: int | None) -> None:
        starred, self._starred = self._starred, word == "*"
        if self._state.destination == "unseen" and word not in _PROPERTIES | {"creatim", "ud"}:
            return
        if destination := self._destination(word, starred):
            self._state = replace(self._state, destination=destination)
            if destination == "aside":
                self._emit("\n")
            elif destination != "body":
                self.runs[destination] = []  # a property may come twice, the second time in Unicode
        elif word in _CHARACTERS or word in _BLOCK_ENDS:
            self._emit(_CHARACTERS.get(word, "\n"))
        elif word == "fldrslt":
            link = _HYPERLINK.match("".join(text for text, _ in self.runs.pop("fldinst", [])))
            if link:
                self.hrefs.append(link[1] or link[2] or "")
                self._state = replace(self._state, href=self.hrefs[-1])
        else:
            self._setting(word, number)

    def _destination(self, word: str, starred: bool) -> str | None:
        if word in _PROPERTIES or word in ("fonttbl", "fldinst", "creatim"):
            return word
        if word in _ASIDES:
            return "aside"
        # A starred group is one that a reader may skip. These hold text all the same.
        return "unseen" if word in _UNSEEN or (starred and word not in ("ud", "shpinst", "do")) else None

    def _setting(self, word: str, number: int | None) -> None:
        state, on = self._state, number != 0
        match word:
            case "b":
                self._state = replace(state, bold=on)
            case "i":
                self._state = replace(state, italic=on)
            case "v" | "deleted":
                self._state = replace(state, hidden=on)
            case "f":
                self._state = replace(state, font=number)
            case "plain":
                self._state = replace(state, bold=False, italic=False, hidden=False, font=None)
            case "outlinelevel" | "pard":
                self._state = replace(state, heading=word != "pard" and (number or 0) < 9)
            case "deff":
                self._default_font = number
            case "fcharset" if number in _CHARSETS:
                self._fonts[state.font] = _CHARSETS[number]
            case "ansicpg" | "mac" | "pc" | "pca":
                self._code_page = _CODE_PAGES.get(word, number or 1252)
            case "yr" | "mo" | "dy" if state.destination == "creatim":
                self._created[word] = number or 0
