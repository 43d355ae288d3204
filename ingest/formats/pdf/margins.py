"""Finds running headers, footers and page numbers: small lines at a page's edge that nearby pages repeat."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from ingest.formats.pdf.lines import Layout, Line, usual_size

_MARGIN = 0.2
"""The share of a page's height, at its top and at its bottom, that may be margin."""
_EDGE = 0.05
"""The share that the body hardly ever reaches."""
_SMALLER = 0.92
_MOST_ROWS = 4
_MOST_PARTS = 3
"""A header has a left, a middle and a right. A row with more is a table's."""
_SET_APART = 1.6
"""The distance in font sizes between a margin's baseline and the body's, where that within a paragraph is 1.2."""
_LARGEST = 1.25
"""A line that is larger than the body's text by more than this is a heading, such as a slide's."""
_NEARBY = (-2, -1, 1, 2)
"""Left and right pages may have different headers."""
_SAME_PLACE = 6
"""In points. The pages of a scan shift a little."""
_NUMBER = re.compile(r"(?<!\d)\d{1,6}(?!\d)")
_PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]{1,6}\.? )?(\d{1,4})(?: ?(?:/|[^\W\d]{1,3}) ?\d{1,4})?\W*")
_IMPRINT = re.compile(r"(?:https?|file)://\S+|\d+ ?(?:/|[^\W\d]{1,3}) ?\d+")
"""What a browser prints in the margins: the address, and "1 of 3"."""
_ROMAN = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")


@dataclass(frozen=True)
class _Row:
    """The lines at one height near the top or the bottom of a page."""

    lines: list[Line]
    offset: float
    """From the top of the page, or if negative from its bottom."""
    keys: set[tuple[str, int]]
    """What the same header would also have on another page."""
    needs_no_repeat: bool
    """It is the page's own number, or small print at the very edge, as a browser's header is."""


def running_lines(pages: list[Layout]) -> list[set[Line]]:
    """The lines of each page that are no part of its body."""
    size = usual_size([line for page in pages for line in page.lines])
    edges = [list(_edges(page, number, size)) for number, page in enumerate(pages)]
    rows = [[row for edge in page for group in edge for row in group] for page in edges]

    def recurs(row: _Row, number: int) -> bool:
        nearby = (other for step in _NEARBY if 0 <= number + step < len(rows) for other in rows[number + step])
        return any(row.keys & other.keys and abs(row.offset - other.offset) < _SAME_PLACE for other in nearby)

    # Where most pages have a running line, so do the rest, though it may name a section of a single page.
    heights = Counter(round(row.offset) for number, page in enumerate(rows) for row in page if recurs(row, number))
    usual = {height for height, count in heights.items() if count > max(2, len(pages) / 2)}
    found: list[set[Line]] = []
    for number, page in enumerate(edges):
        lines: set[Line] = set()
        for edge in page:
            for group in edge:
                if not all(row.needs_no_repeat or round(row.offset) in usual or recurs(row, number) for row in group):
                    break
                lines.update(line for row in group for line in row.lines)
        found.append(lines)
    is_all = all(len(lines) == len(page.lines) for lines, page in zip(found, pages, strict=True))
    return [set() for _ in pages] if is_all else found


def distinct(pages: list[list[Line]]) -> Iterator[str]:
    """The text of each running line, unless an earlier one differs from it only by its page's number."""
    seen: set[tuple[str, int]] = set()
    for number, lines in enumerate(pages):
        for line in lines:
            keys = _keys(line.text, number)
            if not keys & seen:
                yield line.text
            seen |= keys


def _edges(page: Layout, number: int, size: float) -> Iterator[list[list[_Row]]]:
    """For the top and then the bottom, the groups of rows that a gap sets apart, from the edge inwards."""
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    for inwards, edge in ((rows, 0.0), (rows[::-1], page.height)):
        groups: list[list[_Row]] = [[]]
        for row, following in pairwise([*inwards, []][: _MOST_ROWS + 1]):
            offset, largest = row[0].baseline - edge, max(line.size for line in row)
            row.sort(key=lambda line: line.left)
            if abs(offset) > _MARGIN * page.height or largest > _LARGEST * size:
                break
            found = _row(row, offset, number, is_outermost=row is inwards[0])
            is_imprint = largest < _SMALLER * size or any(_IMPRINT.fullmatch(line.text) for line in row)
            is_small_print = is_imprint and abs(offset) < _EDGE * page.height
            groups[-1].append(replace(found, needs_no_repeat=True) if is_small_print else found)
            if not following or abs(following[0].baseline - row[0].baseline) > _SET_APART * largest:
                groups.append([])
        yield groups[:-1]


def _row(lines: list[Line], offset: float, page: int, *, is_outermost: bool) -> _Row:
    text = " ".join(line.text for line in lines)
    keys = _keys(text, page)
    if is_outermost and len(lines) <= _MOST_PARTS:  # beside a page number, the name of the section may change
        keys |= {("\0", int(line.text) - page) for line in (lines[0], lines[-1]) if _NUMBER.fullmatch(line.text)}
    alone = _PAGE_NUMBER.fullmatch(text)
    is_own_number = bool(alone and int(alone[1]) == page + 1 and (offset < 0 or alone[1] == text))
    return _Row(lines, offset, keys, is_own_number or bool(_ROMAN.fullmatch(text)))


def _keys(text: str, page: int) -> set[tuple[str, int]]:
    """The text, and the text less each number with that number's distance from the page's index."""
    numbers = list(_NUMBER.finditer(text))
    ends = numbers[:3] + numbers[-3:]
    return {(text, 0), *((f"{text[: each.start()]}\0{text[each.end() :]}", int(each[0]) - page) for each in ends)}
