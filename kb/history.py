"""A URL's captures in `graph:captures`, and what follows from them whatever the order in which they came."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from ingest.capture import Capture
from kb.store.base import Store
from ontology.namespaces import CAPTURES_GRAPH, KB, OWN, RDF
from ontology.values import IRI, digest, nquads

_CAPTURES = """
SELECT * { VALUES ?url {}
    GRAPH graph:captures { ?capture kb:captureOf ?url ; kb:capturedAt ?time ; kb:captureKind ?kind ; kb:digest ?digest }
    OPTIONAL { GRAPH graph:captures { ?capture kb:redirectTarget ?location } }
    OPTIONAL { GRAPH graph:captures { ?capture kb:collection ?collection } }
    OPTIONAL { GRAPH graph:captures { ?capture kb:isExtractedText ?extracted } }
}"""
_DESCRIPTIONS = """
SELECT * { VALUES ?url {}
    GRAPH graph:captures { ?url kb:sourceCapture ?capture ; kb:descriptionDigest ?digest }
    GRAPH graph:parser { ?url kb:parserVersion ?version }
}"""
_REDIRECTS = "SELECT * { VALUES ?url {} GRAPH graph:parser { ?url kb:redirectsTo ?target } }"


class Record(NamedTuple):
    """A capture as the store knows it."""

    iri: IRI
    time: datetime
    digest: str
    kind: str
    location: IRI | None
    collection: str | None
    is_extracted: bool
    """It is a page's bare text, as WET holds it."""

    @property
    def age(self) -> tuple[datetime, bool, str, str]:
        """Sorts from old to new. A page outranks the text taken from it, and the digest breaks any other tie."""
        return self.time, not self.is_extracted, self.digest, self.location or ""


class Description(NamedTuple):
    source: Record
    digest: str
    parser_version: str


@dataclass
class History:
    """One URL's captures, committed or about to be."""

    records: dict[IRI, Record] = field(default_factory=dict)
    newest: Record | None = None
    """Of its content and its redirects."""
    newest_redirect: Record | None = None
    description: Description | None = None
    stored_description: Description | None = None
    stored_redirect: IRI | None = None
    is_stored: bool = False

    def add(self, record: Record) -> None:
        self.records[record.iri] = record
        if record.kind in ("content", "redirect") and not (self.newest and self.newest.age > record.age):
            self.newest = record
        if record.location and not (self.newest_redirect and self.newest_redirect.age > record.age):
            self.newest_redirect = record

    def repeated_by(self, record: Record) -> Record | None:
        """The capture that an undated one says nothing new about, if there is one."""
        newest = self.newest
        if record.kind not in ("content", "redirect"):
            newest = max(self.records.values(), key=lambda known: known.age, default=None)
        same = newest and (newest.kind, newest.digest, newest.location) == (record.kind, record.digest, record.location)
        return newest if same else None

    def wants(self, record: Record, parser_version: str, *, reparse: bool) -> bool:
        """Whether the description should come from this capture."""
        if self.description is None or record.age > self.description.source.age:
            return True
        is_outdated = reparse or parser_version != self.description.parser_version
        return is_outdated and record.age == self.description.source.age

    @property
    def redirect(self) -> IRI | None:
        """Where the URL leads now: a redirect counts until there is content as new."""
        if self.newest_redirect and not (
            self.description and self.description.source.time >= self.newest_redirect.time
        ):
            return self.newest_redirect.location
        return None


def read_histories(store: Store, urls: Iterable[IRI]) -> dict[IRI, History]:
    histories = {url: History() for url in urls}
    if not histories:
        return histories
    for row in store.select(_CAPTURES, url=histories):
        time = datetime.fromisoformat(row["time"])
        histories[row["url"]].is_stored = True
        histories[row["url"]].add(
            Record(
                row["capture"],
                time,
                row["digest"],
                row["kind"],
                row.get("location"),
                row.get("collection"),
                "extracted" in row,
            )
        )
    if stored := [url for url, history in histories.items() if history.is_stored]:
        for row in store.select(_DESCRIPTIONS, url=stored):
            history = histories[row["url"]]
            description = Description(history.records[row["capture"]], row["digest"], row["version"])
            history.description = history.stored_description = description
        for row in store.select(_REDIRECTS, url=stored):
            histories[row["url"]].stored_redirect = row["target"]
    return histories


def new_record(url: IRI, capture: Capture, time: datetime, location: IRI | None, collection: str | None) -> Record:
    time = time.astimezone(UTC)
    name = digest(url, time.isoformat(), capture.digest, capture.kind, location, collection, capture.archive)
    is_extracted = bool(capture.archive and capture.media_type)
    return Record(IRI(f"{OWN}capture:{name}"), time, capture.digest, capture.kind, location, collection, is_extracted)


def record_nquads(url: IRI, capture: Capture, record: Record) -> bytes:
    about = {
        RDF + "type": IRI(KB + "Capture"),
        KB + "httpStatus": capture.status,
        KB + "servedType": capture.headers.get("content-type"),
        KB + "redirectTarget": record.location,
        KB + "collection": record.collection,
        KB + "archive": capture.archive,
        KB + "archiveOffset": capture.offset,
        KB + "isExtractedText": record.is_extracted or None,
        KB + "digest": record.digest,
        KB + "capturedAt": record.time,
        KB + "captureKind": record.kind,
        KB + "captureOf": url,
    }
    return nquads(record.iri, about, CAPTURES_GRAPH)
