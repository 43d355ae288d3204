"""An ingest: captures are checked against their URL's history, parsed by workers, and committed in batches."""

import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ingest import parser
from ingest.capture import Capture, Unreadable, is_future
from ingest.converters.registry import Given
from ingest.limits import Limits
from ingest.not_found import judged
from ingest.ocr import tesseract
from ingest.urls import canonical, printable, without_credentials
from kb.commit.pace import Pace
from kb.commit.revision import Revision
from kb.commit.runs import Run
from kb.ingesting.descriptions import revise
from kb.ingesting.history import Description, History, Record, corrections, new_record, read_histories, record_nquads
from kb.ingesting.job import Parsed, ParseJob
from kb.ingesting.review import Choice, choices, lacks_original, named_with_credentials
from kb.ingesting.revisits import Originals, urls_with_revisits_of
from kb.maintenance.removal import remove
from kb.results.progress import Progress
from kb.results.reports import IngestReport
from kb.store.base import Store
from kb.store.spool import Chunk
from kb.workers import Workers, open_workers
from ontology.errors import DocumentError
from ontology.namespaces import CAPTURES_GRAPH, USER_GRAPH
from ontology.values import IRI

_log = logging.getLogger("kb")

_LOOKUP_CAPTURES = 16
"""How many captures' histories one query reads."""
_REVIEW_URLS = 200
_QUEUE_CAPTURES = 400
_QUEUE_BYTES = 64_000_000
"""The workers' queue is long enough to keep them busy during a commit, within this much memory."""
_CAPTURE_BYTES = 2000
"""About what is kept of a capture until its commit."""


@dataclass(frozen=True)
class Options:
    collection: str | None = None
    start: datetime | None = None
    end: datetime | None = None
    """Captures from `start` up to but not including `end` are taken."""
    reparse: bool = False
    lean: bool = False
    limits: Limits = field(default_factory=Limits)
    workers: int | None = None
    scheduler: str | None = None
    urls_were_named: bool = False
    """If so an HTTP error outside an archive is a failure, while a crawl expects some."""
    converters: Given = ()
    ocr: bool = False


class _Task(NamedTuple):
    url: IRI
    capture: Capture
    record: Record
    is_new: bool
    parsed: "Future[Parsed] | None"
    is_review: bool = False
    """The capture was read back from an archive, and did not come from a source."""


