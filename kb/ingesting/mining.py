"""What an ingest needs of the miners that run in its workers."""

from collections.abc import Callable, Mapping
from typing import Protocol

from kb.commit.revision import Revision
from kb.store.spool import Chunk
from ontology.values import IRI

Mine = Callable[[IRI, bytes], Mapping[str, bytes]]
"""From a document and its description to each miner's results, in a worker."""


class Mining(Protocol):
    @property
    def job(self) -> Mine: ...

    def begin(self, revision: Revision) -> None: ...

    def write(self, revision: Revision, document: IRI, results: Mapping[str, Chunk]) -> None: ...
