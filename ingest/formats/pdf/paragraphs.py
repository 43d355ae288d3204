"""Joins lines into paragraphs, which may run on into the next column or page."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ingest.formats.hyphens import Hyphens
from ingest.formats.pdf.lines import Line, usual_size

_SHORT_LINE = 0.75
_LARGER = 1.15
"""A ratio of font sizes that a reader notices."""
_WIDE_SPACING = 1.4
"""Times the page's usual distance between baselines."""
_LONGEST_HEADING = 200
_TITLE_WITHIN = 6
"""Paragraphs, since a journal's or an institution's name may come first."""


class Paragraph(NamedTuple):
    text: str
    size: float
    is_heading: bool


def paragraphs(pages: list[list[Line]]) -> list[Paragraph]:
    """The paragraphs of pages whose lines are in reading order."""
    lines = [line for page in pages for line in page]
    hyphens, body = Hyphens(" ".join(line.text for line in lines)), usual_size(lines)
    found, start = [], 0
    for end, is_last in enumerate(_ends(pages, body), 1):
        if is_last:
            text, size = hyphens.join([line.text for line in lines[start:end]]), usual_size(lines[start:end])
            is_heading = size > _LARGER * body and len(text) < _LONGEST_HEADING and any(map(str.isalpha, text))
            found.append(Paragraph(text, size, is_heading))
            start = end
    return found


def title(found: list[Paragraph]) -> str:
    """The largest heading among the first paragraphs, unless it is a numbered section's."""
    headings = [paragraph for paragraph in found[:_TITLE_WITHIN] if paragraph.is_heading and len(paragraph.text) > 3]
    largest = max(headings, key=lambda heading: heading.size).text if headings else ""
    return "" if largest.startswith(("1 ", "1. ", "I. ")) else largest


def _ends(pages: list[list[Line]], body: float) -> Iterator[bool]:
    """For each line, whether it is the last of its paragraph."""
    pages = [page for page in pages if page]
    for page, next_page in pairwise([*pages, []]):
        full = sorted(len(line.text) for line in page)[len(page) * 4 // 5]
        steps = [b.baseline - a.baseline for a, b in pairwise(page) if b.baseline > a.baseline]
        spacing = median(steps or [0])
        for line, following in pairwise(page + next_page[:1]):
            step = following.baseline - line.baseline
            is_resized = max(line.size, following.size) > _LARGER * min(line.size, following.size)
            if line.text.endswith("-") and line.text[-2:-1].isalpha():
                yield is_resized
            elif following.text[0].islower():
                yield is_resized and max(line.size, following.size) > _LARGER * body
            elif line.size > _LARGER * body:  # a heading's lines are short, and close together
                yield following.size != line.size or not 0 < step < 1.5 * line.size or following.text[0].isdigit()
            else:
                yield is_resized or len(line.text) < max(full * _SHORT_LINE, 30) or step > _WIDE_SPACING * spacing
        if not next_page:
            yield True
