"""The blocks that may be main text and the elements that hold them, as arrays, so that sums take no loop in Python."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ingest.html.layout import Block, Box, Layout
from ingest.html.roles import ROLES, roles_of

Array = NDArray[Any]

SIDE_ROLES = frozenset({
    *("comments", "navigation", "footer", "sidebar", "related", "promotion", "overlay", "byline", "caption", "button"),
    *("tools", "media"),
})  # fmt: skip
# An element with one of these and little prose is a menu, whose blocks the model never sees.
_MENU_ROLES = frozenset({"navigation", "footer", "overlay", "sidebar", "related", "comments"})
_MENU_PROSE = 300  # characters outside links, past which a menu may be a misnamed wrapper of the content
_ROW = {role: row for row, role in enumerate(ROLES)}


@dataclass(frozen=True)
class Outline:
    """A page's blocks outside its menus, and the elements around them, numbered in document order from the root."""

    blocks: list[Block]
    owners: Array
    """For each block, the innermost element that holds it."""
    parents: list[int]
    """For each element, its parent, which for the root is the root."""
    roles: list[frozenset[str]]
    """For each element, its roles."""
    paths: Array
    """For each element, a number that it shares with those that have the same tags and roles from the root down."""
    first: Array
    """For each element, its first block."""
    stop: Array
    """For each element, the block after its last."""
    around_headline: list[int]
    """The elements that hold the headline, from the root down."""

    def sums(self, values: Array) -> Array:
        """For each element, the sum of its blocks' values, which lie along the last axis."""
        running = running_sums(values)
        sums: Array = running.take(self.stop, axis=-1) - running.take(self.first, axis=-1)
        return sums

    def groups(self, levels: int) -> Array:
        """For each level and block, the next element out from the block that holds more blocks."""
        counts = self.stop - self.first
        sizes, outer = counts.tolist(), [0]
        for size, parent in zip(sizes[1:], self.parents[1:], strict=True):
            outer.append(outer[parent] if size == sizes[parent] else parent)
        wider = np.array(outer)
        groups = [np.where(counts[self.owners] > 1, self.owners, wider[self.owners])]
        while len(groups) < levels:
            groups.append(wider[groups[-1]])
        return np.array(groups)

    def innermost(self, elements: list[int]) -> Array:
        """For each block, the innermost of these elements around it, or -1."""
        found = np.full(len(self.blocks), -1)
        for number in elements:
            found[self.first[number] : self.stop[number]] = number
        return found

    def in_roles(self) -> Array:
        """For each role and block, the innermost element of that role around the block, or -1."""
        found = np.full((len(ROLES), len(self.blocks)), -1)
        for number, (roles, first, stop) in enumerate(
            zip(self.roles, self.first.tolist(), self.stop.tolist(), strict=True)
        ):
            for role in roles:
                found[_ROW[role], first if stop == first + 1 else slice(first, stop)] = number
        return found


def running_sums(values: Array) -> Array:
    """The sums of the first 0, 1, 2, ... values along the last axis."""
    sums = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    values.cumsum(axis=-1, out=sums[..., 1:])
    return sums


def outline_of(layout: Layout, headline: Box | None, is_thread: bool) -> Outline:
    """A page's outline, in which nothing around the headline is a side element and a thread's comments are replies."""
    around_headline = [*headline.lineage()][::-1] if headline else []
    trusted = set(around_headline)
    starts = [block.start for block in layout.blocks]
    unlinked = [0, *accumulate([block.size - block.linked for block in layout.blocks])]
    numbers: dict[Box | None, int] = {layout.boxes[0]: 0}
    parents, first, paths, all_roles = [0], [0], [0], [frozenset[str]()]
    blocks: list[Block] = []
    owners = []
    known_paths: dict[object, int] = {}
    menu_end = 0
    for index, block in enumerate(layout.blocks):
        if block.start < menu_end:
            continue
        box, unseen = block.box, []
        while (number := numbers.get(box)) is None:
            unseen.append(box)
            box = box.parent  # type: ignore[assignment]  # the root is numbered, so the loop ends there
        for box in reversed(unseen):
            if (roles := roles_of(box)) and not roles.isdisjoint(SIDE_ROLES):
                if box in trusted or "body" in roles:
                    roles -= SIDE_ROLES if box in trusted else SIDE_ROLES - {"comments"}
                if is_thread and "comments" in roles:
                    roles = roles - {"comments"} | {"reply"}
                if roles & _MENU_ROLES and unlinked[bisect_left(starts, box.end)] - unlinked[index] < _MENU_PROSE:
                    menu_end = box.end
                    break
            elif not roles and box.start == (parent := box.parent or box).start and box.end == parent.end:
                numbers[box] = number  # a wrapper that says nothing counts as its parent
                continue
            parents.append(number)
            first.append(len(blocks))
            all_roles.append(roles)
            paths.append(known_paths.setdefault((paths[number], box.tag, roles), len(known_paths) + 1))
            numbers[box] = number = len(parents) - 1
        else:
            blocks.append(block)
            owners.append(number)

    stop = first.copy()  # an element that holds only a menu is empty
    for index, number in enumerate(owners, 1):
        stop[number] = index
    for number in range(len(parents) - 1, 0, -1):
        if stop[number] > stop[parents[number]]:
            stop[parents[number]] = stop[number]
    return Outline(
        blocks,
        np.array(owners),
        parents,
        all_roles,
        np.array(paths),
        np.array(first),
        np.array(stop),
        [*dict.fromkeys(numbers[box] for box in around_headline if box in numbers)],
    )
