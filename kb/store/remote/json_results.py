"""SPARQL results in JSON, as servers really write them: https://www.w3.org/TR/sparql12-results-json/.

Oxigraph's reader refuses a whole answer for QLever's `meta` member, for Virtuoso's names of blank nodes and unnamed
columns, or for one term that is not valid, of which large public graphs hold many.
"""

import json
import logging
import re
from contextlib import suppress
from typing import IO, Any
from urllib.parse import quote

from pyoxigraph import BaseDirection, BlankNode, Literal, NamedNode, Triple

from ontology.namespaces import XSD
from ontology.values import Term, digest

Terms = tuple[Any, ...]
"""One solution, with None for a variable that is unbound."""

_log = logging.getLogger("kb")


def read_results(body: IO[bytes]) -> bool | tuple[list[str], list[Terms]]:
    """The truth value, or the variables and rows. Raises SyntaxError for anything else."""
    invalid: list[str] = []

    def convert(member: dict[str, Any]) -> Any:
        if not isinstance(member.get("type"), str) or "value" not in member:
            return member
        try:
            return _term(member)
        except ValueError:
            invalid.append(member["value"])
            return _nearest(member)

    try:
        answer = json.load(body, object_hook=convert, strict=False)
        if "boolean" in answer:
            return answer["boolean"] is True
        names = answer["head"]["vars"]
        rows = [tuple(map(row.get, names)) for row in answer["results"]["bindings"]]
        names = [re.sub(r"\W", "_", name.lstrip("?")) for name in names]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise SyntaxError(f"it is not SPARQL results in JSON ({error!r:.200})") from None
    if not all(isinstance(term, Term | None) for row in rows for term in row):
        raise SyntaxError("a value in it is no RDF term")
    if invalid:
        _log.warning(
            "terms in the answer that were not valid, and were mended: %d, such as %.80r", len(invalid), invalid[0]
        )
    return names, rows


def _term(member: dict[str, Any]) -> Term:
    kind, value = member["type"], member["value"]
    if kind == "uri":
        return NamedNode(value)
    if kind == "bnode":
        return BlankNode(value if re.fullmatch("[0-9A-Za-z]+", value) else digest(value))
    if kind == "triple":
        return Triple(value["subject"], value["predicate"], value["object"])
    if language := member.get("xml:lang"):
        direction = member.get("its:dir")
        return Literal(value, language=language, direction=BaseDirection(direction) if direction else None)
    return Literal(value, datatype=NamedNode(member.get("datatype", XSD + "string")))


def _nearest(member: dict[str, Any]) -> Term:
    """An IRI percent-encoded, or a language tag with hyphens. Failing that, the text as a literal."""
    value = member["value"].encode(errors="replace").decode()
    with suppress(ValueError):
        if member["type"] == "uri":
            return NamedNode(quote(re.sub("%(?![0-9A-Fa-f]{2})", "%25", value), safe="%/:?#@!$&'()*+,;="))
        if "xml:lang" in member:
            return Literal(value, language=member["xml:lang"].replace("_", "-"))
    return Literal(value, datatype=NamedNode(XSD + ("anyURI" if member["type"] == "uri" else "string")))
