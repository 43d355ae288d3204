"""OpenDocument text, spreadsheets, presentations and drawings (https://docs.oasis-open.org/office/OpenDocument/v1.3/)."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats import xml
from ingest.formats.metadata import DC, Metadata, dublin_core
from ingest.formats.package import Package
from ingest.formats.writer import Writer

_HREF = "{http://www.w3.org/1999/xlink}href"
_SPACES = ("s", "tab", "line-break")
# These stand inside a paragraph, but are no part of its sentences.
_ASIDES = ("note", "annotation", "frame", "custom-shape", "rect", "ellipse", "g")
_UNSEEN = ("note-citation", "tracked-changes", "binary-data", "date-string", "creator-initials")

Style = dict[str, bool]


def read(content: Content) -> Document:
    package = Package(content)
    if package.optional_xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        return Document(problems=("encrypted",))
    body, shared = package.xml("content.xml"), package.optional_xml("styles.xml")
    writer = Writer(content.url)
    # The master pages of slides and sheets hold only their templates' prompts.
    margins = shared.findall("{*}master-styles/{*}master-page/*") if "opendocument.text" in content.media_type else []
    styles = _styles(shared) | _styles(body)
    for part in [*body.findall("{*}body"), *margins]:
        _write(part, writer, styles)
    metadata = _metadata(package.optional_xml("meta.xml"))
    return writer.document(metadata if metadata.title else metadata | _styled_title(body), *package.problems)


def _styled_title(root: Element) -> Metadata:
    """The first paragraph in the style Title, or in one that is made from it."""
    derived = (style for style in root.iterfind("*/{*}style") if _attribute(style, "parent-style-name") == "Title")
    names = {"Title", *(_attribute(style, "name") for style in derived)}
    for paragraph in root.iterfind("{*}body/{*}text/{*}p"):
        if _attribute(paragraph, "style-name") in names and xml.text(paragraph):
            _write(paragraph, writer := Writer(""), {})
            return Metadata(title=writer.document(Metadata()).text.partition("\n")[0])
    return Metadata()


def _styles(root: Element) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for style in root.iterfind("*/{*}style"):
        own = dict(styles.get(_attribute(style, "parent-style-name"), {}))
        for properties in style.iterfind("{*}text-properties"):
            if weight := _attribute(properties, "font-weight"):
                own["bold"] = weight in ("bold", "600", "700", "800", "900")
            if slant := _attribute(properties, "font-style"):
                own["italic"] = slant != "normal"
        styles[_attribute(style, "name")] = own
    return styles


def _write(root: Element, writer: Writer, styles: dict[str, Style]) -> None:
    """Walks the tree without recursion. The stack holds elements, texts, and None for the end of a block."""
    stack: list[tuple[Element | str | None, Style]] = [(root, {})]
    asides: list[Element] = []
    depth = 0  # of paragraphs
    while stack:
        node, style = stack.pop()
        if node is None:
            writer.end_block()
            depth -= 1
            stack += [(child, {}) for aside in reversed(asides) for child in reversed(aside)]
            asides = []
        elif isinstance(node, str):
            writer.write(node if depth else "", **style)
        elif (name := xml.local_name(node.tag)) in _ASIDES and depth:
            asides.append(node)
        elif name not in _UNSEEN and not node.tag.startswith(DC):
            style = style | styles.get(_attribute(node, "style-name"), {}) | ({"heading": True} if name == "h" else {})
            if name in ("p", "h"):
                writer.end_block()
                depth += 1
                stack.append((None, {}))
            elif name == "table" and root.find("{*}spreadsheet") is not None:
                writer.block(_attribute(node, "name"), heading=True)
            elif name == "a":
                writer.link(node.get(_HREF, "").removeprefix("../"), xml.text(node))  # the package counts as a folder
            for child in reversed(node):
                stack += ((child.tail or "", style), (child, style))
            stack.append((" " if name in _SPACES else node.text or "", style))


def _metadata(meta: Element) -> Metadata:
    """The file's properties, preferring its first author and date to dc:creator and dc:date, the last editor's."""
    common = dublin_core(meta)
    first_author = xml.text(meta.find(".//{*}initial-creator"))
    return replace(
        common,
        authors=[first_author] if first_author else common.authors,
        issued=xml.text(meta.find(".//{*}creation-date")),
        description=common.description or xml.text(meta.find(f".//{DC}subject")),
        keywords=[xml.text(keyword) for keyword in meta.iterfind(".//{*}keyword")],
    )


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if xml.local_name(key) == name), "")
