"""The vocabulary and the gazetteer's places as the quads of `graph:ontology`."""

from collections.abc import Container, Iterable
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ontology.gazetteer import geonames_id, shipped
from ontology.namespaces import GN, KB, ONTOLOGY_GRAPH, PREFIXES, RDF
from ontology.place import Place
from ontology.values import IRI, digest, node, to_term

_VOCABULARY = Path(__file__).parent / "vocabulary"
_SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
_GEO = PREFIXES["geo"]
_WGS84 = PREFIXES["wgs84"]


def fingerprint() -> str:
    """Changes when the vocabulary or the gazetteer does."""
    return digest(shipped().fingerprint, *(path.read_bytes() for path in sorted(_VOCABULARY.glob("*.ttl"))))


def backbone_nquads(without: Container[str] = ()) -> bytes:
    """What every store starts with: the vocabulary, continents, countries, regions and large cities."""
    files = (parse(path=path, format=RdfFormat.TURTLE) for path in sorted(_VOCABULARY.glob("*.ttl")))
    vocabulary = "".join(f"{quad.triple} <{ONTOLOGY_GRAPH}> .\n" for file in files for quad in file)
    rows = (row for row in sorted(shipped().backbone) if shipped().iri(row) not in without)
    return vocabulary.encode() + b"".join(map(_row_nquads, rows))


def lineage(iri: str) -> list[str]:
    """The gazetteer's place and its ancestors, without those of the backbone. Nothing for any other IRI."""
    gazetteer = shipped()
    row = gazetteer.row(iri)
    rows = () if row is None else gazetteer.lineage(row)
    return [gazetteer.iri(row) for row in rows if row not in gazetteer.backbone]


def place_nquads(iri: str) -> bytes:
    """A place of the gazetteer, with its geometry. Nothing for any other IRI."""
    row = shipped().row(iri)
    return b"" if row is None else _row_nquads(row)


def _row_nquads(row: int) -> bytes:
    gazetteer = shipped()
    return describe(gazetteer.place(row), map(gazetteer.iri, gazetteer.neighbours(row)))


def geometry(iri: str) -> IRI:
    """The node that holds a place's point. No two places share one."""
    return node("geometry", iri)


def identifiers(iri: str) -> dict[str, str]:
    """The properties by which other data joins a place: its bare GeoNames id and its Wikidata item."""
    row = shipped().row(iri)
    item = None if row is None else shipped().wikidata(row)
    found = {GN + "geonamesID": geonames_id(iri), _SAME_AS: item and IRI(item)}
    return {predicate: value for predicate, value in found.items() if value}


def describe(place: Place, neighbours: Iterable[str] = ()) -> bytes:
    """Any place as N-Quads."""
    properties: list[tuple[str, object]] = [
        (RDF + "type", IRI(GN + "Feature")),
        (RDF + "type", IRI(KB + place.kind)),
        (GN + "name", place.name),
        *((GN + "alternateName", Literal(name, language=tag)) for name, tag in place.alternate_names),
        *identifiers(place.iri).items(),
        (GN + "population", place.population),
        (_WGS84 + "lat", place.latitude),
        (_WGS84 + "long", place.longitude),
        (GN + "countryCode", place.country_code),
        (KB + "admin1Code", place.admin1_code),
        (GN + "parentFeature", place.parent and IRI(place.parent)),
        *((GN + "neighbour", IRI(neighbour)) for neighbour in neighbours),
        (_GEO + "hasGeometry", geometry(place.iri)),
    ]
    subject = NamedNode(place.iri)
    point = Literal(f"POINT({place.longitude} {place.latitude})", datatype=NamedNode(_GEO + "wktLiteral"))
    triples = [f"{subject} <{predicate}> {to_term(value)}" for predicate, value in properties if value is not None]
    triples.append(f"<{geometry(place.iri)}> <{_GEO}asWKT> {point}")
    return "".join(f"{triple} <{ONTOLOGY_GRAPH}> .\n" for triple in triples).encode()
