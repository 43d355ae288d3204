"""One URL over time: its captures, the page as each has it, and what changed."""

from contextlib import closing, suppress
from datetime import date, datetime

from ingest import parser
from ingest.capture import Capture
from kb.reading.describing import as_url, find_document
from kb.reading.periods import period
from kb.results.captures import CaptureInfo, Diff, Snapshot
from kb.store.base import Store
from kb.store.captures.originals import READING_BACK, Originals
from kb.store.captures.records import EMPTY, Record, read_records
from kb.store.captures.revisits import find_originals, resolved
from ontology.errors import DocumentError, Error
from ontology.rq import rq
from ontology.values import IRI

When = str | date

_DESCRIBED = rq(__file__, "described")
_TEXTS = rq(__file__, "texts")


class Timeline:
    """A URL's captures, oldest first. Given a version's IRI, it shows that version unless it is given a time."""

    def __init__(self, store: Store, url: str) -> None:
        self.url = as_url(url)
        self._store = store
        records = read_records(store, [self.url]).get(self.url, [])
        if not records:
            raise Error(f"the store has no capture of {url}: `kb query captures` lists those that it has")
        self._originals = find_originals(store, records)
        self._records = sorted(map(self._resolved, records), key=lambda record: (record.age, record.iri))
        self._pages = [one for one in self._records if (one.kind == "content" or one.original) and not one.is_void]
        described = {self.url, *(record.version for record in records if record.version)}
        self._described = {row["doc"]: row for row in store.select(_DESCRIBED, doc=described)}
        source = self._described.get(self.url, {}).get("capture")
        self._source = next((record for record in self._records if record.iri == source), None)
        named = self._described.get(url, {}).get("capture")
        self._default = next((record for record in self._records if record.iri == named), self._source)
        self._captures = self._with_changes()

    @classmethod
    def of_page(cls, store: Store, url: str) -> "Timeline":
        """The timeline of a URL or, if it only ever redirected, of the document that it leads to."""
        timeline = cls(store, url)
        if timeline._pages or timeline._source:
            return timeline
        with suppress(Error):
            return cls(store, find_document(store, url))
        last = timeline.captures[-1]
        raise Error(
            f"no capture of {url} has a page; the last gave: {last.problem or f'a redirect to {last.location}'}"
        )

    @property
    def captures(self) -> list[CaptureInfo]:
        return list(self._captures.values())

    def snapshot(self, at: When | None = None) -> Snapshot:
        """The page as it last was by the end of a period, or else as the store describes it."""
        return self._snapshot(self._at(at))

    def raw(self, at: When | None = None) -> bytes:
        """The same capture's bytes, from its archive."""
        return self._read(self._at(at)).body

    def diff(self, before: When | None = None, after: When | None = None) -> Diff:
        """What changed between two times. With no `before`, since the last capture whose text was another."""
        record = self._at(after)
        new = self._snapshot(record)
        if before is not None:
            return Diff(self._snapshot(self._at(before)), new)
        same = {record.digest}
        for page in reversed(self._pages):
            is_known_same = page.text and record.text and page.text.digest == record.text.digest
            if page.grade == record.grade and page.rank < record.rank and not (is_known_same or page.digest in same):
                if diff := Diff(self._snapshot(page), new):
                    return diff
                same.add(page.digest)
        return Diff(new, new)

    def _resolved(self, record: Record) -> Record:
        originals = self._originals.get(record.iri)
        return resolved(record, originals[0]) if originals else record

    def _with_changes(self) -> dict[IRI, CaptureInfo]:
        captures, previous, pages = {}, None, {page.iri for page in self._pages}
        for record in self._records:
            problem, changed = self._problem(record), None
            if record.iri in pages and not (problem and record.iri != (self._source and self._source.iri)):
                if previous and previous.grade == record.grade:
                    texts = previous.text and record.text and (previous.text.digest, record.text.digest)
                    changed = previous.digest != record.digest and (texts[0] != texts[1] if texts else None)
                previous = record if previous is None or record.grade >= previous.grade else previous
            captures[record.iri] = CaptureInfo(
                *(record.iri, record.url, record.time, record.kind, record.status, record.served_type),
                *(record.location, record.collection, record.archive, record.offset),
                problem=problem,
                has_page=record.iri in pages,
                is_source=record is self._source,
                changed=changed,
                version=record.version,
            )
        return captures

    def _problem(self, record: Record) -> str | None:
        if record.kind == "error":
            return record.flaw or f"status {record.status}"
        if record.kind == "revisit" and not record.original:
            return "its original is not in the store"
        if record.kind == "content" and record.text is None and (not self._source or record.rank > self._source.rank):
            return "it could not be read"
        return record.flaw

    def _at(self, when: When | None) -> Record:
        """The best capture within a period, or else before it. A capture's IRI names itself."""
        if when is None:
            return self._default or max(self._pages, key=lambda page: page.rank)
        if named := next((page for page in self._pages if page.iri == when), None):
            return named
        start, end = _span(when)
        earlier = [page for page in self._pages if end is None or page.time < end]
        if not earlier:
            first = f"; the first is of {self._pages[0].time:%Y-%m-%dT%H:%M:%SZ}" if self._pages else ""
            raise Error(f"the store has no page of {self.url} from {when} or before{first}")
        within = [page for page in earlier if (start is None or page.time >= start) and page.grade > EMPTY]
        return max(within or earlier, key=lambda page: (page.rank, page is self._source))

    def _snapshot(self, record: Record) -> Snapshot:
        """From the store if it describes these bytes, else from the archive, else from a description of that text."""
        described = next((doc for doc, row in self._described.items() if row["digest"] == record.digest), None)
        if described is None and record is not self._source:
            try:
                document = parser.parse(self._read(record), limits=READING_BACK).document
                return Snapshot(self._captures[record.iri], document.title, document.main_text or document.text)
            except Error:
                source_text = self._source and self._source.text
                if not (record.version or (source_text and record.text and source_text.digest == record.text.digest)):
                    raise
                described = record.version
        row = next(self._store.select(_TEXTS, doc=[described or self.url]), {})
        return Snapshot(self._captures[record.iri], row.get("title"), row.get("main") or row.get("text", ""))

    def _read(self, record: Record) -> Capture:
        same = [one for one in self._records if one.kind == "content" and one.digest == record.digest]
        holders = self._originals.get(record.iri) or sorted(same, key=lambda one: one.iri != record.iri)
        capture = f"the capture of {self.url} at {record.time:%Y-%m-%dT%H:%M:%SZ}"
        if not (archived := [one for one in holders if one.archive]):
            raise Error(f"{capture} is in no web archive, and the store keeps only the text that it describes")
        try:
            with closing(Originals(self._store, READING_BACK)) as originals:
                return originals.read(record, archived)
        except DocumentError as error:
            raise Error(f"cannot read {capture}: {error.detail}") from None


def _span(when: When) -> tuple[datetime | None, datetime | None]:
    """A period, or FROM..UNTIL with either end open."""
    if not (isinstance(when, str) and ".." in when):
        return period(when)
    first, _, last = when.partition("..")
    return period(first)[0] if first else None, period(last)[1] if last else None
