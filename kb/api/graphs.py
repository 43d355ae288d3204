"""Whole graphs: their sizes, their exports, and the graph of links."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.handle import Handle, listed
from kb.api.outputs import Output, opened
from ontology.errors import Error

if TYPE_CHECKING:
    import networkx

RDF_FORMAT_NAMES = ("nquads", "trig", "turtle", "ntriples", "rdfxml", "jsonld")
EXPORT_FORMATS = (*RDF_FORMAT_NAMES, "geojson", "csv", "gexf", "graphml")
_SUFFIXES = {"nq": "nquads", "ttl": "turtle", "nt": "ntriples", "rdf": "rdfxml", "xml": "rdfxml", "json": "jsonld"}


class Graphs(Handle):
    """Whole graphs: their sizes, their exports, and the graph of links."""

    def graphs(self, *, claims: bool = False) -> dict[str, int]:
        """The number of triples in each named graph, by IRI. With `claims`, each page's own graph is listed too."""
        from kb.export.graphs import graph_sizes

        with self._reading() as store:
            return graph_sizes(store, claims=claims)

    def export(
        self,
        output: Output,
        graphs: str | Iterable[str] = (),
        *,
        format: str | None = None,
        sites: bool = False,
        claims: bool = False,
    ) -> None:
        """Stream named graphs, by name or IRI, to a path or a binary file. With none named, all are written.

        The format is by default the one that the path's ending suggests, or else nquads. geojson and csv hold the
        scopes (graph `geo`) or the mentions (`places`). gexf and graphml hold the links between pages, or `sites`.
        turtle, ntriples and rdfxml merge the graphs, so they hold a page's claims only if it is named or with `claims`.
        """
        from kb.export.graphs import export

        suffix = Path(output).suffix[1:].lower() if isinstance(output, str | os.PathLike) else ""
        if suffix in ("gz", "bz2", "xz", "zst", "zip"):
            raise Error(f"an export is not compressed: drop .{suffix}, or pipe standard output to a compressor")
        if format is None:
            format = suffix if suffix in EXPORT_FORMATS else _SUFFIXES.get(suffix, "nquads")
        if sites and format not in ("gexf", "graphml"):
            raise Error("only gexf and graphml hold a graph of sites")
        if claims and format not in RDF_FORMAT_NAMES:
            raise Error(f"claims are RDF, which {format} does not hold")
        with self._reading() as store, opened(output) as file:
            export(store, listed(graphs), format, file, sites=sites, claims=claims)

    def link_graph(self, *, sites: bool = False) -> "networkx.DiGraph":
        """The links between the stored documents, or between their sites, with redirects followed.

        A page's node has its `label` and `site`, and a site's the number of its `pages`. An edge between sites
        counts its `links`. Once the miner `rank` has run, each node has its `rank`, and each edge has `merit`:
        1 if it passes rank on, and 0 if it is nepotistic.
        """
        import networkx

        from kb.export.link_graph import edges, nodes

        graph = networkx.DiGraph()
        with self._reading() as store:
            graph.add_nodes_from(nodes(store, sites))
            graph.add_edges_from(edges(store, sites))
        return graph
