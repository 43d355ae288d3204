"""The names that users have said are not places."""

from collections.abc import Set
from dataclasses import replace

from miners.base import Reader
from miners.places.findings import Findings, Rejection
from ontology.spelling import name_key

_REASON = "not a place, by a correction"

_NAMES = "SELECT ?name { GRAPH graph:corrections { ?correction kb:notAPlace ?name } }"


def read_not_places(store: Reader) -> frozenset[str]:
    """The keys of the names."""
    return frozenset(name_key(row["name"]) for row in store.select(_NAMES))


def corrected(findings: Findings, not_places: Set[str]) -> Findings:
    """With the mentions of those names rejected. No other changes, so only documents that had one are mined again."""
    barred = {one for one in findings.mentions if name_key(one.text) in not_places} if not_places else set()
    if not barred:
        return findings
    rejections = (*findings.rejections, *(Rejection(one.start, one.end, one.text, _REASON) for one in barred))
    mentions = tuple(one for one in findings.mentions if one not in barred)
    return replace(findings, mentions=mentions, rejections=tuple(sorted(rejections)))


def withheld(findings: Findings) -> list[str]:
    """The words that only a correction keeps from being mentions."""
    return sorted({one.text for one in findings.rejections if one.reason == _REASON})
