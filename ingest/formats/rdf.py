"""RDF files. Their triples are the document's claims, and its metadata is what they say about the file itself."""

import re
from dataclasses import replace
from itertools import accumulate

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from ingest.claims import jsonld
from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats import xml
from ingest.formats.metadata import Metadata
from ontology.errors import DocumentError
from ontology.namespaces import PREFIXES, RDF, RDFS

_ONTOLOGY = (NamedNode(RDF + "type"), NamedNode(PREFIXES["owl"] + "Ontology"))


def read(content: Content) -> Document:
    if content.media_type == "application/ld+json":
        claims = jsonld.read(content.text(), content.url, content.limits.nesting)
        triples, problems = claims.triples, claims.problems
    else:
        triples, problems = _parse(content)
    return replace(_metadata(triples, content.url).document(), claims=triples, problems=problems)


def _parse(content: Content) -> tuple[tuple[Triple, ...], tuple[str, ...]]:
    """The triples of all graphs. After a syntax error the parser goes on where it can."""
    problems: tuple[str, ...] = ()
    if content.media_type == "application/rdf+xml":
        text, syntax = xml.source(content.body, content.charset), RdfFormat.RDF_XML
        xml.parse_text(text, content.limits)  # for its limits
        problems = xml.encoding_problems(content.body, text)
    else:
        # TriG includes Turtle and N-Triples, and a file's first statements do not show whether it has graphs.
        text = content.text()
        line_based = content.media_type in ("application/n-triples", "application/n-quads")
        syntax = (
            RdfFormat.N3 if content.media_type == "text/n3" else RdfFormat.N_QUADS if line_based else RdfFormat.TRIG
        )
        content.limits.check_depth(_quoting_depth(text))
    triples: dict[Triple, None] = {}
    errors: list[str] = []
    quads = parse(text, syntax, base_iri=content.url)
    while len(errors) < 1000:
        try:
            for quad in quads:
                triples[quad.triple] = None
            break
        except (SyntaxError, ValueError) as error:
            errors.append(str(error).partition("\n")[0][:200])
    if errors and not triples:
        raise DocumentError("corrupt", f"not valid {syntax.name}: {errors[0]}")
    return tuple(triples), problems + tuple(f"invalid RDF left out: {error}" for error in errors[:1])


def _quoting_depth(text: str) -> int:
    """How deeply triples are nested in triples. Oxigraph handles those by recursion, which can end the process."""
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*+"?', "", text) if "<<" in text else ""
    steps = (1 if bracket == "<<" else -1 for bracket in re.findall("<<|>>", bare))
    return max(accumulate(steps, lambda depth, step: max(0, depth + step)), default=0)


def _metadata(triples: tuple[Triple, ...], url: str) -> Metadata:
    own = {
        NamedNode(url),
        *[triple.subject for triple in triples if (triple.predicate, triple.object) == _ONTOLOGY][:1],
    }
    said = [(t.predicate.value, t.object.value) for t in triples if t.subject in own and isinstance(t.object, Literal)]

    def values(term: str, *others: str) -> list[str]:
        predicates = (PREFIXES["dcterms"] + term, PREFIXES["dc"] + term, *others)
        return [value for wanted in predicates for predicate, value in said if predicate == wanted] or [""]

    return Metadata(
        title=values("title", RDFS + "label")[0],
        authors=values("creator"),
        issued=values("issued")[0] or values("date")[0],
        description=values("description", RDFS + "comment")[0],
    )
