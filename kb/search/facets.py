"""Facets: the numbers of matching documents by place, language, type, year and site."""

from typing import Any

from tantivy import Query

from kb.results.search import Counts
from kb.search.index import OpenIndex
from ontology.place import Place

_MOST = {"country": 1000, "region": 200, "scope": 200, "language": 1000, "type": 1000, "year": 10_000}
_MOST_SITES = 50
_MOST_IN_SEGMENT = 60_000
"""The values counted in each segment: tantivy's totals are exact only if this covers them all."""


def count(index: OpenIndex, query: Query) -> Counts:
    request: dict[str, Any] = {
        field: {"terms": {"field": field, "size": size, "segment_size": _MOST_IN_SEGMENT}}
        for field, size in _MOST.items()
    }
    request |= {field: {"sum": {"field": field}} for field in ("size", "words")}
    answer = index.searcher.aggregate(query, request)
    sites = index.searcher.terms_with_prefix("site", "", query)  # all of them: an aggregation only estimates how many

    def of(field: str) -> tuple[tuple[Any, int], ...]:
        pairs = ((bucket["key"], bucket["doc_count"]) for bucket in answer[field]["buckets"])
        return tuple(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))

    def places(field: str) -> tuple[tuple[Place, int], ...]:
        return tuple((index.places[iri], documents) for iri, documents in of(field))

    def total(field: str) -> int:
        return int(sum(documents for _, documents in of(field)) + answer[field]["sum_other_doc_count"])

    return Counts(
        documents=total("type"),
        scoped=total("scope"),
        size=round(answer["size"]["value"] or 0),
        words=round(answer["words"]["value"] or 0),
        site_count=len(sites),
        countries=places("country"),
        regions=places("region"),
        scopes=places("scope"),
        languages=of("language"),
        media_types=of("type"),
        years=tuple(sorted((int(year), documents) for year, documents in of("year"))),
        sites=tuple(sites[:_MOST_SITES]),
    )
