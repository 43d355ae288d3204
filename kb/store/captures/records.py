"""A capture's record, read from the store or made for it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from ingest.capture import Capture, Reference, is_future
from ingest.urls import canonical
from kb.store.base import Store
from ontology.namespaces import KB, OWN, RDF
from ontology.rq import rq
from ontology.values import IRI, Row, digest

_CAPTURES = rq(__file__, "records")
_VOID, EMPTY, _EXTRACTED, _TRUNCATED, _WHOLE = range(5)
NO_TEXT = "-"


class Text(NamedTuple):
    """Stands for a capture's main text, so that captures can be compared without being parsed again."""

    digest: str
    parser_version: str


def text_digest(main_text: str) -> str:
    """White space makes no difference."""
    words = main_text.split()
    return digest(" ".join(words))[:24] if words else NO_TEXT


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
    text: Text | None = None
    version: IRI | None = None
    """The earlier version that has its text."""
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
            return EMPTY
        return _EXTRACTED if self.is_extracted else _TRUNCATED if self.flaw else _WHOLE

    @property
    def age(self) -> tuple[datetime, int, str, str]:
        """Sorts from old to new."""
        return self.time, self.grade, self.digest, self.location or ""

    @property
    def rank(self) -> tuple[int, datetime, str, bool]:
        """The highest describes the URL: the most whole, then the newest. The digest breaks a tie."""
        return self.grade, self.time, self.digest, self.kind == "content"

    @property
    def is_listed(self) -> bool:
        """Whether it is a row of a table that was only found in a folder, which says nothing of what was served."""
        return self.is_extracted and self.archive is None

    @property
    def is_unchecked(self) -> bool:
        """Whether version 1 of the parser read it from an archive, with no check for flaws."""
        return self.archive is not None and self.kind == "content" and self.payload_digest is None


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
        text=Text(*row["text"].split(" ", 1)) if "text" in row else None,
        version=row.get("version"),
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


def properties(record: Record) -> dict[str, object]:
    """What `graph:captures` says of a capture, by predicate."""
    return {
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
        KB + "textDigest": record.text and " ".join(record.text),
        KB + "describedAs": record.version,
        KB + "digest": record.digest,
        KB + "capturedAt": record.time,
        KB + "captureKind": record.kind,
        KB + "captureOf": record.url,
    }
