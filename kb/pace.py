"""When to commit."""

import time

FIRST_SECONDS = 30.0
MOST_SECONDS = 120.0
MOST_BYTES = 100_000_000


class Pace:
    """Commits come early, so that there is soon something to query, and then ever more seldom.

    After each one Oxigraph merges the new files with much of the store, so a few large batches cost far less than
    many small ones. A kill loses at most two minutes' work.
    """

    def __init__(self, share: float = 1) -> None:
        self._most_bytes = share * MOST_BYTES
        self._start = self._last = time.monotonic()
        self._least_seconds = FIRST_SECONDS
        self._waiting = 0

    def count(self, size: int) -> None:
        """Note that this many more bytes wait for a commit."""
        self._waiting += size

    def hurry(self) -> None:
        """The source is slow, so what it gives is dear to fetch again."""
        self._least_seconds = 1

    def is_due(self) -> bool:
        interval = min(MOST_SECONDS, max(self._least_seconds, self._last - self._start))
        return self._waiting >= self._most_bytes or (self._waiting > 0 and time.monotonic() - self._last > interval)

    def restart(self) -> None:
        self._waiting = 0
        self._last = time.monotonic()
