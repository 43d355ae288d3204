"""Any XML as the text of its elements: each is a block, unless it stands amid its parent's own text."""

from xml.etree.ElementTree import Element

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats import xml
from ingest.formats.metadata import Metadata
from ingest.formats.writer import Writer

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_UNSEEN = {
    *(f"{{http://www.w3.org/2000/svg}}{name}" for name in ("script", "style", "metadata")),
    *(f"{{http://www.w3.org/1999/xhtml}}{name}" for name in ("script", "style")),
}


def read(content: Content) -> Document:
    root, problems = xml.parse(content.body, content.limits, content.charset)
    writer = Writer(content.url)
    # Each entry is an element with whether it is inline, or a text, or None for the end of a block.
    stack: list[tuple[Element, bool] | str | None] = [(root, False)]
    while stack:
        entry = stack.pop()
        if entry is None:
            writer.end_block()
        elif isinstance(entry, str):
            writer.write(entry)
        elif entry[0].tag not in _UNSEEN:
            stack += reversed(_content(*entry))
    return writer.document(Metadata(title=_title(root), language=root.get(_LANG, "")), *problems)


def _content(element: Element, is_inline: bool) -> list[tuple[Element, bool] | str | None]:
    is_mixed = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    content: list[tuple[Element, bool] | str | None] = [element.text or ""]
    for child in element:
        # An empty element such as a line break parts two words, as does the edge between two elements.
        is_between = not child.tail and child is not element[-1]
        gap = " " if is_between or not (child.text or len(child)) else ""
        content += [(child, is_inline or is_mixed), gap + (child.tail or "")]
    return content if is_inline else [None, *content, None]


def _title(root: Element) -> str:
    """The text of the first element that is called a title, unless that names the first of several records."""
    parent = root
    while len(parent):
        for child in parent:
            if xml.local_name(child.tag).lower() == "title":
                return xml.text(child)
        if any(child.tag == parent[0].tag for child in parent[1:]):
            break
        parent = parent[0]
    return ""
