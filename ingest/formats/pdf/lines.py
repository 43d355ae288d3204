"""A page's text as positioned lines, in the order in which the file draws them."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.formats.pdf import accents

_LINE = re.compile(r"[^\r\n\ufffe]++\ufffe?")  # PDFium gives U+FFFE for a hyphen and the line break after it
_WORD = re.compile(r"[^ ]+")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_GAP = 0.8
"""In font sizes: wider than a space, and narrower than the gutter between two columns."""


class Line(NamedTuple):
    """A line, or a part of one between wide gaps, in points on the page as it is held for reading.

    A page that is read from right to left is mirrored, so that its lines too start at `left`.
    """

    text: str
    left: float
    right: float
    baseline: float
    """The distance from the top of the page."""
    size: float
    number: int
    """The parts of a line have the same number."""


class Layout(NamedTuple):
    """The lines of a page, and its height."""

    lines: list[Line]
    height: float


def read_layout(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> Layout:
    """The page's lines, split at wide gaps."""
    glyphs = _Glyphs(page, text_page)
    text = accents.attached(glyphs.text, glyphs.extent)
    lines = [part for number, line in enumerate(_LINE.finditer(text)) for part in _parts(line, number, glyphs)]
    return Layout(lines, glyphs.height)


def usual_size(lines: list[Line]) -> float:
    """The font size of most of the text."""
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    return max(characters, key=characters.__getitem__, default=0)


def _parts(line: re.Match[str], number: int, glyphs: "_Glyphs") -> Iterator[Line]:
    words = [word.span() for word in _WORD.finditer(line.string, *line.span())]
    if not words:
        return
    baseline, size = glyphs.baseline_and_size(max(words, key=lambda word: word[1] - word[0])[0])
    parts: list[tuple[int, int, float, float]] = []
    for start, end in words:
        left, right = glyphs.extent(start)
        if end - start > 1:
            last_left, last_right = glyphs.extent(end - 1)
            left, right = min(left, last_left), max(right, last_right)
        if parts and max(left - parts[-1][3], parts[-1][2] - right) < _GAP * size:
            start, _, first, last = parts.pop()
            left, right = min(left, first), max(right, last)
        parts.append((start, end, left, right))
    for start, end, left, right in parts:
        if text := _spelt(line.string[start:end]):
            yield Line(text, left, right, baseline, size, number)


def _spelt(text: str) -> str:
    if text.isascii():
        return text.strip()
    text = text.replace("\ufffe", "-").replace(accents.FILLER, "").translate(_LIGATURES)
    return unicodedata.normalize("NFC", text).strip()


class _Glyphs:
    """Where each character of a page's text is drawn, turned so that most of the text runs from left to right."""

    def __init__(self, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> None:
        self._page = text_page.raw
        # PDFium counts UTF-16 units, and leaves some of the page's characters out of its text.
        self.text: str = _ASTRAL.sub(rf"\g<0>{accents.FILLER}", text_page.get_text_range())
        count = text_page.count_chars()
        self._is_aligned = len(self.text) == count
        self._edges = [ctypes.c_double() for _ in range(4)]
        angles = (raw.FPDFText_GetCharAngle(self._page, index) for index in range(0, count, count // 15 + 1))
        turns = Counter(round(angle / (math.pi / 2)) % 4 for angle in angles)
        turn = max(turns, key=turns.__getitem__, default=0)  # quarter turns, clockwise
        self._is_upright = turn % 2 == 0
        self._forward = 1 if turn in (0, 3) else -1
        if 3 * len(_RIGHT_TO_LEFT.findall(self.text)) > len(self.text):
            self._forward *= -1
        left, bottom, right, top = page.get_bbox()
        self._top = (top, right, bottom, left)[turn]
        self.height: float = top - bottom if self._is_upright else right - left

    def extent(self, at: int) -> tuple[float, float]:
        """Where a character starts and ends along its line."""
        left, right, bottom, top = self._edges
        raw.FPDFText_GetCharBox(self._page, self._index(at), left, right, bottom, top)
        low, high = (left.value, right.value) if self._is_upright else (bottom.value, top.value)
        return (low, high) if self._forward > 0 else (-high, -low)

    def baseline_and_size(self, at: int) -> tuple[float, float]:
        index, matrix = self._index(at), raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.c, matrix.d)
        start, end = self.extent(at)
        if size < (end - start) / 2:  # a bitmap font states no true size, and a letter is about half as wide
            size = 2 * (end - start)
        x, y = self._edges[:2]
        raw.FPDFText_GetCharOrigin(self._page, index, x, y)
        return abs(self._top - (y if self._is_upright else x).value), round(size, 1)

    def _index(self, at: int) -> int:
        return at if self._is_aligned else int(raw.FPDFText_GetCharIndexFromTextIndex(self._page, at))
