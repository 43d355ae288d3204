"""Scopes and place mentions as GeoJSON (RFC 7946) and CSV, a line at a time."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain

from kb.export.tables import csv_lines
from kb.store.base import Store
from miners.shared.documents import all_documents
from ontology.rq import rq
from ontology.values import IRI, Row

_DOCUMENTS_AT_ONCE = 200
_PLACE_COLUMNS = ("place", "name", "kind", "country", "region", "latitude", "longitude")
_LAYOUTS = {
    "geo": ("sparql/scopes", ("document", "title", "issued", *_PLACE_COLUMNS, "confidence", "basis")),
    "places": ("sparql/mentions", ("document", "start", "end", "text", "demonym", *_PLACE_COLUMNS, "confidence")),
}
"""By graph, the query and the columns."""


def lines(store: Store, graph_name: str, format: str) -> Iterator[str]:
    """The scopes of the graph `geo` or the mentions of the graph `places`, as "geojson" or "csv"."""
    query, columns = _LAYOUTS[graph_name]
    records = ({name: row.get(name) for name in columns} for row in _rows(store, rq(__file__, query)))
    if format == "csv":
        return csv_lines(chain([columns], (list(record.values()) for record in records)))
    return _geojson(records)


def _rows(store: Store, query: str) -> Iterator[Row]:
    """The query's rows with the columns of their places, ordered by document and offset."""
    documents = all_documents(store)
    places: dict[IRI, Row] = {}
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        rows = list(store.select(query, document=documents[start : start + _DOCUMENTS_AT_ONCE]))
        unknown = {row["place"] for row in rows} - places.keys()
        places |= {row["place"]: row for row in store.select(rq(__file__, "sparql/places"), place=unknown)}
        for row in sorted(rows, key=lambda row: (row["document"], row.get("start", 0))):
            yield row | places.get(row["place"], {})


def _geojson(records: Iterable[Row]) -> Iterator[str]:
    yield '{"type": "FeatureCollection", "features": ['
    for number, record in enumerate(records):
        point = [record.pop("longitude"), record.pop("latitude")]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        feature = {"type": "Feature", "geometry": geometry, "properties": record}
        yield (",\n" if number else "\n") + json.dumps(feature, ensure_ascii=False)
    yield "\n]}\n"
