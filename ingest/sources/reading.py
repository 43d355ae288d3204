"""What the sources of one ingest share: limits, a count of what is left out, and the addresses that are taken."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.row import Row
from ingest.sources import headings
from ingest.urls import canonical, printable
from ontology.errors import DocumentError
from ontology.values import digest

MOST_LEVELS = 6
"""Of files within files. A gzipped tar file takes two."""
_MOST_MEMBERS = 1_000_000
_USUAL_GROWTH = 20
"""Text shrinks to a fifth or a tenth when it is compressed."""


class Addresses:
    """The addresses of files and rows, in a temporary database, since there may be millions."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        for table in ("parts", "versions"):
            self._database.execute(f"CREATE TABLE {table} (key PRIMARY KEY, value, place) WITHOUT ROWID")
        self._database.execute("CREATE TABLE counts (key PRIMARY KEY, count) WITHOUT ROWID")

    def next_source(self) -> None:
        """A later source may correct an earlier one, as a later ingest would."""
        self._database.execute("DELETE FROM versions")
        self._database.execute("DELETE FROM counts")

    def count(self, url: str) -> int:
        """How often this source has asked for an address, this time included."""
        query = "INSERT INTO counts VALUES (?, 1) ON CONFLICT (key) DO UPDATE SET count = count + 1 RETURNING count"
        return int(self._database.execute(query, (url,)).fetchone()[0])

    def claim(self, capture: Capture, place: str, part: str) -> Capture | Unreadable:
        """The capture, or a failure if it would displace an earlier one that is not an older version of it.

        `place` is its file or line. `part` is what its address does not keep: a file's path, or a URL's fragment.
        """
        url = canonical(capture.url)
        if url is None:
            shown = printable(capture.url)[:200]
            return Unreadable(place, "invalid URL", f"{shown!r} is not a whole URL, such as https://example.org/a")
        layer = "listed " if capture.is_extracted else ""  # such a row gives way to a page, and displaces none
        earlier = self._rival("parts", layer + url, ascii(part), place)
        cells = (capture.title, capture.authors, capture.issued, capture.columns) if isinstance(capture, Row) else ()
        earlier = earlier or self._rival(
            "versions", f"{layer}{url} {capture.date}", digest(capture.digest, *cells), place
        )
        if earlier:
            detail = f"{earlier} has the address {url} too, and is kept; give each an address of its own"
            return Unreadable(place, "same address", detail)
        return capture

    def _rival(self, table: str, key: str, value: str, place: str) -> str | None:
        """The place that first gave the key a value, if that was another value."""
        if self._database.execute(f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?)", (key, value, place)).rowcount:
            return None
        known, known_place = self._database.execute(
            f"SELECT value, place FROM {table} WHERE key = ?", (key,)
        ).fetchone()
        return None if known == value else str(known_place)

    def close(self) -> None:
        self._database.close()


class Allowance:
    """How much may still be unpacked from a file of some size, with all the files within it."""

    def __init__(self, size: int, limits: Limits) -> None:
        self._most = max(limits.decompressed, _USUAL_GROWTH * size)
        self._size = self._members = 0

    def check(self, size: int = 0, members: int = 0) -> None:
        """Raises `DocumentError` unless so many more bytes and members are allowed."""
        if self._size + size > self._most:
            raise DocumentError("too large", f"grows to more than {self._most:,} bytes; raise --max-decompressed")
        if self._members + members > _MOST_MEMBERS:
            raise DocumentError("too large", f"holds more than {_MOST_MEMBERS:,} files; unpack it first")

    def spend(self, size: int = 0, members: int = 0) -> None:
        self._size += size
        self._members += members
        self.check()


@dataclass(frozen=True)
class Origin:
    """Where a file comes from."""

    name: str
    """Its path or URL, followed by `#` and its name if it is in another file."""
    url: str
    is_source: bool = True
    """The user named it. What is only found in a folder is trusted less."""
    base: str | None = None
    """The web address of its members, if the user gave one."""
    response: Capture | None = None
    """The response that it came in, without the body."""
    level: int = 0
    allowance: Allowance | None = None


@dataclass
class Meter:
    """How far the reading has come, in bytes of the files on disk."""

    done: int = 0
    total: int | None = None
    opened: int = 0
    """Where the file that is being read ends, which is known of a download too."""

    def following(self, file: IO[bytes], captures: Iterable[Capture | Unreadable]) -> Iterator[Capture | Unreadable]:
        """Pass on the captures that are read from a file. An archive is read ahead, so its offsets are better."""
        start, position, last = self.done, file.tell(), None
        self.opened = start + file.seek(0, os.SEEK_END)
        file.seek(position)
        for capture in captures:
            if isinstance(capture, Capture):
                is_placed = capture.offset != last and "#" not in (capture.archive or "")  # nor in a file within it
                last = capture.offset
                self.done = start + (last if is_placed and last is not None else file.tell())
            yield capture
        self.done = self.opened

    def share(self) -> float:
        return min(1, self.done / (self.total or self.opened or 1))


@dataclass(frozen=True)
class Reading:
    """One pass over an ingest's sources."""

    limits: Limits
    store: Path | None = None
    """A folder that is never read."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The headings that the user chose, by field."""
    skipped: Counter[str] = field(default_factory=Counter)
    """What was left out on purpose, by kind."""
    addresses: Addresses = field(default_factory=Addresses)
    meter: Meter = field(default_factory=Meter)

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", headings.checked(self.columns))

    def close(self) -> None:
        self.addresses.close()
