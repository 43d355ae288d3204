"""A revisit is its original's content at a later time. This finds the original, and reads its bytes again."""

import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice

from ingest.capture import Capture
from ingest.limits import Limits
from ingest.sources import archives
from ingest.urls import canonical
from kb.ingesting.history import History, Record, read_records
from kb.store.base import Store
from ontology.errors import DocumentError
from ontology.values import IRI

_ANY_REVISIT = 'SELECT * { GRAPH graph:captures { ?capture kb:captureKind "revisit" } } LIMIT 1'
_URLS = """SELECT DISTINCT ?url { VALUES ?value {}
    GRAPH graph:captures { ?capture ?property ?value ; kb:captureKind "KIND" ; kb:captureOf ?url } }"""
_VALUES_IN_QUERY = 500


def urls_with_revisits_of(store: Store, records: Sequence[Record]) -> set[IRI]:
    """The URLs that have a stored revisit which may be of one of these captures."""
    if not (records and any(store.select(_ANY_REVISIT))):
        return set()
    return (
        _urls(store, "revisit", "payloadDigest", (record.payload_digest for record in records))
        | _urls(store, "revisit", "refersToRecord", (record.record_id for record in records))
        | _urls(store, "revisit", "refersToUrl", (record.url for record in records))
    )


def _urls(store: Store, kind: str, name: str, values: Iterable[str | None]) -> set[IRI]:
    query, wanted = _URLS.replace("?property", f"kb:{name}").replace("KIND", kind), list(set(filter(None, values)))
    return {
        row["url"]
        for start in range(0, len(wanted), _VALUES_IN_QUERY)
        for row in store.select(query, value=wanted[start : start + _VALUES_IN_QUERY])
    }


def _is_of_a_page(record: Record) -> bool:
    return record.kind == "revisit" and (record.status in (None, 304) or record.status in range(200, 300))


def _keys(record: Record) -> list[tuple[object, ...]]:
    """The ways in which a revisit may name a capture."""
    named = [("id", record.record_id), ("payload", record.payload_digest), ("time", record.url, _second(record.time))]
    return [key for key in named if key[-1]]


def _references(revisit: Record) -> list[tuple[object, ...]]:
    record_id, url, date = revisit.refers_to
    named = [("id", record_id), ("payload", revisit.payload_digest), ("time", url or revisit.url, _second(date))]
    return [key for key in named if key[-1]]


def _second(time: datetime | None) -> str | None:
    """Indexes keep whole seconds, so that is all that many references have."""
    return time.replace(microsecond=0).isoformat() if time else None


