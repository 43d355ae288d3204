"""One miner's run: its pending documents go to the workers, and results commit with their marks."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from kb.commit.marks import FAILED, STALE, Mark, Registration
from kb.commit.pace import Pace
from kb.commit.revision import Revision
from kb.commit.runs import Run
from kb.mining.job import MineJob, Outcome, read_batch
from kb.mining.pending import Backlog, blamed_on, short_digest
from kb.mining.template import check_template
from kb.results.progress import Progress
from kb.results.reports import MineReport
from kb.store.base import Store
from kb.workers import Workers
from miners.base import Augmenter, Miner
from ontology.errors import DocumentError
from ontology.values import IRI

_MOST_IN_BATCH = 50
_QUEUED_BATCHES = 12
"""For each worker: enough to keep it busy during a commit."""
_MARK_BYTES = 200


@dataclass
class MinerRun:
    store: Store
    miner: Miner
    workers: Workers
    seconds: float
    """The time that a batch may take, and then each of its documents alone."""
    progress: Progress | None

    def run(self, backlog: Backlog) -> MineReport:
        name = self.miner.name
        if not (backlog.pending or backlog.gone):
            return MineReport(name)
        check_template(self.miner)
        with blamed_on(self.miner):
            affected = self._affected(backlog)
            note = self.miner.prepare(self.store)
        # A run that is cut short must be taken up again. So the documents that set an augmenter off come last, and
        # those that it named, which it might not name a second time, become pending with the first commit.
        others = backlog.inputs.keys() - backlog.pending if affected is None else affected
        documents = [*sorted(others), *sorted(backlog.pending)]
        revision = Revision(self.store)
        is_augmenter = isinstance(self.miner, Augmenter)
        revision.register(name, Registration("augmenter" if is_augmenter else "miner", self.miner.settings))
        unsure = {doc: backlog.marks[doc]._replace(input=STALE.input) for doc in affected or ()}
        marks = dict(backlog.marks)
        run, pace, changed = Run(name, note), Pace(self.store), 0
        for done, (document, outcome) in enumerate(self._outcomes(documents), start=1):
            if isinstance(outcome, DocumentError):
                run.fail(document, outcome.cause, outcome.detail)
                outcome, result = b"", FAILED
            else:
                result = short_digest(outcome)
            unsure.pop(document, None)
            old, new = marks.get(document, STALE), Mark(backlog.inputs[document], result)
            if new != old:
                revision.marks[name, document] = new
                pace.count(_MARK_BYTES)
            if new.result != old.result:
                revision.replace_results(name, document, pace.hold(outcome, replaces=document in marks))
                changed += 1
            if self.progress:
                self.progress(f"{name}: {done:,} of {len(documents):,} documents")
            if pace.is_due() and done < len(documents):
                revision.marks |= {(name, doc): mark for doc, mark in unsure.items()}
                marks |= unsure
                unsure.clear()
                self._commit(revision, run)
                revision = Revision(self.store)
                pace.restart()
        revision.marks |= {(name, url): None for url in backlog.gone}
        self._commit(revision, run, total=len(documents))
        return MineReport(name, len(documents), changed, run.failures, note)

    def _commit(self, revision: Revision, run: Run, total: int | None = None) -> None:
        if self.progress:
            self.progress(f"committing: the results of {self.miner.name}")
        revision.commit(run, total=total)

    def _affected(self, backlog: Backlog) -> set[IRI] | None:
        """The documents to mine besides the pending ones, or None for all."""
        if not isinstance(self.miner, Augmenter) or len(backlog.pending) == len(backlog.inputs):
            return set()
        named = self.miner.affected(self.store, backlog.pending | backlog.gone)
        return None if named is None else {IRI(doc) for doc in named if doc in backlog.inputs} - backlog.pending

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
