"""The parts of a document's text that are mined, gathered by language."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from ingest.markup import Span

LONGEST = 5_000_000
"""The most characters of one document that are read."""


class Excerpt:
    """Spans of a text, joined by line ends, and the way between its offsets and the text's."""

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.text = "\n".join(text[start:end] for start, end in spans)
        self._spans = spans
        self._starts = [0, *accumulate(end - start + 1 for start, end in spans)]

    def outer(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        return self._spans[index][0] + offset - self._starts[index]


def excerpts(
    text: str, main: Sequence[Span], language: str, fragments: Iterable[tuple[int, int, str]]
) -> dict[str, Excerpt]:
    """The main text, or all of it if `main` is empty, by language code. What no fragment covers is in `language`."""
    stretches, position = [], 0
    for start, end, tag in sorted(fragments):
        stretches += [(position, start, language), (start, end, tag)]
        position = end
    stretches.append((position, len(text), language))

    spans: defaultdict[str, list[Span]] = defaultdict(list)
    room = LONGEST
    for first, last in main or [(0, len(text))]:
        for start, end, tag in stretches:
            start, end = max(start, first), min(end, last, max(start, first) + room)
            if start < end:
                spans[tag.partition("-")[0]].append((start, end))
                room -= end - start
    return {code: Excerpt(text, found) for code, found in spans.items()}
