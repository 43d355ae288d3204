"""One ingest: captures that their URL's history wants go to the workers, and descriptions commit with their records."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Set
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ingest import parser
from ingest.capture import Capture, Unreadable
from ingest.ocr import tesseract
from ingest.row import Row
from ingest.sources.reading import Meter
from ingest.urls import printable
from kb.commit.pace import Pace
from kb.commit.revision import Revision
from kb.ingesting import versions
from kb.ingesting.changes import Changes
from kb.ingesting.history import Description, History, read_histories
from kb.ingesting.intake import Intake
from kb.ingesting.job import IngestJob, Parsed, ParseJob, Parsing
from kb.ingesting.mining import Mining
from kb.ingesting.options import Options
from kb.ingesting.review import Found, Review, ToParse
from kb.ingesting.tally import Tally
from kb.maintenance.removal import remove
from kb.results.progress import Progress, Step
from kb.results.reports import IngestReport
from kb.store.base import Store
from kb.store.captures.originals import Originals
from kb.store.captures.records import Record, Text
from kb.store.captures.revisits import urls_with_revisits_of
from kb.workers import Workers, open_workers
from ontology.errors import DocumentError
from ontology.values import IRI

_log = logging.getLogger("kb")

_CAPTURED = "SELECT ?url { VALUES ?capture {} GRAPH graph:captures { ?capture kb:captureOf ?url } }"
_REVIEW_URLS = 200
_QUEUE_CAPTURES = 400
_QUEUE_BYTES = 64_000_000
"""The workers' queue is long enough to keep them busy during a commit, within this much memory."""
_CAPTURE_BYTES = 2000
"""About what is kept of a capture until its commit."""


class _Task(NamedTuple):
    record: Record
    capture: Capture
    parsed: Parsing | None
    is_review: bool = False
    """The capture was read back from an archive, and did not come from a source."""
    position: int = 0
    """About how many bytes of the sources had been read with it."""


