"""Pages that are pictures of text: how they are known, and their lines as OCR reads them."""

from statistics import median
from typing import TYPE_CHECKING

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.formats.pdf.lines import Layout, Line
from ingest.ocr import Ocr, fitting_scale

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_STAMP = 200
"""Characters. A scanner or a library may print a line of its own on each page."""
_FEWEST_OUTLINES = 100
"""Paths, where a page's letters were turned into drawings."""
_DOTS_PER_POINT = 300 / 72
_HEADING = 1.5
"""Times the usual height of a line, which varies that much with the letters in it."""


def is_scan(page: pdfium.PdfPage, text: str) -> bool:
    """Whether a page has pictures or outlines and no text, or little text and a picture that fills most of it."""
    if len(text) > _LONGEST_STAMP:
        return False
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
    pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not text:
        return bool(pictures) or len(objects) >= _FEWEST_OUTLINES
    return sum(map(_area, pictures)) > 0.7 * float(page.get_width() * page.get_height())


def read_scan(page: pdfium.PdfPage, ocr: Ocr) -> Layout | None:
    """The lines that OCR finds on a page, or None if it failed."""
    scale = fitting_scale(page.get_width(), page.get_height(), _DOTS_PER_POINT)

    def render() -> "Image":
        image: Image = page.render(scale, grayscale=True, draw_annots=False).to_pil()
        return image

    if (found := ocr.read(render)) is None:
        return None
    height = page.get_height()
    if 2 * sum(line.height > line.width for line in found) > len(found):  # the sheet lay on its side
        height, is_reversed = page.get_width(), found[0].left > found[-1].left
        tops = [round(height * scale) - line.left - line.width if is_reversed else line.left for line in found]
        found = [
            line._replace(left=line.top, top=top, width=line.height, height=line.width)
            for line, top in zip(found, tops, strict=True)
        ]
    usual = median([line.height for line in found] or [0])
    lines = []
    for number, line in enumerate(found):
        size = round(line.height / scale) if line.height > _HEADING * usual else round(usual / scale)
        edges = (line.left / scale, (line.left + line.width) / scale, (line.top + line.height) / scale)
        lines.append(Line(line.text, *edges, size, number))
    return Layout(lines, height)


def _area(picture: pdfium.PdfObject) -> float:
    """In square points on the page, through the scaling of each form that holds the picture."""
    area = 1.0
    while picture is not None:
        matrix = picture.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        picture = picture.container
    return area
