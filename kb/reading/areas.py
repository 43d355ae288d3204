"""What it means for a document to be within a place."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from kb.store.base import Store
from ontology.gazetteer import shipped
from ontology.namespaces import KB
from ontology.place import KINDS, Place
from ontology.rq import rq
from ontology.spelling import name_key
from ontology.values import IRI

WIDE_KINDS = ("Continent", "Country", "Region")
"""The kinds of place that are too large for their centres to count in a search by distance."""


@dataclass(frozen=True)
class Area:
    """A place with all that lies in it."""

    place: Place
    around: frozenset[str]
    """The districts and regions that hold a town and bear its name.

    A page about the district of Porto as a whole is about "Porto" too, though one about its other towns is not.
    """

    @classmethod
    def of(cls, place: Place, known: Callable[[str], Place | None]) -> Self:
        """`known` gives the places above it, by IRI."""
        return cls(place, frozenset(_around(place, known) if place.kind == "Settlement" else ()))

    def among(self, scopes: Iterable[str], places: Mapping[str, Place]) -> set[str]:
        """Those of the scopes that are within it, given the places above them."""
        return {
            scope
            for scope in scopes
            if scope in self.around or any(above.iri == self.place.iri for above in lineage(scope, places))
        }


def _around(town: Place, known: Callable[[str], Place | None]) -> Iterator[str]:
    gazetteer, name = shipped(), name_key(town.name)
    namesakes = {gazetteer.iri(row) for row, _ in gazetteer.named(name)}
    place, seen = town, {town.iri}
    while place.parent and place.parent not in seen and (parent := known(place.parent)):
        seen.add((place := parent).iri)
        if place.kind in ("District", "Region") and (place.iri in namesakes or name_key(place.name) == name):
            yield place.iri


def holders(places: Mapping[str, Place]) -> dict[str, set[str]]:
    """For each of some places, those of them whose `Area` it is within."""
    found = {iri: {above.iri for above in lineage(iri, places)} for iri in places}
    for place in places.values():
        for iri in Area.of(place, places.get).around:
            found[iri].add(place.iri)
    return found


def lineage(iri: str | None, places: Mapping[str, Place]) -> Iterator[Place]:
    """A place, then those that hold it."""
    seen = set()
    while iri and iri in places and iri not in seen:
        seen.add(iri)
        yield places[iri]
        iri = places[iri].parent


def with_ancestors(store: Store, iris: Iterable[str]) -> dict[str, Place]:
    """These places of `graph:ontology`, and all that hold them."""
    places: dict[str, Place] = {}
    wanted = set(iris)
    while wanted:
        parents = set()
        for row in store.select(rq(__file__, "sparql/places"), place=map(IRI, wanted)):
            iri, kind = row.pop("place"), row.pop("class").removeprefix(KB)
            if kind in KINDS:
                places[iri] = Place(iri, kind=kind, **row)
                parents.add(row.get("parent"))
        wanted = {parent for parent in parents if parent and parent not in places}
    return places
