"""One walk over a page's tree gives its visible text, cut into blocks, and the stretch that each element covers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ingest.dom import Element, Text, Tree
from ingest.markup import Markup, Span

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_MARKS = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite", "dfn", "var"), "italic"),
}
# https://html.spec.whatwg.org/multipage/rendering.html
_BLOCKS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "dir"),
    *("div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend"),
    *("li", "listing", "main", "marquee", "menu", "nav", "noscript", "ol", "p", "plaintext", "pre", "search"),
    *("section", "summary", "table", "td", "th", "tr", "ul", "xmp"),
}
_PREFORMATTED = frozenset({"listing", "plaintext", "pre", "xmp"})
_WITHOUT_TEXT = frozenset({
    *("annotation", "annotation-xml", "audio", "canvas", "datalist", "head", "iframe", "link", "meta", "noembed"),
    *("noframes", "rp", "rt", "script", "source", "style", "svg", "template", "title", "video"),
})  # fmt: skip
_INLINE_OBJECTS = frozenset({"br", "button", "img", "input", "select", "textarea"})
_WIDEST_GAP = 200
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Box:
    """A visible element, and the stretch of the text that it covers, which may have white space at its edges."""

    element: Element
    tag: str
    parent: "Box | None"
    start: int
    end: int = 0

    def lineage(self) -> Iterator["Box"]:
        """This box and those around it, from the inside out."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, list item or other run of text between the edges of block elements."""

    box: Box
    """The innermost element that holds all of it."""
    start: int
    end: int = 0
    size: int = 0
    linked: int = 0
    """How many of its characters are in links."""


@dataclass(frozen=True)
class Layout:
    """A page's visible text, which is its `<title>` and then each block on a line of its own."""

    text: str
    title: str
    blocks: list[Block]
    """All but the title."""
    boxes: list[Box]
    """One for each `time` and each element that is not empty, in the order of their start tags."""
    marked: dict[str, list[Box]]
    """The boxes of each "heading", "bold" and "italic" element."""
    images: list[int]
    """The offset in the text of each image."""
    controls: list[int]
    """The offset of each button and form field."""

    @cached_property
    def box_of(self) -> dict[Element, Box]:
        """The box of each visible element."""
        return {box.element: box for box in self.boxes}

    def boxes_of(self, elements: Iterable[Element]) -> list[Box]:
        """The boxes of those elements that are visible."""
        return [box for element in elements if (box := self.box_of.get(element))]

    def box_around(self, element: Element) -> Box:
        """The box of an element, or else of its nearest ancestor that has one."""
        outers = (outer for outer in (element, *element.ancestors) if isinstance(outer, Element))
        return next(filter(None, map(self.box_of.get, outers)), self.boxes[0])

    def text_of(self, box: Box) -> str:
        """An element's visible text, on one line."""
        return squeezed(self.text[box.start : box.end])

    def markup(self, main: Iterable[Span]) -> Markup:
        """The runs of the text."""
        title = ((0, len(self.title)),) if self.title else ()
        runs = {kind: self._joined([(box.start, box.end) for box in boxes]) for kind, boxes in self.marked.items()}
        ends = (*[end for _, end in title], *[block.end for block in self.blocks])
        return Markup(title=title, main=self._joined(main), ends=ends, **runs)

    def _joined(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        """Spans that are in order of their starts, trimmed, and made one where no more than a space parts them."""
        runs: list[Span] = []
        for start, end in spans:
            if runs and end <= runs[-1][1]:
                continue
            stretch = self.text[start:end]
            start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
            if start >= end:
                continue
            if runs and start - runs[-1][1] <= 1 and not self.text[runs[-1][1] : start].strip():
                start = runs.pop()[0]
            runs.append((start, end))
        return tuple(runs)


def squeezed(text: str | None) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split()) if text else ""


def lay_out(tree: Tree) -> Layout:
    """The page's visible text and where its elements lie in it."""
    titles = (element for element in tree.iter_elements("title") if not element.closest("svg"))
    title = next((squeezed(element.text) for element in titles), "")
    assert tree.root is not None  # the parser adds the `html` element that a page lacks
    layout = _walk(tree.root, title, _hidden(tree))
    for block in layout.blocks:
        block.size = block.end - block.start
        while block.box.end < block.end and block.box.parent:
            block.box = block.box.parent
    return layout


def _hidden(tree: Tree) -> set[Element]:
    """The elements that the page hides, except wrappers that hide all of its content until a script has run."""
    styled = (element for element in tree.select("body [style]") if _HIDING_STYLE.search(element.attr("style") or ""))
    hidden = {*styled, *tree.select("body [hidden]:not([hidden=until-found]), dialog:not([open])")}
    for content in tree.select("h1, main")[:20] if hidden else ():
        hidden.difference_update(content.ancestors, [content] if content.tag == "main" else [])
    return hidden


def _walk(root: Element, title: str, hidden: set[Element]) -> Layout:
    """Collects the text, writing a gap between words only once the next word comes.

    This is the parser's inner loop, so its state is in local variables and the usual cases call nothing.
    """
    pieces, length, gap = [title], len(title), ""
    box, children, linked, preformatted = Box(root, "html", None, length), iter(root), False, False
    block: Block | None = None
    blocks, boxes, around = [], [box], []
    marked: dict[str, list[Box]] = {"heading": [], "bold": [], "italic": []}
    images: list[int] = []
    controls: list[int] = []
    while True:
        for child in children:
            if type(child) is Text:
                data = child.data
                if not data or data.isspace():
                    gap = (gap + data)[-_WIDEST_GAP:] if preformatted else gap or (data and " ")
                    continue
                if preformatted:
                    words, before, gap = data.strip(), gap + data[: -len(data.lstrip())], data[len(data.rstrip()) :]
                else:
                    words, before = " ".join(data.split()), gap or (" " if data[0].isspace() else "")
                    gap = " " if data[-1].isspace() else ""
                if block is None:
                    before = "\n" if length else ""
                    blocks.append(block := Block(box, length + len(before)))
                pieces.append(piece := before + words)
                block.end = length = length + len(piece)
                if linked:
                    block.linked += len(words)
            elif type(child) is Element and (tag := child.tag) not in _WITHOUT_TEXT and child not in hidden:
                if tag in _BLOCKS:
                    block = None
                elif tag in _INLINE_OBJECTS:
                    if tag == "img":
                        images.append(length)
                    elif tag != "br":
                        gap = gap or " "
                        controls.append(length)
                    elif gap == "\n":  # an empty line parts paragraphs
                        block = None
                    else:
                        gap = "\n"
                    if tag != "button":
                        continue
                if len(child) or tag == "time":
                    around.append((box, children, linked, preformatted))
                    boxes.append(box := Box(child, tag, box, length))
                    if tag == "a":
                        linked = linked or child.attr("href") is not None
                    elif tag in _MARKS:
                        marked[_MARKS[tag]].append(box)
                    elif tag in _PREFORMATTED:
                        preformatted = True
                    children = iter(child)
                    break
        else:
            box.end = length
            if not around:
                return Layout("".join(pieces), title, blocks, boxes, marked, images, controls)
            if box.tag in _BLOCKS:
                block = None
            elif box.tag == "button":
                gap = gap or " "
            box, children, linked, preformatted = around.pop()
