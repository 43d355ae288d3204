"""Flash (SWF File Format Specification, version 19): the text that a movie draws, and the URLs that it opens."""

import lzma
import re
import zlib
from collections.abc import Iterator

from ingest.converters.base import Content
from ingest.document import Document
from ingest.encoding import decode
from ingest.formats.metadata import Metadata, xmp
from ingest.formats.swf import CutShortError, Reader
from ingest.formats.writer import Writer
from ingest.html import read_fragment
from ontology.errors import DocumentError

_FONT_INFO, _FONT_INFO_2, _FONTS = 13, 62, (48, 75)
_TEXT, _TEXT_2, _EDIT_TEXT, _SPRITE, _METADATA = 11, 33, 37, 39, 77
_ACTIONS, _INIT_ACTIONS, _BUTTON, _BUTTON_2, _ABC = 12, 59, 7, 34, 82
_GET_URL, _CONSTANT_POOL, _PUSH = 0x83, 0x88, 0x96
_PUSHED_SIZES = {1: 4, 2: 0, 3: 0, 4: 1, 5: 1, 6: 8, 7: 4, 8: 1, 9: 2}
_URL = re.compile(r"(?:https?://|mailto:)\S+")
_PROSE = re.compile(r"[^\W\d_]{2}[,.:!?]? [^\W\d_]")
_NAMESPACES = ("http://adobe.com/AS3/", "http://www.adobe.com/2006/", "http://www.w3.org/")


def read(content: Content) -> Document:
    movie = Reader(_inflate(content))
    writer = Writer(content.url)
    fonts: dict[int, list[int]] = {}
    metadata = Metadata()
    problems = set()
    try:
        movie.rectangle()
        movie.take(4)  # frame rate and count
        for kind, tag in _tags(movie):
            try:
                if kind == _METADATA:
                    metadata = xmp(tag.string(), content.limits)
                else:
                    _read_tag(kind, tag, fonts, writer, content)
            except CutShortError:
                problems.add("damaged tag")
    except CutShortError:
        problems.add("truncated")
    return writer.document(metadata, *sorted(problems))


def _inflate(content: Content) -> bytes:
    """The movie's bytes after its 8-byte header, decompressed."""
    body, most = content.body, content.limits.decompressed + 1
    try:
        if body.startswith(b"C"):
            movie = zlib.decompressobj().decompress(body[8:], most)
        elif body.startswith(b"Z"):  # an .lzma stream without its length field
            stream = body[12:17] + b"\xff" * 8 + body[17:]
            movie = lzma.LZMADecompressor(lzma.FORMAT_ALONE, memlimit=1 << 30).decompress(stream, most)
        else:
            return body[8:]
    except (zlib.error, lzma.LZMAError) as error:
        raise DocumentError("corrupt", f"the movie cannot be decompressed: {error}") from error
    content.limits.check_decompressed(len(movie))
    return movie


def _tags(movie: Reader) -> Iterator[tuple[int, Reader]]:
    """Each tag's kind and body. A sprite's own tags follow its header, so they are simply read on."""
    while movie.has_more():
        kind, length = divmod(movie.number(2), 64)
        length = movie.number(4) if length == 63 else length
        if kind == _SPRITE:
            movie.take(4)
        elif length:
            yield kind, Reader(movie.take(length))


def _read_tag(kind: int, tag: Reader, fonts: dict[int, list[int]], writer: Writer, content: Content) -> None:
    if kind in (_FONT_INFO, _FONT_INFO_2, *_FONTS):
        font = tag.number(2)
        fonts[font] = _font_codes(tag) if kind in _FONTS else _font_info_codes(tag, kind)
    elif kind in (_TEXT, _TEXT_2):
        writer.block("".join(_drawn_text(tag, kind, fonts)))
    elif kind == _EDIT_TEXT:
        text, is_html = _field_text(tag)
        if is_html:
            writer.include(read_fragment(text, content.url, limits=content.limits))
        else:
            writer.block(text)
    else:
        for string, is_url in _script_strings(kind, tag):
            if is_url or _URL.fullmatch(string):
                if not string.startswith(_NAMESPACES) and not string.lower().startswith(("fscommand:", "javascript:")):
                    writer.link(string)
            elif _PROSE.search(string):
                writer.block(string)


