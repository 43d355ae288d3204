"""Word, Excel and PowerPoint, old and new, read by office-oxide."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal

import office_oxide

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats import ole, open_xml
from ingest.formats.metadata import Metadata
from ingest.formats.package import Package
from ingest.formats.writer import Writer
from ingest.media_types import DOC, DOCX, PPT, PPTX, XLS, XLSX
from ontology.errors import DocumentError

_FORMATS: dict[str, Literal["doc", "xls", "ppt", "docx", "xlsx", "pptx"]]
_FORMATS = {DOC: "doc", XLS: "xls", PPT: "ppt", DOCX: "docx", XLSX: "xlsx", PPTX: "pptx"}
_CUT = re.compile(r"not shown — \w+ truncated")  # how office-oxide marks what its model leaves out
_FIELD_CODE = re.compile(r"&\[\w+\]")  # "Page &[Page]" in a sheet's footer
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def read(content: Content) -> Document:
    if content.media_type not in _FORMATS:
        return Document(problems=("encrypted",))
    if content.media_type in (DOC, XLS, PPT):
        body, (metadata, hrefs) = content.body, ole.read(content.body)
    else:
        package = Package(content)
        body, metadata, hrefs = open_xml.prepared(package, content), open_xml.title(package), [*open_xml.links(package)]
    try:
        file = office_oxide.Document.from_bytes(body, _FORMATS[content.media_type])
        model = file.to_ir()
    except office_oxide.OfficeOxideError as error:
        if re.search("encrypt|password", str(error), re.IGNORECASE):
            return Document(problems=("encrypted",))
        raise DocumentError("corrupt", str(error)) from error
    # For a text with no title, office-oxide gives its first heading, which may be "Abstract".
    metadata |= _metadata(model["metadata"] | ({"title": ""} if content.media_type in (DOC, DOCX) else {}))
    document = _document(model["sections"], hrefs, metadata, content)
    if not _CUT.search(document.text):
        return document
    if content.media_type not in (XLS, XLSX):
        return replace(document, problems=("truncated",))
    # The model stops at 10,000 rows of a sheet. The plain text has them all.
    writer = Writer(content.url)
    for cell in re.split(f"[\t\n{open_xml.PARAGRAPH_END}]", file.plain_text()):
        writer.block(cell)
    return replace(writer.document(metadata), links=document.links)


def _document(sections: list[dict[str, Any]], hrefs: list[str], metadata: Metadata, content: Content) -> Document:
    writer = Writer(content.url)
    margins: dict[str, Any] = {}
    for section in sections:
        if content.media_type in (XLS, XLSX):
            writer.block(section.get("title") or "", heading=True)
        _write(section.get("elements"), writer)
        _write([part for name, part in section.items() if name != "elements" and not _is_margin(name)], writer)
        margins |= {repr(part): part for name, part in section.items() if _is_margin(name)}
    _write(list(margins.values()), writer)
    for href in hrefs:
        writer.link(href)
    return writer.document(metadata)


def _is_margin(name: str) -> bool:
    """Whether a part of a section is a header or a footer, which is written once, after the body."""
    return name.endswith(("header", "footer"))


def _write(node: Any, writer: Writer) -> None:
    """Writes the paragraphs in any part of the model: tables, lists, text boxes and notes all hold paragraphs."""
    if isinstance(node, list):
        for child in node:
            _write(child, writer)
    elif isinstance(node, dict):
        if node.get("type") in ("paragraph", "heading"):
            _write_runs(node.get("content", []), writer, heading=node["type"] == "heading")
        elif node.get("type") == "code_block":
            writer.block(node.get("content", ""))
        else:
            _write([child for child in node.values() if isinstance(child, list | dict)], writer)


def _write_runs(runs: list[dict[str, Any]], writer: Writer, *, heading: bool) -> None:
    for href, linked in groupby(runs, key=lambda run: run.get("hyperlink")):
        anchor = []
        for run in linked:
            anchor.append(_text(run))
            for number, text in enumerate(anchor[-1].split(open_xml.PARAGRAPH_END)):
                if number:
                    writer.end_block()
                writer.write(text, heading=heading, bold=bool(run.get("bold")), italic=bool(run.get("italic")))
        if href:
            writer.link(href, "".join(anchor))
    writer.end_block()


def _text(run: dict[str, Any]) -> str:
    """A run's text, in which a raised number stays raised, so that 10² is not 102."""
    text = " " if run.get("type") == "line_break" else _FIELD_CODE.sub("", run.get("text", ""))
    is_raised = str(run.get("vertical_align")).lower() == "superscript"
    return text.translate(_RAISED) if is_raised and text.strip(" -").isdigit() else text


def _metadata(found: dict[str, Any]) -> Metadata:
    return Metadata(
        title=found.get("title") or "",
        authors=[found.get("author") or ""],
        issued=found.get("created") or "",
        description=found.get("description") or found.get("subject") or "",
        keywords=found.get("keywords") or (),
        language=found.get("language") or "",
    )
