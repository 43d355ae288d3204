"""Choosing a format by the Accept header: https://www.rfc-editor.org/rfc/rfc9110#section-12.5.1."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from mimeparse import best_match
from pyoxigraph import QueryResultsFormat, RdfFormat

from kb.results.refusal import Refusal

Format = TypeVar("Format")

RESULT_FORMATS = {
    "application/sparql-results+json": QueryResultsFormat.JSON,
    "application/sparql-results+xml": QueryResultsFormat.XML,
    "text/csv": QueryResultsFormat.CSV,
    "text/tab-separated-values": QueryResultsFormat.TSV,
    "application/json": QueryResultsFormat.JSON,
    "application/xml": QueryResultsFormat.XML,
    "text/xml": QueryResultsFormat.XML,
}
GRAPH_FORMATS = {
    "text/turtle": RdfFormat.TURTLE,
    "application/n-triples": RdfFormat.N_TRIPLES,
    "application/rdf+xml": RdfFormat.RDF_XML,
    "application/ld+json": RdfFormat.JSON_LD,
    "application/n-quads": RdfFormat.N_QUADS,
    "application/trig": RdfFormat.TRIG,
    "application/x-turtle": RdfFormat.TURTLE,
    "text/n3": RdfFormat.TURTLE,
    "text/plain": RdfFormat.N_TRIPLES,
    "application/json": RdfFormat.JSON_LD,
    "application/xml": RdfFormat.RDF_XML,
}


def negotiate(accept: str, offers: Mapping[str, Format]) -> tuple[str, Format]:
    """The media type and format that the client likes best. A tie goes to the one it named first, then to ours."""
    best = _best(accept, tuple(offers))
    return best, offers[best]


@lru_cache(maxsize=64)
def _best(accept: str, offers: tuple[str, ...]) -> str:
    ranges = ",".join(item for item in accept.lower().split(",") if item.partition(";")[0].count("/") == 1)
    preferred = sorted(offers, key=lambda offer: (ranges + offer).index(offer))
    best: str = best_match(preferred[::-1], ranges or "*/*")  # of equals, it takes the last
    if not best:
        raise Refusal(406, f"this result comes as {', '.join(offers)}: put one of them in the Accept header")
    return best
