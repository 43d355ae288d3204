"""Exact and near copies of the main text: `fingerprints` sketches each document, and `duplicates` clusters them."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import ClassVar

import numpy as np

from ingest.text.words import words
from miners.base import Augmenter, Miner, Reader
from miners.duplicates.candidates import Group, Print, groups
from miners.duplicates.clusters import Judge
from miners.duplicates.sketch import ALGORITHM, resemblance, sketch
from ontology.errors import Error
from ontology.rq import rq
from ontology.values import IRI, Row, digest

__all__ = ["Duplicates", "Fingerprints"]

_FEW_WORDS = 20
"""A shorter text, such as "Please enable JavaScript", says too little without its title."""
_LOWEST_THRESHOLD = 0.5
_PRINTS = rq(__file__, "fingerprints")
_GROUPS = rq(__file__, "last_groups")


class Fingerprints(Miner):
    """Sketches each document's main text, for the miner duplicates."""

    name = "fingerprints"
    mines_versions = False
    reads = rq(__file__, "main_text")
    writes = "?doc kb:fingerprint ?print ."

    def fingerprint(self, store: Reader) -> str:
        return ALGORITHM

    def mine(self, document: IRI, evidence: list[Row]) -> Iterator[Row]:
        text, title = words(evidence[0]["text"]), words(evidence[0].get("title", ""))
        if text:
            sketched = sketch(text if len(text) >= _FEW_WORDS else [*title, *text])
            # Untitled documents do not count as having the same title.
            digests = digest(" ".join(text))[:16], digest(" ".join(title) or document)[:8]
            yield {"print": " ".join([*digests, b64encode(sketched).decode()])}


class Duplicates(Augmenter):
    """Finds exact and near copies of the main text, and points each at its cluster's first document."""

    name = "duplicates"
    needs = ("fingerprints",)
    defaults: ClassVar[Mapping[str, float]] = {"threshold": 0.8}
    reads: ClassVar = {}
    writes = rq(__file__, "writes")

    _unsettled: list[Group] | None = None

    def check_settings(self) -> None:
        if not _LOWEST_THRESHOLD <= (threshold := self.settings["threshold"]) <= 1:
            raise Error(f"the setting duplicates.threshold must be from {_LOWEST_THRESHOLD} to 1, not {threshold}")

    def affected(self, store: Reader, changed: Set[IRI]) -> Iterable[IRI]:
        """The members of each group that is not as it was, and the documents that are in a group no longer."""
        recorded = {row["doc"]: row["group"] for row in store.select(_GROUPS)}
        self._unsettled = []
        for group in self._groups(store):
            keys = {recorded.pop(member.document, None) for member in group.members}
            if keys != {group.key} or any(member.document in changed for member in group.members):
                self._unsettled.append(group)
        return [*recorded, *(member.document for group in self._unsettled for member in group.members)]

    def prepare(self, store: Reader) -> None:
        judge = Judge(store)
        self._results: dict[IRI, Row] = {}
        for group in self._groups(store) if self._unsettled is None else self._unsettled:
            for cluster in judge.clusters(group):
                original, *copies = sorted(cluster, key=lambda member: member.document)
                self._results[original.document] = {"group": group.key}
                for copy in copies:
                    found = {"original": original.document, "resemblance": _resemblance(original, copy)}
                    self._results[copy.document] = {"group": group.key, **found}
        self._unsettled = None

    def mine(self, document: IRI, evidence: object) -> list[Row]:
        return [self._results[document]] if document in self._results else []

    def _groups(self, store: Reader) -> Iterator[Group]:
        prints = [Print.parse(row["doc"], row["print"]) for row in store.select(_PRINTS)]
        return groups(prints, self.settings["threshold"])


def _resemblance(original: Print, copy: Print) -> float:
    """The estimated Jaccard similarity of two texts, which is 1 only if they have the same words."""
    if original.text == copy.text:
        return 1.0
    estimate = resemblance(np.frombuffer(original.sketch, np.uint8), np.frombuffer(copy.sketch, np.uint8))
    return min(0.99, max(0.0, round(float(estimate), 2)))
