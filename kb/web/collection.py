"""The knowledge base as the pages read it."""

import threading
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING, Any

from kb.marks import registered_miners
from kb.results.search import SearchResults
from kb.store.base import Store

if TYPE_CHECKING:
    from kb import KnowledgeBase

PATIENCE = 5.0
"""Seconds for which a page waits for the search index, before it shows how far that has come."""


class StillIndexing(Exception):
    """The search index is far behind the store. The argument is its last line of progress."""


class _Search:
    """Runs in a thread that does not keep the server from stopping."""

    def __init__(self, base: "KnowledgeBase", arguments: dict[str, Any]) -> None:
        self.results: Future[SearchResults] = Future()
        self.progress = ""
        threading.Thread(target=self._run, args=(base, arguments), name="kb-search", daemon=True).start()

    def _run(self, base: "KnowledgeBase", arguments: dict[str, Any]) -> None:
        try:
            self.results.set_result(base.search(**arguments, progress=partial(setattr, self, "progress")))
        except BaseException as error:
            self.results.set_exception(error)


class Collection:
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
        """A search that a page gives up on goes on building the index, and later pages wait for it to end."""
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
