"""What the store remembers about mining, in `graph:runs`: which miners have run, what each has done and has pending.

A mark is `<document> <urn:webcat:mined:NAME> "INPUT RESULT"`. INPUT is a hash of all that the results depend on
besides the document, and RESULT a hash of the results. A document is pending unless its mark has today's INPUT.

So that a run need not read every mark, each commit lists the documents that it may make pending, as
`<document> <urn:webcat:pending:NAME> true`. A miner's list is kept, and trusted, while it has a `kb:minerSignature`.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from kb.store.base import Batch, Store
from ontology.namespaces import GRAPH, KB, OWN, RUNS_GRAPH
from ontology.values import IRI, nquads

Kind = Literal["miner", "augmenter", "rule"]

MARK = OWN + "mined:"
PENDING = OWN + "pending:"

_MARKS = "SELECT ?doc ?mark { VALUES ?doc {} GRAPH graph:runs { ?doc <%s> ?mark } }"
_SUBJECTS = "SELECT ?doc { GRAPH graph:runs { ?doc <%s> ?value } }"
_LISTS = "SELECT * { GRAPH graph:runs { ?graph kb:minerSignature ?signature ; kb:minerNeeds ?needs } }"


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


class PendingList(NamedTuple):
    """The terms on which a miner's list of pending documents is complete."""

    signature: str
    needs: tuple[str, ...]
    """The miners whose new results for a document put it on the list."""


def read_marks(store: Store, miner: str, documents: Iterable[IRI]) -> dict[IRI, Mark]:
    return {row["doc"]: Mark(*row["mark"].split()) for row in store.select(_MARKS % (MARK + miner), doc=documents)}


def marked(store: Store, miner: str) -> Iterator[IRI]:
    """Every URL that has a mark of the miner."""
    return (row["doc"] for row in store.select(_SUBJECTS % (MARK + miner)))


def listed(store: Store, miner: str) -> set[IRI]:
    """The URLs on the miner's list of pending documents."""
    return {row["doc"] for row in store.select(_SUBJECTS % (PENDING + miner))}


def write_mark(batch: Batch, miner: str, document: str, mark: Mark | None) -> None:
    batch.removed_marks[RUNS_GRAPH, MARK + miner].add(document)
    if mark:
        batch.marks.append(nquads(document, {MARK + miner: " ".join(mark)}, RUNS_GRAPH))


def write_pending(batch: Batch, miner: str, document: str, *, is_pending: bool) -> None:
    if is_pending:
        batch.marks.append(nquads(document, {PENDING + miner: True}, RUNS_GRAPH))
    else:
        batch.removed_marks[RUNS_GRAPH, PENDING + miner].add(document)


def pending_lists(store: Store) -> dict[str, PendingList]:
    """By miner, the lists that are kept."""
    return {
        row["graph"].removeprefix(GRAPH): PendingList(row["signature"], tuple(json.loads(row["needs"])))
        for row in store.select(_LISTS)
    }


def write_list(batch: Batch, miner: str, terms: PendingList | None) -> None:
    about = {KB + "minerSignature": terms and terms.signature, KB + "minerNeeds": terms and json.dumps(terms.needs)}
    for predicate in about:
        batch.removed_marks[RUNS_GRAPH, predicate].add(GRAPH + miner)
    batch.marks.append(nquads(GRAPH + miner, about, RUNS_GRAPH))


def registered_miners(store: Store) -> dict[str, Registration]:
    """The miners that have written to this store, installed now or not."""
    rows = store.select("SELECT * { GRAPH graph:runs { ?graph kb:minerKind ?kind ; kb:minerSettings ?settings } }")
    return {row["graph"].removeprefix(GRAPH): Registration(row["kind"], json.loads(row["settings"])) for row in rows}


def register(batch: Batch, miner: str, registration: Registration) -> None:
    settings = json.dumps(registration.settings, sort_keys=True)
    batch.removed_subjects[RUNS_GRAPH].add(GRAPH + miner)
    about = {KB + "minerKind": registration.kind, KB + "minerSettings": settings}
    batch.added.insert(0, nquads(GRAPH + miner, about, RUNS_GRAPH))
