"""Which of a source's captures an ingest takes, and the record that each gets in its URL's history."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta

from ingest.capture import Capture, Unreadable, is_future
from ingest.not_found import judged
from ingest.urls import canonical, printable, without_credentials
from kb.commit.pace import Pace
from kb.ingesting.history import History
from kb.ingesting.options import Options
from kb.ingesting.tally import Tally
from kb.store.base import Store
from kb.store.captures.originals import Originals
from kb.store.captures.records import Record, new_record, read_records
from ontology.namespaces import USER_GRAPH
from ontology.values import IRI

_GROUP_CAPTURES = 16
_GROUP_BYTES = 8_000_000
_SPELT = "SELECT * { VALUES ?spelling {} GRAPH graph:parser { ?url kb:sourceUrl ?spelling } }"


class Intake:
    """Checks and dates the captures of one ingest."""

    def __init__(self, options: Options, originals: Originals, tally: Tally, pace: Pace) -> None:
        self._options = options
        self._originals = originals
        self._tally = tally
        self._pace = pace
        self._clock = datetime.now(UTC)
        self._with_credentials: set[str] = set()

    def groups(
        self, captures: Iterable[Capture | Unreadable | None], on_refusal: Callable[[Capture], None]
    ) -> Iterator[list[tuple[IRI, Capture]]]:
        """The captures to take, with their URLs, in groups whose histories one query reads."""
        group: list[tuple[IRI, Capture]] = []
        for capture in captures:
            if capture is None:
                self._pace.hurry()
            elif isinstance(capture, Unreadable):
                url = None if " " in capture.where else canonical(capture.where)  # a record has a position too
                self._tally.fail(IRI(url) if url else capture.where, capture.cause, capture.detail)
            elif capture.date and is_future(capture.date):
                detail = (
                    f"its date, {capture.date:%Y-%m-%d %H:%M} UTC, has not come yet, and would outrank any correction"
                )
                self._tally.fail(printable(capture.url)[:500], "future date", detail)
                on_refusal(capture)
            elif not self._is_in_period(capture.date or self._clock):
                self._pass_by(capture)
            elif (url := canonical(capture.url)) and url != USER_GRAPH:
                group.append((IRI(url), judged(capture)))
            else:
                detail = "a document needs an absolute URL outside urn:webcat:"
                self._tally.fail(printable(capture.url)[:500], "invalid URL", detail)
                on_refusal(capture)
            is_full = len(group) >= _GROUP_CAPTURES or sum(len(one.body) for _, one in group) > _GROUP_BYTES
            if is_full or not isinstance(capture, Capture):
                yield group
                group = []
        yield group

    def _is_in_period(self, time: datetime) -> bool:
        start, end = self._options.start, self._options.end
        return (start is None or start <= time) and (end is None or time < end)

    def _pass_by(self, capture: Capture) -> None:
        """Count a capture outside the period. A revisit within the period may still need one from before it."""
        self._tally.counts["out_of_period"] += 1
        start, date = self._options.start, capture.date
        if start and date and date < start and capture.payload_digest and (url := canonical(capture.url)):
            capture = judged(capture)
            if capture.kind == "content":
                self._originals.remember(new_record(IRI(url), capture, date, None), capture, is_recorded=False)

    def record(self, url: IRI, capture: Capture, history: History) -> Record:
        """Add a capture to its URL's history, unless it is there, and return its record."""
        record = self._dated(url, capture, history)
        known = self._known(record, history)
        # Version 1 of the parser kept neither identifier, nor what goes with them.
        if known and (known.payload_digest or known.record_id or not (record.payload_digest or record.record_id)):
            record = known
        elif known:
            record = record._replace(iri=known.iri, collection=known.collection)
        history.add(record)
        if capture.kind == "content" and capture.payload_digest:
            self._originals.remember(record, capture)
        if "@" in capture.url and without_credentials(capture.url) != capture.url:
            self._with_credentials.add(capture.url)
        return record

    def _dated(self, url: IRI, capture: Capture, history: History) -> Record:
        collection = self._options.collection
        # An undated capture is newer than those before it, in this run or from a clock that is ahead.
        self._clock = max(datetime.now(UTC), self._clock + timedelta(microseconds=1))
        now = max(self._clock, history.newest.time + timedelta(microseconds=1)) if history.newest else self._clock
        record = new_record(url, capture, capture.date or now, collection)
        if capture.date is None and (known := history.repeated_by(record)):
            is_known = collection is None or any(
                (other.age, other.collection) == (known.age, collection) for other in history.records.values()
            )
            return known if is_known else new_record(url, capture, known.time, collection)
        return record

    def _known(self, record: Record, history: History) -> Record | None:
        """The history's record of this capture. Those whose archive is gone are pointed to this one."""
        is_on_disk, moved = self._originals.is_on_disk, None
        for copy in history.copies_of(record):
            is_lost = copy.archive and (copy.archive == record.archive or not is_on_disk(copy.archive))
            is_elsewhere = (copy.archive, copy.offset) != (record.archive, record.offset)
            if (
                is_lost
                and is_elsewhere
                and copy.record_id in (None, record.record_id)
                and is_on_disk(record.archive or "")
            ):
                moved = copy._replace(archive=record.archive, offset=record.offset)
                history.add(moved)
        same = (one for one in history.copies_of(record) if one.archive == record.archive)
        known = next((one for one in same if one.collection == record.collection), history.records.get(record.iri))
        return known or (moved if record.collection is None else None)

    def named_with_credentials(self, store: Store) -> list[IRI]:
        """The documents that version 1 of the parser named with a password, and that are now all there without it."""
        if not self._with_credentials:
            return []
        old = {row["url"] for row in store.select(_SPELT, spelling=self._with_credentials)}
        renamed = {url: IRI(without_credentials(url)) for url in old if without_credentials(url) != url}
        records = read_records(store, {*renamed, *renamed.values()})
        digests = {url: {record.digest for record in some} for url, some in records.items()}
        return sorted(url for url, new in renamed.items() if digests[url] <= digests.get(new, set()))
