"""The features of a page's blocks, by the names under which the model gives them as reasons.

Prose is text outside links, of which a block's first few characters count little. Free prose is that outside side
elements, such as sidebars. Only arithmetic that IEEE 754 defines exactly is used, so all machines agree.
"""

import re
from functools import cache

import numpy as np

from ingest.html import rules
from ingest.html.layout import Box, Layout
from ingest.html.main_text.outline import SIDE_ROLES, Array, Outline, running_sums
from ingest.html.roles import ROLES

Features = dict[str, Array]
"""For each feature, its value for each block."""

_LABEL = 25  # this many characters of each block are no sign of prose
_LONGEST_POINTER = 200
_POINTER_STARTS = frozenset(phrase[:3] for phrase in rules.phrases("endings") | rules.phrases("asides"))
_LONGEST_ENDING = 60
_HALVING_GAP = 3000  # an element counts half if it starts this many characters below the headline
# The element richest in prose is only a feature, so the model corrects these rough weights.
_LINK_COST = 0.3  # for each character of a block that is mostly links
_SIDE_COST = 0.1  # for each character of a side element within it
_IN_SIDE, _IN_COMMENTS = 0.25, 0.1  # what it counts for inside such an element, which may be a misnamed wrapper
_TINY = 1e-9
_NO_PHRASE, _ENDING, _ASIDE = range(3)
_CHARACTERS = {"stops": ".!?。！？؟।", "commas": ",，、،", "colons": ":：", "separators": "|»›>·•/©→…", "spaces": " "}
_KINDS = ("other", *_CHARACTERS, "digits", "capitals")
_GROUPS = ("parent", "grandparent", "third ancestor")
_SIDE_ROWS = [row for row, role in enumerate(ROLES) if role in SIDE_ROLES]


