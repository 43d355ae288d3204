"""How the documents of a place, or of the world, divide among the places in it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kb.reading.areas import WIDE_KINDS, lineage
from kb.search.index import OpenIndex
from ontology.place import Place

_LEVELS = {None: ("Country",), "Continent": ("Country",), "Country": ("Region", "Settlement")}


class Breakdown(NamedTuple):
    """IRIs of places. Every scope lies in one of the `parts`, or is one of the `wholes`."""

    parts: set[str]
    wholes: set[str]
    towns: set[str]


def break_down(index: OpenIndex, scopes: Iterable[str], place: Place | None) -> Breakdown:
    found = Breakdown(set(), set(), set())
    levels = _LEVELS.get(place.kind if place else None, ("Settlement",))
    for scope in scopes:
        below = _below(place, list(lineage(scope, index.places)))
        if part := _outermost(below, levels):
            found.parts.add(part)
        else:
            found.wholes.add(scope)
        if below and below[0].kind not in WIDE_KINDS:
            found.towns.add(_outermost(below, ("Settlement",)) or scope)
    return found


def _below(place: Place | None, line: Sequence[Place]) -> Sequence[Place]:
    """A scope and its ancestors, short of the place. The region around a town has none."""
    return line[: next((at for at, above in enumerate(line) if above.iri == place.iri), 0)] if place else line


def _outermost(line: Sequence[Place], kinds: Sequence[str]) -> str | None:
    """The outermost, so that a city stands for its quarters."""
    return next((place.iri for place in reversed(line) if place.kind in kinds), None)
