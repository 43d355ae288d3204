"""The bytes of captures, read back from their archives."""

import pickle
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path

from ingest import sources
from ingest.capture import Capture
from ingest.limits import Limits
from ingest.sources import archives
from ingest.urls import canonical
from kb.store.base import Store
from kb.store.captures.records import Record
from kb.store.captures.revisits import find_originals, names_of, references
from ontology.errors import DocumentError
from ontology.values import IRI

READING_BACK = Limits(size=2_000_000_000, decompressed=2_000_000_000)
"""A capture in the store has passed the limits of its ingest, which may have been raised."""


class Originals:
    """Reads captures again, from wherever their bytes are.

    What an ingest cannot read from the store or an archive again is kept until it is closed, in a temporary database.
    """

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self.is_on_disk = cache(archives.is_on_disk)
        self._kept = sqlite3.connect("")
        self._kept.execute("CREATE TABLE kept (key TEXT PRIMARY KEY, value BLOB)")

    def close(self) -> None:
        self._kept.close()

    def remember(self, record: Record, capture: Capture, *, is_recorded: bool = True) -> None:
        """Note a capture of an archive. One that is not recorded, as it is before the period, may yet be revisited."""
        if record.archive is None:
            return
        if not self.is_on_disk(record.archive):
            self._put(_body_key(record.url, record.time, record.digest), capture)
        if not is_recorded:
            for key in names_of(record):
                self._put(key, record)

    def find(self, records: Sequence[Record]) -> dict[IRI, list[Record]]:
        """For each revisit among all the records of some URLs, the captures that hold its content, the best first."""
        keys = {key for record in records if record.kind == "revisit" for key in references(record)}
        return find_originals(self._store, records, (one for one in map(self._get, keys) if isinstance(one, Record)))

    def read(self, record: Record, originals: Sequence[Record]) -> Capture:
        """A capture of the record's URL, with the content of the first original that can be read."""
        error = DocumentError("original missing", "its archive is not known")
        for original in originals:
            try:
                capture = self._read(original)
            except DocumentError as cause:
                error = DocumentError("original missing", cause.detail)
                continue
            capture = replace(capture, flaw=original.flaw)
            if original.url == record.url:
                return capture
            # The other fields, such as Link and X-Robots-Tag, are about the other URL.
            served_type = record.served_type or original.served_type
            return replace(capture, url=str(record.url), headers={"content-type": served_type} if served_type else {})
        raise error

    def _read(self, record: Record) -> Capture:
        wanted = _body_key(record.url, record.time, record.digest)
        if not isinstance(found := self._get(wanted), Capture) and record.archive:
            captures = self._captures_at(record.archive, record.offset)
            first = list(islice(captures, 2))
            for capture in chain(first, captures):
                key = _body_key(canonical(capture.url), capture.date, capture.digest)
                found = capture if key == wanted else found
                if len(first) > 1:  # they were compressed as one, and would all be read again for each
                    self._put(key, capture)
        if not isinstance(found, Capture):
            raise DocumentError("original missing", f"{record.archive} has no such record; {archives.MOVED}")
        return found

    def _captures_at(self, archive: str, offset: int | None) -> Iterator[Capture]:
        """A file with no offsets, such as a HAR file, is read whole."""
        if offset is None and Path(archive).is_file():
            return (one for one in sources.read(archive, limits=self._limits) if isinstance(one, Capture))
        return archives.read_at(archive, offset or 0, self._limits)

    def _put(self, key: tuple[object, ...], value: Record | Capture) -> None:
        self._kept.execute("REPLACE INTO kept VALUES (?, ?)", (_text(key), pickle.dumps(value)))

    def _get(self, key: tuple[object, ...]) -> object:
        row = self._kept.execute("SELECT value FROM kept WHERE key = ?", (_text(key),)).fetchone()
        return row and pickle.loads(row[0])


def _text(key: tuple[object, ...]) -> str:
    return " ".join(map(str, key))


def _body_key(url: str | None, time: datetime | None, digest: str) -> tuple[object, ...]:
    return "body", url, time, digest
