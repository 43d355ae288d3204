"""Adding the whole gazetteer or a user's own places to `graph:ontology`."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from kb.commit.ontology import add_places
from kb.reading.places import known_place
from kb.results.progress import Progress, Step
from kb.store.base import Batch, Store
from ontology import graph
from ontology.additions import read_places
from ontology.gazetteer import shipped
from ontology.namespaces import KB, ONTOLOGY_GRAPH
from ontology.place import Place
from ontology.values import nquads

_BATCH = 20_000
_PLACES = "SELECT ?place { GRAPH graph:ontology { ?place a gn:Feature } }"


def load_gazetteer(store: Store, progress: Progress) -> int:
    """Add each place that the store lacks. Stopped half way, it goes on from there the next time."""
    gazetteer = shipped()
    present: set[str] = {row["place"] for row in store.select(_PLACES)}
    for start in range(0, len(gazetteer), _BATCH):
        progress(Step(f"{start:,} of {len(gazetteer):,} places", start, len(gazetteer)))
        rows = {above for row in range(len(gazetteer))[start : start + _BATCH] for above in gazetteer.lineage(row)}
        missing = set(map(gazetteer.iri, rows)) - present
        store.commit(Batch(added=list(map(graph.place_nquads, sorted(missing)))))
        present |= missing
    store.commit(Batch(marks=[nquads(ONTOLOGY_GRAPH, {KB + "wholeGazetteer": True}, ONTOLOGY_GRAPH)]))
    return len(gazetteer)


def add_user_places(store: Store, path: Path, progress: Progress) -> int:
    """Add the file's places with their ancestors. Nothing is written unless all of the file can be read."""
    progress(f"reading {path}")
    places = read_places(path, cache(partial(known_place, store)))
    own = {place.iri for place in places}
    for start in range(0, len(places), _BATCH):
        progress(Step(f"{start:,} of {len(places):,} places", start, len(places)))
        store.commit(_replacing(store, places[start : start + _BATCH], own))
    return len(places)


def _replacing(store: Store, places: Sequence[Place], own: set[str]) -> Batch:
    batch = Batch()
    add_places(store, batch, {place.parent for place in places if place.parent and place.parent not in own})
    # An ancestor that the file describes too must not also come from the gazetteer.
    batch.added = [quads for quads in map(bytes, batch.added) if quads[1 : quads.index(b">")].decode() not in own]
    gazetteer = shipped()
    for place in places:
        row = gazetteer.row(place.iri)
        neighbours = () if row is None else map(gazetteer.iri, gazetteer.neighbours(row))
        batch.removed_subjects[ONTOLOGY_GRAPH] |= {place.iri, graph.geometry(place.iri)}
        batch.added.append(
            graph.describe(place, neighbours) + nquads(place.iri, {KB + "userPlace": True}, ONTOLOGY_GRAPH)
        )
    return batch
