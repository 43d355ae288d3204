"""Keeping the index in step with the store, from any number of threads and processes."""

import logging
import os
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import tantivy

from kb.results.progress import Progress
from kb.search.index import OpenIndex, open_tantivy
from kb.search.schema import SCHEMA
from kb.search.state import State, drop_indexes, locked, read_state, write_state
from kb.store import is_remote, open_reader
from kb.store.versions import store_version
from ontology.errors import StoreError

T = TypeVar("T")

_log = logging.getLogger("kb")

_MOST_OPEN = 4
_open: dict[Path, OpenIndex] = {}
"""By folder, the indexes that this process opened last."""
_open_lock = threading.Lock()


class _IndexFailure(StoreError):
    """The index could not be read or written."""


class SyncedIndex:
    """A store's search index, which is brought up to date before each use."""

    def __init__(self, location: str, folder: Path, progress: Progress | None) -> None:
        self._location = location if is_remote(location) else str(Path(location).absolute())
        self._folder = folder.absolute()
        self._progress = progress or (lambda line: None)

    def use(self, action: Callable[[OpenIndex], T], *, rebuild: bool = False) -> T:
        """Call `action` on an up-to-date index, rebuilding it once if it fails."""
        try:
            with self._tantivy_errors():
                return action(self._current(rebuild=rebuild))
        except _IndexFailure as failure:
            _log.warning("the search index failed, and is built anew: %s", failure.__cause__)
        with self._tantivy_errors():
            return action(self._current(rebuild=True))

    @contextmanager
    def _tantivy_errors(self) -> Iterator[None]:
        """Turn tantivy's ValueErrors and panics, whose class cannot be imported, into `_IndexFailure`."""
        try:
            yield
        except BaseException as error:
            if isinstance(error, ValueError | OSError) or type(error).__name__ == "PanicException":
                raise _IndexFailure(f"cannot build the search index in {self._folder}: {error}") from error
            raise

    def _current(self, *, rebuild: bool) -> OpenIndex:
        asked_at, version = time.time(), store_version(self._location)

        def is_current(state: State) -> bool:
            """Whether the index matches the store, or at least was updated after this call began."""
            return not rebuild and (state.version == version or asked_at < state.compared_at < time.time())

        if (index := _open.get(self._folder)) and is_current(index.state) and index.state.is_intact():
            return index
        nearest = next(path for path in (self._folder, *self._folder.parents) if path.exists())
        is_writable = os.access(nearest, os.W_OK)
        if not is_writable and nearest != self._folder:
            raise self._read_only()
        self._folder.mkdir(parents=True, exist_ok=True)
        with locked(self._folder, lambda: self._progress("waiting for another search to update the index")):
            state = read_state(self._folder)
            if not (state and is_current(state)):
                if not is_writable:
                    raise self._read_only()
                drop_indexes(self._folder, besides=state.path if state else None)
                state = self._update(state.path if state and not rebuild else None)
            return self._opened(state)

    def _update(self, path: Path | None) -> State:
        from kb.search.updating import update

        if path is None:
            path = self._folder / f"index-{uuid.uuid4().hex}"
            path.mkdir()
            tantivy.Index(SCHEMA, str(path))
        compared_at, version = time.time(), store_version(self._location)
        with open_reader(self._location) as store:
            places = update(open_tantivy(path), store, self._progress)
        return write_state(path, version, compared_at, places)

    def _opened(self, state: State) -> OpenIndex:
        with _open_lock:
            index = _open.pop(self._folder, None)
            _open[self._folder] = index = index if index and index.state == state else OpenIndex(state, self._location)
            if len(_open) > _MOST_OPEN:
                del _open[next(iter(_open))]
            return index

    def _read_only(self) -> StoreError:
        return StoreError(
            f"the search index in {self._folder} has to be built or updated, and that folder is read-only: "
            "search once as a user who may write there, or search a copy made with `kb backup`"
        )
