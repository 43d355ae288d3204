"""The index's folder.

    state.json      which index is in use, the version of the store that it agrees with, its files, and its places
    index-*/        a tantivy index. A rebuild makes a new one, so the old one serves until that is whole.

Whoever opens or changes the index holds the lock on the folder. The state is written last.
"""

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from kb.search.schema import FORMAT
from ontology.place import Place

_FILE = "state.json"


@dataclass(frozen=True)
class State:
    path: Path
    version: str
    compared_at: float
    """A time at which the store had no commit that the index lacks."""
    files: dict[str, list[int]]
    """Each file's size and time of change."""
    places: dict[str, Place]

    def is_intact(self) -> bool:
        """Whether the files are as they were left. tantivy checks none, and reading one that was cut can crash."""
        try:
            return all(_stamp(f"{self.path}/{name}") == stamp for name, stamp in self.files.items())
        except OSError:
            return False


def read_state(folder: Path) -> State | None:
    """The state, or None if there is no index that this release can trust."""
    try:
        saved = json.loads((folder / _FILE).read_bytes())
        places = {fields[0]: Place(*fields) for fields in saved["places"]}
        path = folder / Path(saved["index"]).name
        state = State(path, saved["version"], float(saved["compared_at"]), dict(saved["files"]), places)
        return state if saved["format"] == FORMAT and state.is_intact() else None
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        return None


def write_state(path: Path, version: str, compared_at: float, places: dict[str, Place]) -> State:
    """Make the index at `path` the one in use, and delete any other."""
    files = {file.name: _stamp(str(file)) for file in path.glob("[!.]*")}  # tantivy's locks begin with a dot
    saved = {
        "format": FORMAT,
        "index": path.name,
        "version": version,
        "compared_at": compared_at,
        "files": files,
        "places": [astuple(place)[:-1] for place in places.values()],
    }
    new = path.with_name(f"{_FILE}.new")
    new.write_text(json.dumps(saved), encoding="utf-8")
    new.replace(path.with_name(_FILE))
    drop_indexes(path.parent, besides=path)
    return State(path, version, compared_at, files, places)


def drop_indexes(folder: Path, besides: Path | None) -> None:
    for path in set(folder.glob("index-*")) - {besides}:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def locked(folder: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold an exclusive lock on the folder, which the system releases if the process dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # closing is not enough if the process has forked meanwhile
        os.close(descriptor)


def _stamp(path: str) -> list[int]:
    status = os.stat(path)  # noqa: PTH116 (every search asks about every file)
    return [status.st_size, status.st_mtime_ns]
