"""Scopes and place mentions as GeoJSON (RFC 7946) and CSV, a line at a time."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from kb.output.tables import csv_lines
from kb.store.base import Store
from miners.documents import all_documents
from ontology.values import IRI, Row

_DOCUMENTS_AT_ONCE = 200
_PLACE_COLUMNS = ("place", "name", "kind", "country", "region", "latitude", "longitude")
_PLACES = """
SELECT * { VALUES ?place {} GRAPH graph:ontology { ?place gn:name ?name }
    OPTIONAL { GRAPH graph:ontology { ?place a ?class } FILTER STRSTARTS(STR(?class), STR(kb:)) }
    OPTIONAL { GRAPH graph:ontology { ?place gn:countryCode ?country } }
    OPTIONAL { GRAPH graph:ontology { ?place kb:admin1Code ?region } }
    OPTIONAL { GRAPH graph:ontology { ?place wgs84:lat ?latitude } }
    OPTIONAL { GRAPH graph:ontology { ?place wgs84:long ?longitude } }
    BIND(STRAFTER(STR(?class), "#") AS ?kind) }"""


@dataclass(frozen=True)
class _Layout:
    columns: tuple[str, ...]
    query: str


_LAYOUTS = {
    "geo": _Layout(
        ("document", "title", "issued", *_PLACE_COLUMNS, "confidence"),
        """SELECT * { VALUES ?document {}
            GRAPH graph:geo { ?document dcterms:spatial ?place ; kb:scopeConfidence ?confidence }
            OPTIONAL { GRAPH graph:parser { ?document dcterms:title ?title } }
            OPTIONAL { GRAPH graph:parser { ?document dcterms:issued ?issued } } }""",
    ),
    "places": _Layout(
        ("document", "start", "end", "text", "demonym", *_PLACE_COLUMNS, "confidence"),
        """SELECT * { VALUES ?document {} GRAPH graph:places {
            ?document kb:mention ?mention .
            ?mention a ?class ; nif:beginIndex ?start ; nif:endIndex ?end ; nif:anchorOf ?text ;
                itsrdf:taIdentRef ?place ; itsrdf:taConfidence ?confidence }
            BIND(?class = kb:DemonymMention AS ?demonym) }""",
    ),
}


def lines(store: Store, graph_name: str, format: str) -> Iterator[str]:
    """The scopes of the graph `geo` or the mentions of the graph `places`, as "geojson" or "csv"."""
    layout = _LAYOUTS[graph_name]
    records = ({name: row.get(name) for name in layout.columns} for row in _rows(store, layout.query))
    if format == "csv":
        return csv_lines(chain([layout.columns], (list(record.values()) for record in records)))
    return _geojson(records)


def _rows(store: Store, query: str) -> Iterator[Row]:
    """In the order of documents and of their text, each with the facts about its place."""
    documents = all_documents(store)
    places: dict[IRI, Row] = {}
    for start in range(0, len(documents), _DOCUMENTS_AT_ONCE):
        rows = list(store.select(query, document=documents[start : start + _DOCUMENTS_AT_ONCE]))
        unknown = {row["place"] for row in rows} - places.keys()
        places |= {row["place"]: row for row in store.select(_PLACES, place=unknown)}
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