class Originals:
    """The captures that one ingest's revisits may refer to.

    What cannot be read from the store or an archive again is kept until the ingest ends, in a temporary database.
    """

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self._is_on_disk: dict[str, bool] = {}
        self._kept = sqlite3.connect("")
        self._kept.execute("CREATE TABLE kept (key TEXT PRIMARY KEY, value BLOB)")

    def close(self) -> None:
        self._kept.close()

    def remember(self, record: Record, capture: Capture, *, is_recorded: bool = True) -> None:
        """Note a capture of an archive. One that is not recorded, as it is before the period, may yet be revisited."""
        if record.archive is None:
            return
        if record.archive not in self._is_on_disk:
            self._is_on_disk[record.archive] = archives.is_on_disk(record.archive)
        if not self._is_on_disk[record.archive]:
            self._put(_body_key(record.url, record.time, record.digest), capture)
        if not is_recorded:
            for key in _keys(record):
                self._put(key, record)

    def find(self, histories: Iterable[History]) -> dict[IRI, list[Record]]:
        """For each revisit of these URLs, the captures that hold its content, the best to read first."""
        histories = list(histories)
        revisits = [one for history in histories for one in history.records.values() if _is_of_a_page(one)]
        index: dict[tuple[object, ...], list[Record]] = defaultdict(list)
        for record in self._candidates(histories, revisits):
            if record.kind == "content" and not (record.is_extracted or record.is_void):
                for key in (*_keys(record), ("url", record.url), ("content", record.url, record.digest)):
                    index[key].append(record)
        return {revisit.iri: _originals(revisit, index) for revisit in revisits}

    def _candidates(self, histories: list[History], revisits: list[Record]) -> Iterator[Record]:
        own = [record for history in histories for record in history.records.values()]
        urls = {IRI(revisit.refers_to.url) for revisit in revisits if revisit.refers_to.url}
        urls |= _urls(self._store, "content", "payloadDigest", (revisit.payload_digest for revisit in revisits))
        urls |= _urls(self._store, "content", "recordId", (revisit.refers_to.record_id for revisit in revisits))
        others = read_records(self._store, urls - {record.url for record in own})
        kept = (self._get(key) for key in {key for revisit in revisits for key in _references(revisit)})
        return chain(own, *others.values(), (record for record in kept if isinstance(record, Record)))

    def read(self, record: Record, originals: Sequence[Record]) -> Capture:
        """A capture of the record's URL, with the content of the first original that can be read."""
        error = DocumentError("original missing", "its archive is not known")
        for original in originals:
            try:
                capture = self._read(original)
            except DocumentError as cause:
                error = DocumentError("original missing", f"{cause.detail}; ingest that archive from where it is now")
                continue
            capture = replace(capture, flaw=original.flaw)
            if original.url == record.url:
                return capture
            # The other fields, such as Link and X-Robots-Tag, are about the other URL.
            served_type = record.served_type or original.served_type
            return replace(capture, url=record.url, headers={"content-type": served_type} if served_type else {})
        raise error

    def _read(self, record: Record) -> Capture:
        wanted = _body_key(record.url, record.time, record.digest)
        if not isinstance(found := self._get(wanted), Capture) and record.archive and record.offset is not None:
            captures = archives.read_at(record.archive, record.offset, self._limits)
            first = list(islice(captures, 2))
            for capture in chain(first, captures):
                key = _body_key(canonical(capture.url), capture.date, capture.digest)
                found = capture if key == wanted else found
                if len(first) > 1:  # they were compressed as one, and would all be read again for each
                    self._put(key, capture)
        if not isinstance(found, Capture):
            raise DocumentError("original missing", f"{record.archive} has no such record at offset {record.offset}")
        return found

    def _put(self, key: tuple[object, ...], value: Record | Capture) -> None:
        self._kept.execute("REPLACE INTO kept VALUES (?, ?)", (_text(key), pickle.dumps(value)))

    def _get(self, key: tuple[object, ...]) -> object:
        row = self._kept.execute("SELECT value FROM kept WHERE key = ?", (_text(key),)).fetchone()
        return row and pickle.loads(row[0])


def _text(key: tuple[object, ...]) -> str:
    return " ".join(map(str, key))


def _body_key(url: str | None, time: datetime | None, digest: str) -> tuple[object, ...]:
    return "body", url, time, digest


def _originals(revisit: Record, index: dict[tuple[object, ...], list[Record]]) -> list[Record]:
    references = _references(revisit)
    matches = {record.iri: record for key in references for record in index.get(key, ())}
    if not references:  # as a bare 304, it says only that nothing has changed
        own = index.get(("url", revisit.refers_to.url or revisit.url), ())
        matches = {one.iri: one for one in own if one.time < revisit.time and (one.archive or one.payload_digest)}
    if not matches:
        return []

    def fit(record: Record) -> tuple[object, ...]:
        agreements = [key in _keys(record) for key in references]
        return sum(agreements), agreements, record.time == revisit.refers_to.date, record.age, record.url, record.iri

    best = max(matches.values(), key=fit)
    copies = [*matches.values(), *index.get(("content", revisit.url, best.digest), ())]
    same = {record.iri: record for record in copies if (record.digest, record.flaw) == (best.digest, best.flaw)}
    return sorted(same.values(), key=lambda record: (record.url == revisit.url, record.time, record.iri), reverse=True)
