"""The scope of a photograph that records where it was taken."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from miners.geo.graph import country_with_code
from ontology.gazetteer import shipped
from ontology.place import distance_km
from ontology.values import IRI

TOWN_KM = 20
COUNTRY_KM = 100
"""Within these distances of the nearest town, the scope is that town, or else its country."""

_POINT = re.compile(r"(-?\d{1,2}(?:\.\d+)?);(-?\d{1,3}(?:\.\d+)?)")


def place_at(declared_places: Iterable[str]) -> IRI | None:
    """The place at the first of the values of `kb:declaredPlace` that is a point."""
    found = next(filter(None, map(_POINT.fullmatch, sorted(declared_places))), None)
    if not found:
        return None
    point = float(found[1]), float(found[2])
    rows, directions = _towns()
    town = shipped().entry(rows[int(np.argmax(directions @ _directions([point])[0]))])
    distance = distance_km(point, town.point)
    if distance <= TOWN_KM:
        return IRI(town.iri)
    return country_with_code(town.country) if distance <= COUNTRY_KM else None


@cache
def _towns() -> tuple[list[int], NDArray[np.float64]]:
    entries = enumerate(map(shipped().entry, range(len(shipped()))))
    points = {row: entry.point for row, entry in entries if entry.kind == "Settlement"}
    return list(points), _directions(list(points.values()))


def _directions(points: list[tuple[float, float]]) -> NDArray[np.float64]:
    """Unit vectors from the centre of the Earth. The nearer two points are, the larger their product."""
    north, east = np.radians(points).T
    return np.column_stack((np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)))
