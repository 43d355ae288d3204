"""Scopes and place mentions as GeoJSON (RFC 7946) and CSV, a line at a time."""

from collections.abc import Iterator, Sequence
from itertools import chain

from kb.export.tables import csv_lines
from kb.export.writers import geojson_lines
from kb.store.base import Store
from kb.store.batching import batches
from ontology.rq import rq
from ontology.values import IRI, Row

_DOCUMENTS_AT_ONCE = 200
_PLACE_COLUMNS = ("place", "name", "kind", "country", "region", "latitude", "longitude")
_LAYOUTS = {
    "geo": ("sparql/scopes", ("document", "title", "issued", *_PLACE_COLUMNS, "confidence", "basis")),
    "places": ("sparql/mentions", ("document", "start", "end", "text", "demonym", *_PLACE_COLUMNS, "confidence")),
}
"""By graph, the query and the columns."""


def lines(store: Store, documents: Sequence[IRI], graph_name: str, format: str) -> Iterator[str]:
    """The scopes of the graph `geo` or the mentions of the graph `places`, as "geojson" or "csv"."""
    query, columns = _LAYOUTS[graph_name]
    records = ({name: row.get(name) for name in columns} for row in _rows(store, documents, rq(__file__, query)))
    if format == "csv":
        return csv_lines(chain([columns], (list(record.values()) for record in records)))
    return geojson_lines(records, "longitude", "latitude")


def _rows(store: Store, documents: Sequence[IRI], query: str) -> Iterator[Row]:
    """The query's rows with the columns of their places, ordered by document and offset."""
    places: dict[IRI, Row] = {}
    for some in batches(documents, _DOCUMENTS_AT_ONCE):
        rows = list(store.select(query, document=some))
        unknown = {row["place"] for row in rows} - places.keys()
        places |= {row["place"]: row for row in store.select(rq(__file__, "sparql/places"), place=unknown)}
        for row in sorted(rows, key=lambda row: (row["document"], row.get("start", 0))):
            yield row | places.get(row["place"], {})
