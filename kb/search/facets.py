"""Facets: for each place, language, type, year, site, collection and month, the hits that filtering by it gives."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import cache, lru_cache, partial
from typing import Any

from tantivy import Occur, Query

from kb.reading.selection import Selection
from kb.results.search import Counts
from kb.search.breakdown import break_down
from kb.search.filters import HAS_COPIES, Matches
from kb.search.schema import FACETS
from ontology.place import Place

MOST_PLACES = 200
MOST_SITES = 50
_parsed = lru_cache(maxsize=50_000)(json.loads)

_Group = tuple[int | None, int, Iterable[str]]
"""Documents that are alike: their cluster of copies, their number, and their values of a facet."""


class Tallies:
    """The hits of a search by the values of a field, or by what follows from each value."""

    def __init__(self, matches: Matches) -> None:
        self._index, self._copies, query = matches.index, matches.search.copies, matches.query
        single = query if self._copies else _without(query, HAS_COPIES)
        self._terms = cache(partial(self._index.terms, query=single))
        self._clusters = [] if self._copies else [_parsed(label) for label, _ in self._index.terms("copy", query)]

    def __call__(self, field: str, values: Callable[[str], Iterable[str]] = lambda value: (value,)) -> Counter[str]:
        column = 1 + FACETS.index(field)
        groups: list[_Group] = [(None, hits, values(value)) for value, hits in self._terms(field)]
        groups += ((labels[0], 1, values(labels[column])) for labels in self._clusters if labels[column])
        return _tally(groups, self._copies)

    def within(self) -> Counter[str]:
        """By place, with all that is within it."""
        return self("scope", self._index.holders.__getitem__)


def count(matches: Matches) -> Counts:
    index, query, tally = matches.index, matches.query, Tallies(matches)

    def places(counts: Counter[str], among: Iterable[str], most: int | None = None) -> tuple[tuple[Place, int], ...]:
        return tuple((index.places[iri], hits) for iri, hits in _commonest({iri: counts[iri] for iri in among}, most))

    def of_kind(kind: str) -> Iterator[str]:
        return (iri for iri in within if index.places[iri].kind == kind)

    scopes, within, sites = tally("scope"), tally.within(), tally("site")
    breakdown = break_down(index, scopes, matches.criteria.place)
    collections, periods = _of_captures(matches)
    sums = index.searcher.aggregate(query, {field: {"sum": {"field": field}} for field in ("size", "words")})
    return Counts(
        documents=tally("type", lambda _: ("any",)).total(),
        scoped=tally("scope", lambda _: ("any",)).total(),
        size=round(sums["size"]["value"] or 0),
        words=round(sums["words"]["value"] or 0),
        site_count=len(sites),
        countries=places(within, of_kind("Country")),
        regions=places(within, of_kind("Region"), MOST_PLACES),
        scopes=places(scopes, scopes, MOST_PLACES),
        languages=_commonest(tally("language")),
        media_types=_commonest(tally("type")),
        years=tuple(sorted((int(year), hits) for year, hits in tally("year").items())),
        sites=_commonest(sites, MOST_SITES),
        collections=_commonest(collections),
        months=tuple(sorted((period, hits) for period, hits in periods.items() if not period.isdecimal())),
        capture_years=tuple(sorted((int(period), hits) for period, hits in periods.items() if period.isdecimal())),
        parts=places(within, breakdown.parts),
        wholes=places(scopes, breakdown.wholes),
        towns=places(within, breakdown.towns, MOST_PLACES),
    )


def _of_captures(matches: Matches) -> tuple[Counter[str], Counter[str]]:
    """The hits by collection, and by year and month of capture."""
    selection, copies = matches.search.selection, matches.search.copies
    collections, periods = _tally(_collections(matches), copies), _tally(_periods(matches), copies)
    if not _splits_a_month(selection):
        return collections, periods
    # The terms tell only months apart, so each value is tried.
    return (
        +Counter({name: matches.count(replace(selection, collections=(name,))) for name in collections}),
        +Counter({period: matches.count(selection.during(period)) for period in periods}),
    )


def _splits_a_month(selection: Selection) -> bool:
    if not selection.days:
        return False
    first, last = map(date.fromisoformat, selection.days)
    return first.day != 1 or (last != date.max and date.fromordinal(last.toordinal() + 1).day != 1)


def _collections(matches: Matches) -> Iterator[_Group]:
    selection = matches.search.selection
    for label, documents in matches.index.terms("history", matches.query):
        cluster, own, of_versions = _parsed(label)
        captures = own if selection.days else (*own, *of_versions)
        yield cluster, documents, {name for month, name in captures if name and selection.admits(month, name)}


def _periods(matches: Matches) -> Iterator[_Group]:
    selection = matches.search.selection
    for label, documents in matches.index.terms("history", matches.query if selection.days else matches.at_any_time):
        cluster, own, _ = _parsed(label)
        months = {month for month, name in own if selection.admits(month, name)}
        yield cluster, documents, months | {month[:4] for month in months}


def _tally(groups: Iterable[_Group], copies: bool) -> Counter[str]:
    counts, clusters = Counter[str](), defaultdict[int, set[str]](set)
    for cluster, documents, values in groups:
        if copies or cluster is None:
            for value in values:
                counts[value] += documents
        else:
            clusters[cluster].update(values)
    counts.update(value for values in clusters.values() for value in values)
    return counts


def _without(query: Query, excluded: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, excluded)])


def _commonest(counts: dict[str, int], most: int | None = None) -> tuple[tuple[Any, int], ...]:
    return tuple(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most])
