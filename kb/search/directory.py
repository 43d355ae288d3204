"""What the whole index holds around a place, and by a name."""

from collections import Counter
from heapq import nlargest

from kb.reading.areas import WIDE_KINDS, lineage
from kb.search.facets import Tallies
from kb.search.filters import Matches, Search
from kb.search.index import OpenIndex
from kb.search.mentions import Entity
from ontology.place import Place, distance_km
from ontology.spelling import name_key


def nearby(index: OpenIndex, place: Place, km: float) -> list[tuple[Place, int]]:
    """The towns and features around a place, nearest first, with their hits. None lies in it or holds it."""
    hits, point = index.once(_hits_by_place), (place.latitude, place.longitude)
    above = {other.iri for other in lineage(place.parent, index.places)}
    distances = {
        iri: distance
        for iri in hits
        if (other := index.places[iri]).kind not in (*WIDE_KINDS, "District")
        and (distance := distance_km(point, (other.latitude, other.longitude))) <= km
        and iri not in above
        and place.iri not in index.holders[iri]
    }
    outermost = [iri for iri in distances if index.holders[iri] & distances.keys() == {iri}]
    return [(index.places[iri], hits[iri]) for iri in sorted(outermost, key=lambda iri: (distances[iri], iri))]


def entities(index: OpenIndex, kind: str, name: str, most: int) -> tuple[int, list[tuple[Entity, int]]]:
    """How many entities of a kind have these words in their names, and the commonest of them with their hits."""
    found = index.once(_entities).get(kind, [])
    for word in name_key(name).split():
        found = [row for row in found if word in row[0]]
    commonest = (entity for _, entity, _ in nlargest(most, found, key=lambda row: row[2]))
    counted = [(entity, Matches(index, Search(mentions=entity.iri)).count()) for entity in commonest]
    return len(found), sorted(counted, key=lambda row: (-row[1], row[0].label))


def _hits_by_place(index: OpenIndex) -> Counter[str]:
    return Tallies(Matches(index, Search())).within()


def _entities(index: OpenIndex) -> dict[str, list[tuple[str, Entity, int]]]:
    """By kind, each entity between its name's key and its number of documents, copies included."""
    found: dict[str, list[tuple[str, Entity, int]]] = {}
    for term, documents in index.terms("entity", Matches(index, Search()).query):
        entity = Entity.of(term)
        found.setdefault(entity.kind, []).append((name_key(entity.label), entity, documents))
    return found