class Ingestion:
    """One run of the ingest over a store that is open for writing."""

    def __init__(self, store: Store, options: Options | None = None, progress: Progress | None = None) -> None:
        self._store = store
        self._options = options or Options()
        self._progress = progress
        self._job = ParseJob(self._options.limits, self._options.lean, self._options.converters)
        if self._options.ocr and not self._options.scheduler:
            tesseract.languages()  # or it says what to install
        self._ocr_job = replace(self._job, ocr=True)
        self._versions = parser.current_versions(self._options.lean, self._options.converters, ocr=self._options.ocr)
        self._run = Run("ingest")
        self._pace = Pace(store)
        self._counts: Counter[str] = Counter()
        self._clock = datetime.now(UTC)
        self._histories: dict[IRI, History] = {}
        self._queue: deque[_Task] = deque()
        self._queued_bytes = 0
        self._without_text: Counter[str] = Counter()
        self._originals = Originals(store, self._options.limits)
        self._to_review: set[IRI] = set()
        self._is_reviewing = False
        self._unusable: set[tuple[IRI, str]] = set()  # by URL and digest
        self._with_credentials: set[str] = set()
        # What the next commit holds:
        self._captures: list[Capture] = []
        self._contents: list[Record] = []
        self._records: list[Chunk] = []
        self._descriptions: dict[IRI, Chunk | None] = {}

    def run(
        self, captures: Iterable[Capture | Unreadable | None], on_commit: Callable[[list[Capture]], None] | None = None
    ) -> IngestReport:
        """Ingest the captures. A source that waits yields None now and then, so that what it gave can be committed.

        `on_commit` is given the captures, without their bodies, whose outcome has just become durable.
        """
        with closing(open_workers(self._options.workers, self._options.scheduler)) as workers, closing(self._originals):
            for group in self._groups(captures):
                urls = {url for url, _ in group} - self._histories.keys()
                self._histories |= read_histories(self._store, urls)
                for url, capture in group:
                    self._submit(url, capture, workers)
                self._collect(on_commit, leave=max(_QUEUE_CAPTURES, 8 * workers.count))
            self._collect(on_commit, leave=0)
            self._review(workers, on_commit)
        self._commit(on_commit, is_last=True)
        if self._with_credentials:
            remove(self._store, named_with_credentials(self._store, self._with_credentials), None)
        return self._report()

    def _groups(self, captures: Iterable[Capture | Unreadable | None]) -> Iterator[list[tuple[IRI, Capture]]]:
        group: list[tuple[IRI, Capture]] = []
        for capture in captures:
            if capture is None:
                self._pace.hurry()
            elif isinstance(capture, Unreadable):
                url = None if " " in capture.where else canonical(capture.where)  # a record has a position too
                self._fail(IRI(url) if url else capture.where, capture.cause, capture.detail)
            elif capture.date and is_future(capture.date):
                detail = (
                    f"its date, {capture.date:%Y-%m-%d %H:%M} UTC, has not come yet, and would outrank any correction"
                )
                self._refuse(capture, "future date", detail)
            elif not self._is_in_period(capture.date or self._clock):
                self._pass_by(capture)
            elif (url := canonical(capture.url)) and url != USER_GRAPH:
                group.append((IRI(url), judged(capture)))
            else:
                self._refuse(capture, "invalid URL", "a document needs an absolute URL outside urn:webcat:")
            is_full = len(group) >= _LOOKUP_CAPTURES or sum(len(c.body) for _, c in group) > _QUEUE_BYTES / 8
            if is_full or not isinstance(capture, Capture):
                yield group
                group = []
        yield group

    def _is_in_period(self, time: datetime) -> bool:
        start, end = self._options.start, self._options.end
        return (start is None or start <= time) and (end is None or time < end)

    def _refuse(self, capture: Capture, cause: str, detail: str) -> None:
        self._fail(printable(capture.url)[:500], cause, detail)
        self._captures.append(replace(capture, body=b""))

    def _pass_by(self, capture: Capture) -> None:
        """Count a capture outside the period. A revisit within the period may still need one from before it."""
        self._counts["out_of_period"] += 1
        start, date = self._options.start, capture.date
        if start and date and date < start and capture.payload_digest and (url := canonical(capture.url)):
            capture = judged(capture)
            if capture.kind == "content":
                self._originals.remember(new_record(IRI(url), capture, date, None), capture, is_recorded=False)

    def _submit(self, url: IRI, capture: Capture, workers: Workers) -> None:
        history, collection = self._histories[url], self._options.collection
        # An undated capture is newer than those before it, in this run or from a clock that is ahead.
        self._clock = max(datetime.now(UTC), self._clock + timedelta(microseconds=1))
        now = max(self._clock, history.newest.time + timedelta(microseconds=1)) if history.newest else self._clock
        record = new_record(url, capture, capture.date or now, collection)
        if capture.date is None and (known := history.repeated_by(record)):
            is_known = collection is None or any(
                (other.age, other.collection) == (known.age, collection) for other in history.records.values()
            )
            record = known if is_known else new_record(url, capture, known.time, collection)
        stored = history.records.get(record.iri)
        # Version 1 of the parser kept neither identifier, nor what goes with them.
        is_new = stored is None or bool(
            (record.payload_digest or record.record_id) and not (stored.payload_digest or stored.record_id)
        )
        record = record if is_new or stored is None else stored
        history.add(record)
        if capture.kind == "content" and capture.payload_digest:
            self._originals.remember(record, capture)
        if "@" in capture.url and without_credentials(capture.url) != capture.url:
            self._with_credentials.add(capture.url)
        parsed = None
        if capture.kind == "content" and history.wants(record, self._versions, reparse=self._options.reparse):
            parsed = self._parse(capture, history, workers)
        self._queue.append(_Task(url, capture, record, is_new, parsed))
        self._queued_bytes += len(capture.body)

    def _parse(self, capture: Capture, history: History, workers: Workers) -> "Future[Parsed]":
        """Start to parse a capture. Bytes that OCR has read are read by it again, so that their text is not lost."""
        old = history.description
        had_ocr = old and old.parser_version.endswith(parser.WITH_OCR) and old.source.digest == capture.digest
        job = self._ocr_job if self._options.ocr or (had_ocr and tesseract.is_installed()) else self._job
        return workers.submit(job, capture, self._options.limits.seconds)

    def _review(self, workers: Workers, on_commit: Callable[[list[Capture]], None] | None) -> None:
        """Describe each URL whose best capture is not the content that was just read, until none is left."""
        self._to_review |= urls_with_revisits_of(self._store, self._contents)
        self._contents = []
        unresolved = set()
        while self._to_review:
            self._commit(on_commit)
            self._is_reviewing = True
            urls, self._to_review = sorted(self._to_review), set()
            for start in range(0, len(urls), _REVIEW_URLS):
                histories = read_histories(self._store, urls[start : start + _REVIEW_URLS])
                originals = self._originals.find(histories.values())
                for url, history in histories.items():
                    self._histories[url] = history
                    self._descriptions.setdefault(url, None)
                    self._pace.count(_CAPTURE_BYTES)
                    self._choose(history, choices(history, originals), workers)
                    if lacks_original(history, originals):
                        unresolved.add(url)
                    self._collect(on_commit, leave=_QUEUE_CAPTURES)
            self._collect(on_commit, leave=0)
        if unresolved:
            message = "URLs whose newest revisit waits for the archive with its original: %s, such as %s"
            _log.warning(message, f"{len(unresolved):,}", printable(min(unresolved)))

    def _choose(self, history: History, best_first: list[Choice], workers: Workers) -> None:
        """Take the first choice that can be read. A description of the same bytes only gets a new source."""
        old = history.description
        for record, originals in best_first:
            if (record.url, record.digest) in self._unusable:
                continue
            is_same = old and (old.source.digest, old.source.flaw) == (record.digest, record.flaw)
            is_current = old and old.parser_version in self._versions and not self._options.reparse
            capture = None
            if not (old and is_same and is_current and (old.source.original or old.source.iri) == record.original):
                try:
                    capture = self._originals.read(record, originals)
                except DocumentError as error:
                    if not is_same:
                        self._unusable.add((record.url, record.digest))
                        if any(original.archive for original in originals):
                            self._fail(record.url, error.cause, error.detail)
                        continue
            if capture:
                parsed = self._parse(capture, history, workers)
                self._queue.append(_Task(record.url, capture, record, False, parsed, is_review=True))
                self._queued_bytes += len(capture.body)
            elif old:
                history.description = old._replace(source=record)
            return
        if old and any(wrong.iri == old.source.iri for wrong, _ in corrections(history.records.values())):
            history.description = None

    def _collect(self, on_commit: Callable[[list[Capture]], None] | None, leave: int) -> None:
        """Take the results that are ready, in order, and wait for more while the queue is too long."""
        while True:
            if self._pace.is_due():
                self._commit(on_commit)
            if not self._queue:
                return
            parsed = self._queue[0].parsed
            if parsed and not parsed.done() and len(self._queue) <= leave and self._queued_bytes <= _QUEUE_BYTES:
                return
            self._accept(self._queue.popleft())
            if self._progress:
                self._progress(f"ingesting: {self._report()}")

    def _accept(self, task: _Task) -> None:
        url, capture, record, is_new, parsed, is_review = task
        history = self._histories[url]
        self._queued_bytes -= len(capture.body)
        self._descriptions.setdefault(url, None)
        self._pace.count(_CAPTURE_BYTES)
        if is_review and parsed:
            self._describe(record, parsed, is_review=True)
            return
        self._captures.append(replace(capture, body=b""))
        if is_new:
            self._records.append(self._pace.hold(record_nquads(record)))
        if history.needs_review and (len(history.records) > 1 or record.kind == "revisit"):
            self._to_review.add(url)
        if capture.kind != "content":
            self._count_without_content(url, capture)
            return
        if record.payload_digest:
            self._contents.append(record)
        if parsed and history.wants(record, self._versions, reparse=self._options.reparse):
            self._describe(record, parsed)
            return
        self._counts["unchanged"] += 1
        if record.flaw and history.description and record.time > history.description.source.time:
            self._run.note(url, record.flaw, "an earlier, fuller capture describes it", outcome="passed over")

    def _describe(self, record: Record, parsed: "Future[Parsed]", *, is_review: bool = False) -> None:
        url = record.url
        history = self._histories[url]
        old = history.description
        try:
            if old is None and self._store.has_users_graph(url):
                raise DocumentError(
                    "graph in use", "its claims would replace a user's graph of that name: move the graph"
                )
            quads, quads_digest, flaws, textless_type, version, is_unread_scan = parsed.result()
        except DocumentError as error:
            self._fail(url, error.cause, error.detail)
            self._unusable.add((url, record.digest))
            if is_review:
                self._to_review.add(url)
            return
        for flaw in flaws:
            self._run.note(url, *flaw.split(": ", 1))
        self._counts["scans"] += is_unread_scan
        if textless_type:
            self._without_text[textless_type] += 1
        history.description = Description(record, quads_digest, version)
        self._descriptions[url] = self._pace.hold(quads, replaces=old is not None)
        if old is None or old.digest != quads_digest:
            self._counts["replaced" if old else "added"] += 1
        elif not is_review:
            self._counts["unchanged"] += 1

    def _count_without_content(self, url: IRI, capture: Capture) -> None:
        detail = capture.flaw or f"status {capture.status}"
        is_live_error = capture.kind == "error" and capture.archive is None
        if is_live_error and self._options.urls_were_named:
            self._fail(url, "HTTP error", detail)
            return
        self._counts[capture.kind + "s"] += 1
        if is_live_error:
            self._run.note(url, "HTTP error", detail)

    def _fail(self, where: str, cause: str, detail: str) -> None:
        self._run.fail(where, cause, detail)
        self._pace.count(_CAPTURE_BYTES)

    def _commit(self, on_commit: Callable[[list[Capture]], None] | None, *, is_last: bool = False) -> None:
        if self._progress and self._descriptions:
            self._progress(f"committing: {self._report()}")
        revision = Revision(self._store)
        revision.batch.added += self._records
        changed = {
            url for url, quads in self._descriptions.items() if revise(revision, url, self._histories[url], quads)
        }
        if self._is_reviewing:
            for url in self._descriptions:
                revision.batch.removed_subjects[CAPTURES_GRAPH] |= self._histories[url].superseded()
        revision.retract({url for url in changed if self._histories[url].is_stored})
        total = self._counts["added"] + self._counts["replaced"]
        revision.commit(self._run, total=total if is_last else None)
        for url in self._descriptions:
            history = self._histories[url]
            history.is_stored = True
            history.stored_description, history.stored_redirect = history.description, history.redirect
        self._to_review |= urls_with_revisits_of(self._store, self._contents)
        if on_commit:
            on_commit(self._captures)
        self._histories = {task.url: self._histories[task.url] for task in self._queue}
        self._captures, self._contents, self._records, self._descriptions = [], [], [], {}
        self._pace.restart()

    def _report(self) -> IngestReport:
        return IngestReport(
            failed=self._run.failures, skipped={}, without_text=dict(self._without_text), **self._counts
        )
