"""Puts columns of prose in reading order.

Most files draw their text in reading order, and only that order tells a table's cells from columns. So it is kept,
except where columns are drawn row by row, or the second before the first.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from ingest.formats.pdf.lines import Line

_FEWEST_LINES = 3
_NARROWEST = 7
"""The width of a column of prose, in font sizes."""
_MOST_GUTTERS = 8


def in_reading_order(parts: list[Line]) -> list[Line]:
    """A page's whole lines, made from their parts."""
    starts = Counter(round(part.left / 4) * 4 for part in parts if _is_wide(part))
    for start in sorted((start for start, count in starts.most_common(_MOST_GUTTERS) if count > 1), reverse=True):
        parts = _ordered(parts, gutter=start - 4)
    lines = []
    for _, grouped in groupby(parts, key=lambda part: part.number):
        line = list(grouped)
        lines.append(line[0]._replace(text=" ".join(part.text for part in line), right=line[-1].right))
    return lines


def _ordered(parts: list[Line], gutter: float) -> list[Line]:
    """The parts, with what is left of the gutter before what is right of it wherever both are misordered prose."""
    places = {at: (at, False, at) for at in range(len(parts))}
    for band in _bands(parts, gutter):
        drawn = [parts[at] for at in band]
        left, right = [part for part in drawn if part.left < gutter], [part for part in drawn if part.left >= gutter]
        if _is_misordered([part.left >= gutter for part in drawn]) and _are_columns(left, right):
            places |= {at: (band[0], parts[at].left >= gutter, at) for at in band}
    return [parts[at] for at in sorted(places, key=places.__getitem__)]


def _bands(parts: list[Line], gutter: float) -> Iterator[list[int]]:
    """The indexes of the parts in each stretch of the page where no line crosses the gutter."""
    downwards = sorted(range(len(parts)), key=lambda at: parts[at].baseline)
    for crosses, band in groupby(downwards, key=lambda at: parts[at].left < gutter < parts[at].right):
        if not crosses:
            yield sorted(band)


def _is_misordered(is_right: list[bool]) -> bool:
    """Whether the drawing changes sides at most lines, or starts on the right side."""
    changes = sum(one != other for one, other in pairwise(is_right))
    shorter = min(sum(is_right), len(is_right) - sum(is_right))
    return shorter >= _FEWEST_LINES and (changes > max(3, shorter / 2) or (changes <= 2 and is_right[0]))


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """Whether two groups of lines are prose, side by side."""
    tops, bottoms = ([edge(line.baseline for line in side) for side in (left, right)] for edge in (min, max))
    return max(tops) < min(bottoms) and _is_prose(left) and _is_prose(right)


def _is_prose(lines: list[Line]) -> bool:
    """Whether most of the text is in full lines of which many go on with a sentence, unlike the cells of a table."""
    full = sorted(line.right - line.left for line in lines)[len(lines) * 9 // 10]
    filled = [line.text for line in lines if _is_wide(line) and line.right - line.left > 0.75 * full]
    continuing = [text for text in filled if text[0].isalpha() and not text[0].isupper()]
    is_mostly_full = sum(map(len, filled)) > sum(len(line.text) for line in lines) / 2
    return is_mostly_full and len(continuing) > max(1, len(filled) / 3)


def _is_wide(line: Line) -> bool:
    is_phrase = line.text.count(" ") > 1 or not line.text.isascii()
    return is_phrase and line.right - line.left > _NARROWEST * line.size
