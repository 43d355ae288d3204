"""Keeps `graph:ontology` holding the backbone and just those other places that a miner's results refer to."""

import re
from collections.abc import Iterable, Sequence, Set

from kb.store.base import Batch, Store
from ontology import graph as gazetteer
from ontology.gazetteer import IRI_PREFIXES
from ontology.namespaces import KB, ONTOLOGY_GRAPH, RUNS_GRAPH
from ontology.values import IRI, nquads

_PLACE_AS_OBJECT = re.compile(f"> <((?:{'|'.join(map(re.escape, IRI_PREFIXES))})[^>]+)> <".encode())
_SUBJECT = re.compile(rb"^<([^>]+)>", re.MULTILINE)
# With `a gn:Feature` and over 1,000 values, Oxigraph would start from the pattern and try every value on every place.
_PRESENT = "SELECT ?place { VALUES ?place {} GRAPH graph:ontology { ?place a ?class } }"
_USERS_OWN = "SELECT ?place { VALUES ?place {} GRAPH graph:ontology { ?place kb:userPlace ?yes } }"
_ALL_USERS_OWN = "SELECT ?place { GRAPH graph:ontology { ?place kb:userPlace ?yes } }"
_WHOLE = "SELECT ?yes { GRAPH graph:ontology { graph:ontology kb:wholeGazetteer ?yes } }"
_DIGEST = "SELECT ?digest { GRAPH graph:runs { graph:ontology kb:ontologyDigest ?digest } }"
_SHIPPED = """
SELECT DISTINCT ?subject { GRAPH graph:ontology {
    ?subject a ?class FILTER NOT EXISTS { ?subject kb:userPlace ?yes }
} }"""


def places_in(results: bytes) -> set[str]:
    """The gazetteer's places that some N-Quads refer to."""
    return {iri.decode() for iri in _PLACE_AS_OBJECT.findall(results)}


def add_places(store: Store, batch: Batch, places: Iterable[str]) -> set[str]:
    """Have the batch add the places, and their ancestors, that the store lacks. Returns all that they need."""
    needed = {iri for place in places for iri in gazetteer.lineage(place)}
    missing = needed - _matching(store, _PRESENT, needed)
    batch.added[:0] = map(gazetteer.place_nquads, sorted(missing))
    return needed


def drop_places(store: Store, batch: Batch, unlinked: Set[str], needed: Set[str], graphs: Sequence[str]) -> set[str]:
    """Have the batch drop the places, and their ancestors, whose last link in any of the graphs it removes."""
    doomed = {iri for place in unlinked for iri in gazetteer.lineage(place)} - needed
    if not doomed or any(store.select(_WHOLE)):
        return set()
    doomed -= _matching(store, _USERS_OWN, doomed)
    for graph in graphs:
        doomed -= store.referenced(graph, doomed, besides=batch.removed_subjects[graph] | batch.removed_nodes[graph])
    while doomed and (parents := store.referenced(ONTOLOGY_GRAPH, doomed, besides=doomed)):
        doomed -= parents
    batch.removed_nodes[ONTOLOGY_GRAPH] |= doomed
    return doomed


def keep_ontology_current(store: Store) -> None:
    """Give a new store the vocabulary and the backbone, and a store of another release this release's."""
    digest = gazetteer.fingerprint()
    if [row["digest"] for row in store.select(_DIGEST)] == [digest]:
        return
    users_own = {row["place"] for row in store.select(_ALL_USERS_OWN)}
    batch = Batch(added=[gazetteer.backbone_nquads(without=users_own)])
    if present := {row["subject"] for row in store.select(_SHIPPED)}:
        # What this release describes is replaced. A term or place that it no longer knows stays, as do users' own.
        # A place may have a new parent, as a quarter has its city.
        needed = {above for iri in present for above in gazetteer.lineage(iri)} - users_own
        batch.added += map(gazetteer.place_nquads, sorted(needed))
        described = {iri.decode() for added in batch.added for iri in _SUBJECT.findall(bytes(added))}
        replaced = described & present
        batch.removed_subjects[ONTOLOGY_GRAPH] = replaced | set(map(gazetteer.geometry, replaced))
    batch.added += (nquads(iri, gazetteer.identifiers(iri), ONTOLOGY_GRAPH) for iri in sorted(users_own))
    batch.removed_marks[RUNS_GRAPH, KB + "ontologyDigest"].add(ONTOLOGY_GRAPH)
    batch.marks.append(nquads(ONTOLOGY_GRAPH, {KB + "ontologyDigest": digest}, RUNS_GRAPH))
    store.commit(batch)


def _matching(store: Store, query: str, places: Set[str]) -> set[str]:
    return {row["place"] for row in store.select(query, place=map(IRI, places))} if places else set()
