"""The quads of some documents, with their captures and the places that they need."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode, Quad

from kb.store.base import Store
from kb.store.batching import batches
from ontology.namespaces import CAPTURES_GRAPH, GN, KB, NODE, ONTOLOGY_GRAPH, PARSER_GRAPH, RDF, RUNS_GRAPH
from ontology.values import IRI

_REDIRECTS = """
SELECT ?url { VALUES ?url {}
    GRAPH graph:parser { ?url kb:redirectsTo ?to FILTER NOT EXISTS { ?url kb:digest ?any } } }"""
_BEHIND_A_TEXT = (KB + "sourceCapture", KB + "originalCapture")
_PARENT, _TYPE = GN + "parentFeature", RDF + "type"


@dataclass(frozen=True)
class Subset:
    """What a selection takes."""

    documents: Sequence[IRI]
    captures: Collection[IRI]
    urls: Sequence[IRI]
    """Those of the captures, among which are the redirects."""


def subset_quads(store: Store, subset: Subset, graphs: Sequence[str]) -> Iterator[Quad]:
    """The subset's part of each of the store's own graphs that is named. The runs belong to no document."""
    referred: set[str] = set()
    subjects = sorted({*subset.documents, *_redirects(store, subset.urls)})
    for graph in store.own_graphs():
        if graph == CAPTURES_GRAPH:
            yield from _captures(store, subset) if graph in graphs else ()
        elif graph == PARSER_GRAPH:
            yield from _with_nodes(store, graph, subjects) if graph in graphs else ()
        elif graph not in (ONTOLOGY_GRAPH, RUNS_GRAPH) and (graph in graphs or ONTOLOGY_GRAPH in graphs):
            for quad in _with_nodes(store, graph, subset.documents):
                value = quad.object
                if isinstance(value, NamedNode) and quad.predicate.value != _TYPE and not value.value.startswith(NODE):
                    referred.add(value.value)
                if graph in graphs:
                    yield quad
    if ONTOLOGY_GRAPH in graphs:
        yield from _with_nodes(store, ONTOLOGY_GRAPH, sorted(referred), also=(_PARENT,))


def _redirects(store: Store, urls: Iterable[IRI]) -> Iterator[IRI]:
    return (row["url"] for some in batches(urls) for row in store.select(_REDIRECTS, url=some))


def _captures(store: Store, subset: Subset) -> Iterator[Quad]:
    return _with_nodes(store, CAPTURES_GRAPH, [*subset.captures, *subset.documents], also=_BEHIND_A_TEXT)


def _with_nodes(store: Store, graph: str, subjects: Sequence[str], also: Collection[str] = ()) -> Iterator[Quad]:
    """The quads of some subjects, and once each, of the nodes that they lead to and the objects of `also`."""
    seen = set(subjects)
    for subject in subjects:
        waiting = [subject]
        while waiting:
            for quad in store.quads(graph, waiting.pop()):
                yield quad
                target = quad.object.value if isinstance(quad.object, NamedNode) else ""
                if (target.startswith(NODE) or quad.predicate.value in also) and target not in seen:
                    seen.add(target)
                    waiting.append(target)
