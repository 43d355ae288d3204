"""Facets: for each place, language, type, year, site, collection and month, the hits that filtering by it gives."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from tantivy import Occur, Query

from kb.reading.selection import Selection
from kb.results.search import Counts
from kb.search.index import OpenIndex
from kb.search.schema import FACETS
from ontology.place import Place

_MOST = {"region": 200, "scope": 200, "site": 50}
_parsed = lru_cache(maxsize=50_000)(json.loads)


def count(index: OpenIndex, selection: Selection, query: Query, in_time: Query, *, copies: bool) -> Counts:
    """Count the hits of a query. `in_time` is the same with versions, which a month reaches."""
    counts, (documents, scoped) = _by_field(index, query, copies)
    sums = index.searcher.aggregate(query, {field: {"sum": {"field": field}} for field in ("size", "words")})
    collections = _tally(_collections(index, selection, query), copies)
    months = _tally(_months(index, selection, in_time), copies)

    def places(field: str) -> tuple[tuple[Place, int], ...]:
        return tuple((index.places[iri], hits) for iri, hits in _commonest(counts[field], _MOST.get(field)))

    return Counts(
        documents=documents,
        scoped=scoped,
        size=round(sums["size"]["value"] or 0),
        words=round(sums["words"]["value"] or 0),
        site_count=len(counts["site"]),
        countries=places("country"),
        regions=places("region"),
        scopes=places("scope"),
        languages=_commonest(counts["language"]),
        media_types=_commonest(counts["type"]),
        years=tuple(sorted((int(year), hits) for year, hits in counts["year"].items())),
        sites=_commonest(counts["site"], _MOST["site"]),
        collections=_commonest(collections),
        months=tuple(sorted(months.items())),
    )


def _by_field(index: OpenIndex, query: Query, copies: bool) -> tuple[dict[str, Counter[str]], tuple[int, int]]:
    """The counts of each facet, then the number of hits and of those that have a scope."""
    single = query if copies else _without(query, Query.exists_query("cluster"))
    counts = {field: Counter(dict(_terms(index, field, single))) for field in FACETS}
    documents, scoped = counts["type"].total(), counts["scope"].total()
    if copies:
        return counts, (documents, scoped)
    clusters = [_parsed(label) for label, _ in _terms(index, "copy", query)]
    for column, field in enumerate(FACETS, start=1):
        counts[field].update(value for _, value in {(labels[0], labels[column]) for labels in clusters} if value)
    with_scope = {labels[0] for labels in clusters if labels[1 + FACETS.index("scope")]}
    return counts, (documents + len({labels[0] for labels in clusters}), scoped + len(with_scope))


_Group = tuple[int | None, int, set[str]]
"""Documents that were captured alike: their cluster of copies, their number, and their values of a facet."""


def _collections(index: OpenIndex, selection: Selection, query: Query) -> Iterator[_Group]:
    for label, documents in _terms(index, "history", query):
        cluster, own, of_versions = _parsed(label)
        captures = own if selection.days else (*own, *of_versions)
        yield cluster, documents, {name for month, name in captures if name and selection.admits(month, name)}


def _months(index: OpenIndex, selection: Selection, query: Query) -> Iterator[_Group]:
    for label, documents in _terms(index, "history", query):
        cluster, own, _ = _parsed(label)
        yield cluster, documents, {month for month, name in own if selection.admits(month, name)}


def _tally(groups: Iterable[_Group], copies: bool) -> Counter[str]:
    counts, clusters = Counter[str](), defaultdict[int, set[str]](set)
    for cluster, documents, values in groups:
        if copies or cluster is None:
            counts.update(dict.fromkeys(values, documents))
        else:
            clusters[cluster] |= values
    counts.update(value for values in clusters.values() for value in values)
    return counts


def _terms(index: OpenIndex, field: str, query: Query) -> list[tuple[str, int]]:
    return [(value, hits) for value, hits in index.searcher.terms_with_prefix(field, "", query) if hits]


def _without(query: Query, excluded: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, excluded)])


def _commonest(counts: Counter[str], most: int | None = None) -> tuple[tuple[Any, int], ...]:
    return tuple(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most])
