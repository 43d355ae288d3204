"""A store that lives in one process's memory, for a few documents at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pyoxigraph

from kb.store.base import Batch
from kb.store.embedded import EmbeddedStore
from kb.store.loading import parsed
from ontology.gazetteer import shipped
from ontology.graph import place_nquads
from ontology.values import Row


class MemoryStore(EmbeddedStore):
    """Its `graph:ontology` holds only the places asked for. Oxigraph frees no deleted quad, so use one for a batch."""

    def __init__(self) -> None:
        super().__init__(Path("memory"))
        self.oxigraph = pyoxigraph.Store()
        self._places: set[str] = set()

    def add(self, *nquads: bytes) -> None:
        self.oxigraph.extend(parsed(b"".join(nquads)))

    def add_places(self, places: Iterable[str]) -> None:
        """Add those that are the gazetteer's, with their ancestors."""
        gazetteer = shipped()
        rows = (row for row in map(gazetteer.row, set(places) - self._places) if row is not None)
        missing = {gazetteer.iri(above) for row in rows for above in gazetteer.lineage(row)} - self._places
        self._places |= missing
        self.add(*map(place_nquads, sorted(missing)))

    def select(self, query: str, /, **values: Iterable[object]) -> Iterator[Row]:
        """A query that reads `graph:ontology` finds there the places among its values."""
        if values and "graph:ontology" in query:
            values = {name: list(given) for name, given in values.items()}
            self.add_places(str(value) for given in values.values() for value in given)
        return super().select(query, **values)

    def commit(self, batch: Batch) -> None:
        self._delete(batch)
        self.add(*map(bytes, batch.added), *batch.marks)

    def close(self) -> None:
        self.oxigraph = pyoxigraph.Store()
