"""The text of an element, as the value of a property."""

from ingest.dom import Element, Node, Text

_CODE = ("script", "style")


def text_of(element: Element) -> str:
    """All text within the element, less that of scripts and style sheets, which an article's body often holds."""
    if next(element.iter_elements(_CODE), None) is None:
        return element.text
    return "".join(node.data for node in element.descendants if isinstance(node, Text) and not _is_code(node.parent))


def _is_code(node: Node | None) -> bool:
    return isinstance(node, Element) and node.tag in _CODE
