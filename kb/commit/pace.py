"""When to commit."""

import time

from kb.store.base import Store
from kb.store.spool import Chunk

FIRST_SECONDS = 30.0
MOST_SECONDS = 300.0
_SECONDS_PER_GB = 40
MOST_BYTES = 100_000_000
_SPOOLED_PER_BYTE = 20
"""A commit may hold this many times as much on disk."""


class Pace:
    """A small store gets commits early, so that there is soon something to query, and a large one seldom.

    After each one Oxigraph merges the new files with much of the store, so a few large batches cost far less than
    many small ones. A kill loses at most five minutes' work, and the commit under way.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._start = self._last = time.monotonic()
        self._least_seconds = max(FIRST_SECONDS, _SECONDS_PER_GB * store.size() / 1e9)
        self._most_seconds = MOST_SECONDS
        self._waiting = 0

    def count(self, size: int) -> None:
        """Note that this many more bytes wait in memory for a commit."""
        self._waiting += size

    def hold(self, nquads: bytes, *, replaces: bool = False) -> Chunk:
        """Keep quads for the next commit. What they replace is deleted in memory, so then they count in full."""
        chunk = self._store.spool(nquads)
        self.count(len(chunk) if replaces or isinstance(chunk, bytes) else len(chunk) // _SPOOLED_PER_BYTE)
        return chunk

    def hurry(self) -> None:
        """The source is slow, so what it gives is dear to fetch again."""
        self._least_seconds, self._most_seconds = 1, min(120, MOST_SECONDS)

    def is_due(self) -> bool:
        interval = min(self._most_seconds, max(self._least_seconds, self._last - self._start))
        return self._waiting >= MOST_BYTES or (self._waiting > 0 and time.monotonic() - self._last > interval)

    def restart(self) -> None:
        self._waiting = 0
        self._last = time.monotonic()
