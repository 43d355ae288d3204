"""The terms, CURIEs and IRIs in RDFa's attributes (https://www.w3.org/TR/rdfa-core/#s_curieprocessing)."""

import re
from collections import ChainMap
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ingest.claims import opengraph
from ingest.claims.statements import SCHEME, Resource, Statements, valid_iri
from ontology.namespaces import PREFIXES

RDFA = "http://www.w3.org/ns/rdfa#"
_W3 = "http://www.w3.org/"
_XHTML = _W3 + "1999/xhtml/vocab#"

# https://www.w3.org/2011/rdfa-context/rdfa-1.1, and the prefixes of OpenGraph, which pages seldom declare.
_INITIAL_PREFIXES = {
    **opengraph.NAMESPACES,
    **{name: PREFIXES[name] for name in ("dcterms", "foaf", "owl", "prov", "rdf", "rdfs", "schema", "skos", "xsd")},
    **{name: f"{_W3}ns/{name}#" for name in ("csvw", "dcat", "dqv", "duv", "ldp", "oa", "org", "rdfa")},
    "": _XHTML,
    "as": "https://www.w3.org/ns/activitystreams#",
    "cc": "http://creativecommons.org/ns#",
    "ctag": "http://commontag.org/ns#",
    "dc": PREFIXES["dcterms"],
    "dc11": PREFIXES["dc"],
    "gr": "http://purl.org/goodrelations/v1#",
    "grddl": _W3 + "2003/g/data-view#",
    "ical": _W3 + "2002/12/cal/icaltzd#",
    "jsonld": _W3 + "ns/json-ld#",
    "ma": _W3 + "ns/ma-ont#",
    "odrl": _W3 + "ns/odrl/2/",
    "qb": "http://purl.org/linked-data/cube#",
    "rev": "http://purl.org/stuff/rev#",
    "rif": _W3 + "2007/rif#",
    "rr": _W3 + "ns/r2rml#",
    "sd": _W3 + "ns/sparql-service-description#",
    "sioc": "http://rdfs.org/sioc/ns#",
    "skosxl": _W3 + "2008/05/skos-xl#",
    "sosa": _W3 + "ns/sosa/",
    "ssn": _W3 + "ns/ssn/",
    "time": _W3 + "2006/time#",
    "v": "http://rdf.data-vocabulary.org/#",
    "vcard": _W3 + "2006/vcard/ns#",
    "void": "http://rdfs.org/ns/void#",
    "wdr": _W3 + "2007/05/powder#",
    "wdrs": _W3 + "2007/05/powder-s#",
    "xhv": _XHTML,
    "xml": _W3 + "XML/1998/namespace",
}
_TERMS = {"describedby": _W3 + "2007/05/powder-s#describedby", "license": _XHTML + "license", "role": _XHTML + "role"}
_TERM = re.compile(r"[^\W\d][\w./-]*")
_DECLARATION = re.compile(r"(?<!\S)([^\s:]+):\s+(\S+)")


@dataclass(frozen=True)
class Names:
    """The vocabulary and prefixes that hold for an element."""

    statements: Statements
    vocabulary: str | None = None
    prefixes: ChainMap[str, str] = field(default_factory=lambda: ChainMap(_INITIAL_PREFIXES))

    def within(self, attributes: dict[str, str]) -> "Names":
        """The names that hold once an element's `vocab`, `xmlns:` and `prefix` are applied."""
        vocabulary = self.vocabulary
        if "vocab" in attributes:
            iri = self.statements.iri(attributes["vocab"]) if attributes["vocab"].strip() else None
            self.statements.add(self.statements.iri(""), NamedNode(RDFA + "usesVocabulary"), iri)
            vocabulary = iri.value if iri else None
        declared = {name[6:]: value for name, value in attributes.items() if name.startswith("xmlns:")}
        if "prefix" in attributes:
            declared |= {prefix.lower(): iri for prefix, iri in _DECLARATION.findall(attributes["prefix"])}
        if not declared and vocabulary == self.vocabulary:
            return self
        return Names(self.statements, vocabulary, self.prefixes.new_child(declared) if declared else self.prefixes)

    def resource(self, value: str | None) -> Resource | None:
        """What `about` or `resource` names: a safe CURIE, a CURIE or an IRI."""
        if value is None:
            return None
        value = value.strip()
        if value.startswith("[") and value.endswith("]"):
            return self._curie(value[1:-1])
        return self._curie(value) or self.statements.iri(value)

    def resources(self, values: str) -> list[Resource]:
        """What a list of terms, CURIEs and absolute IRIs names. Any other word is ignored."""
        return [resource for value in values.split() if (resource := self._named(value))]

    def iris(self, values: str) -> list[NamedNode]:
        """The IRIs that a list of terms, CURIEs and absolute IRIs names, without blank nodes."""
        return [resource for resource in self.resources(values) if isinstance(resource, NamedNode)]

    def _named(self, value: str) -> Resource | None:
        if ":" in value:
            return self._curie(value) or (valid_iri(value) if SCHEME.match(value) else None)
        if self.vocabulary and _TERM.fullmatch(value):
            return self.statements.iri(self.vocabulary + value)
        return NamedNode(_TERMS[value.lower()]) if value.lower() in _TERMS else None

    def _curie(self, value: str) -> Resource | None:
        prefix, colon, reference = value.partition(":")
        if not colon or reference.startswith("//"):
            return None
        if prefix == "_":
            return self.statements.blank(reference)
        namespace = self.prefixes.get(prefix.lower())
        return None if namespace is None else self.statements.iri(namespace + reference)