class Measures:
    """The measures of an outline's blocks, of which there is at least one."""

    def __init__(self, layout: Layout, outline: Outline, headline: Box | None, kind: dict[str, float]) -> None:
        self.layout, self.outline, self.headline = layout, outline, headline
        self.kind = kind
        self.lines = [layout.text[block.start : block.end] for block in outline.blocks]
        self.end = np.array([block.end for block in outline.blocks])
        self.size = np.array([block.size for block in outline.blocks])
        self.linked = np.array([block.linked for block in outline.blocks])
        self.index = np.arange(len(self.lines))
        firsts: dict[str, int] = {}
        self.original = np.array([firsts.setdefault(line, index) for index, line in enumerate(self.lines)])
        """For each block, the first with the same text."""
        unlinked = self.size - self.linked
        self.prose = (np.maximum(unlinked - _LABEL, 0) + unlinked / 8) * np.where(self.original < self.index, 0.25, 1)
        self.top = min(int(self.end.searchsorted(headline.start + 1)), len(self.lines) - 1) if headline else 0
        """The headline's block."""
        self.pointer = np.array([_pointer_kind(line) for line in self.lines])
        endings = (self.pointer == _ENDING) & (self.size < _LONGEST_ENDING) & (self.index > self.top)
        self.ending = np.maximum.accumulate(np.where(endings & (self.linked == 0), self.index, -1))
        """For each block, the last heading like "Related posts" up to it, or -1."""
        articles = [number for number in outline.around_headline if "article" in outline.roles[number]]
        self.outside_article = self._outside(max(articles, default=0))
        self.path = outline.paths[outline.owners]
        """For each block, a number that it shares with the blocks alike."""
        for is_different in (self.ending >= 0, self.pointer != _NO_PHRASE, self.outside_article != 0):
            self.path = 2 * self.path + is_different
        self.groups = outline.groups(len(_GROUPS))
        self.with_headline = outline.innermost([0, *outline.around_headline])
        codes = np.frombuffer("".join(self.lines).encode("utf-32-le", "replace"), np.uint32)
        self.characters = _kinds_of_characters().take(codes, mode="clip")
        self.last = self.characters[self.size.cumsum() - 1]

    def features(self) -> Features:
        """The features of each block's text, position, ancestors and page."""
        page = self.kind | {
            "page has a headline": self.headline is not None,
            "blocks on the page": len(self.lines),
            "share in links of the page": self.linked.sum() / self.size.sum(),
        }
        constants = np.array([*page.values()], float).repeat(len(self.lines)).reshape(len(page), -1)
        return {
            **self._characters(),
            **self._phrases(),
            **self._position(),
            **self._ancestors(),
            **self._roles(),
            **dict(zip(page, constants, strict=True)),
        }

    def _characters(self) -> Features:
        size, kinds = self.size, len(_KINDS)
        counts = np.bincount((self.index * kinds).repeat(size) + self.characters, minlength=len(size) * kinds)
        shares = counts.reshape(-1, kinds).T / size
        return {
            "length": size,
            "share in links": self.linked / size,
            "length outside links": size - self.linked,
            "kind of last character": self.last,
            **{f"share of {kind}": share for kind, share in zip(_KINDS[1:], shares[1:], strict=True)},
        }

    def _phrases(self) -> Features:
        ending, prose = self.ending, running_sums(self.prose)
        is_copy = self.original < self.index
        return {
            "copies on the page": np.bincount(self.original)[self.original],
            "blocks since its first copy": self.index - self.original,
            "is a copy from another parent": is_copy & (self.groups[0] != self.groups[0][self.original]),
            "starts like 'Read more'": self.pointer == _ASIDE,
            "blocks since one like 'Related posts'": np.where(ending < 0, -1, self.index - ending),
            "share of prose before one like 'Related posts'": np.where(
                ending < 0, -1, (prose[ending] - prose[self.top]) / (prose[-1] + 1)
            ),
        }

    def _position(self) -> Features:
        prose, linked = running_sums(self.prose), running_sums(self.linked)
        found = {
            "position": self.index / len(self.index),
            "share of prose before": prose[:-1] / (prose[-1] + 1),
            "blocks after the headline": self.index - self.top,
            "prose since the headline": prose[:-1] - prose[self.top],
            "links since the headline": linked[:-1] - linked[self.top],
        }
        for name, values in (("length", self.size), ("share in links", self.linked / self.size), ("ending", self.last)):
            found[f"{name} of the block before"], found[f"{name} of the block after"] = _neighbours(values)
        found["prose in 4 blocks before"] = prose[:-1] - prose.take(self.index - 4, mode="clip")
        found["prose in 4 blocks after"] = prose.take(self.index + 5, mode="clip") - prose[1:]
        return found

    def _ancestors(self) -> Features:
        outline, groups = self.outline, self.groups
        images, controls = (
            np.bincount(self.end.searchsorted(offsets, "right"), minlength=len(self.end) + 1)
            for offsets in (self.layout.images, self.layout.controls)
        )
        size, linked, prose, pictured, controlled = outline.sums(
            np.array([self.size, self.linked, self.prose, images[:-1], controls[:-1]])
        )[:, groups]
        first, count = outline.first[groups], (outline.stop - outline.first)[groups]
        measures = {
            "blocks": count,
            "share of prose": prose / (self.prose.sum() + 1),
            "share in links": linked / size,
            "mean length": size / count,
            "images for each block": pictured / count,
            "controls for each block": controlled / count,
            "elements alike": np.bincount(outline.paths)[outline.paths[groups]],
            "share in links at the start": (self.linked / self.size)[first],
        }
        return {
            "images before": images[:-1],
            "place in its parent": (self.index - first[0]) / count[0],
            **{f"{name} of its {_GROUPS[n]}": row for name, rows in measures.items() for n, row in enumerate(rows)},
        }

    def _roles(self) -> Features:
        outline = self.outline
        share = outline.sums(self.prose) / (self.prose.sum() + 1)
        in_role = np.append(share, 2)[outline.in_roles()]
        side = in_role[_SIDE_ROWS].min(axis=0)
        free = self.prose * np.minimum(side * side + 0.02, 1)
        free_sums = running_sums(free)
        free_share = outline.sums(free) / (free_sums[-1] + 1)
        alike, alike_prose = np.bincount(self.path)[self.path], self.among_alike(free)
        return {
            **{f"share of prose in its {role} element": row for role, row in zip(ROLES, in_role, strict=True)},
            "share of prose in its smallest side element": side,
            "blocks outside the headline's article": self.outside_article,
            "share of free prose in its element with the headline": free_share[self.with_headline],
            "share of free prose in its parent": free_share[self.groups[0]],
            "share of free prose in its grandparent": free_share[self.groups[1]],
            "share of free prose before": free_sums[:-1] / (free_sums[-1] + 1),
            "free prose on the page": np.full(len(side), free_sums[-1]),
            "blocks alike": alike,
            "mean length of blocks alike": self.among_alike(self.size) / alike,
            "share of sentences in blocks alike": self.among_alike(self.last == _KINDS.index("stops")) / alike,
            "free prose in blocks alike, against the most": alike_prose / (alike_prose.max() + 1),
            "share of length in blocks alike": self.among_alike(self.size) / self.size.sum(),
            **self._richest_in_prose(),
        }

    def _richest_in_prose(self) -> Features:
        """Where each block lies from the element whose prose most outweighs its links and side elements."""
        outline = self.outline
        is_side = [not roles.isdisjoint(SIDE_ROLES) for roles in outline.roles]
        own = self.prose - _LINK_COST * self.linked * (2 * self.linked > self.size)
        worth = np.bincount(outline.owners, own, len(is_side)).tolist()
        costs = (_SIDE_COST * outline.sums(self.size)).tolist()
        for number in range(len(worth) - 1, 0, -1):
            worth[outline.parents[number]] += -costs[number] if is_side[number] else worth[number]
        trust = [1.0]
        for parent, side, roles in zip(outline.parents[1:], is_side[1:], outline.roles[1:], strict=True):
            trust.append(trust[parent] * (1 if not side else _IN_COMMENTS if "comments" in roles else _IN_SIDE))
        scores = np.array(worth) * trust * [1 + ("body" in roles) for roles in outline.roles]
        if self.headline:
            gaps = running_sums(self.size)[outline.first] - self.size[: self.top + 1].sum()
            scores *= np.where(outline.stop <= self.top, 0.5, 1 / (1 + np.maximum(gaps, 0) / _HALVING_GAP))
        best = _last_maximum(scores)
        trusts = np.array(trust)
        outside = self._outside(best)
        prose = running_sums(self.prose * (trusts[outline.owners] >= trusts[best]))
        before, after = prose[:-1] - prose[outline.first[best]], prose[outline.stop[best]] - prose[1:]
        return {
            "blocks outside the element richest in prose": outside,
            "is free in the element richest in prose": (outside == 0) & (trusts[outline.owners] >= trusts[best]),
            "prose on both sides in the richest element": np.minimum(before, after),
            "freedom from side elements": trusts[outline.owners] / (trusts[best] + _TINY),
            "prose in the richest element": np.full(len(outside), worth[best]),
            "prose in its parent, against the richest": scores[self.groups[0]] / (abs(scores[best]) + 1),
            "prose in its grandparent, against the richest": scores[self.groups[1]] / (abs(scores[best]) + 1),
        }

    def _outside(self, element: int) -> Array:
        """How many blocks each block lies after an element, or before it if negative."""
        distances: Array = self.index - self.index.clip(self.outline.first[element], self.outline.stop[element] - 1)
        return distances

    def among_alike(self, values: Array) -> Array:
        """For each block, the sum of the values of all blocks that lie in the same tags and roles."""
        sums: Array = np.bincount(self.path, values)[self.path]
        return sums


