"""RDF and query results in the formats that users ask for, streamed."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, Triple

from kb.export.rdfxml import rdfxml_lines
from ontology.errors import Error
from ontology.namespaces import GRAPH, PREFIXES, XSD

if TYPE_CHECKING:
    import rdflib

RDF_FORMATS = {
    "nquads": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}

_WRITTEN = "kb graph dcterms geo gn itsrdf nif prov rdf rdfs schema wgs84 xsd"
_WRITTEN_PREFIXES = {name: PREFIXES[name] for name in _WRITTEN.split()}
_ENDS_IN_STOP = re.compile(f"<(?:{'|'.join(map(re.escape, _WRITTEN_PREFIXES.values()))})[^ >]*\\.>")


def rdf_format(name: str) -> RdfFormat:
    if name not in RDF_FORMATS:
        raise Error(f"{name!r} is not an RDF format; they are: {', '.join(RDF_FORMATS)}")
    return RDF_FORMATS[name]


def write_rdf(statements: Iterable[Quad] | Iterable[Triple], output: IO[bytes], format: RdfFormat) -> None:
    """Write quads or triples. A format without named graphs gets the quads' triples."""
    if not format.supports_datasets:
        statements = (s.triple if isinstance(s, Quad) else s for s in statements)
    if format == RdfFormat.RDF_XML:
        for line in rdfxml_lines(statements):
            output.write(line.encode())
    elif format in (RdfFormat.TURTLE, RdfFormat.TRIG):
        # rdflib cannot read a prefixed name that ends in a full stop, so those statements come last, in full.
        awkward: list[Any] = []
        pyoxigraph.serialize(_without_stops(statements, awkward), output, format, prefixes=_WRITTEN_PREFIXES)
        pyoxigraph.serialize(awkward, output, format)
    else:  # JSON-LD gets no prefixes, under which an IRI such as <geo:41,-8> would mean another
        pyoxigraph.serialize(statements, output, format)


def _without_stops(statements: Iterable[Any], set_aside: list[Any]) -> Iterator[Any]:
    for statement in statements:
        if ".>" in (text := str(statement)) and _ENDS_IN_STOP.search(text):
            set_aside.append(statement)
        else:
            yield statement


def write_sections(sections: Iterable[tuple[str, Iterable[Triple]]], output: IO[bytes], format: RdfFormat) -> None:
    """Write triples grouped by graph; in Turtle, with a comment above each group and only the prefixes in use."""
    if format != RdfFormat.TURTLE:
        quads = (Quad(t.subject, t.predicate, t.object, NamedNode(g)) for g, triples in sections for t in triples)
        write_rdf(quads, output, format)
        return
    parts = []
    for graph, triples in sections:
        title = f"graph:{graph.removeprefix(GRAPH)}" if graph.startswith(GRAPH) else f"claims of <{graph}>"
        write_rdf(triples, turtle := io.BytesIO(), RdfFormat.TURTLE)
        parts.append(f"\n# {title}\n".encode() + re.sub(rb"(?m)^@prefix .*\n", b"", turtle.getvalue()))
    body = b"".join(parts)
    used = (f"@prefix {name}: <{iri}> .\n" for name, iri in _WRITTEN_PREFIXES.items() if f"{name}:".encode() in body)
    output.write("".join(used).encode() + body)


def to_rdflib(triples: Iterable[Triple]) -> "rdflib.Graph":
    import rdflib

    def convert(term: object) -> Any:
        if isinstance(term, NamedNode):
            return rdflib.URIRef(term.value)
        if isinstance(term, BlankNode):
            return rdflib.BNode(term.value)
        if not isinstance(term, Literal):  # rdflib has no triple terms
            return rdflib.Literal(str(term))
        is_plain = term.language or term.datatype.value == XSD + "string"
        return rdflib.Literal(term.value, term.language, None if is_plain else term.datatype.value, normalize=False)

    graph = rdflib.Graph(bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    # rdflib logs a traceback for each ill-typed literal, and pages are full of them.
    log = logging.getLogger("rdflib.term")
    was_disabled, log.disabled = log.disabled, True
    try:
        for triple in triples:
            graph.add((convert(triple.subject), convert(triple.predicate), convert(triple.object)))
    finally:
        log.disabled = was_disabled
    return graph
