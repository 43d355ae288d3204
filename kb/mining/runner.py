"""One miner's run: its pending documents go to the workers, and results commit with their marks."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from kb.commit.marks import STALE, Mark, read_marks, registered_miners
from kb.commit.pace import Pace
from kb.commit.revision import Revision
from kb.commit.runs import Run
from kb.mining.job import MineJob, Outcome, read_batch, result_of
from kb.mining.pending import Backlog, Ledger, blamed_on
from kb.mining.template import check_template
from kb.results.progress import Progress, Step
from kb.results.reports import MineReport
from kb.workers import Workers
from miners.base import Augmenter
from ontology.errors import DocumentError
from ontology.values import IRI, is_iri

_MOST_IN_BATCH = 50
_QUEUED_BATCHES = 12
"""For each worker: enough to keep it busy during a commit."""
_MARK_BYTES = 200


@dataclass
class MinerRun:
    ledger: Ledger
    workers: Workers
    seconds: float
    """The time that a batch may take, and then each of its documents alone."""
    progress: Progress | None

    def __post_init__(self) -> None:
        self.store, self.miner = self.ledger.store, self.ledger.miner

    def run(self, backlog: Backlog) -> MineReport:
        name, changes = self.miner.name, self.ledger.changes(backlog)
        if not changes:
            if backlog.gone or backlog.current or (not backlog.is_listed and name in registered_miners(self.store)):
                self._finish(self._revision(backlog), backlog, Run(name), total=0)
            return MineReport(name)
        check_template(self.miner)
        with blamed_on(self.miner):
            affected = self._affected(backlog.pending, changes)
            note = self.miner.prepare(self.store)
        # A run that is cut short must be taken up again. So the documents that set an augmenter off come last, and
        # those that it named, which it might not name a second time, become pending with the first commit.
        others = set(self.ledger.documents()) - backlog.pending if affected is None else affected
        documents = [*sorted(others), *sorted(backlog.pending)]
        unsure, are_pending = set(affected or ()), False
        revision, run, pace, changed = self._revision(backlog), Run(name, note), Pace(self.store), 0
        work = zip(self._outcomes(documents), self.ledger.entries(documents), strict=True)
        for done, ((document, outcome), (_, old, wanted)) in enumerate(work, start=1):
            new = Mark(wanted, result_of(outcome))
            if isinstance(outcome, DocumentError):
                run.fail(document, outcome.cause, outcome.detail)
                outcome = b""
            if new != old or (are_pending and document in unsure):
                revision.marks[name, document] = new
                pace.count(_MARK_BYTES)
            unsure.discard(document)
            if new.result != (old or STALE).result:
                revision.replace_results(name, document, pace.hold(outcome, replaces=old is not None))
                changed += 1
            if self.progress:
                self.progress(Step(f"{name}: {done:,} of {len(documents):,} documents", done, len(documents)))
            if pace.is_due() and done < len(documents):
                if not are_pending:
                    marks = read_marks(self.store, name, unsure)
                    revision.marks |= {(name, doc): mark._replace(input=STALE.input) for doc, mark in marks.items()}
                    are_pending = True
                self._commit(revision, run)
                revision = Revision(self.store)
                pace.restart()
        self._finish(revision, backlog, run, total=len(documents))
        return MineReport(name, len(documents), changed, run.failures, note)

    def _revision(self, backlog: Backlog) -> Revision:
        revision = Revision(self.store)
        revision.register(self.miner.name, self.ledger.registration)
        if not backlog.is_listed:  # or a later run with the old settings would trust it
            revision.keep_list(self.miner.name, None)
        return revision

    def _finish(self, revision: Revision, backlog: Backlog, run: Run, total: int) -> None:
        revision.forget(self.miner.name, backlog.gone)
        revision.unlist(self.miner.name, backlog.current)
        revision.keep_list(self.miner.name, self.ledger.terms)
        self._commit(revision, run, total=total)

    def _commit(self, revision: Revision, run: Run, total: int | None = None) -> None:
        if self.progress:
            self.progress(f"committing: the results of {self.miner.name}")
        revision.commit(run, total=total)

    def _affected(self, pending: set[IRI], changes: set[IRI]) -> set[IRI] | None:
        """The documents to mine besides the pending ones, or None for all."""
        if not isinstance(self.miner, Augmenter) or not self.ledger.has_more_than(len(pending)):
            return set()
        named = self.miner.affected(self.store, changes)
        return None if named is None else self.ledger.among({IRI(url) for url in named if is_iri(url)} - pending)

    def _outcomes(self, documents: Sequence[IRI]) -> Iterator[tuple[IRI, Outcome]]:
        job = MineJob(self.miner, self.store.location)
        size = max(1, min(_MOST_IN_BATCH, len(documents) // (self.workers.count * _QUEUED_BATCHES)))
        queue: deque[tuple[Sequence[IRI], Future[dict[IRI, Outcome]]]] = deque()
        for start in range(0, len(documents), size):
            batch = documents[start : start + size]
            queue.append((batch, self._submit(job, batch)))
            if len(queue) > self.workers.count * _QUEUED_BATCHES:
                yield from self._results(job, *queue.popleft())
        while queue:
            yield from self._results(job, *queue.popleft())

    def _submit(self, job: MineJob, batch: Sequence[IRI]) -> "Future[dict[IRI, Outcome]]":
        if self.workers.can_open_store:
            return self.workers.submit(job, batch, self.seconds)
        with blamed_on(self.miner):
            evidence = read_batch(self.miner, self.store, batch)
        return self.workers.submit(job, evidence, self.seconds)

    def _results(
        self, job: MineJob, batch: Sequence[IRI], future: "Future[dict[IRI, Outcome]]"
    ) -> Iterator[tuple[IRI, Outcome]]:
        """A batch's outcomes. Where the batch as a whole failed, each document is tried alone, to find the culprit."""
        try:
            outcomes = future.result()
        except DocumentError as error:
            if len(batch) == 1:
                yield batch[0], error
            else:
                for document in batch:
                    yield from self._results(job, [document], self._submit(job, [document]))
        else:
            yield from ((document, outcomes.get(document, b"")) for document in batch)
