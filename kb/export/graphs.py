"""The store's named graphs, as users name, count and export them."""

from collections.abc import Iterator, Sequence
from typing import IO

from kb.export.rdf import rdf_format, write_rdf
from kb.store.base import Store
from ontology.errors import Error
from ontology.namespaces import GRAPH, short_graph_name
from ontology.values import IRI, Row, checked_iri

_SIZES = "SELECT ?graph (COUNT(*) AS ?size) { VALUES ?graph {} GRAPH ?graph { ?s ?p ?o } } GROUP BY ?graph"
_NOT_PAGES = "SELECT ?graph { VALUES ?graph {} FILTER NOT EXISTS { GRAPH graph:parser { ?graph a kb:Document } } }"
_ANY = "SELECT ?s { VALUES ?graph {} GRAPH ?graph { ?s ?p ?o } } LIMIT 1"
_GRAPHS_AT_ONCE = 500


def export(store: Store, names: Sequence[str], format: str, file: IO[bytes], *, sites: bool, claims: bool) -> None:
    if format in ("gexf", "graphml"):
        from kb.export import networks
        from kb.export.link_graph import edges, nodes

        _graph_iris(store, names or ["parser"])  # the links come from several graphs, but a typo is reported
        lines = networks.WRITERS[format](nodes(store, sites), edges(store, sites))
        file.writelines(line.encode() for line in lines)
    elif format in ("geojson", "csv"):
        from kb.export import places

        short = set(map(short_graph_name, names)) or {"geo"}
        if short not in ({"geo"}, {"places"}):
            raise Error(f"{format} holds one graph: geo for the scopes, or places for the mentions")
        file.writelines(line.encode() for line in places.lines(store, short.pop(), format))
    else:
        syntax, iris = rdf_format(format), _graph_iris(store, names)
        if names and claims:
            every = _graph_iris(store, ())
            iris += sorted(set(every).difference(iris, _without_claims(store, every)))
        elif not (names or claims or syntax.supports_datasets):
            iris = _without_claims(store, iris)
        write_rdf((quad for iri in iris for quad in store.quads(iri)), file, syntax)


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


def _without_claims(store: Store, iris: Sequence[str]) -> list[str]:
    """The graphs that are the store's own or a user's, in the same order."""
    kept = {row["graph"] for row in _select(store, _NOT_PAGES, iris)}
    return [iri for iri in iris if iri in kept]


def _select(store: Store, query: str, graphs: Sequence[str]) -> Iterator[Row]:
    for start in range(0, len(graphs), _GRAPHS_AT_ONCE):
        yield from store.select(query, graph=map(IRI, graphs[start : start + _GRAPHS_AT_ONCE]))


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
