"""The namespaces of the data model, and the prefixes that every query may use without declaring them."""

OWN = "urn:webcat:"
KB = OWN + "ns#"
GRAPH = OWN + "graph:"
NODE = OWN + "node:"
PLACE = "https://sws.geonames.org/"

DCTERMS = "http://purl.org/dc/terms/"
GN = "http://www.geonames.org/ontology#"
PROV = "http://www.w3.org/ns/prov#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"

PREFIXES = {
    "kb": KB,
    "graph": GRAPH,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": DCTERMS,
    "foaf": "http://xmlns.com/foaf/0.1/",
    "geo": "http://www.opengis.net/ont/geosparql#",
    "geof": "http://www.opengis.net/def/function/geosparql/",
    "gn": GN,
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "og": "http://ogp.me/ns#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": PROV,
    "rdf": RDF,
    "rdfs": RDFS,
    "schema": "http://schema.org/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "uom": "http://www.opengis.net/def/uom/OGC/1.0/",
    "wgs84": "http://www.w3.org/2003/01/geo/wgs84_pos#",
    "xsd": XSD,
}

ONTOLOGY_GRAPH = GRAPH + "ontology"
PARSER_GRAPH = GRAPH + "parser"
CAPTURES_GRAPH = GRAPH + "captures"
RUNS_GRAPH = GRAPH + "runs"
CORRECTIONS_GRAPH = GRAPH + "corrections"
CORE_GRAPHS = (PARSER_GRAPH, ONTOLOGY_GRAPH, CAPTURES_GRAPH, RUNS_GRAPH, CORRECTIONS_GRAPH)
USER_GRAPH = "urn:x-webcat:default"
"""Where writes over HTTP go when they name no graph."""


def prefixed(iri: str) -> str:
    """An IRI with the usual prefix in place of its namespace, if it has one."""
    return next((f"{name}:{iri[len(start) :]}" for name, start in PREFIXES.items() if iri.startswith(start)), iri)


def short_graph_name(name: str) -> str:
    """`geo`, whether a user wrote that, `graph:geo` or the whole IRI."""
    return name.removeprefix("graph:").removeprefix(GRAPH)
