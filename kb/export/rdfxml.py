"""RDF/XML, streamed.

Oxigraph's own writer gives ill-formed XML for some of what real pages assert: a class or predicate that does not end
in an XML name, a control character, a blank node whose label starts with a digit.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, Triple

from ontology.namespaces import PREFIXES, RDF, XSD

_log = logging.getLogger("kb")

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_NAME_AT_END = re.compile(r"[A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\xff][-.\w\xc0-\xd6\xd8-\xf6\xf8-\xff]*\Z", re.ASCII)
_LONGEST_NAME = 200
_SYNTAX = re.compile(re.escape(RDF) + r"(RDF|Description|ID|about\w*|parseType|resource|nodeID|datatype|li|bagID)")
_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}


def rdfxml_lines(statements: Iterable[Triple | Quad]) -> Iterator[str]:
    losses: Counter[str] = Counter()
    declarations = "".join(f'\n    xmlns:{prefix}="{namespace}"' for prefix, namespace in PREFIXES.items())
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF{declarations}>\n'
    for subject, about in groupby(statements, key=lambda statement: statement.subject):
        properties = "".join(_property(statement.predicate, statement.object, losses) for statement in about)
        yield f"  <rdf:Description {_reference('about', subject)}>\n{properties}  </rdf:Description>\n"
    yield "</rdf:RDF>\n"
    if losses["values"]:
        _log.warning("XML cannot hold control characters: U+FFFD stands for them in %d values", losses["values"])
    if losses["triples"]:
        _log.warning("RDF/XML cannot express %d triples, which are left out: use another format", losses["triples"])


def _property(predicate: NamedNode, value: object, losses: Counter[str]) -> str:
    element = _element(predicate.value)
    if element is None or isinstance(value, Triple):
        losses["triples"] += 1
        return ""
    name, declaration = element
    if not isinstance(value, Literal):
        return f"    <{name}{declaration} {_reference('resource', value)}/>\n"
    text, replaced = NOT_IN_XML.subn("\ufffd", value.value)
    losses["values"] += bool(replaced)
    if value.language:
        declaration += f" xml:lang={quoteattr(value.language)}"
    elif value.datatype.value != XSD + "string":
        declaration += f" rdf:datatype={quoteattr(value.datatype.value)}"
    text = escape(text, {"\r": "&#13;"})  # a parser reads a bare carriage return as a line feed
    return f"    <{name}{declaration}>{text}</{name}>\n"


@lru_cache(maxsize=4096)
def _element(predicate: str) -> tuple[str, str] | None:
    """A predicate's qualified name, with the declaration that it needs."""
    local = _NAME_AT_END.search(predicate, max(0, len(predicate) - _LONGEST_NAME))
    if not local or _SYNTAX.fullmatch(predicate):
        return None
    namespace = predicate[: local.start()]
    if namespace in _PREFIX_OF:
        return f"{_PREFIX_OF[namespace]}:{local[0]}", ""
    return (
        None
        if namespace == "http://www.w3.org/2000/xmlns/"
        else (f"ns:{local[0]}", f" xmlns:ns={quoteattr(namespace)}")
    )


def _reference(attribute: str, term: object) -> str:
    if isinstance(term, BlankNode):
        return f"rdf:nodeID={quoteattr('b' + term.value)}"
    assert isinstance(term, NamedNode)
    return f"rdf:{attribute}={quoteattr(term.value)}"