class Ingestion:
    """One run of the ingest over a store that is open for writing."""

    def __init__(
        self, store: Store, options: Options, progress: Progress | None = None, mining: Mining | None = None
    ) -> None:
        self._store = store
        self._options = options
        self._progress = progress
        self._meter, self._accepted = Meter(), 0
        self._mining = mining
        self._job = IngestJob(
            ParseJob(options.limits, options.lean, options.converters), mining.job if mining else None
        )
        if options.ocr and not options.scheduler:
            tesseract.languages()  # or it says what to install
        self._ocr_job = replace(self._job, parse=replace(self._job.parse, ocr=True))
        self._parser_versions = parser.current_versions(options.lean, options.converters, ocr=options.ocr)
        self._kept_versions = versions.keeps_versions(store)
        self._keeps_versions = self._kept_versions if options.versions is None else options.versions
        self._pace = Pace(store)
        self._tally = Tally(self._pace)
        self._originals = Originals(store, options.limits)
        self._review = Review(self._originals, self._tally, self._parser_versions)
        self._histories: dict[IRI, History] = {}
        self._queue: deque[_Task] = deque()
        self._queued_bytes = 0
        self._changes = Changes()
        self._doubtful_documents: set[IRI] = set()
        self._doubtful_versions: set[IRI] = set()
        self._withdrawn: set[IRI] = set()
        self._mined: set[IRI] = set()
        self._is_reviewing_versions = False
        self._on_commit: Callable[[list[Capture]], None] | None = None

    def run(
        self,
        captures: Iterable[Capture | Unreadable | None],
        on_commit: Callable[[list[Capture]], None] | None = None,
        workers: Workers | None = None,
        meter: Meter | None = None,
    ) -> IngestReport:
        """Ingest the captures. A source that waits yields None now and then, so that what it gave can be committed.

        `on_commit` is given the captures, without their bodies, whose outcome has just become durable. Without
        `workers`, it has its own. `meter` says how far the sources have been read.
        """
        self._on_commit, self._meter = on_commit, meter or self._meter
        intake = Intake(self._options, self._originals, self._tally, self._pace)
        with ExitStack() as stack, closing(self._originals):
            workers = workers or stack.enter_context(
                closing(open_workers(self._options.workers, self._options.scheduler))
            )
            end = 0
            for group in intake.groups(captures, lambda refused: self._changes.acknowledge(refused)):
                self._histories |= read_histories(self._store, {url for url, _ in group} - self._histories.keys())
                start, end = end, self._meter.done
                for number, (url, capture) in enumerate(group, start=1):
                    record = intake.record(url, capture, self._histories[url])
                    is_wanted = capture.kind == "content" and self._wants(record, capture)
                    parsed = self._parse(record, capture, workers) if is_wanted else None
                    self._enqueue(_Task(record, capture, parsed, position=start + (end - start) * number // len(group)))
                self._collect(leave=max(_QUEUE_CAPTURES, 8 * workers.count))
            self._collect(leave=0)
            self._review_documents(workers)
            self._review_versions(workers)
        self._commit(is_last=True)
        if misnamed := intake.named_with_credentials(self._store):
            remove(self._store, misnamed, None)
        return self._tally.report()

    def remove_captures(self, captures: Iterable[IRI]) -> None:
        """Remove some captures of URLs that keep others, and describe each URL from the best of those."""
        self._withdrawn = set(captures)
        self._doubtful_documents = {row["url"] for row in self._store.select(_CAPTURED, capture=self._withdrawn)}
        self.run(())

    def _current_for(self, capture: Capture) -> Set[str]:
        """The parser's versions whose description of a capture may stay. A row's cells may have been corrected."""
        return set() if self._options.reparse or isinstance(capture, Row) else self._parser_versions

    def _wants(self, record: Record, capture: Capture) -> bool:
        """Whether a capture is parsed: to describe its URL or a version, or to check their text or date."""
        history, current = self._histories[record.url], self._current_for(capture)
        if record.iri in history.predating:
            return True
        return history.wants(record, current) or versions.wants(history, record, current, keeps=self._keeps_versions)

    def _parse(self, record: Record, capture: Capture, workers: Workers) -> Parsing:
        """Start to parse a capture. Bytes that OCR has read are read by it again, so that their text is not lost."""
        history = self._histories[record.url]
        text = history.texts.get(capture.digest)
        if capture.date and (first := history.first_seen(record)) < capture.date:
            capture = replace(capture, date=first)  # which bounds the date of issue, however often they are captured
        has_ocr = self._options.ocr or (
            text and text.parser_version.endswith(parser.WITH_OCR) and tesseract.is_installed()
        )
        # Of many captures of a URL only one will describe it, so only the first is mined on the chance.
        history = self._histories[record.url]
        is_mined = self._mining and record.url not in self._mined and history.wants(record, self._current_for(capture))
        if is_mined:
            self._mined.add(record.url)
        return Parsing(workers, self._ocr_job if has_ocr else self._job, capture, record.url if is_mined else None)

    def _enqueue(self, task: _Task) -> None:
        self._queue.append(task)
        self._queued_bytes += len(task.capture.body)

    def _review_documents(self, workers: Workers) -> None:
        """Describe each URL whose best capture is not the content that was just read, until none is left."""
        self._note_revisited()
        while self._doubtful_documents:
            self._commit()
            urls, self._doubtful_documents = self._doubtful_documents, set()
            self._doubtful_versions |= urls
            self._go_over(urls, partial(self._review.document, reparse=self._options.reparse), workers)
        if waiting := self._review.waiting:
            message = "URLs whose newest revisit waits for the archive with its original: %s, such as %s"
            _log.warning(message, f"{len(waiting):,}", printable(min(waiting)))

    def _review_versions(self, workers: Workers) -> None:
        """Describe the earlier texts that the sources did not hold, such as those that other ingests passed over."""
        self._note_undescribed()
        if self._keeps_versions and not self._kept_versions:
            self._doubtful_versions |= versions.recaptured(self._store)
        if self._doubtful_versions:
            self._commit()
            self._is_reviewing_versions = True
            self._go_over(self._doubtful_versions, partial(self._review.versions, keeps=self._keeps_versions), workers)

    def _go_over(self, urls: Iterable[IRI], review: Callable[[History, Found], ToParse], workers: Workers) -> None:
        urls = sorted(urls)
        for start in range(0, len(urls), _REVIEW_URLS):
            histories = read_histories(self._store, urls[start : start + _REVIEW_URLS], self._withdrawn)
            found = self._originals.find([one for history in histories.values() for one in history.records.values()])
            for url, history in histories.items():
                self._histories[url] = history
                self._changes.urls[url].is_reviewed = True
                self._pace.count(_CAPTURE_BYTES)
                for record, capture in review(history, found):
                    self._enqueue(_Task(record, capture, self._parse(record, capture, workers), is_review=True))
                self._collect(leave=_QUEUE_CAPTURES)
        self._collect(leave=0)

    def _note_revisited(self) -> None:
        self._doubtful_documents |= urls_with_revisits_of(self._store, self._changes.originals)
        self._changes.originals = []

    def _note_undescribed(self) -> None:
        if self._keeps_versions and not self._is_reviewing_versions:
            self._doubtful_versions |= {
                url for url in self._changes.urls if self._review.undescribed(self._histories[url])
            }

    def _collect(self, leave: int) -> None:
        """Take the results that are ready, in order, and wait for more while the queue is too long."""
        while True:
            if self._pace.is_due():
                self._commit()
            if not self._queue:
                return
            parsed = self._queue[0].parsed
            if parsed and not parsed.done() and len(self._queue) <= leave and self._queued_bytes <= _QUEUE_BYTES:
                return
            self._accept(task := self._queue.popleft())
            self._accepted += 1
            if self._progress:
                line = f"ingesting: {self._tally.report()}"
                self._progress(Step(line, task.position or self._meter.done, self._meter.total, items=self._accepted))

    def _accept(self, task: _Task) -> None:
        record, capture, parsed, is_review, _ = task
        history, change = self._histories[record.url], self._changes.urls[record.url]
        self._queued_bytes -= len(capture.body)
        self._pace.count(_CAPTURE_BYTES)
        if parsed and is_review:
            change.is_reviewed = True
            if self._is_reviewing_versions:
                self._describe_earlier(record, parsed)
            elif not self._describe(record, parsed, is_review=True):
                self._doubtful_documents.add(record.url)
            return
        self._changes.acknowledge(capture)
        change.accepted.add(record.iri)
        if history.needs_review and (len(history.records) > 1 or record.kind == "revisit"):
            self._doubtful_documents.add(record.url)
        if capture.kind != "content":
            self._tally.count_without_content(record.url, capture, is_named=self._options.urls_were_named)
            return
        if record.payload_digest:
            self._changes.originals.append(record)
        if parsed and history.wants(record, self._current_for(capture)):
            self._describe(record, parsed)
        elif parsed is None or (self._describe_earlier(record, parsed) and not self._redate(record, parsed)):
            self._tally.count_unchanged(record, history)

    def _redate(self, record: Record, parsed: Parsing) -> bool:
        """Describe again what has an older capture's bytes and a date after it. Returns whether the document did."""
        history = self._histories[record.url]
        try:
            if record.iri not in history.predating or not (result := parsed.result()).has_date_after_capture:
                return False
        except DocumentError:
            return False
        alike = [one.source for one in history.earlier if one.source.digest == record.digest]
        history.earlier += [self._hold(source, result, replaces=False) for source in alike]
        source = history.description.source if history.description else None
        return source is not None and source.digest == record.digest and self._describe(source, parsed)

    def _describe(self, record: Record, parsed: Parsing, *, is_review: bool = False) -> bool:
        """Make a capture the source of its URL's description. Returns whether it could be read."""
        history = self._histories[record.url]
        old = history.description
        try:
            if old is None and self._store.has_users_graph(record.url):
                detail = "its claims would replace a user's graph of that name: move the graph"
                raise DocumentError("graph in use", detail)
            result = parsed.result()
        except DocumentError as error:
            self._fail(record, error)
            return False
        if old and self._keeps_versions:
            history.earlier.append(old)
        elif old:
            self._changes.urls[record.url].parsed.pop(old.digest, None)
        history.description = self._hold(record, result, replaces=old is not None)
        if result.mined:
            held = {miner: self._pace.hold(nquads, replaces=old is not None) for miner, nquads in result.mined.items()}
            self._changes.urls[record.url].mined[result.digest] = held
        self._tally.count_described(record.url, result, old, is_review=is_review)
        return True

    def _describe_earlier(self, record: Record, parsed: Parsing) -> bool:
        """Note an earlier capture's text, and keep its description if versions are kept. Returns False on a failure."""
        history = self._histories[record.url]
        try:
            result = parsed.result()
        except DocumentError as error:
            if self._keeps_versions:
                self._fail(record, error)
            return not self._keeps_versions
        history.texts[record.digest] = Text(result.text_digest, result.version)
        if self._keeps_versions and versions.text_of(history, record):
            history.earlier.append(self._hold(record, result, replaces=False))
        return True

    def _hold(self, record: Record, result: Parsed, *, replaces: bool) -> Description:
        self._histories[record.url].texts[record.digest] = Text(result.text_digest, result.version)
        self._changes.urls[record.url].parsed[result.digest] = self._pace.hold(result.nquads, replaces=replaces)
        return Description(record, result.digest, result.version)

    def _fail(self, record: Record, error: DocumentError) -> None:
        self._tally.fail(record.url, error.cause, error.detail)
        self._review.unusable.add((record.url, record.digest))

    def _commit(self, *, is_last: bool = False) -> None:
        if self._progress and self._changes.urls:
            self._progress(f"committing: {self._tally.report()}")
        self._note_undescribed()
        revision = Revision(self._store)
        self._changes.write(revision, self._histories, self._tally, self._mining)
        if is_last and self._keeps_versions != self._kept_versions:  # last, so that the catching up is not cut short
            versions.remember_choice(revision.batch, keeps=self._keeps_versions)
        total = self._tally.counts["added"] + self._tally.counts["replaced"]
        revision.commit(self._tally.run, total=total if is_last else None)
        self._note_revisited()
        if self._on_commit:
            self._on_commit(self._changes.captures)
        self._histories = {task.record.url: self._histories[task.record.url] for task in self._queue}
        self._mined &= self._histories.keys()
        self._changes = Changes()
        self._pace.restart()
