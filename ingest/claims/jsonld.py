"""JSON-LD to RDF (https://www.w3.org/TR/json-ld11-api/). The JSON is mended here, and Oxigraph expands it."""

import json
import math
import re
from functools import cache
from importlib.resources import files
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from ingest.claims import loose_json
from ingest.claims.loose_json import listed
from ingest.claims.statements import SCHEME, Claims, Resource, Statements, Value
from ingest.dom import Tree
from ingest.limits import Limits
from ontology.errors import DocumentError

# The address may stand at the end of another, where a web archive has rewritten the page.
_SCHEMA_ORG = re.compile(r"(?:^|//)(?:www\.)?schema\.org(?:[/#]|$)", re.I)
_WORD = re.compile(r'"([\w-]++)[":]')
_PROSE = re.compile(r"[^\s/:]+\s+\S[^/]*")
_PLAIN_KEYWORDS = ("@context", "@id", "@type", "@graph")


def read(text: str, url: str, depth: int = Limits.nesting) -> Claims:
    """The claims of a whole JSON-LD file. Raises `DocumentError` if it is nested beyond `depth`."""
    statements = Statements("JSON-LD", url, budget=math.inf)
    objects = _read(text, statements, depth)
    return statements.claims(*objects)


def read_scripts(tree: Tree, base: str, depth: int) -> Claims:
    """The claims of all of a page's JSON-LD scripts."""
    statements = Statements("JSON-LD", base, budget=math.inf)
    objects = []
    for script in tree.select('script[type*="application/ld+json" i]'):
        try:
            objects += _read(script.text, statements, depth)
        except DocumentError:
            statements.report("script nested too deep, left out")
    return statements.claims(*objects)


def _read(text: str, statements: Statements, depth: int) -> list[dict[str, Any]]:
    if not (text := text.strip().removeprefix("\ufeff")):
        return []
    try:
        objects = _outermost(loose_json.read(text, statements.report), depth)
        # A context is processed anew wherever it stands, so it gets only the entries that the text may use.
        words = {"@vocab", "schema", *_WORD.findall(json.dumps(objects))}
        schema = {term: meaning for term, meaning in _schema_context().items() if term in words}
        for node in objects:
            for quad in _expand(node, schema, statements):
                _add(quad, statements)
    except RecursionError:
        raise DocumentError("too deep", f"JSON is nested beyond {depth} levels, or what Python can read") from None
    return objects


@cache
def _schema_context() -> dict[str, Any]:
    context: dict[str, Any] = json.loads(files(__package__).joinpath("schemaorg.jsonld").read_bytes())["@context"]
    return context


