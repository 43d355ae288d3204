"""Where on a page its byline and date are looked for."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from operator import attrgetter

from ingest.dom import Tree
from ingest.html.layout import Block, Box, Layout
from ingest.html.roles import roles_of

_AT_END = 700  # the distance of a byline that ends the main text
_start = attrgetter("start")


@dataclass(frozen=True)
class BylineArea:
    """The surroundings of a page's headline and main text."""

    tree: Tree
    layout: Layout
    headline: Box | None
    main: list[Block]

    def distance(self, offset: int) -> int:
        """How far an offset is from where a byline belongs, in characters.

        A byline most often follows the headline, less often comes before it, and else ends the main text.
        """
        start, end = self._head
        from_head = 3 * (start - offset) if offset < start else max(0, offset - end)
        return min(from_head, _AT_END + 2 * abs(offset - (self.main[-1].end if self.main else 0)))

    def under_headline(self, reach: int) -> list[Block]:
        """The blocks that start within so many characters after the headline, or after the start of the main text."""
        blocks, end = self.layout.blocks, self._head[1]
        first, stop = (bisect_left(blocks, at, key=_start) for at in (end, end + reach))
        return blocks[first:stop]

    def blocks_within(self, reach: float) -> list[Block]:
        """The blocks whose `distance` is less than this, in order."""
        blocks, (start, end), last = self.layout.blocks, self._head, self.main[-1].end if self.main else 0
        width = (reach - _AT_END) / 2
        near: set[int] = set()
        for least, most in ((start - reach / 3, end + reach), (last - width, last + width)):
            near.update(range(bisect_right(blocks, least, key=_start), bisect_left(blocks, most, key=_start)))
        return [blocks[index] for index in sorted(near)]

    def own_ancestors(self, box: Box) -> Iterator[Box]:
        """An element and those around it that do not hold the headline, or else the start of the main text."""
        return takewhile(lambda outer: not outer.start <= self._head[0] < outer.end, box.lineage())

    def is_in_comment(self, box: Box) -> bool:
        """Whether an element is part of a reader's comment, which has an author and a date of its own."""
        return any("comments" in roles_of(outer) for outer in self.own_ancestors(box))

    @cached_property
    def _head(self) -> tuple[int, int]:
        first = self.main[0].start if self.main else 0
        return (self.headline.start, self.headline.end) if self.headline else (first, first)
