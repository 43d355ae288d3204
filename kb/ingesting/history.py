"""A URL's captures in `graph:captures`, and what follows from them whatever the order in which they came."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from kb.store.base import Store
from kb.store.captures.records import EMPTY, Record, Text, corrections, read_records, text_digest
from miners.shared.documents import is_version
from ontology.rq import rq
from ontology.values import IRI

_DESCRIPTIONS = rq(__file__, "descriptions")
_REDIRECTS = "SELECT * { VALUES ?url {} GRAPH graph:parser { ?url kb:redirectsTo ?target } }"
_MAIN_TEXTS = "SELECT * { VALUES ?url {} GRAPH graph:parser { ?url kb:mainText ?text } }"


class Description(NamedTuple):
    source: Record
    digest: str
    parser_version: str


@dataclass
class History:
    """One URL's captures, committed or about to be."""

    records: dict[IRI, Record] = field(default_factory=dict)
    newest: Record | None = None
    """Of all but its errors and listed rows."""
    newest_redirect: Record | None = None
    last_served: datetime | None = None
    """When it last gave a page, new or not."""
    needs_review: bool = False
    """Whether its best capture may be a revisit, or one that an earlier ingest passed over."""
    description: Description | None = None
    earlier: list[Description] = field(default_factory=list)
    """The descriptions of other captures, from which its versions are chosen."""
    texts: dict[str, Text] = field(default_factory=dict)
    """By the digest of the bytes."""
    revisited: dict[IRI, Record] = field(default_factory=dict)
    """Each revisit with its original's digest and flaw, which only the review knows."""
    copies: dict[tuple[object, ...], set[IRI]] = field(default_factory=dict)
    """The records of one response, in several archives or collections."""
    withdrawn: set[IRI] = field(default_factory=set)
    stored_records: dict[IRI, Record] = field(default_factory=dict)
    stored_description: Description | None = None
    stored_versions: dict[IRI, Description] = field(default_factory=dict)
    stored_redirect: IRI | None = None
    predating: set[IRI] = field(default_factory=set)
    """The captures that were older than all known ones with the same bytes when they were added."""
    _first_seen: dict[str, datetime] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        self.records[record.iri] = record
        self.copies.setdefault(_response(record), set()).add(record.iri)
        is_flawed = record.flaw is not None and record.kind == "content"
        self.needs_review |= record.kind == "revisit" or record.is_unchecked or record.is_void or is_flawed
        if self.description and self.description.source.iri == record.iri and record.kind == "content":
            self.description = self.description._replace(source=record)
        if record.is_void or record.kind == "error" or record.is_listed:
            return
        if record.time < self._first_seen.get(record.digest, record.time):
            self.predating.add(record.iri)
        self._first_seen[record.digest] = self.first_seen(record)
        if not (self.newest and self.newest.age > record.age):
            self.newest = record
        if record.location and not (self.newest_redirect and self.newest_redirect.age > record.age):
            self.newest_redirect = record
        if (record.kind == "content" and record.flaw != "empty") or (record.kind, record.status) == ("revisit", 200):
            self.last_served = max(record.time, self.last_served or record.time)

    def repeated_by(self, record: Record) -> Record | None:
        """The capture that an undated one says nothing new about, if there is one."""
        newest = self.newest
        if record.is_listed or record.kind not in ("content", "redirect"):
            alike = (known for known in self.records.values() if known.is_listed == record.is_listed)
            newest = max(alike, key=lambda known: known.age, default=None)
        same = newest and (newest.kind, newest.digest, newest.location) == (record.kind, record.digest, record.location)
        return newest if same and newest and newest.flaw == record.flaw else None

    def copies_of(self, record: Record) -> list[Record]:
        """The known records of the same response."""
        return [self.records[iri] for iri in sorted(self.copies.get(_response(record), ()))]

    def first_seen(self, record: Record) -> datetime:
        """When a capture's bytes were first captured under this URL."""
        return min(record.time, self._first_seen.get(record.digest, record.time))

    def wants(self, record: Record, current: Set[str]) -> bool:
        """Whether the description should come from this capture. `current` are the parser's versions that will do."""
        if self.description is None or record.rank > self.description.source.rank:
            return True
        return record.rank == self.description.source.rank and self.description.parser_version not in current

    def superseded(self) -> set[IRI]:
        """The withdrawn captures, and misread ones that a new record of the same archive and collection stands for."""
        source = self.description.source.iri if self.description else None
        pairs = corrections(self.records.values())
        misread = {old.iri for old, new in pairs if (old.archive, old.collection) == (new.archive, new.collection)}
        return (misread | self.withdrawn) - {source}

    @property
    def redirect(self) -> IRI | None:
        """Where the URL leads now: a redirect counts until there is a page as new."""
        source = self.description and self.description.source
        times = [self.last_served, source.time if source and source.grade > EMPTY and not source.is_listed else None]
        if (redirect := self.newest_redirect) and not any(time and time >= redirect.time for time in times):
            return redirect.location
        return None


def _response(record: Record) -> tuple[object, ...]:
    return record.time, record.digest, record.kind, record.location


def read_histories(store: Store, urls: Iterable[IRI], withdrawn: Set[IRI] = frozenset()) -> dict[IRI, History]:
    """`withdrawn` are captures that are being removed, and so count for nothing."""
    histories = {url: History() for url in urls}
    stored = read_records(store, histories) if histories else {}
    if not stored:
        return histories
    for url, records in stored.items():
        history = histories[url]
        for record in records:
            history.add(record._replace(is_void=True) if record.iri in withdrawn else record)
        history.withdrawn = {record.iri for record in records if record.iri in withdrawn}
        history.stored_records = dict(history.records)
        history.predating.clear()
        history.texts = {one.digest: one.text for one in records if one.text and one.kind == "content"}
    _read_descriptions(store, {url: histories[url] for url in stored})
    for row in store.select(_REDIRECTS, url=stored):
        histories[row["url"]].stored_redirect = row["target"]
    return histories


def _read_descriptions(store: Store, histories: dict[IRI, History]) -> None:
    owners = histories | {
        record.version: history
        for history in histories.values()
        for record in history.records.values()
        if record.version
    }
    undigested = {}
    for row in store.select(_DESCRIPTIONS, url=owners):
        history = owners[row["url"]]
        source = history.records[row["capture"]]
        if source.kind == "revisit":
            source = source._replace(digest=row["contentDigest"], flaw=row.get("flaw"), original=row.get("original"))
        description = Description(source, row["digest"], row["version"])
        if is_version(row["url"]):
            history.stored_versions[row["url"]] = description
            history.earlier.append(description)
        else:
            history.description = history.stored_description = description
        if source.text:
            history.texts.setdefault(source.digest, source.text)
        elif source.digest not in history.texts:  # version 1 of the parser kept no digests of texts
            undigested[row["url"]] = description
    if undigested:
        texts = {row["url"]: row["text"] for row in store.select(_MAIN_TEXTS, url=undigested)}
        for url, (source, _, parser_version) in undigested.items():
            owners[url].texts[source.digest] = Text(text_digest(texts.get(url, "")), parser_version)
