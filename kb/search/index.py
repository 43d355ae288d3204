"""An open index."""

import os
from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tantivy

from kb.reading.areas import Area, holders
from kb.search.state import State
from kb.store import open_reader


class OpenIndex:
    """One state of the index, which any number of threads may search. Later changes do not reach it."""

    def __init__(self, state: State, location: str) -> None:
        self.state = state
        self.places = state.places
        self.searcher = _searcher(state)
        self.values = cache(self._values)
        self.areas = lru_cache(maxsize=1000)(self._areas)
        self.once: Callable[[Callable[[OpenIndex], Any]], Any] = cache(lambda function: function(self))
        """What a function gives for this index, worked out once."""
        self._location = location

    def terms(self, field: str, query: tantivy.Query) -> list[tuple[str, int]]:
        """The values that a query's documents have in a field, each with the number that have it."""
        return [(value, hits) for value, hits in self.searcher.terms_with_prefix(field, "", query) if hits]

    @cached_property
    def holders(self) -> dict[str, set[str]]:
        """For each place, those that it is within, itself included."""
        return holders(self.places)

    def _values(self, field: str) -> list[str]:
        """The values that documents have in a field."""
        return [value for value, _ in self.terms(field, tantivy.Query.all_query())]

    def _areas(self, text: str) -> list[Area]:
        """What a name, code or IRI may mean, the likeliest first."""
        from kb.reading.places import areas_named

        with open_reader(self._location) as store:
            return areas_named(store, text)


def open_tantivy(path: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(path))
    index.config_reader("manual")  # or a thread would watch the folder
    return index


def _searcher(state: State) -> tantivy.Searcher:
    if os.access(state.path, os.W_OK):
        return open_tantivy(state.path).searcher()
    # Even to read, tantivy makes a lock file beside the others. Once they are open it needs no folder.
    with TemporaryDirectory(ignore_cleanup_errors=True) as links:
        for name in state.files:
            Path(links, name).symlink_to(state.path / name)
        return open_tantivy(Path(links)).searcher()
