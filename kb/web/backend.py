"""The web pages' access to the store, the search index and the server's workers."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from functools import partial
from typing import IO, TYPE_CHECKING, Any, Generic, TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from kb.commit.marks import registered_miners
from kb.results.refusal import Refusal
from kb.results.search import Counts, SearchResults
from kb.search.filters import Search
from kb.search.index import OpenIndex
from kb.search.retrieval import find
from kb.store.base import Store
from kb.web.rendering import problem_page

if TYPE_CHECKING:
    from kb import KnowledgeBase

T = TypeVar("T")
Write = Callable[[Store, IO[bytes]], None]
Relay = Callable[[Write, str, Mapping[str, str]], Response]
"""Gives a response, of a media type and with some headers, that a worker writes under the server's limits."""

PATIENCE = 5.0
"""Seconds for which a page waits for the search index, before it shows how far that has come."""


class StillIndexing(Exception):
    """Raised with the last line of progress while the search index is far behind the store."""


class _Use(Generic[T]):
    """One use of the index, run in a daemon thread so that it never keeps the server from stopping."""

    def __init__(self, base: "KnowledgeBase", action: Callable[[OpenIndex], T]) -> None:
        self.result: Future[T] = Future()
        self.progress = ""
        threading.Thread(target=self._run, args=(base, action), name="kb-search", daemon=True).start()

    def _run(self, base: "KnowledgeBase", action: Callable[[OpenIndex], T]) -> None:
        try:
            self.result.set_result(base._index(partial(setattr, self, "progress")).use(action))
        except BaseException as error:
            self.result.set_exception(error)


class _Explained(Response):
    """A worker's response, or a page that says why there is none."""

    def __init__(self, response: Response, title: str) -> None:
        self._response, self._title = response, title

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await self._response(scope, receive, send)
        except Refusal as refusal:
            await problem_page(Request(scope), refusal.status, self._title, refusal.reason)(scope, receive, send)


class Backend:
    """Searches that do not leave a browser waiting while the index is built, and readers of the newest commit."""

    def __init__(self, base: "KnowledgeBase", relay: Relay) -> None:
        self._base, self._relay = base, relay
        self._lagging: _Use[Any] | None = None

    def reading(self) -> Store:
        return self._base._reading()

    def has_run(self, miner: str) -> bool:
        with self.reading() as store:
            return miner in registered_miners(store)

    def in_worker(self, write: Write, media_type: str, headers: Mapping[str, str], failure: str) -> Response:
        """What `write` writes in a process that the server can kill. `failure` is the title of the page if it fails."""
        return _Explained(self._relay(write, media_type, headers), failure)

    def use(self, action: Callable[[OpenIndex], T]) -> T:
        """Use the index, or raise `StillIndexing` while it goes on being built in the background."""
        if self._lagging:
            self._wait_for(self._lagging)
        use = _Use(self._base, action)
        self._wait_for(use)
        return use.result.result()

    def use_when_built(self, action: Callable[[OpenIndex], T]) -> T:
        """For programs and downloads, which wait for the index however long that takes."""
        return self._base._index(None).use(action)

    def search(self, search: Search, limit: int = 0, offset: int = 0) -> tuple[SearchResults, Counts]:
        results = self.use(partial(find, search=search, limit=limit, offset=offset, counts=True))
        assert results.counts
        return results, results.counts

    def _wait_for(self, use: _Use[Any]) -> None:
        while not wait([use.result], PATIENCE).done:
            if use.progress:
                self._lagging = use
                raise StillIndexing(use.progress)
