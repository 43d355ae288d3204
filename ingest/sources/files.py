"""Files and folders."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote, urlsplit

from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.sources.containers import read_file
from ingest.sources.names import escape, index_redirect, is_hidden
from ingest.sources.reading import Origin, Reading
from ingest.urls import canonical, printable
from ontology.errors import Error


def read(source: str | os.PathLike[str], base_url: str | None, reading: Reading) -> Iterator[Capture | Unreadable]:
    """The captures of a file, a pipe or a folder. Raises `Error` if it does not exist."""
    path = _locate(os.fspath(source))
    base = _base(base_url) if base_url else None
    if path.is_dir():
        return _read_folder(path.resolve(), base, reading)
    folder = path.parent.resolve()
    url = (base or _folder_url(folder)) + escape(path.name, is_web=bool(base))
    return _read_file(folder / path.name, url, reading, is_source=True, base=base)


def walk(folder: Path, skip: Path | None = None) -> Iterator[Path]:
    """The files that are read in a folder."""
    with closing(Reading(Limits(), skip)) as reading:
        yield from (path for path in _walk(folder.resolve(), reading) if isinstance(path, Path))


def statuses(path: Path, skip: Path | None) -> Iterator[tuple[Path, os.stat_result]]:
    """The status of a file, or of each that is read in a folder. One that is out of reach has none."""
    with suppress(OSError, ValueError):
        for file in walk(path, skip) if path.is_dir() else [path]:
            yield file, file.stat()


def total_size(sources: Iterable[str | os.PathLike[str]], skip: Path | None) -> int | None:
    """The bytes of some files and folders, or None if there is a URL or a pipe among them."""
    paths = set(map(Path, sources))
    if not all(os.path.isfile(path) or os.path.isdir(path) for path in paths):  # noqa: PTH112, PTH113 (these never raise)
        return None
    return sum(status.st_size for path in paths for _, status in statuses(path, skip))


def _locate(source: str) -> Path:
    name = unquote(urlsplit(source).path) if source.startswith("file:/") else "/dev/stdin" if source == "-" else source
    try:
        os.stat(name)  # noqa: PTH116  (Path("") is the working folder)
    except (FileNotFoundError, ValueError):
        advice = "A URL must start with http:// or https://."
        raise Error(f"There is no file or folder {printable(source)}. {advice}") from None
    except OSError as error:
        raise Error(f"Cannot read {printable(source)}: {error.strerror}.") from None
    return Path(name)


def _base(base_url: str) -> str:
    url = canonical(base_url)
    if url is None or "://" not in url or "?" in url:
        advice = "Write it like https://example.org/docs/."
        raise Error(f"The base URL {printable(base_url)} is not the address of a folder. {advice}")
    return url.removesuffix("/") + "/"


def _folder_url(folder: Path) -> str:
    return "file://" + escape(folder.as_posix().removesuffix("/"), is_web=False) + "/"


def _read_folder(root: Path, base: str | None, reading: Reading) -> Iterator[Capture | Unreadable]:
    prefix = base or _folder_url(root)
    indexed: set[str] = set()
    for path in _walk(root, reading):
        if isinstance(path, Unreadable):
            yield path
            continue
        url = prefix + escape(path.relative_to(root).as_posix(), is_web=bool(base))
        yield from _read_file(path, url, reading, is_source=False)
        if base:
            yield from index_redirect(url, indexed)


def _walk(root: Path, reading: Reading) -> Iterator[Path | Unreadable]:
    """The files under a folder that are not hidden: its own by name, then each subfolder's."""
    store = reading.store.resolve() if reading.store else None
    pending = [] if store and root.is_relative_to(store) else [root]
    while pending:
        folder = pending.pop()
        try:
            paths = sorted(path for path in folder.iterdir() if path != store)
        except OSError as error:
            yield Unreadable(str(folder), "unreadable", error.strerror or "")
            continue
        subfolders = []
        for path in paths:
            try:
                if is_hidden(path.name):
                    reading.skipped["hidden folders" if path.is_dir() else "hidden files"] += 1
                elif path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
                    advice = "to read what it leads to, name that as a source"
                    yield Unreadable(str(path), "link not followed", f"it leaves the folder {root}; {advice}")
                elif path.is_dir() and path.is_symlink():  # its files would get a second address, or it would loop
                    reading.skipped["links to folders"] += 1
                elif path.is_dir():
                    subfolders.append(path)
                elif path.is_file():
                    yield path
                else:
                    yield Unreadable(str(path), "not a file", "a pipe, a device or a broken link")
            except OSError as error:
                yield Unreadable(str(path), "unreadable", error.strerror or "")
        pending += reversed(subfolders)


def _read_file(
    path: Path, url: str, reading: Reading, *, is_source: bool, base: str | None = None
) -> Iterator[Capture | Unreadable]:
    name = os.fsencode(path).decode("utf-8", "replace")
    try:
        with _seekable(path) as file:
            yield from reading.meter.following(file, read_file(file, Origin(name, url, is_source, base), reading))
    except OSError as error:
        yield Unreadable(name, "unreadable", error.strerror or str(error))


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """An open file, or a temporary copy of what a pipe holds."""
    with path.open("rb") as file:
        if file.seekable():
            yield file
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield copy
