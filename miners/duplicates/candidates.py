"""The pairs of documents whose sketches are alike, found by locality-sensitive hashing, and the groups they form."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from miners.duplicates.sketch import SKETCH_BYTES, Sketches, resemblance
from ontology.values import IRI, digest

_NEIGHBOURS = 4
"""How many of the next documents in its bucket each is compared with, so that a crowded bucket costs linear time."""
_WIDE_BANDS_FROM = 0.8
"""Bands of 8 bytes bring together 95% of the pairs that are this alike. A lower threshold takes bands of 4."""
_PAIRS_AT_ONCE = 100_000


class Print(NamedTuple):
    """A document's fingerprints. They sort so that the likeliest copies are neighbours."""

    title: str
    text: str
    document: IRI
    sketch: bytes

    @classmethod
    def parse(cls, document: IRI, literal: str) -> "Print":
        text, title, sketch = literal.split()
        return cls(title, text, document, b64decode(sketch))


@dataclass(frozen=True)
class Group:
    """Documents that pairs of like sketches connect. No cluster reaches outside its group."""

    members: Sequence[Print]
    pairs: Sequence[tuple[int, int]]
    """Indices into `members`."""

    @cached_property
    def key(self) -> str:
        """A hash that changes when a document or a pair comes or goes."""
        return digest(*(member.document for member in self.members), self.pairs)[:16]


def groups(prints: Sequence[Print], threshold: float) -> Iterator[Group]:
    """The groups of two or more. They depend on the set of prints alone, not on its order."""
    prints = sorted(prints)
    sketches = np.frombuffer(b"".join([each.sketch for each in prints]), np.uint8).reshape(-1, SKETCH_BYTES)
    first, second = _like_pairs(sketches, threshold)
    if not len(first):
        return
    # scipy takes a while to load, and only the process that writes needs it.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    _, labels = connected_components(coo_array((np.ones(len(first)), (first, second)), (len(prints),) * 2))
    order = np.argsort(labels[first], kind="stable")
    for indices in np.split(order, np.flatnonzero(np.diff(labels[first][order])) + 1):
        members, local = np.unique(np.concatenate([first[indices], second[indices]]), return_inverse=True)
        pairs = list(zip(*local.reshape(2, -1).tolist(), strict=True))
        yield Group([prints[member] for member in members], pairs)


def _like_pairs(sketches: Sketches, threshold: float) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows that share a band's key and are alike enough, in order."""
    count, found = len(sketches), np.empty(0, np.int64)
    for keys in sketches.view(np.uint64 if threshold >= _WIDE_BANDS_FROM else np.uint32).T:
        order = np.argsort(keys, kind="stable")
        ordered = keys[order]
        near = [
            (order[:-step] * count + order[step:])[ordered[:-step] == ordered[step:]]
            for step in range(1, _NEIGHBOURS + 1)
        ]
        found = np.sort(np.concatenate([found, *near]))
        found = found[np.diff(found, prepend=-1) != 0]  # np.unique hashes, which is slower
    alike = []
    for pairs in np.array_split(found, len(found) // _PAIRS_AT_ONCE + 1):
        alike.append(pairs[resemblance(sketches[pairs // count], sketches[pairs % count]) >= threshold])
    return np.divmod(np.concatenate(alike), count)
