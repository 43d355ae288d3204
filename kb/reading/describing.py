"""All that the store holds about one URL."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from pyoxigraph import NamedNode, RdfFormat, Triple

from ingest.urls import canonical
from kb.export.rdf import write_sections
from kb.export.tables import counted
from kb.store.base import Store
from miners.shared.documents import stored
from miners.shared.links import routes
from ontology.errors import Error
from ontology.namespaces import CAPTURES_GRAPH, NODE, ONTOLOGY_GRAPH, RUNS_GRAPH
from ontology.values import IRI

_REFERRED = "SELECT ?target { VALUES ?doc {} GRAPH graph:parser { ?doc kb:alternate|kb:describedBy ?target } }"
_FORMAT = "SELECT ?format { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:format ?format } }"
_CAPTURES = "SELECT ?capture { VALUES ?doc {} GRAPH graph:captures { ?capture kb:captureOf ?doc } }"


def as_url(given: str) -> IRI:
    """The canonical form of a URL, or of a file's path."""
    if url := canonical(given) or canonical(Path(given).resolve().as_uri()):
        return IRI(url)
    raise Error(f"{given!r} is neither a URL nor a path")


def find_document(store: Store, given: str) -> IRI:
    """The document at a URL, however it is spelt, or else the one that it redirects to."""
    if document := _follow(store, as_url(given)):
        return document
    raise Error(f"the store has no document at {given}: `kb query documents` lists those that it has")


def write_description(store: Store, url: str, output: IO[bytes], format: RdfFormat, *, claims: bool) -> None:
    """Write a document's facts, with its claims if they are asked for or the format keeps them apart."""
    document = find_document(store, url)
    claimed = list(claim_sections(store, document))
    with_claims = claims or format.supports_datasets
    write_sections([*fact_sections(store, document), *(claimed if with_claims else ())], output, format)
    if claimed and not with_claims and format == RdfFormat.TURTLE:
        count = counted(sum(len(triples) for _, triples in claimed), "triple")
        output.write(f"\n# The document claims {count} of its own, which --claims adds.\n".encode())


def fact_sections(store: Store, document: IRI) -> Iterator[tuple[str, list[Triple]]]:
    """The knowledge base's triples about a document, by graph."""
    for graph in store.own_graphs():
        if graph not in (ONTOLOGY_GRAPH, RUNS_GRAPH):
            subjects = [document]
            if graph == CAPTURES_GRAPH:
                subjects += sorted(row["capture"] for row in store.select(_CAPTURES, doc=[document]))
            if triples := _with_nodes(store, graph, subjects):
                yield graph, triples


def claim_sections(store: Store, document: IRI) -> Iterator[tuple[str, list[Triple]]]:
    """The claims of a document and of the RDF files that it refers to, by graph."""
    referred = {_follow(store, row["target"]) for row in store.select(_REFERRED, doc=[document])} - {document}
    # An alternate in HTML is a translation, whose claims are about itself.
    for page in (document, *sorted(page for page in referred if page and not _is_html(store, page))):
        if triples := [quad.triple for quad in store.quads(page)]:
            yield page, sorted(triples, key=str)


def _follow(store: Store, url: IRI) -> IRI | None:
    route = routes(store, [url])[url]
    return min(stored(store, route), key=route.index, default=None)


def _is_html(store: Store, document: IRI) -> bool:
    return any(row["format"] == "text/html" for row in store.select(_FORMAT, doc=[document]))


def _with_nodes(store: Store, graph: str, subjects: list[IRI]) -> list[Triple]:
    found: list[Triple] = []
    seen = set(subjects)
    for subject in subjects:  # it grows as nodes are found
        triples = sorted((quad.triple for quad in store.quads(graph, subject)), key=str)
        found += triples
        for _, _, node in triples:
            if isinstance(node, NamedNode) and node.value.startswith(NODE) and node.value not in seen:
                seen.add(IRI(node.value))
                subjects.append(IRI(node.value))
    return found
