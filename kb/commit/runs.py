"""PROV-O records of runs, and each failure with its cause, in `graph:runs`."""

import logging
import uuid
from datetime import UTC, datetime

from ingest.urls import printable
from kb.store.base import FORMAT_VERSION, Batch, Store
from ontology.namespaces import KB, OWN, PROV, RDF, RUNS_GRAPH
from ontology.values import IRI, digest, nquads

_log = logging.getLogger("kb")

_RECORDED = "SELECT ?failure { VALUES ?failure {} GRAPH graph:runs { ?failure kb:cause ?cause } }"
_MOST_DETAIL = 500


class Run:
    """One stage's work. It is recorded with the first batch that changes anything, so an idle run leaves no trace."""

    def __init__(self, stage: str, detail: str | None = None) -> None:
        self.stage = stage
        self.failures = 0
        self._iri = IRI(f"{OWN}run:{uuid.uuid4()}")
        self._start = {
            RDF + "type": IRI(KB + "Run"),
            KB + "stage": stage,
            KB + "detail": detail,
            KB + "storeFormat": FORMAT_VERSION,
            PROV + "startedAtTime": datetime.now(UTC),
        }
        self._is_recorded = False
        self._failures: dict[IRI, bytes] = {}

    def fail(self, where: str, cause: str, detail: str) -> None:
        """Count a failure, and `note` it."""
        self.failures += 1
        self.note(where, cause, detail, outcome="skipped")

    def note(self, where: str, cause: str, detail: str = "", outcome: str = "got no text from") -> None:
        """Report trouble now, and record it with the next batch. `where` is an `IRI` if it names a document."""
        detail = printable(_encodable(detail))[:_MOST_DETAIL]
        shown = printable(_encodable(where))
        where = where if isinstance(where, IRI) else shown
        _log.warning("%s %s %s: %s", self.stage, outcome, shown, f"{cause}: {detail}" if detail else cause)
        failure = IRI(f"{OWN}failure:{digest(self.stage, where, cause, detail)}")
        about = {
            RDF + "type": IRI(KB + "Failure"),
            KB + "stage": self.stage,
            KB + "failedOn": where,
            KB + "cause": cause,
            KB + "detail": detail or None,
            PROV + "wasGeneratedBy": self._iri,
        }
        self._failures[failure] = nquads(failure, about, RUNS_GRAPH)

    def record(self, store: Store, batch: Batch, *, total: int | None = None) -> None:
        """Add to a batch that is otherwise complete. The last one carries the run's total of documents."""
        if self._failures:
            recorded = {row["failure"] for row in store.select(_RECORDED, failure=self._failures)}
            batch.added += (quads for failure, quads in self._failures.items() if failure not in recorded)
            self._failures.clear()
        if batch and not self._is_recorded:
            self._is_recorded = True
            batch.added.append(nquads(self._iri, self._start, RUNS_GRAPH))
            batch.added.append(nquads(self._iri, {RDF + "type": IRI(PROV + "Activity")}, RUNS_GRAPH))
        if self._is_recorded and total is not None:
            end = {PROV + "endedAtTime": datetime.now(UTC), KB + "documentCount": total}
            batch.marks.append(nquads(self._iri, end, RUNS_GRAPH))


def _encodable(text: str) -> str:
    """A file's name may hold bytes that are no character."""
    return text.encode("utf-8", "backslashreplace").decode()
