"""Mining within an ingest: a worker runs the document miners on what it has just parsed, and both commit together.

A document on which that fails stays pending, for the run that follows the ingest to try again and to report.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from kb.commit.marks import Mark, pending_lists
from kb.commit.revision import Revision
from kb.mining.catalogue import DEFAULT_MINERS, Catalogue
from kb.mining.in_memory import MemoryJob
from kb.mining.job import result_of
from kb.mining.pending import Ledger, blamed_on
from kb.mining.status import warn_of_lapsed_settings
from kb.results.reports import MineReport
from kb.store.base import Store
from kb.store.spool import Chunk
from miners.base import Augmenter
from miners.shared.documents import count_up_to
from ontology.namespaces import DCTERMS, KB, PARSER_GRAPH
from ontology.values import IRI

_UNREAD = tuple(f"<{name}> ".encode() for name in (DCTERMS + "references", KB + "link", KB + "image"))
_END = f"<{PARSER_GRAPH}> .".encode()


@dataclass(frozen=True)
class PassJob:
    """The worker's part."""

    job: MemoryJob

    def __call__(self, document: IRI, description: bytes) -> dict[str, bytes]:
        """By miner, a document's results."""
        outcomes = self.job({document: _own_properties(document, description)})
        return {name: found for name, of in outcomes.items() if isinstance(found := of.get(document), bytes)}


def _own_properties(document: IRI, description: bytes) -> bytes:
    """A description without its links, images and claims, which are nine quads in ten and which no miner here reads."""
    start = f"<{document}> ".encode()
    lines = (line for line in description.split(b"\n") if line.startswith(start) and line.endswith(_END))
    return b"".join([line + b"\n" for line in lines if not line.startswith(_UNREAD, len(start))])


class OnePass:
    """The writer's part, for those of the default miners that read one document at a time."""

    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._store, self._settings = store, catalogue.settings
        names = [name for name in catalogue.in_order(DEFAULT_MINERS) if not issubclass(catalogue.load(name), Augmenter)]
        self._ledgers = {name: Ledger.of(store, catalogue.create(name), catalogue.needs_of(name)) for name in names}
        self._mined: Counter[str] = Counter()
        self.job = PassJob(MemoryJob.prepared((ledger.miner for ledger in self._ledgers.values()), store))

    def begin(self, revision: Revision) -> None:
        """Make a revision that holds nothing yet ready for results."""
        warn_of_lapsed_settings(self._store, self.job.job.miners, self._settings)
        lists, is_empty = pending_lists(self._store), not count_up_to(self._store, 1)
        for name, ledger in self._ledgers.items():
            revision.register(name, ledger.registration)
            revision.keep_list(name, ledger.terms if is_empty or lists.get(name) == ledger.terms else None)

    def write(self, revision: Revision, document: IRI, results: Mapping[str, Chunk]) -> None:
        """Add the results of a document whose description the revision replaces, once the old ones are retracted."""
        digests: dict[str, str] = {}
        for name, ledger in self._ledgers.items():
            if name in results and all(need in digests for need in ledger.terms.needs):
                digests[name] = result_of(bytes(results[name]))
                revision.marks[name, document] = Mark(
                    ledger.input(map(digests.__getitem__, ledger.terms.needs)), digests[name]
                )
                revision.add_results(results[name])
                self._mined[name] += 1

    def counted(self, reports: Iterable[MineReport]) -> tuple[MineReport, ...]:
        """The reports of the run that follows the ingest, with what was mined in it."""
        return tuple(self._counted(report) if self._mined[report.miner] else report for report in reports)

    def _counted(self, report: MineReport) -> MineReport:
        miner, count = self._ledgers[report.miner].miner, self._mined[report.miner]
        with blamed_on(miner):
            note = report.note or miner.prepare(self._store)  # before the pass, the store lacked what it remarks on
        return replace(report, mined=report.mined + count, changed=report.changed + count, note=note)
