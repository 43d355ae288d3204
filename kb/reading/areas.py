"""What it means for a document to be within a place."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from kb.store.base import Store
from ontology.namespaces import KB
from ontology.place import KINDS, Place
from ontology.rq import rq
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

    def among(self, scopes: Iterable[str], places: Mapping[str, Place]) -> set[str]:
        """Those of the scopes that are within it, given the places above them."""
        return {
            scope
            for scope in scopes
            if scope in self.around or any(above.iri == self.place.iri for above in lineage(scope, places))
        }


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
