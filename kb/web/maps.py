"""What a map shows: which outlines, shaded by which counts, with which dots."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from kb.export.tables import counted
from kb.reading.areas import WIDE_KINDS
from kb.results.search import Counts
from ontology.gazetteer import shipped
from ontology.place import Place

WORLD = "world"
Tally = Sequence[tuple[Place, int]]


@cache
def _outlines() -> dict[str, Any]:
    return dict(json.loads((Path(__file__).parent / "vendor/outlines.json").read_bytes()))


def has_outline(name: str) -> bool:
    return name in _outlines()


@cache
def outline(name: str) -> bytes:
    """The countries of the world or the regions of a country, as TopoJSON, with their places by code."""
    gazetteer = shipped()
    rows = {
        code: row
        for code, row in gazetteer.rows_by_code.items()
        if (len(code) == 2 if name == WORLD else code.startswith(name + "."))
    }
    places = {code: _marker(gazetteer.place(row)) for code, row in rows.items()}
    return json.dumps({"topology": _outlines()[name], "places": places}, separators=(",", ":")).encode()


def lineage(place: Place) -> list[Place]:
    """The gazetteer's places that a place lies in, from its continent down."""
    gazetteer = shipped()
    row = gazetteer.row(place.parent or "")
    return [] if row is None else [gazetteer.place(above) for above in gazetteer.lineage(row)][::-1]


def view(place: Place | None, counts: Counts, link: str, nearby: Tally = ()) -> dict[str, Any]:
    """The settings of static/map.js. A click on a place leads to `link` with its IRI as the last parameter."""
    if place and place.country_code and has_outline(place.country_code):
        name = place.country_code
        shades = {region.admin1_code: count for region, count in counts.regions}
        scopes = dict((*counts.towns, *nearby))
        dots = [_marker(scope) | {"count": count} for scope, count in scopes.items()]
    else:
        name, dots = WORLD, []
        shades = {country.country_code: count for country, count in counts.countries}
    return {
        "outline": f"outlines/{name}.json",
        "world": f"outlines/{WORLD}.json",
        "isWorld": name == WORLD,
        "counts": shades if place is None or place.kind in WIDE_KINDS else {},
        "dots": dots,
        "unplaced": _unplaced(place, counts),
        "focus": place and _marker(place) | {"kind": place.kind, "region": place.admin1_code},
        "link": link,
    }


def _unplaced(place: Place | None, counts: Counts) -> str:
    """In words, the documents that neither a shade nor a dot stands for."""
    if place is None or place.kind == "Continent":
        rest = sum(count for _, count in counts.wholes)
        return f"{counted(rest, 'document')} about no one country" if rest else ""
    own = sum(count for whole, count in counts.wholes if whole.iri == place.iri and place.kind == "Country")
    return f"{counted(own, 'document')} about {place.name} as a whole" if own else ""


def _marker(place: Place) -> dict[str, Any]:
    return {"iri": place.iri, "name": place.name, "parent": place.parent, "point": (place.longitude, place.latitude)}
