"""The merges that RocksDB makes in the background after a load."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

_QUIET_SECONDS = 1


class MergeWatch:
    """Calls back, in a thread of its own, when a database's files have stopped changing. Oxigraph has no other sign."""

    def __init__(self, database: Path, on_end: Callable[[], None]) -> None:
        self._database = database
        self._on_end = on_end
        self._has_ended = False
        self._cancelled = Event()
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    def _watch(self) -> None:
        last = None
        while (sizes := self._sizes()) is None or sizes != last:
            last = sizes
            if self._cancelled.wait(_QUIET_SECONDS):
                return
        self._has_ended = True
        self._on_end()

    def _sizes(self) -> dict[str, int] | None:
        with suppress(OSError), os.scandir(self._database) as files:  # a merge may delete one meanwhile
            return {file.name: file.stat().st_size for file in files}
        return None

    def wait(self) -> None:
        self._thread.join()

    def cancel(self) -> bool:
        """After this there is no call, nor one under way. Returns whether it was still to come."""
        self._cancelled.set()
        self.wait()
        return not self._has_ended
