"""A commit in the making: what is replaced or removed, and all that has to go or come with it."""

from collections.abc import Iterable, Set

from kb.commit.marks import STALE, Mark, Registration, register, registered_miners, write_mark
from kb.commit.ontology import add_places, drop_places, places_in
from kb.commit.runs import Run
from kb.store.base import Batch, Store, on_graph
from kb.store.spool import Chunk
from ontology.errors import Error
from ontology.namespaces import GRAPH, NODE, ONTOLOGY_GRAPH, PARSER_GRAPH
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
        """By miner and document, the marks to write. None removes one."""
        self.kept: set[str] = set()
        """Nodes that stay even if all that refers to them now is replaced."""
        self._miners = registered_miners(store)
        self._places: set[str] = set()

    def register(self, miner: str, registration: Registration) -> None:
        """Make a miner's graph one of the store's own."""
        known = self._miners.get(miner)
        if known and (known.kind == "rule") != (registration.kind == "rule"):
            raise Error(f"graph:{miner} already belongs to a {'rule' if known.kind == 'rule' else 'miner'}")
        if known != registration:
            self._miners[miner] = registration
            register(self.batch, miner, registration)

    def replace_description(self, document: str, nquads: Chunk) -> None:
        """Replace what the parser wrote for a document, its claims included."""
        self.batch.removed_subjects[PARSER_GRAPH].add(document)
        self.batch.dropped_graphs.add(document)
        self.batch.added.append(nquads)

    def replace_results(self, miner: str, document: str, nquads: Chunk) -> None:
        self.batch.removed_subjects[GRAPH + miner].add(document)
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
        for (miner, document), mark in self.marks.items():
            write_mark(self.batch, miner, document, mark)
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
