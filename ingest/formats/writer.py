"""Builds a document's text, markup and links, one run at a time."""

import re
from dataclasses import replace
from itertools import pairwise

from ingest.converters.text import title_span
from ingest.document import Document, Image, Link
from ingest.formats.metadata import Metadata
from ingest.garbage import discard_text
from ingest.markup import Markup, Span
from ingest.urls import canonical

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
_INVISIBLE = re.compile("[\xad\ufeff\ufffe\uffff]")
# A place in the same file, a cell of another sheet, or a path on the author's own disk.
_NOT_A_URL = re.compile(r"#|[^/:]*![$A-Z]+\$?\d|[a-zA-Z]:|\\\\|\Z")
_TITLE_WITHIN = 2000


class Writer:
    """Builds a `Document` whose text has collapsed white space and one line for each block."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._parts: list[str] = []
        self._length = 0
        self._controls = 0
        self._gap = ""  # what goes before the next text, if more comes
        self._spans: dict[str, list[Span]] = {"heading": [], "bold": [], "italic": []}
        self._ends: list[int] = []
        self._main_end = 0
        self._links: dict[Link, None] = {}
        self._targets: set[str] = set()
        self._images: dict[str, Image] = {}

    def __len__(self) -> int:
        return self._length

    def write(self, text: str, *, heading: bool = False, bold: bool = False, italic: bool = False) -> None:
        text, controls = _CONTROL.subn("", _INVISIBLE.sub("", text))
        self._controls += controls
        if text[:1].isspace():
            self._gap = self._gap or " "
        if words := " ".join(text.split()):
            start = self._add(words)
            for kind, applies in (("heading", heading), ("bold", bold), ("italic", italic)):
                if applies:
                    self._mark(kind, start, self._length)
            self._gap = " " if text[-1].isspace() else ""

    def end_block(self) -> None:
        if self._length and self._ends[-1:] != [self._length]:
            self._ends.append(self._length)
        self._gap = "\n"

    def block(self, text: str, *, heading: bool = False) -> None:
        self.end_block()
        self.write(text, heading=heading)
        self.end_block()

    def end_main(self) -> None:
        """Ends the main text. What is written after it, such as headers and footers, is only in the whole text."""
        self.end_block()
        self._main_end = self._length

    def link(self, href: str, text: str = "", *, position: str = "a@href", rel: str = "") -> None:
        """Adds a link, unless it is invalid or internal, or has no text and repeats a target."""
        target = None if _NOT_A_URL.match(href.strip()) else canonical(href, self._url)
        text = " ".join(_CONTROL.sub("", _INVISIBLE.sub("", text)).split())
        if target and (text or target not in self._targets):
            self._targets.add(target)
            self._links[Link(target, text, position=position, rel=rel)] = None

    def include(self, page: Document) -> None:
        """Adds the body of an HTML page, with its markup, links and images."""
        markup = page.markup or Markup()
        skipped = markup.title[0][1] + 1 if markup.title and markup.title[0][0] == 0 else 0
        self.end_block()
        if body := page.text[skipped:]:
            shift = self._add(body) - skipped
            for kind in self._spans:
                for start, end in getattr(markup, kind):
                    if start >= skipped:
                        self._mark(kind, start + shift, end + shift)
            self._ends += [end + shift for end in markup.ends if end > skipped]
            self.end_block()
        for link in page.links:
            self.link(link.target, link.text, position=link.position, rel=link.rel)
        for image in page.images:
            if image.url not in self._images or not self._images[image.url].alt_text:
                self._images[image.url] = image

    def document(self, metadata: Metadata, *problems: str) -> Document:
        """The result. Where the metadata has no title, the first line is the title if it looks like one."""
        self.end_block()
        text = "".join(self._parts)
        document = metadata.document()
        first = text.partition("\n")[0]
        title = document.title or (Metadata(title=first).document().title if title_span(first) else None)
        spans = {kind: tuple(found) for kind, found in self._spans.items()}
        ends = tuple(end for before, end in pairwise([0, *self._ends]) if end > before)
        main = ((0, self._main_end),) if 0 < self._main_end < len(text) else ()
        markup = Markup(title=_title_line(text, title), main=main, ends=ends, **spans)
        links, images = tuple(self._links), tuple(self._images.values())
        document = replace(
            document,
            text=text,
            main_text=text[: self._main_end] if main else None,
            markup=markup,
            title=title,
            links=links,
            images=images,
            problems=problems,
        )
        # Where glyph numbers are taken for characters, the space at least becomes a control character.
        return discard_text(document) if self._controls > 5 + len(text) / 10 else document

    def _add(self, text: str) -> int:
        """Appends text after the pending gap, and returns where it starts."""
        gap = self._gap if self._length else ""
        self._parts += (gap, text)
        self._length += len(gap) + len(text)
        return self._length - len(text)

    def _mark(self, kind: str, start: int, end: int) -> None:
        spans = self._spans[kind]
        if spans and (spans[-1][1] == start or (spans[-1][1] == start - 1 and self._gap == " ")):
            start = spans.pop()[0]
        spans.append((start, end))


def _title_line(text: str, title: str | None) -> tuple[Span, ...]:
    """The span of the line near the start of the text that is the title, if there is one."""
    start = f"\n{text[:_TITLE_WITHIN]}\n".find(f"\n{title}\n")
    return ((start, start + len(title)),) if title and start >= 0 else ()