def _outermost(value: Any, depth: int) -> list[dict[str, Any]]:
    """The top-level objects of a JSON value, after checking that it is nested no deeper than `depth`."""
    level = [value]
    for _ in range(depth + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            break
        level = [item for held in containers for item in (held.values() if isinstance(held, dict) else held)]
    else:
        raise RecursionError
    objects, pending = [], [value]
    while pending:
        if isinstance(item := pending.pop(), dict):
            objects.append(item)
        elif isinstance(item, list):
            pending += reversed(item)
    return objects


def _expand(node: dict[str, Any], schema: dict[str, Any], statements: Statements) -> list[Quad]:
    """The object's quads, or only those of its plain properties if it is invalid JSON-LD."""
    if not node.get("@context") and _has_bare_type(node):
        statements.report("no context, schema.org assumed")
        node = {**node, "@context": "https://schema.org"}
    for plain in (False, True):
        try:
            return _quads(_mended(node, schema, statements, plain), statements.base)
        except SyntaxError:
            statements.report("invalid object left out" if plain else "invalid keyword or context left out")
    return []


def _has_bare_type(node: dict[str, Any]) -> bool:
    nodes = [node, *listed(node.get("@graph"))]
    types = [name for held in nodes if isinstance(held, dict) for name in listed(held.get("@type"))]
    return any(isinstance(name, str) and ":" not in name for name in types)


def _quads(node: dict[str, Any], base: str) -> list[Quad]:
    # A strict parse drops a node with an invalid IRI in silence. A lenient one hands it over, to be mended.
    return list(parse(json.dumps(node), RdfFormat.JSON_LD, base_iri=base, lenient=True))


def _mended(root: dict[str, Any], schema: dict[str, Any], statements: Statements, plain: bool) -> dict[str, Any]:
    """A copy with no remote context, and with identifiers and types that are strings."""
    copy = dict(root)
    pending: list[tuple[Any, dict[str, Any]]] = [(copy, {})]
    while pending:
        held, terms = pending.pop()
        if isinstance(held, dict):
            if "@context" in held:
                held["@context"] = _local_context(held["@context"], schema, statements, plain)
                for context in held["@context"]:
                    terms = schema if context is schema else {t: terms[t] for t in terms if t not in (context or terms)}
            _mend_node(held, terms, statements, plain)
        for key, value in held.items() if isinstance(held, dict) else enumerate(held):
            if isinstance(value, dict | list) and key not in ("@context", "@value"):
                held[key] = value.copy()
                pending.append((held[key], terms))
            elif isinstance(value, float) and math.isinf(value):
                held[key] = str(value)
    return copy


def _local_context(given: Any, schema: dict[str, Any], statements: Statements, plain: bool) -> list[Any]:
    contexts: list[Any] = []
    for context in listed(given):
        if isinstance(context, dict) and "@import" in context:
            own = {term: meaning for term, meaning in context.items() if term != "@import"}
            contexts += _local_context([context["@import"], own], schema, statements, plain)
        elif isinstance(context, dict):
            contexts.append(_plain_context(context) if plain else context)
        elif context is None:
            contexts.append(None)
        elif _SCHEMA_ORG.search(str(context).strip()):
            contexts.append(schema)
        else:
            statements.report("remote context not fetched, its terms left out")
    return contexts


def _plain_context(context: dict[str, Any]) -> dict[str, str]:
    """The vocabulary, and the terms that simply stand for an IRI."""
    meanings = {term: meaning.get("@id") if isinstance(meaning, dict) else meaning for term, meaning in context.items()}
    return {
        term: meaning
        for term, meaning in meanings.items()
        if (term == "@vocab" or re.fullmatch(r"[\w.-]+", term)) and isinstance(meaning, str) and SCHEME.match(meaning)
    }


def _mend_node(node: dict[str, Any], terms: dict[str, Any], statements: Statements, plain: bool) -> None:
    """Mend one object in place. `terms` are the entries of the schema.org context that hold for it."""
    for key in [key for key in node if key in terms]:
        if terms[key] in ("@id", "@type"):
            value = node.pop(key)
            if node.setdefault(terms[key], value) != value:
                statements.report("second identifier or type left out")
        elif isinstance(node[key], str) and _PROSE.fullmatch(node[key]) and _is_reference(terms[key]):
            node[key] = {"@value": node[key]}  # "license": "CC BY 4.0" is no relative URL
    for keyword in ("@id", "@type"):
        if keyword in node:
            given = listed(node.pop(keyword))
            names = [str(name).strip() for name in given if type(name) in (str, int)]
            names = names[:1] if keyword == "@id" else [name for name in names if name]
            if names != given:
                statements.report(f"invalid {keyword} mended")
            if names:
                node[keyword] = names if len(names) > 1 else names[0]
    if plain:
        is_value = isinstance(node.get("@value"), str | int) and all(key.startswith("@") for key in node)
        for key in list(node):
            if key != "@value" if is_value else key.startswith("@") and key not in _PLAIN_KEYWORDS:
                del node[key]


def _is_reference(meaning: Any) -> bool:
    return isinstance(meaning, dict) and meaning.get("@type") == "@id"


def _add(quad: Quad, statements: Statements) -> None:
    if SCHEME.match(predicate := quad.predicate.value):
        statements.add(_resource(quad.subject, statements), statements.iri(predicate), _value(quad.object, statements))
    else:
        statements.report("property with no vocabulary left out")


def _resource(term: object, statements: Statements) -> Resource | None:
    if isinstance(term, NamedNode):
        return statements.iri(term.value) or statements.blank(term.value)
    return statements.blank(term.value) if isinstance(term, BlankNode) else None


def _value(term: object, statements: Statements) -> Value | None:
    if not isinstance(term, Literal):
        return _resource(term, statements)
    if term.language is not None:
        return statements.literal(term.value, term.language)
    return statements.typed(term.value, statements.iri(term.datatype.value))
