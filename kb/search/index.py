"""An open index."""

import os
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tantivy

from kb.reading.areas import Area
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
        self._location = location

    def _values(self, field: str) -> list[str]:
        """The values that documents have in a field."""
        return [
            value for value, count in self.searcher.terms_with_prefix(field, "", tantivy.Query.all_query()) if count
        ]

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
