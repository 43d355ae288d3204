"""The graphs that users may write. Every change that an update or the Graph Store protocol asks for is made here."""

from collections.abc import Iterable

from pyoxigraph import DefaultGraph, NamedNode, Quad, Store, Triple

from kb.results.refusal import Refusal
from ontology.namespaces import KB, OWN, PARSER_GRAPH, RDF, USER_GRAPH


class UserGraphs:
    """A writer's store, less the product's graphs and the pages' own."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._writable: set[NamedNode] = set()

    def all(self) -> list[NamedNode]:
        return [g for g in self._store.named_graphs() if isinstance(g, NamedNode) and not self._is_protected(g)]

    def exists(self, graph: NamedNode) -> bool:
        return graph.value == USER_GRAPH or self._store.contains_named_graph(graph)

    def triples(self, graph: NamedNode) -> list[Triple]:
        """The content of any graph, a protected one too."""
        return [quad.triple for quad in self._store.quads_for_pattern(None, None, None, graph)]

    def create(self, graph: NamedNode) -> None:
        self._store.add_graph(self.writable(graph))

    def clear(self, graph: NamedNode) -> None:
        self._store.clear_graph(self.writable(graph))

    def drop(self, graph: NamedNode) -> None:
        self._store.remove_graph(self.writable(graph))

    def add(self, graph: NamedNode, triples: Iterable[Triple]) -> None:
        self.create(graph)
        self._store.extend(Quad(triple.subject, triple.predicate, triple.object, graph) for triple in triples)

    def remove(self, graph: NamedNode, triples: Iterable[Triple]) -> None:
        self.writable(graph)
        for triple in triples:
            self._store.remove(Quad(triple.subject, triple.predicate, triple.object, graph))

    def writable(self, graph: NamedNode | DefaultGraph) -> NamedNode:
        """The graph's name in the store, if users may write to it."""
        name = graph if isinstance(graph, NamedNode) else NamedNode(USER_GRAPH)
        if name not in self._writable:
            if self._is_protected(name):
                raise Refusal(403, f"{name} belongs to the parser, a miner or a page: write to a graph of your own")
            self._writable.add(name)
        return name

    def _is_protected(self, graph: NamedNode) -> bool:
        is_page = Quad(graph, NamedNode(RDF + "type"), NamedNode(KB + "Document"), NamedNode(PARSER_GRAPH))
        return graph.value.lower().startswith(OWN) or is_page in self._store
