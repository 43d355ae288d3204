"""Which of a group's pairs are copies, and which share only a template."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingest.text.words import words
from ingest.urls import site
from miners.base import Reader
from miners.duplicates.candidates import Group, Print
from miners.duplicates.sketch import SHINGLE_WORDS, shingles
from ontology.values import IRI

_PASSAGE_WORDS = 8
_PASSAGE = b"\1" * (_PASSAGE_WORDS + SHINGLE_WORDS - 1)
"""The run of unshared shingles that a passage of that many words leaves."""
_TEXTS_AT_HAND = 500
_TEXT = "SELECT ?text { VALUES ?doc {} GRAPH graph:parser { ?doc %s ?text } }"


class _Shingles(NamedTuple):
    in_order: NDArray[np.int64]
    distinct: NDArray[np.int64]

    def has_passage_not_in(self, other: "_Shingles") -> bool:
        nearest = other.distinct.take(other.distinct.searchsorted(self.in_order), mode="clip")
        return _PASSAGE in (nearest != self.in_order).tobytes()


class Judge:
    """Reads the texts of those pairs that their fingerprints leave in doubt."""

    def __init__(self, store: Reader) -> None:
        self._store = store
        self._shingles = lru_cache(_TEXTS_AT_HAND)(self._read)

    def clusters(self, group: Group) -> list[list[Print]]:
        """The group's members, parted into the sets that pairs of copies connect."""
        from scipy.cluster.hierarchy import DisjointSet

        joined = DisjointSet(range(len(group.members)))
        for first, second in group.pairs:
            if not joined.connected(first, second) and self._are_copies(group.members[first], group.members[second]):
                joined.merge(first, second)
        return [[group.members[index] for index in cluster] for cluster in joined.subsets()]

    def _are_copies(self, first: Print, second: Print) -> bool:
        """Whether two like pages differ only in scattered words, and do not each have a passage of their own."""
        same_site, same_title = site(first.document) == site(second.document), first.title == second.title
        if same_title and not same_site:
            return True  # each site may add its own credits to an article
        if first.text != second.text and self._each_has_a_passage(first, second, "kb:mainText"):
            return False
        # On a page with little of its own, the main text may be nothing but template.
        return same_title or not same_site or not self._each_has_a_passage(first, second, "kb:text")

    def _each_has_a_passage(self, first: Print, second: Print, text: str) -> bool:
        one, other = self._shingles(first.document, text), self._shingles(second.document, text)
        return one.has_passage_not_in(other) and other.has_passage_not_in(one)

    def _read(self, document: IRI, text: str) -> _Shingles:
        found = next(self._store.select(_TEXT % text, doc=[document]))["text"]
        hashes = np.fromiter(map(hash, shingles(words(found))), np.int64)
        return _Shingles(hashes, np.unique(hashes))
