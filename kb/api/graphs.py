"""Whole graphs: their sizes, their exports, and the graph of links."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from kb.api.handle import listed
from kb.api.outputs import Output, opened, suffix_of
from kb.api.selecting import Selecting
from kb.reading.selection import SelectionArguments
from kb.results.progress import Progress
from ontology.errors import Error

if TYPE_CHECKING:
    import networkx

    from kb.results.captures import WarcReport

RDF_FORMAT_NAMES = ("nquads", "trig", "turtle", "ntriples", "rdfxml", "jsonld")
_NETWORKS, _ARCHIVES = ("gexf", "graphml"), ("warc", "warc.gz")
EXPORT_FORMATS = (*RDF_FORMAT_NAMES, "geojson", "csv", *_NETWORKS, *_ARCHIVES)
_SUFFIXES = {"nq": "nquads", "ttl": "turtle", "nt": "ntriples", "rdf": "rdfxml", "xml": "rdfxml", "json": "jsonld"}


class Graphs(Selecting):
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
        all_targets: bool = False,
        claims: bool = False,
        claims_only: bool = False,
        progress: Progress | None = None,
        **selection: Unpack[SelectionArguments],
    ) -> "WarcReport | None":
        """Stream named graphs, by name or IRI, to a path or a binary file. With none named, all are written.

        The format is by default the one that the path's ending suggests, or else nquads. Of a selection, RDF holds the
        documents' quads and the places that they need. turtle, ntriples and rdfxml merge the graphs, so they hold a
        page's claims only if it is named, or with `claims` or `claims_only`. geojson and csv hold the scopes (graph
        `geo`) or the mentions (`places`). gexf and graphml hold what `link_graph` gives. warc and warc.gz hold the
        original records, and give a report of them.
        """
        from kb.export import graphs as writing
        from kb.export.link_graph import LinkGraph
        from kb.export.subset import Subset

        format, names = format or _format_of(output), listed(graphs)
        if (sites or all_targets) and format not in _NETWORKS:
            raise Error("only gexf and graphml hold a graph of sites, or of all targets")
        if (claims or claims_only) and format not in RDF_FORMAT_NAMES:
            raise Error(f"claims are RDF, which {format} does not hold")
        if names and (claims_only or format in _ARCHIVES):
            raise Error("claims alone, and original records, are chosen by a selection and not by a graph's name")
        with self._reading() as store, opened(output) as file:
            selected = self._selected(store, selection, progress)
            if format in _ARCHIVES:
                from kb.export.warc import write_warc

                return write_warc(store, selected.urls, file, captures=selected.captures, compress=format != "warc")
            selected.warn_of_other_texts()
            if format in _NETWORKS:
                writing.write_network(LinkGraph(store, selected.documents, sites, all_targets), names, format, file)
            elif format in ("geojson", "csv"):
                writing.write_places(store, selected.documents, names, format, file)
            elif claims_only:
                writing.write_claims(store, selected.documents, format, file)
            else:
                subset = Subset(selected.documents, selected.captures, selected.urls) if selected.selection else None
                writing.write_graphs(store, subset, names, format, file, claims=claims)
        return None

    def link_graph(
        self, *, sites: bool = False, all_targets: bool = False, **selection: Unpack[SelectionArguments]
    ) -> "networkx.DiGraph":
        """The links between the documents of a selection, or between their sites, with redirects followed.

        `all_targets` adds their links to anywhere else, captured or not; a page's node then says if it is `stored`.
        A page's node has its `label` and `site`, and a site's the number of its `pages`. An edge between sites
        counts its `links`. Once the miner `rank` has run, each node has its `rank`, and each edge has `merit`:
        1 if it passes rank on, and 0 if it is nepotistic.
        """
        import networkx

        from kb.export.link_graph import LinkGraph

        graph = networkx.DiGraph()
        with self._reading() as store:
            links = LinkGraph(store, self._selected(store, selection).documents, sites, all_targets)
            graph.add_nodes_from(links.nodes())
            graph.add_edges_from(links.edges())
        return graph


def _format_of(output: Output) -> str:
    suffix = suffix_of(output)
    if suffix == "gz" and str(output).lower().endswith(".warc.gz"):
        return "warc.gz"
    if suffix in ("gz", "bz2", "xz", "zst", "zip", "wacz"):
        raise Error(f"only .warc.gz is compressed: drop .{suffix}, or pipe standard output to a compressor")
    if suffix in ("parquet", "jsonl"):
        raise Error(f"{suffix} holds a table, which `kb table` writes")
    return suffix if suffix in EXPORT_FORMATS else _SUFFIXES.get(suffix, "nquads")
