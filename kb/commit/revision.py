"""A commit in the making: what is replaced or removed, and all that has to go or come with it."""

from collections.abc import Iterable, Set

from kb.commit import marks
from kb.commit.marks import STALE, Mark, PendingList, Registration
from kb.commit.ontology import add_places, drop_places, places_in
from kb.commit.runs import Run
from kb.store.base import Batch, Store, on_graph
from kb.store.spool import Chunk
from ontology.errors import Error
from ontology.namespaces import GRAPH, NODE, ONTOLOGY_GRAPH, PARSER_GRAPH, RUNS_GRAPH
from ontology.rq import rq
from ontology.values import IRI

_OBJECTS = rq(__file__, "nodes-and-places")
_SUBJECTS = "SELECT DISTINCT ?subject { VALUES ?object {} GRAPH ?graph { ?subject ?p ?object } }"


class Revision:
    """Collects changes to documents' descriptions and results, and commits them as one batch."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.batch = Batch()
        self.marks: dict[tuple[str, str], Mark | None] = {}
        """By miner and document, the marks to write. None removes one, and so makes the document pending."""
        self.kept: set[str] = set()
        """Nodes that stay even if all that refers to them now is replaced."""
        self._miners = marks.registered_miners(store)
        self._lists = marks.pending_lists(store)
        self._pending: dict[tuple[str, str], bool] = {}
        self._emptied: set[str] = set()
        self._places: set[str] = set()

    def register(self, miner: str, registration: Registration) -> None:
        """Make a miner's graph one of the store's own."""
        known = self._miners.get(miner)
        if known and (known.kind == "rule") != (registration.kind == "rule"):
            raise Error(f"graph:{miner} already belongs to a {'rule' if known.kind == 'rule' else 'miner'}")
        if known != registration:
            self._miners[miner] = registration
            self._lists.pop(miner, None)
            marks.register(self.batch, miner, registration)

    def unregister(self, miner: str) -> None:
        """Forget that a miner or rule has run."""
        self.batch.removed_subjects[RUNS_GRAPH].add(GRAPH + miner)
        self.forget(miner, marks.listed(self.store, miner).union(marks.marked(self.store, miner)))
        for name in self._needing(miner):
            self.keep_list(name, None)

    def keep_list(self, miner: str, terms: PendingList | None) -> None:
        """Vouch for a miner's list of pending documents from this commit on, or with None give it up."""
        if self._lists.pop(miner, None) != terms:
            marks.write_list(self.batch, miner, terms)
        if terms:
            self._lists[miner] = terms

    def unlist(self, miner: str, urls: Iterable[str]) -> None:
        self._pending |= {(miner, url): False for url in urls}

    def forget(self, miner: str, urls: Set[str]) -> None:
        """Remove a miner's marks from URLs that are not its to mine."""
        self.marks |= {(miner, url): None for url in urls}
        self.unlist(miner, urls)

    def replace_description(self, document: str, nquads: Chunk) -> None:
        """Replace what the parser wrote for a document, its claims included."""
        self.batch.removed_subjects[PARSER_GRAPH].add(document)
        self.batch.dropped_graphs.add(document)
        self.batch.added.append(nquads)
        if nquads:
            self._pending |= {(miner, document): True for miner in self._lists}
        else:
            self._emptied.add(document)

    def replace_results(self, miner: str, document: str, nquads: Chunk) -> None:
        self.batch.removed_subjects[GRAPH + miner].add(document)
        self._pending |= {(name, document): True for name in self._needing(miner)}
        self.add_results(nquads)

    def add_results(self, nquads: Chunk) -> None:
        self.batch.added.append(nquads)
        self._places |= places_in(bytes(nquads))

    def retract(self, documents: Set[str]) -> None:
        """Take away all that was mined from documents that have changed or gone."""
        if not documents:
            return
        for miner, (kind, _) in self._miners.items():
            dependants = set() if kind == "miner" else self._owners(GRAPH + miner, documents)
            self.batch.removed_subjects[GRAPH + miner] |= dependants | set(documents)
            if kind != "rule":
                self.marks |= {(miner, document): None for document in (*documents, *dependants)}
        self.announce(documents)

    def announce(self, urls: Iterable[str]) -> None:
        """Have every augmenter count these URLs as changed."""
        augmenters = [miner for miner, (kind, _) in self._miners.items() if kind == "augmenter"]
        self.marks |= {(miner, url): STALE for url in urls for miner in augmenters}

    def commit(self, run: Run, *, total: int | None = None) -> None:
        """Commit, with the run's record. Its last commit gives its `total` of documents."""
        self._write_marks()
        miner_graphs = [GRAPH + miner for miner in (*self._miners, "corrections")]
        self._remove_unreferenced(PARSER_GRAPH, self.batch.removed_subjects[PARSER_GRAPH])
        unlinked = {
            place
            for graph in miner_graphs
            for place in self._remove_unreferenced(graph, self.batch.removed_subjects[graph])
        }
        needed = add_places(self.store, self.batch, self._places)
        self._remove_unreferenced(ONTOLOGY_GRAPH, drop_places(self.store, self.batch, unlinked, needed, miner_graphs))
        run.record(self.store, self.batch, total=total)
        self.store.commit(self.batch)
        if total is not None:
            self.store.settle()

    def _needing(self, miner: str) -> list[str]:
        return [name for name, terms in self._lists.items() if miner in terms.needs]

    def _write_marks(self) -> None:
        for key, mark in self.marks.items():
            marks.write_mark(self.batch, *key, mark)
            if mark:
                self._pending[key] = mark.input == STALE.input
            else:
                self._pending.setdefault(key, key[1] not in self._emptied)
        for (miner, document), is_pending in self._pending.items():
            if miner in self._lists or not is_pending:
                marks.write_pending(self.batch, miner, document, is_pending=is_pending)

    def _remove_unreferenced(self, graph: str, subjects: Set[str]) -> set[str]:
        """Drop the nodes to which only these subjects lead. Returns the places that they all referred to."""
        gone, places = set(subjects), set()
        while subjects:
            rows = self.store.select(on_graph(_OBJECTS, graph), subject=map(IRI, subjects))
            objects = {row["object"] for row in rows} - gone
            nodes = {iri for iri in objects if iri.startswith(NODE)}
            places |= objects - nodes
            nodes -= self.kept
            subjects = nodes - self.store.referenced(graph, nodes, besides=gone) if nodes else nodes
            self.batch.removed_nodes[graph] |= subjects
            gone |= subjects
        return places

    def _owners(self, graph: str, objects: Set[str]) -> set[str]:
        """The subjects that refer to these objects, directly or through nodes."""
        seen: set[str] = set()
        while objects:
            rows = self.store.select(on_graph(_SUBJECTS, graph), object=map(IRI, objects))
            subjects = {row["subject"] for row in rows} - seen
            seen |= subjects
            objects = {iri for iri in subjects if iri.startswith(NODE)}
        return seen
