"""The store's named graphs, as users name, count and export them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import IO, TYPE_CHECKING

from pyoxigraph import Quad

from kb.export.rdf import rdf_format, write_rdf
from kb.export.subset import Subset, subset_quads
from kb.store.base import Store
from kb.store.batching import batches
from ontology.errors import Error
from ontology.namespaces import GRAPH, short_graph_name
from ontology.values import IRI, Row, checked_iri

if TYPE_CHECKING:
    from kb.export.link_graph import LinkGraph

_SIZES = "SELECT ?graph (COUNT(*) AS ?size) { VALUES ?graph {} GRAPH ?graph { ?s ?p ?o } } GROUP BY ?graph"
_NOT_PAGES = "SELECT ?graph { VALUES ?graph {} FILTER NOT EXISTS { GRAPH graph:parser { ?graph a kb:Document } } }"
_ANY = "SELECT ?s { VALUES ?graph {} GRAPH ?graph { ?s ?p ?o } } LIMIT 1"


def write_network(graph: "LinkGraph", names: Sequence[str], format: str, file: IO[bytes]) -> None:
    from kb.export.networks import WRITERS

    _graph_iris(graph.store, names or ["parser"])  # the links come from several graphs, but a typo is reported
    file.writelines(line.encode() for line in WRITERS[format](graph.nodes(), graph.edges()))


def write_places(store: Store, documents: Sequence[IRI], names: Sequence[str], format: str, file: IO[bytes]) -> None:
    from kb.export import places

    short = set(map(short_graph_name, names)) or {"geo"}
    if short not in ({"geo"}, {"places"}):
        raise Error(f"{format} holds one graph: geo for the scopes, or places for the mentions")
    file.writelines(line.encode() for line in places.lines(store, documents, short.pop(), format))


def write_graphs(
    store: Store, subset: Subset | None, names: Sequence[str], format: str, file: IO[bytes], *, claims: bool
) -> None:
    """Write the named graphs, or all, as RDF. Of a subset, only its part of them."""
    syntax = rdf_format(format)
    iris = _graph_iris(store, names) if names or subset is None else store.own_graphs()
    facts = _without_claims(store, iris)
    pages: Sequence[str] = ()
    if claims or (not names and syntax.supports_datasets):
        pages = subset.documents if subset else _claim_graphs(store)
    if subset is None:
        quads = _quads(store, dict.fromkeys([*(iris if names else facts), *pages]))
    elif others := set(facts).difference(store.own_graphs()):
        raise Error(f"a selection takes no part of your graph <{min(others)}>: export that without one")
    else:
        selected_pages = dict.fromkeys([*sorted(set(iris).intersection(subset.documents)), *pages])
        quads = chain(subset_quads(store, subset, facts), _quads(store, selected_pages))
    write_rdf(quads, file, syntax)


def write_claims(store: Store, documents: Sequence[IRI], format: str, file: IO[bytes]) -> None:
    """Write only what the documents assert themselves."""
    write_rdf(_quads(store, documents), file, rdf_format(format))


def _quads(store: Store, graphs: Iterable[str]) -> Iterator[Quad]:
    return chain.from_iterable(map(store.quads, graphs))


def _graph_iris(store: Store, names: Sequence[str]) -> list[str]:
    """The graphs named as `geo`, `graph:geo` or an IRI. With no name, all of them: the store's own come first."""
    own = store.own_graphs()
    if not names:
        return [*own, *sorted(set(store.graphs()).difference(own))]
    return list(dict.fromkeys(_graph_iri(store, name, own) for name in names))


def graph_sizes(store: Store, *, claims: bool) -> dict[str, int]:
    iris = _graph_iris(store, ())
    listed = iris if claims else _without_claims(store, iris)
    return dict.fromkeys(listed, 0) | {row["graph"]: row["size"] for row in _select(store, _SIZES, listed)}


def _claim_graphs(store: Store) -> list[str]:
    every = _graph_iris(store, ())
    return sorted(set(every).difference(_without_claims(store, every)))


def _without_claims(store: Store, iris: Sequence[str]) -> list[str]:
    """The graphs that are the store's own or a user's, in the same order."""
    kept = {row["graph"] for row in _select(store, _NOT_PAGES, iris)}
    return [iri for iri in iris if iri in kept]


def _select(store: Store, query: str, graphs: Sequence[str]) -> Iterator[Row]:
    for some in batches(map(IRI, graphs)):
        yield from store.select(query, graph=some)


def _graph_iri(store: Store, name: str, own: Sequence[str]) -> str:
    from ingest.urls import canonical

    short = short_graph_name(name)
    if GRAPH + short in own:
        return GRAPH + short
    if ":" in short:
        for iri in (canonical(name), name):
            if iri and any(store.select(_ANY, graph=[IRI(checked_iri(iri))])):
                return iri
        raise Error(f"the store has no graph <{name}>: `kb graphs --claims` lists them")
    known = ", ".join(graph.removeprefix(GRAPH) for graph in own)
    raise Error(f"the store has no graph {short!r} (a miner's graph comes with `kb mine`); it has: {known}")