def _last_maximum(values: Array) -> int:
    """Of elements with the same highest value, the innermost."""
    return len(values) - 1 - int(values[::-1].argmax())


def _neighbours(values: Array) -> tuple[Array, Array]:
    padded = np.concatenate(([-1], values, [-1]))
    return padded[:-2], padded[2:]


def _pointer_kind(line: str) -> int:
    """Whether a line is an ending like "Related posts", an aside like "Read more", or neither."""
    if len(line) >= _LONGEST_POINTER or (line[0].isalpha() and line[:3].lower() not in _POINTER_STARTS):
        return _NO_PHRASE
    match = _pointer().match(line.lower())
    return _NO_PHRASE if not match else _ENDING if match[1] else _ASIDE


@cache
def _pointer() -> re.Pattern[str]:
    endings, asides = rules.any_of("endings"), rules.any_of("asides")
    return re.compile(rf"(?:\d+ )?({endings})\b|\W{{0,3}}({asides})\s*(?:[:|»›>…]|\.*$)")


@cache
def _kinds_of_characters() -> Array:
    """For each code point up to U+FFFF, its place in `_KINDS`."""
    kinds = np.zeros(0x10000, np.uint8)
    for name, characters in {**_CHARACTERS, "digits": "0123456789", "capitals": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}.items():
        kinds[[*map(ord, characters)]] = _KINDS.index(name)
    return kinds
