"""What an ingest counts, and the failures that it records."""

from collections import Counter

from ingest.capture import Capture
from kb.commit.pace import Pace
from kb.commit.runs import Run
from kb.ingesting import versions
from kb.ingesting.history import Description, History
from kb.ingesting.job import Parsed
from kb.results.reports import IngestReport
from kb.store.captures.records import Record
from ontology.values import IRI

_FAILURE_BYTES = 2000


class Tally:
    """The report of an ingest, as it grows."""

    def __init__(self, pace: Pace) -> None:
        self.run = Run("ingest")
        self.counts: Counter[str] = Counter()
        self.without_text: Counter[str] = Counter()
        self._pace = pace
        self._new_versions: set[IRI] = set()
        self._passed_over: dict[IRI, set[str]] = {}

    def fail(self, where: str, cause: str, detail: str) -> None:
        self.run.fail(where, cause, detail)
        self._pace.count(_FAILURE_BYTES)

    def count_described(self, url: IRI, parsed: Parsed, old: Description | None, *, is_review: bool) -> None:
        for flaw in parsed.flaws:
            self.run.note(url, *flaw.split(": ", 1))
        self.counts["scans"] += parsed.is_unread_scan
        if parsed.textless_type:
            self.without_text[parsed.textless_type] += 1
        if old is None or old.digest != parsed.digest:
            self.counts["replaced" if old else "added"] += 1
        elif not is_review:
            self.counts["unchanged"] += 1

    def count_unchanged(self, record: Record, history: History) -> None:
        self.counts["unchanged"] += 1
        if record.flaw and history.description and record.time > history.description.source.time:
            self.run.note(record.url, record.flaw, "an earlier, fuller capture describes it", outcome="passed over")

    def count_without_content(self, url: IRI, capture: Capture, *, is_named: bool) -> None:
        """Count a redirect, a revisit or an error. A live error is a failure if the user named its URL."""
        detail = capture.flaw or f"status {capture.status}"
        is_live_error = capture.kind == "error" and capture.archive is None
        if is_live_error and is_named:
            self.fail(url, "HTTP error", detail)
            return
        self.counts[capture.kind + "s"] += 1
        if is_live_error:
            self.run.note(url, "HTTP error", detail)

    def count_versions(self, url: IRI, history: History, before: set[IRI], seen: set[IRI]) -> None:
        """Count a URL's new versions, and the texts that have none although they were seen now or are in an archive."""
        self._new_versions -= before - history.stored_versions.keys()
        self._new_versions |= history.stored_versions.keys() - before
        self.counts["versions"] = len(self._new_versions)
        counted = self._passed_over.pop(url, set())
        passed_over = set()
        for record in history.stored_records.values():
            content = history.revisited.get(record.iri, record)
            text = None if record.version or not record.text else versions.text_of(history, content)
            if text and (record.archive or record.iri in seen or text in counted):
                passed_over.add(text)
        if passed_over:
            self._passed_over[url] = passed_over
        self.counts["passed_over"] += len(passed_over) - len(counted)

    def report(self) -> IngestReport:
        return IngestReport(
            failed=self.run.failures, skipped={}, without_text=dict(self.without_text), mined=(), **self.counts
        )
