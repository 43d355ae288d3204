"""A URL's captures in `graph:captures`, and what follows from them whatever the order in which they came."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from ingest.capture import Capture, Reference, is_future
from ingest.urls import canonical
from kb.store.base import Store
from ontology.namespaces import CAPTURES_GRAPH, KB, OWN, RDF
from ontology.rq import rq
from ontology.values import IRI, Row, digest, nquads

_CAPTURES = rq(__file__, "captures")
_DESCRIPTIONS = rq(__file__, "descriptions")
_REDIRECTS = "SELECT * { VALUES ?url {} GRAPH graph:parser { ?url kb:redirectsTo ?target } }"
_VOID, _EMPTY, _EXTRACTED, _TRUNCATED, WHOLE = range(5)


class Record(NamedTuple):
    """A capture as the store knows it. The fields are those of `Capture`."""

    iri: IRI
    url: IRI
    time: datetime
    digest: str
    kind: str
    status: int | None
    served_type: str | None
    location: IRI | None
    collection: str | None
    is_extracted: bool
    flaw: str | None
    archive: str | None
    offset: int | None
    record_id: str | None
    payload_digest: str | None
    refers_to: Reference
    is_void: bool = False
    """Version 1 of the parser recorded it wrongly, so it counts for nothing."""
    original: IRI | None = None
    """Set on a revisit that has been given the digest and the flaw of this capture."""

    @property
    def grade(self) -> int:
        """How much of a page it holds."""
        if self.is_void:
            return _VOID
        if self.flaw == "empty":
            return _EMPTY
        return _EXTRACTED if self.is_extracted else _TRUNCATED if self.flaw else WHOLE

    @property
    def age(self) -> tuple[datetime, int, str, str]:
        """Sorts from old to new."""
        return self.time, self.grade, self.digest, self.location or ""

    @property
    def rank(self) -> tuple[int, datetime, str, bool]:
        """The highest describes the URL: the most whole, then the newest. The digest breaks a tie."""
        return self.grade, self.time, self.digest, self.kind == "content"

    @property
    def is_unchecked(self) -> bool:
        """Whether version 1 of the parser read it from an archive, with no check for flaws."""
        return self.archive is not None and self.kind == "content" and self.payload_digest is None


class Description(NamedTuple):
    source: Record
    digest: str
    parser_version: str


@dataclass
class History:
    """One URL's captures, committed or about to be."""

    records: dict[IRI, Record] = field(default_factory=dict)
    newest: Record | None = None
    """Of all but its errors."""
    newest_redirect: Record | None = None
    last_served: datetime | None = None
    """When it last gave a page, new or not."""
    needs_review: bool = False
    """Whether its best capture may be a revisit, or one that an earlier ingest passed over."""
    description: Description | None = None
    stored_description: Description | None = None
    stored_redirect: IRI | None = None
    is_stored: bool = False

    def add(self, record: Record) -> None:
        self.records[record.iri] = record
        is_flawed = record.flaw is not None and record.kind == "content"
        self.needs_review |= record.kind == "revisit" or record.is_unchecked or record.is_void or is_flawed
        if self.description and self.description.source.iri == record.iri and record.kind == "content":
            self.description = self.description._replace(source=record)
        if record.is_void or record.kind == "error":
            return
        if not (self.newest and self.newest.age > record.age):
            self.newest = record
        if record.location and not (self.newest_redirect and self.newest_redirect.age > record.age):
            self.newest_redirect = record
        if (record.kind == "content" and record.flaw != "empty") or (record.kind, record.status) == ("revisit", 200):
            self.last_served = max(record.time, self.last_served or record.time)

    def repeated_by(self, record: Record) -> Record | None:
        """The capture that an undated one says nothing new about, if there is one."""
        newest = self.newest
        if record.kind not in ("content", "redirect"):
            newest = max(self.records.values(), key=lambda known: known.age, default=None)
        same = newest and (newest.kind, newest.digest, newest.location) == (record.kind, record.digest, record.location)
        return newest if same and newest and newest.flaw == record.flaw else None

    def wants(self, record: Record, current_versions: set[str], *, reparse: bool) -> bool:
        """Whether the description should come from this capture."""
        if self.description is None or record.rank > self.description.source.rank:
            return True
        is_outdated = reparse or self.description.parser_version not in current_versions
        return is_outdated and record.rank == self.description.source.rank

    def superseded(self) -> set[IRI]:
        """The misread captures that a new record of the same archive and collection stands in for."""
        source = self.description.source.iri if self.description else None
        pairs = corrections(self.records.values())
        return {old.iri for old, new in pairs if (old.archive, old.collection) == (new.archive, new.collection)} - {
            source
        }

    @property
    def redirect(self) -> IRI | None:
        """Where the URL leads now: a redirect counts until there is a page as new."""
        source = self.description and self.description.source
        times = [self.last_served, source.time if source and source.grade > _EMPTY else None]
        if (redirect := self.newest_redirect) and not any(time and time >= redirect.time for time in times):
            return redirect.location
        return None


