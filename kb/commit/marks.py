"""What the store remembers about mining, in `graph:runs`: which miners have run, and each one's "done" marks.

A mark is `<document> <urn:webcat:mined:NAME> "INPUT RESULT"`. INPUT is a hash of all that the results depend on
besides the document, and RESULT a hash of the results. A document is pending unless its mark has today's INPUT.
"""

import json
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from kb.store.base import Batch, Store
from ontology.namespaces import GRAPH, KB, OWN, RUNS_GRAPH
from ontology.values import IRI, nquads

Kind = Literal["miner", "augmenter", "rule"]

MARK = OWN + "mined:"


class Mark(NamedTuple):
    input: str
    result: str


STALE = Mark("-", "-")
"""The mark that makes an augmenter count a URL as changed, whether or not it is a document."""


FAILED = "failed"
"""The RESULT of a document on which the miner failed."""


class Registration(NamedTuple):
    kind: Kind
    settings: Mapping[str, Any]
    """A miner's settings in its last run. A rule has one, `query`, which is its text."""


def read_marks(store: Store, miner: str) -> dict[IRI, Mark]:
    query = "SELECT ?doc ?mark { VALUES ?by {} GRAPH graph:runs { ?doc ?by ?mark } }"
    return {row["doc"]: Mark(*row["mark"].split()) for row in store.select(query, by=[IRI(MARK + miner)])}


def write_mark(batch: Batch, miner: str, document: str, mark: Mark | None) -> None:
    batch.removed_marks[RUNS_GRAPH, MARK + miner].add(document)
    if mark:
        batch.marks.append(nquads(document, {MARK + miner: " ".join(mark)}, RUNS_GRAPH))


def registered_miners(store: Store) -> dict[str, Registration]:
    """The miners that have written to this store, installed now or not."""
    rows = store.select("SELECT * { GRAPH graph:runs { ?graph kb:minerKind ?kind ; kb:minerSettings ?settings } }")
    return {row["graph"].removeprefix(GRAPH): Registration(row["kind"], json.loads(row["settings"])) for row in rows}


def register(batch: Batch, miner: str, registration: Registration) -> None:
    settings = json.dumps(registration.settings, sort_keys=True)
    batch.removed_subjects[RUNS_GRAPH].add(GRAPH + miner)
    about = {KB + "minerKind": registration.kind, KB + "minerSettings": settings}
    batch.added.insert(0, nquads(GRAPH + miner, about, RUNS_GRAPH))
