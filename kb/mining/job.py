"""What a worker does with a batch of documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kb.commit.marks import FAILED
from kb.mining.pending import short_digest
from kb.mining.template import apply_template, in_graph
from kb.store import open_reader
from kb.store.base import Store
from kb.workers.child import as_document_error
from miners.base import Miner
from ontology.errors import DocumentError, QueryError
from ontology.namespaces import GRAPH
from ontology.values import IRI

Outcome = bytes | DocumentError
"""A document's results as N-Quads, or why it has none."""


@dataclass
class MineJob:
    miner: Miner
    location: str

    @cached_property
    def _store(self) -> Store:
        return open_reader(self.location)

    def __call__(self, batch: Sequence[IRI] | Mapping[IRI, Any]) -> dict[IRI, Outcome]:
        """Mine documents. A worker that cannot open the store is given what was read for them."""
        evidence = batch if isinstance(batch, Mapping) else read_batch(self.miner, self._store, batch)
        return {document: mine_one(self.miner, document, found) for document, found in evidence.items()}


def mine_one(miner: Miner, document: IRI, evidence: Any) -> Outcome:
    try:
        lines = apply_template(miner.writes, document, miner.mine(document, evidence) or ())
    except Exception as error:
        return as_document_error(error)
    return in_graph(lines, GRAPH + miner.name)


def result_of(outcome: Outcome) -> str:
    """The RESULT of a mark."""
    return FAILED if isinstance(outcome, DocumentError) else short_digest(outcome)


def read_batch(miner: Miner, store: Store, documents: Sequence[IRI]) -> dict[IRI, Any]:
    try:
        return dict(miner.read(store, documents))
    except QueryError as error:
        raise QueryError(f"the miner {miner.name} cannot read: {error}") from None
