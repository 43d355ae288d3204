"""The web pages' access to the store and the search index."""

import threading
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING, Any

from kb.commit.marks import registered_miners
from kb.results.search import SearchResults
from kb.store.base import Store

if TYPE_CHECKING:
    from kb import KnowledgeBase

PATIENCE = 5.0
"""Seconds for which a page waits for the search index, before it shows how far that has come."""


class StillIndexing(Exception):
    """Raised with the last line of progress while the search index is far behind the store."""


class _Search:
    """One search, run in a daemon thread so that it never keeps the server from stopping."""

    def __init__(self, base: "KnowledgeBase", arguments: dict[str, Any]) -> None:
        self.results: Future[SearchResults] = Future()
        self.progress = ""
        threading.Thread(target=self._run, args=(base, arguments), name="kb-search", daemon=True).start()

    def _run(self, base: "KnowledgeBase", arguments: dict[str, Any]) -> None:
        try:
            self.results.set_result(base.search(**arguments, progress=partial(setattr, self, "progress")))
        except BaseException as error:
            self.results.set_exception(error)


class Backend:
    """Searches that do not leave a browser waiting while the index is built, and readers of the newest commit."""

    def __init__(self, base: "KnowledgeBase") -> None:
        self.base = base
        self._lagging: _Search | None = None

    def reading(self) -> Store:
        return self.base._reading()

    def has_scopes(self) -> bool:
        """Whether the miner of scopes has ever run."""
        with self.reading() as store:
            return "geo" in registered_miners(store)

    def search(self, **arguments: Any) -> SearchResults:
        """Search, or raise `StillIndexing` while the index goes on being built in the background."""
        if self._lagging:
            self._wait_for(self._lagging)
        search = _Search(self.base, arguments)
        self._wait_for(search)
        return search.results.result()

    def _wait_for(self, search: _Search) -> None:
        while not wait([search.results], PATIENCE).done:
            if search.progress:
                self._lagging = search
                raise StillIndexing(search.progress)
