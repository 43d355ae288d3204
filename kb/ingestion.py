"""An ingest: captures are checked against their URL's history, parsed by workers, and committed in batches."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ingest import parser
from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.urls import canonical
from kb.history import Description, History, Record, new_record, read_histories, record_nquads
from kb.pace import Pace
from kb.parsing import Parsed, ParseJob
from kb.progress import Progress
from kb.results.reports import IngestReport
from kb.revision import Revision
from kb.runs import Run
from kb.store.base import Store
from kb.store.spool import Chunk
from kb.workers import Workers, open_workers
from ontology.errors import DocumentError
from ontology.namespaces import CAPTURES_GRAPH, KB, PARSER_GRAPH, USER_GRAPH
from ontology.values import IRI, nquads

_LOOKUP_CAPTURES = 16
"""How many captures' histories one query reads."""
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


class _Task(NamedTuple):
    url: IRI
    capture: Capture
    record: Record
    is_new: bool
    parsed: "Future[Parsed] | None"


class Ingestion:
    """One run of the ingest over a store that is open for writing."""

    def __init__(self, store: Store, options: Options | None = None, progress: Progress | None = None) -> None:
        self._store = store
        self._options = options or Options()
        self._progress = progress
        self._job = ParseJob(self._options.limits, self._options.lean)
        self._version = parser.version(self._options.lean)
        self._run = Run("ingest")
        self._pace = Pace(store)
        self._counts: Counter[str] = Counter()
        self._clock = datetime.now(UTC)
        self._histories: dict[IRI, History] = {}
        self._queue: deque[_Task] = deque()
        self._queued_bytes = 0
        # What the next commit holds:
        self._captures: list[Capture] = []
        self._records: list[Chunk] = []
        self._descriptions: dict[IRI, Chunk | None] = {}

    def run(
        self, captures: Iterable[Capture | Unreadable | None], on_commit: Callable[[list[Capture]], None] | None = None
    ) -> IngestReport:
        """Ingest the captures. A source that waits yields None now and then, so that what it gave can be committed.

        `on_commit` is given the captures, without their bodies, whose outcome has just become durable.
        """
        with closing(open_workers(self._options.workers, self._options.scheduler)) as workers:
            for group in self._groups(captures):
                urls = {url for url, _ in group} - self._histories.keys()
                self._histories |= read_histories(self._store, urls)
                for url, capture in group:
                    self._submit(url, capture, workers)
                self._collect(on_commit, leave=max(_QUEUE_CAPTURES, 8 * workers.count))
            self._collect(on_commit, leave=0)
        self._commit(on_commit, is_last=True)
        return self._report()

    def _groups(self, captures: Iterable[Capture | Unreadable | None]) -> Iterator[list[tuple[IRI, Capture]]]:
        group: list[tuple[IRI, Capture]] = []
        for capture in captures:
            if capture is None:
                self._pace.hurry()
            elif isinstance(capture, Unreadable):
                url = None if " " in capture.where else canonical(capture.where)  # a record has a position too
                self._fail(IRI(url) if url else capture.where, capture.cause, capture.detail)
            elif not self._is_in_period(capture.date or self._clock):
                self._counts["out_of_period"] += 1
            elif (url := canonical(capture.url)) and url != USER_GRAPH:
                group.append((IRI(url), capture))
            else:
                self._fail(capture.url[:500], "invalid URL", "a document needs an absolute URL outside urn:webcat:")
                self._captures.append(replace(capture, body=b""))
            is_full = len(group) >= _LOOKUP_CAPTURES or sum(len(c.body) for _, c in group) > _QUEUE_BYTES / 8
            if is_full or not isinstance(capture, Capture):
                yield group
                group = []
        yield group

    def _is_in_period(self, time: datetime) -> bool:
        start, end = self._options.start, self._options.end
        return (start is None or start <= time) and (end is None or time < end)

    def _submit(self, url: IRI, capture: Capture, workers: Workers) -> None:
        history, collection = self._histories[url], self._options.collection
        target = canonical(capture.headers.get("location", ""), url) if capture.kind == "redirect" else None
        location = IRI(target) if target and target != url else None
        # Of two undated captures in one run, the later is the newer.
        self._clock = max(datetime.now(UTC), self._clock + timedelta(microseconds=1))
        record = new_record(url, capture, capture.date or self._clock, location, collection)
        if capture.date is None and (known := history.repeated_by(record)):
            is_known = collection is None or any(
                (other.age, other.collection) == (known.age, collection) for other in history.records.values()
            )
            record = known if is_known else new_record(url, capture, known.time, location, collection)
        is_new = record.iri not in history.records
        history.add(record)
        parsed = None
        if capture.kind == "content" and history.wants(record, self._version, reparse=self._options.reparse):
            parsed = workers.submit(self._job, capture, self._options.limits.seconds)
        self._queue.append(_Task(url, capture, record, is_new, parsed))
        self._queued_bytes += len(capture.body)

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
        url, capture, record, is_new, parsed = task
        history = self._histories[url]
        self._queued_bytes -= len(capture.body)
        self._captures.append(replace(capture, body=b""))
        self._descriptions.setdefault(url, None)
        self._pace.count(_CAPTURE_BYTES)
        if is_new:
            self._records.append(self._pace.hold(record_nquads(url, capture, record)))
        if capture.kind != "content":
            self._count_without_content(url, capture)
            return
        old = history.description
        if parsed is None or not history.wants(record, self._version, reparse=self._options.reparse):
            self._counts["unchanged"] += 1
            return
        if old is None and self._store.has_users_graph(url):
            self._fail(url, "graph in use", "its claims would replace a user's graph of that name: move the graph")
            return
        try:
            quads, quads_digest, flaws = parsed.result()
        except DocumentError as error:
            self._fail(url, error.cause, error.detail)
            return
        for flaw in flaws:
            self._run.note(url, *flaw.split(": ", 1))
        history.description = Description(record, quads_digest, self._version)
        self._descriptions[url] = self._pace.hold(quads, replaces=old is not None)
        self._counts["added" if old is None else "unchanged" if old.digest == quads_digest else "replaced"] += 1

    def _count_without_content(self, url: IRI, capture: Capture) -> None:
        is_live_error = capture.kind == "error" and capture.archive is None
        if is_live_error and self._options.urls_were_named:
            self._fail(url, "HTTP error", f"status {capture.status}")
            return
        self._counts[capture.kind + "s"] += 1
        if is_live_error:
            self._run.note(url, "HTTP error", f"status {capture.status}")

    def _fail(self, where: str, cause: str, detail: str) -> None:
        self._run.fail(where, cause, detail)
        self._pace.count(_CAPTURE_BYTES)

    def _commit(self, on_commit: Callable[[list[Capture]], None] | None, *, is_last: bool = False) -> None:
        if self._progress and self._descriptions:
            self._progress(f"committing: {self._report()}")
        revision = Revision(self._store)
        revision.batch.added += self._records
        changed = {
            url for url, quads in self._descriptions.items() if _revise(revision, url, self._histories[url], quads)
        }
        revision.retract({url for url in changed if self._histories[url].is_stored})
        total = self._counts["added"] + self._counts["replaced"]
        revision.commit(self._run, total=total if is_last else None)
        for url in self._descriptions:
            history = self._histories[url]
            history.is_stored = True
            history.stored_description, history.stored_redirect = history.description, history.redirect
        if on_commit:
            on_commit(self._captures)
        self._histories = {task.url: self._histories[task.url] for task in self._queue}
        self._captures, self._records, self._descriptions = [], [], {}
        self._pace.restart()

    def _report(self) -> IngestReport:
        return IngestReport(failed=self._run.failures, **self._counts)


def _revise(revision: Revision, url: IRI, history: History, quads: Chunk | None) -> bool:
    """Bring the store in line with a URL's history. Returns whether its description is replaced."""
    batch, new, old = revision.batch, history.description, history.stored_description
    is_replaced = False
    if new and new != old:
        if quads and not (old and old.digest == new.digest):
            is_replaced = True
            revision.replace_description(url, quads)
        seal = {KB + "sourceCapture": new.source.iri, KB + "descriptionDigest": new.digest}
        for predicate in seal:
            batch.unsealed[CAPTURES_GRAPH, predicate].add(url)
        batch.seals.append(nquads(url, seal, CAPTURES_GRAPH))
    if history.redirect != history.stored_redirect:
        revision.announce([url])
        batch.unsealed[PARSER_GRAPH, KB + "redirectsTo"].add(url)
    elif not is_replaced:
        return False
    batch.seals.append(nquads(url, {KB + "redirectsTo": history.redirect}, PARSER_GRAPH))
    return is_replaced
