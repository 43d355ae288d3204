"""The checksums by which a snapshot is known to be whole. Oxigraph would open a folder without its files as empty."""

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_FILE = "checksums.json"


def write_checksums(snapshot: Path, last: Path | None) -> None:
    """A file that the last snapshot shares keeps its checksum, so that only new files are read."""
    known = {}
    with suppress(OSError, ValueError):
        if last:
            known = json.loads((last / _FILE).read_bytes())
            known = {(last / name).stat().st_ino: checksum for name, checksum in known.items()}
    checksums = {file.name: known.get(file.stat().st_ino) or _checksum(file) for file in sorted(snapshot.iterdir())}
    (snapshot / _FILE).write_text(json.dumps(checksums), encoding="utf-8")
    sync(snapshot / _FILE)
    sync(snapshot)


def damaged_files(snapshot: Path, trust: Callable[[Path], bool] = lambda file: False) -> list[Path]:
    """The files that are missing, or no longer what was committed. Those to `trust` are not read."""
    try:
        files = {snapshot / name: checksum for name, checksum in json.loads((snapshot / _FILE).read_bytes()).items()}
    except (FileNotFoundError, NotADirectoryError, ValueError, AttributeError):
        files = {}
    if not files:
        return [snapshot / _FILE]
    return [
        file for file, expected in files.items() if not (file.exists() and (trust(file) or _checksum(file) == expected))
    ]


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def sync(path: str | Path) -> None:
    """Wait until a file or folder is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
