"""Which documents a miner has yet to mine."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path

from kb.commit.marks import FAILED, STALE, Mark, read_marks
from kb.store.base import Store
from miners.base import Miner
from ontology.errors import Error
from ontology.values import IRI, digest


@dataclass(frozen=True)
class Backlog:
    inputs: Mapping[IRI, str]
    """For every document, the INPUT of a mark that is up to date."""
    marks: Mapping[IRI, Mark]
    pending: set[IRI]
    gone: set[IRI]
    """URLs that have a mark and are no document."""


def find_backlog(
    store: Store, miner: Miner, needs: Sequence[str], documents: Sequence[IRI], *, retry: bool = False
) -> Backlog:
    with blamed_on(miner):
        data = (blake2b(path.read_bytes()).hexdigest() for path in sorted(map(Path, miner.data_files)))
        signature = digest(miner.version, json.dumps(miner.settings, sort_keys=True), miner.fingerprint(store), *data)
    upstream = [read_marks(store, need) for need in needs]
    inputs = {doc: short_digest(signature, *(marks.get(doc, STALE).result for marks in upstream)) for doc in documents}
    marks = read_marks(store, miner.name)
    pending = {doc for doc, current in inputs.items() if marks.get(doc, STALE).input != current}
    if retry:
        pending |= {doc for doc in inputs if marks.get(doc, STALE).result == FAILED}
    return Backlog(inputs, marks, pending, marks.keys() - inputs.keys())


def short_digest(*parts: object) -> str:
    return digest(*parts)[:16]


@contextmanager
def blamed_on(miner: Miner) -> Iterator[None]:
    """Turns a fault in a miner's own code, outside any one document, into a message that names the miner."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        raise Error(f"the miner {miner.name} failed: {type(error).__name__}: {error}") from error
