"""What the sources of one ingest share: limits, a count of what is left out, and the addresses that are taken."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.urls import canonical, printable


class Addresses:
    """The addresses of files and JSON Lines records, in a temporary database, since there may be millions."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        for table in ("parts", "versions"):
            self._database.execute(f"CREATE TABLE {table} (key PRIMARY KEY, value, place) WITHOUT ROWID")

    def next_source(self) -> None:
        """A later source may correct an earlier one, as a later ingest would."""
        self._database.execute("DELETE FROM versions")

    def claim(self, capture: Capture, place: str, part: str) -> Capture | Unreadable:
        """The capture, or a failure if it would displace an earlier one that is not an older version of it.

        `place` is its file or line. `part` is what its address does not keep: a file's path, or a URL's fragment.
        """
        url = canonical(capture.url)
        if url is None:
            shown = printable(capture.url)[:200]
            return Unreadable(place, "invalid URL", f"{shown!r} is not an absolute URL outside urn:webcat:")
        earlier = self._rival("parts", url, ascii(part), place)
        earlier = earlier or self._rival("versions", f"{url} {capture.date}", capture.digest, place)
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

    def close(self) -> None:
        self.addresses.close()
