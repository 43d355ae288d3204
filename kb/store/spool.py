"""N-Quads that wait for a commit on disk, so that a commit can be larger than memory."""

import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO


@dataclass(frozen=True, slots=True)
class Spooled:
    """Stands for some bytes, for as long as its spool is open."""

    file: IO[bytes]
    start: int
    size: int

    def __len__(self) -> int:
        return self.size

    def __bytes__(self) -> bytes:
        return os.pread(self.file.fileno(), self.size, self.start)


Chunk = bytes | Spooled
"""Whole lines of N-Quads."""


class Spool:
    """A file with no name, which goes when the process ends, however it ends."""

    def __init__(self, folder: Path) -> None:
        self._file = TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        self._size = 0

    def add(self, data: bytes) -> Spooled:
        start = self._size
        while (written := self._size - start) < len(data):  # a disk that fills up takes a part, and fails next time
            self._size += self._file.write(data[written:])
        return Spooled(self._file, start, len(data))

    def close(self) -> None:
        self._file.close()
