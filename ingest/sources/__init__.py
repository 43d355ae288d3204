"""Sources: files, folders, URLs, web archives and tables, each read as a stream of captures."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.sources import files
from ingest.sources.reading import Reading


def read(
    source: str | os.PathLike[str], *, base_url: str | None = None, limits: Limits, skip: Path | None = None
) -> Iterator[Capture | Unreadable]:
    """The captures of one source. `skip` is a folder never to read."""
    with closing(Reading(limits, skip)) as reading:
        yield from read_all([source], reading, base_url)


def read_all(
    sources: Iterable[str | os.PathLike[str]], reading: Reading, base_url: str | None = None
) -> Iterator[Capture | Unreadable]:
    """The captures of each source in turn. Raises `Error` at once, before anything is read, if one does not exist.

    `base_url` is the web address of a folder, or of the folder that holds a file.
    """
    return _in_turn([_reader(source, reading, base_url) for source in dict.fromkeys(sources)], reading)


def is_url(source: str) -> bool:
    return bool(re.match("https?://", source, re.IGNORECASE))


def _reader(source: str | os.PathLike[str], reading: Reading, base_url: str | None) -> Iterator[Capture | Unreadable]:
    if isinstance(source, str) and is_url(source):
        from ingest.sources import web

        return web.read(source, reading)
    return files.read(source, base_url, reading)


def _in_turn(readers: list[Iterator[Capture | Unreadable]], reading: Reading) -> Iterator[Capture | Unreadable]:
    for reader in readers:
        reading.addresses.next_source()
        yield from reader
