"""A revisit is its original's content at a later time. This finds the one from the other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain

from kb.store.base import Store
from kb.store.captures.records import Record, read_records
from ontology.values import IRI

_ANY_REVISIT = 'SELECT * { GRAPH graph:captures { ?capture kb:captureKind "revisit" } } LIMIT 1'
_URLS = """SELECT DISTINCT ?url { VALUES ?value {}
    GRAPH graph:captures { ?capture ?property ?value ; kb:captureKind "KIND" ; kb:captureOf ?url } }"""
_VALUES_IN_QUERY = 500


def find_originals(
    store: Store, records: Sequence[Record], unrecorded: Iterable[Record] = ()
) -> dict[IRI, list[Record]]:
    """For each revisit among all the records of some URLs, the captures that hold its content, the best first."""
    revisits = list(filter(_is_of_a_page, records))
    if not revisits:
        return {}
    urls = {IRI(revisit.refers_to.url) for revisit in revisits if revisit.refers_to.url}
    urls |= _urls(store, "content", "payloadDigest", (revisit.payload_digest for revisit in revisits))
    urls |= _urls(store, "content", "recordId", (revisit.refers_to.record_id for revisit in revisits))
    others = read_records(store, urls - {record.url for record in records})
    index: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    for record in chain(records, *others.values(), unrecorded):
        if record.kind == "content" and not (record.is_extracted or record.is_void):
            for key in (*names_of(record), ("url", record.url), ("content", record.url, record.digest)):
                index[key].append(record)
    return {revisit.iri: _originals(revisit, index) for revisit in revisits}


def resolved(revisit: Record, original: Record) -> Record:
    """A revisit with what its original says of the content."""
    return revisit._replace(digest=original.digest, flaw=original.flaw, original=original.iri)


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


def names_of(record: Record) -> list[tuple[object, ...]]:
    """The ways in which a revisit may name a capture."""
    named = [("id", record.record_id), ("payload", record.payload_digest), ("time", record.url, _second(record.time))]
    return [key for key in named if key[-1]]


def references(revisit: Record) -> list[tuple[object, ...]]:
    record_id, url, date = revisit.refers_to
    named = [("id", record_id), ("payload", revisit.payload_digest), ("time", url or revisit.url, _second(date))]
    return [key for key in named if key[-1]]


def _second(time: datetime | None) -> str | None:
    """Indexes keep whole seconds, so that is all that many references have."""
    return time.replace(microsecond=0).isoformat() if time else None


def _originals(revisit: Record, index: dict[tuple[object, ...], list[Record]]) -> list[Record]:
    named = references(revisit)
    matches = {record.iri: record for key in named for record in index.get(key, ())}
    if not named:  # as a bare 304, it says only that nothing has changed
        own = index.get(("url", revisit.refers_to.url or revisit.url), ())
        matches = {one.iri: one for one in own if one.time < revisit.time and (one.archive or one.payload_digest)}
    if not matches:
        return []

    def fit(record: Record) -> tuple[object, ...]:
        agreements = [key in names_of(record) for key in named]
        return sum(agreements), agreements, record.time == revisit.refers_to.date, record.age, record.url, record.iri

    best = max(matches.values(), key=fit)
    copies = [*matches.values(), *index.get(("content", revisit.url, best.digest), ())]
    same = {record.iri: record for record in copies if (record.digest, record.flaw) == (best.digest, best.flaw)}
    return sorted(same.values(), key=lambda record: (record.url == revisit.url, record.time, record.iri), reverse=True)