def _font_codes(tag: Reader) -> list[int]:
    """The character of each glyph."""
    flags = tag.number(2)
    tag.take(tag.number(1))  # name
    glyphs, offset_size = tag.number(2), 4 if flags & 0x08 else 2
    if not glyphs:
        return []
    tag.take(glyphs * offset_size)
    tag.take(max(0, tag.number(offset_size) - (glyphs + 1) * offset_size))  # shapes
    return [tag.number(2 if flags & 0x04 else 1) for _ in range(glyphs)]


def _font_info_codes(tag: Reader, kind: int) -> list[int]:
    tag.take(tag.number(1))  # name
    size = 2 if tag.number(2 if kind == _FONT_INFO_2 else 1) & 0x01 else 1
    codes = []
    while tag.has_more():
        codes.append(tag.number(size))
    return codes


def _drawn_text(tag: Reader, kind: int, fonts: dict[int, list[int]]) -> Iterator[str]:
    tag.take(2)
    tag.rectangle()
    tag.matrix()
    glyph_bits, advance_bits = tag.take(2)
    codes: list[int] = []
    line = None
    while flags := tag.number(1):
        if flags & 0x08:
            codes = fonts.get(tag.number(2), [])
        tag.take(((4 if kind == _TEXT_2 else 3) if flags & 0x04 else 0) + (2 if flags & 0x01 else 0))  # colour, x
        if flags & 0x02 and line != (line := tag.number(2)):
            yield " "
        tag.take(2 if flags & 0x08 else 0)  # height
        for _ in range(tag.number(1)):
            glyph = tag.bits(glyph_bits)
            tag.bits(advance_bits)
            if glyph < len(codes) and not 0xD800 <= codes[glyph] < 0xE000:
                yield chr(codes[glyph])


def _field_text(tag: Reader) -> tuple[str, bool]:
    """A text field's first content, and whether it is HTML."""
    tag.take(2)
    tag.rectangle()
    first, second = tag.take(2)
    tag.take(2 if first & 0x01 else 0)  # font
    if second & 0x80:
        tag.string()  # font class
    optional = ((first & 0x01 or second & 0x80, 2), (first & 0x04, 4), (first & 0x02, 2), (second & 0x20, 9))
    tag.take(sum(size for present, size in optional if present))  # height, colour, length, layout
    tag.string()  # variable
    return decode(tag.string()) if first & 0x80 else "", bool(second & 0x02)


def _script_strings(kind: int, tag: Reader) -> Iterator[tuple[str, bool]]:
    """The strings in a tag's scripts, each with whether it is known to be a URL."""
    if kind in (_ACTIONS, _INIT_ACTIONS):
        tag.take(2 if kind == _INIT_ACTIONS else 0)
        yield from _action_strings(tag)
    elif kind == _BUTTON:
        tag.take(2)
        while tag.number(1):  # how it looks in each state
            tag.take(4)
            tag.matrix()
        yield from _action_strings(tag)
    elif kind == _BUTTON_2:
        tag.take(3)
        tag.take(max(0, (offset := tag.number(2)) - 2))
        while offset and tag.has_more():
            tag.take(4)  # size and condition
            yield from _action_strings(tag)
    elif kind == _ABC:
        yield from ((string, False) for string in _abc_strings(tag))


def _action_strings(script: Reader) -> Iterator[tuple[str, bool]]:
    while script.has_more() and (code := script.number(1)):
        action = Reader(script.take(script.number(2)) if code & 0x80 else b"")
        if code == _GET_URL:
            yield decode(action.string()), True
        elif code == _CONSTANT_POOL:
            yield from ((decode(action.string()), False) for _ in range(action.number(2)))
        while code == _PUSH and action.has_more():
            if value_type := action.number(1):
                action.take(_PUSHED_SIZES.get(value_type, 0))
            else:
                yield decode(action.string()), False


def _abc_strings(tag: Reader) -> Iterator[str]:
    """The strings in an ActionScript 3 constant pool, whose counts are each one more than the entries written."""
    tag.take(4)
    tag.string()  # name
    tag.take(4)  # version
    for _ in ("signed", "unsigned"):
        for _ in range(tag.varying() - 1):
            tag.varying()
    tag.take(8 * max(0, tag.varying() - 1))  # doubles
    for _ in range(tag.varying() - 1):
        yield tag.take(tag.varying()).decode("utf-8", "replace")
