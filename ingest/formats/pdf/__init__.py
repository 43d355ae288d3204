"""PDF, read by PDFium: lines are set apart from the margins, put in order, and joined into paragraphs."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats.metadata import Metadata
from ingest.formats.pdf import columns, margins, paragraphs, scans
from ingest.formats.pdf.lines import Layout, read_layout
from ingest.formats.pdf.properties import read_properties, utf16
from ingest.formats.writer import Writer
from ingest.garbage import is_misencoded
from ingest.ocr import Ocr
from ontology.errors import DocumentError


def read(content: Content) -> Document:
    try:
        pdf = pdfium.PdfDocument(content.body)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            return Document(problems=("encrypted",))
        raise DocumentError("corrupt", "a damaged or truncated PDF") from error
    with closing(pdf):
        return _Reader(pdf, content).read()


class _Reader:
    """Gathers every page first, since a running header is known only by comparing them."""

    def __init__(self, pdf: pdfium.PdfDocument, content: Content) -> None:
        self._pdf = pdf
        self._metadata = read_properties(pdf, content)
        self._writer = Writer(content.url)
        self._ocr = Ocr(content.limits, self._metadata.language) if content.ocr else None
        self._pages: list[Layout] = []
        self._comments: list[str] = []
        self._problems: set[str] = set()
        self._scans = 0
        self._has_unread_pages = False

    def read(self) -> Document:
        for number in range(len(self._pdf)):
            try:
                with closing(self._pdf[number]) as page, closing(page.get_textpage()) as text:
                    self._pages.append(self._layout(page, text))
                    self._comments += self._annotations(page, text)
            except pdfium.PdfiumError:
                self._problems.add("unreadable page")
        title = self._write()
        if not len(self._writer) and not self._problems:
            self._problems.add("no text layer")
        elif self._scans:
            self._problems.add(f"no text layer: {self._scans:,} of {len(self._pdf):,} pages")
        document = self._writer.document(self._metadata | Metadata(title=title), *sorted(self._problems))
        document = replace(document, ocr="needed" if self._has_unread_pages else None)
        return self._ocr.marked(document) if self._ocr else document

    def _layout(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> Layout:
        """The page's own lines, or those that OCR reads where it has none worth keeping."""
        layout = read_layout(page, text_page)
        text = " ".join(line.text for line in layout.lines)
        if is_garbled := is_misencoded(text):
            layout, text = layout._replace(lines=[]), ""
        elif not scans.is_scan(page, text):
            return layout
        if self._ocr and (scanned := scans.read_scan(page, self._ocr)):
            return scanned if sum(len(line.text) for line in scanned.lines) > len(text) else layout
        self._has_unread_pages = True
        if is_garbled:
            self._problems.add("garbage output")
        else:
            self._scans += 1
        return layout

    def _annotations(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Iterator[str]:
        """Adds the page's links, and yields its comments and what was typed into its form."""
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            annotation = raw.FPDFPage_GetAnnot(page, index)
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if kind == raw.FPDF_ANNOT_LINK:
                if uri := _uri(self._pdf, annotation):
                    box = raw.FS_RECTF()
                    raw.FPDFAnnot_GetRect(annotation, box)
                    anchor = text.get_text_bounded(box.left, box.bottom, box.right, box.top)
                    self._writer.link(uri, anchor if self._pages[-1].lines else "")
            elif kind != raw.FPDF_ANNOT_POPUP:
                key = b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
                if raw.FPDFAnnot_GetValueType(annotation, key) == raw.FPDF_OBJECT_STRING:
                    yield utf16(partial(raw.FPDFAnnot_GetStringValue, annotation, key))
            raw.FPDFPage_CloseAnnot(annotation)

    def _write(self) -> str:
        """Writes the body, the comments, and each running line once. Returns the title that the first page shows."""
        bodies, running = [], []
        for page, lines in zip(self._pages, margins.running_lines(self._pages), strict=True):
            bodies.append(columns.in_reading_order([line for line in page.lines if line not in lines]))
            running.append([line for line in page.lines if line in lines])
        found = paragraphs.paragraphs(bodies)
        for paragraph in found:
            self._writer.block(paragraph.text, heading=paragraph.is_heading)
        for comment in self._comments:
            self._writer.block(comment)
        self._writer.end_main()
        for text in margins.distinct(running):
            self._writer.block(text)
        return paragraphs.title(found)


def _uri(pdf: pdfium.PdfDocument, annotation: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(pdf, action, None, 0) + 1)
    raw.FPDFAction_GetURIPath(pdf, action, buffer, len(buffer))
    return buffer.value.decode("utf-8", "replace")
