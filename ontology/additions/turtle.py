"""Places in Turtle, in the terms that `graph:ontology` uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ontology.additions.stated import Stated, country_code, kind_of, point_of
from ontology.errors import Error
from ontology.namespaces import GN, KB, PREFIXES, RDF, RDFS
from ontology.place import KINDS
from ontology.values import Term

_SKOS, _WGS84 = PREFIXES["skos"], PREFIXES["wgs84"]
_NAMES = (GN + "name", GN + "officialName", RDFS + "label", _SKOS + "prefLabel")
_OTHER_NAMES = (GN + "alternateName", GN + "shortName", _SKOS + "altLabel")
_ONLY_OF_PLACES = (GN + "name", GN + "alternateName", GN + "parentFeature", _WGS84 + "lat", _WGS84 + "long")
_PROLOGUE = "".join(f"@prefix {prefix}: <{iri}> . " for prefix, iri in PREFIXES.items())
"""It has no line break, so that errors keep their line numbers."""

Properties = Mapping[str, list[Term]]


def read_turtle(text: str, base: str) -> Iterator[Stated]:
    """The usual prefixes need no declaring."""
    subjects: defaultdict[Term, defaultdict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for quad in parse(_PROLOGUE + text, RdfFormat.TURTLE, base_iri=base):
        subjects[quad.subject][quad.predicate.value].append(quad.object)
    for subject, properties in subjects.items():
        if any(predicate in properties for predicate in _ONLY_OF_PLACES) or _kind(properties):
            if not isinstance(subject, NamedNode):
                raise Error("a place is a blank node: give it an IRI, by which documents can refer to it")
            try:
                yield _place(subject.value, properties)
            except ValueError as error:
                raise Error(f"{subject}: {error}") from None


def _place(iri: str, properties: Properties) -> Stated:
    names, others = _literals(properties, _NAMES), _literals(properties, _OTHER_NAMES)
    latitude, longitude = _first(properties, _WGS84 + "lat"), _first(properties, _WGS84 + "long")
    if bool(latitude) != bool(longitude):
        raise ValueError("it needs both wgs84:lat and wgs84:long")
    region = (_first(properties, KB + "admin1Code") or "").strip()
    return Stated(
        iri=iri,
        name=names[0].value if names else None,
        kind=_kind(properties),
        point=point_of(latitude, longitude) if latitude and longitude else None,
        population=_population(_first(properties, GN + "population") or "0"),
        country_code=country_code(_first(properties, GN + "countryCode") or "") or None,
        admin1_code=region[:2].upper() + region[2:] or None,
        parent=_first(properties, GN + "parentFeature"),
        alternate_names=tuple((name.value, name.language) for name in (*names[1:], *others)),
    )


def _population(written: str) -> int:
    with suppress(ValueError):
        if (number := float(written)).is_integer() and 0 <= number < 2**63:
            return int(number)
    raise ValueError(f"its gn:population is {written!r}: give a whole number, 0 or more")


def _kind(properties: Properties) -> str | None:
    types = properties.get(RDF + "type", [])
    if kind := next((kind for kind in KINDS if NamedNode(KB + kind) in types), None):
        return kind
    code = _first(properties, GN + "featureCode") or _first(properties, GN + "featureClass")
    return kind_of(*code.rpartition("#")[2].partition(".")[::2]) if code else None


def _literals(properties: Properties, predicates: tuple[str, ...]) -> list[Literal]:
    return [term for predicate in predicates for term in properties.get(predicate, []) if isinstance(term, Literal)]


def _first(properties: Properties, predicate: str) -> str | None:
    return next((term.value for term in properties.get(predicate, []) if isinstance(term, Literal | NamedNode)), None)
