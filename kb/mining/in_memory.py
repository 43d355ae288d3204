"""Mining documents that have just been parsed, while they are still in a worker's memory."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from kb.mining.job import Outcome, mine_one, read_batch
from kb.mining.pending import blamed_on
from kb.mining.template import check_template
from kb.store.base import Store
from kb.store.memory import MemoryStore
from miners.base import Miner
from miners.shared.documents import is_version
from ontology.values import IRI

Outcomes = dict[str, dict[IRI, Outcome]]
"""By miner and document. A document that is left out is not that miner's to mine."""


@dataclass(frozen=True)
class MemoryJob:
    """Runs miners, each after those that it needs, over a store that holds only a batch of documents."""

    miners: Sequence[Miner]

    @classmethod
    def prepared(cls, miners: Iterable[Miner], store: Store) -> Self:
        """The job of miners that have read from a store, which may be empty, what they need for every document."""
        miners = tuple(miners)
        for miner in miners:
            check_template(miner)
            with blamed_on(miner):
                miner.prepare(store)
        return cls(miners)

    def __call__(self, descriptions: Mapping[IRI, bytes]) -> Outcomes:
        """Mine documents, given the parser's N-Quads for each."""
        with MemoryStore() as store:
            store.add(*descriptions.values())
            read_later = {need for miner in self.miners for need in miner.needs}
            return {
                miner.name: self._run(miner, store, list(descriptions), keep=miner.name in read_later)
                for miner in self.miners
            }

    def mine(self, store: MemoryStore, documents: Sequence[IRI]) -> Outcomes:
        """Mine documents whose descriptions are in the store, and add the results to it."""
        return {miner.name: self._run(miner, store, documents, keep=True) for miner in self.miners}

    def _run(self, miner: Miner, store: MemoryStore, documents: Sequence[IRI], *, keep: bool) -> dict[IRI, Outcome]:
        documents = [document for document in documents if miner.mines_versions or not is_version(document)]
        outcomes: dict[IRI, Outcome] = dict.fromkeys(documents, b"")
        with blamed_on(miner):
            evidence = read_batch(miner, store, documents)
        outcomes |= {document: mine_one(miner, document, found) for document, found in evidence.items()}
        if keep:
            store.add(*(outcome for outcome in outcomes.values() if isinstance(outcome, bytes)))
        return outcomes