def read_records(store: Store, urls: Iterable[IRI]) -> dict[IRI, list[Record]]:
    """The stored captures of those URLs that have any."""
    found: dict[IRI, list[Record]] = defaultdict(list)
    for row in store.select(_CAPTURES, url=urls):
        found[row["url"]].append(_from_row(row))
    for records in found.values():
        void = {old.iri for old, _ in corrections(records)} | {old.iri for old in records if is_future(old.time)}
        records[:] = [record._replace(is_void=True) if record.iri in void else record for record in records]
    return dict(found)


def corrections(records: Iterable[Record]) -> list[tuple[Record, Record]]:
    """Each unchecked capture that was misread, with the capture that the same archive record has given since."""
    unchecked, checked = [], {}
    for record in records:
        if record.is_unchecked:
            unchecked.append(record)
        elif record.payload_digest and record.kind != "revisit":
            place = record.archive, record.offset
            for key in ((place, record.time), (place, record.digest), (record.time, record.digest)):
                checked[key] = record
    found = []
    for old in unchecked:
        place = old.archive, old.offset
        new = checked.get((old.time, old.digest)) or checked.get((place, old.time))
        if new is None and old.time.microsecond:  # the time of ingestion, in place of a date that was not understood
            new = checked.get((place, old.digest))
        if new and (new.kind, new.rank) != (old.kind, old.rank):
            found.append((old, new))
    return found


def read_histories(store: Store, urls: Iterable[IRI]) -> dict[IRI, History]:
    histories = {url: History() for url in urls}
    stored = read_records(store, histories) if histories else {}
    for url, records in stored.items():
        histories[url].is_stored = True
        for record in records:
            histories[url].add(record)
    if stored:
        for row in store.select(_DESCRIPTIONS, url=stored):
            history = histories[row["url"]]
            source = history.records[row["capture"]]
            if source.kind == "revisit":
                source = source._replace(
                    digest=row["contentDigest"], flaw=row.get("flaw"), original=row.get("original")
                )
            history.description = history.stored_description = Description(source, row["digest"], row["version"])
        for row in store.select(_REDIRECTS, url=stored):
            histories[row["url"]].stored_redirect = row["target"]
    return histories


def _from_row(row: Row) -> Record:
    original_time = datetime.fromisoformat(row["originalTime"]) if "originalTime" in row else None
    return Record(
        iri=row["capture"],
        url=row["url"],
        time=datetime.fromisoformat(row["time"]),
        digest=row["digest"],
        kind=row["kind"],
        status=row.get("status"),
        served_type=row.get("type"),
        location=row.get("location"),
        collection=row.get("collection"),
        is_extracted="extracted" in row,
        flaw=row.get("flaw"),
        archive=row.get("archive"),
        offset=row.get("offset"),
        record_id=row.get("id"),
        payload_digest=row.get("payload"),
        refers_to=Reference(row.get("originalId"), row.get("originalUrl"), original_time),
    )


def new_record(url: IRI, capture: Capture, time: datetime, collection: str | None) -> Record:
    time = time.astimezone(UTC)
    target = canonical(capture.headers.get("location", ""), url) if capture.kind == "redirect" else None
    location = IRI(target) if target and target != url else None
    original_url = canonical(capture.refers_to.url) if capture.refers_to.url else None
    name = digest(url, time.isoformat(), capture.digest, capture.kind, location, collection, capture.archive)
    return Record(
        iri=IRI(f"{OWN}capture:{name}"),
        url=url,
        time=time,
        digest=capture.digest,
        kind=capture.kind,
        status=capture.status,
        served_type=capture.headers.get("content-type"),
        location=location,
        collection=collection,
        is_extracted=capture.is_extracted,
        flaw=capture.flaw,
        archive=capture.archive,
        offset=capture.offset,
        record_id=capture.record_id,
        payload_digest=capture.payload_digest,
        refers_to=capture.refers_to._replace(url=IRI(original_url) if original_url else None),
    )


def record_nquads(record: Record) -> bytes:
    about = {
        RDF + "type": IRI(KB + "Capture"),
        KB + "httpStatus": record.status,
        KB + "servedType": record.served_type,
        KB + "redirectTarget": record.location,
        KB + "collection": record.collection,
        KB + "archive": record.archive,
        KB + "archiveOffset": record.offset,
        KB + "isExtractedText": record.is_extracted or None,
        KB + "captureFlaw": record.flaw,
        KB + "recordId": record.record_id,
        KB + "refersToRecord": record.refers_to.record_id,
        KB + "refersToUrl": record.refers_to.url,
        KB + "refersToDate": record.refers_to.date,
        KB + "payloadDigest": record.payload_digest,
        KB + "digest": record.digest,
        KB + "capturedAt": record.time,
        KB + "captureKind": record.kind,
        KB + "captureOf": record.url,
    }
    return nquads(record.iri, about, CAPTURES_GRAPH)
