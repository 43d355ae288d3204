"""Python values as RDF terms and back. Text reaches SPARQL and N-Quads only through here, written by Oxigraph."""

import math
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from decimal import Context, Decimal
from hashlib import blake2b
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from ontology.errors import Error, QueryError
from ontology.namespaces import NODE, XSD

Term = NamedNode | BlankNode | Literal | Triple
Row = dict[str, Any]

_DECIMAL = NamedNode(XSD + "decimal")
_FINEST, _WIDE = Decimal("1e-18"), Context(prec=40)
_DATE = NamedNode(XSD + "date")
_DATE_TIME = NamedNode(XSD + "dateTime")
_READERS: dict[NamedNode, Callable[[str], object]] = {
    NamedNode(XSD + "integer"): int,
    NamedNode(XSD + "boolean"): ("true", "1").__contains__,
    **{NamedNode(XSD + name): float for name in ("decimal", "double", "float")},
}
_EMPTY_VALUES = re.compile(r"VALUES\s+\?(\w+)\s*\{\s*\}")


class IRI(str):
    """A string that stands for an IRI. A plain string stands for a literal."""

    __slots__ = ()


def digest(*parts: object) -> str:
    """A stable 128-bit hash of the parts' text, in hexadecimal."""
    return _hashed(parts, size=16).hex()


def _hashed(parts: Iterable[object], size: int) -> bytes:
    return blake2b("\0".join(map(str, parts)).encode("utf-8", "surrogatepass"), digest_size=size).digest()


def node(*parts: object) -> IRI:
    """The stable IRI of a node, such as a link or a mention.

    The parts must decide every triple of the node. Documents that give the same parts share the node, and it
    leaves the store with the last reference to it in its graph.
    """
    return IRI(NODE + urlsafe_b64encode(_hashed(parts, size=15)).decode())  # a hash does not compress, so it is short


def checked_iri(text: str) -> str:
    try:
        return NamedNode(text).value
    except ValueError as error:
        raise Error(f"{text!r} is not a valid IRI: {error}") from None


def is_iri(value: object) -> bool:
    try:
        NamedNode(str(value))
    except ValueError:
        return False
    return True


def to_term(value: object) -> Term:
    """An `IRI`, string, number, truth value, date or time as a term. A pyoxigraph term stays as it is."""
    if isinstance(value, IRI):
        return NamedNode(value)
    if isinstance(value, str | bool | int):
        return Literal(value)
    if isinstance(value, float | Decimal):
        # Oxigraph's decimals hold 20 digits before the point and 18 after it.
        if math.isfinite(value) and math.fabs(value) < 1e20:
            return Literal(
                format(Decimal(str(value)).quantize(_FINEST, context=_WIDE).normalize(_WIDE), "f"), datatype=_DECIMAL
            )
        return Literal(float(value))
    if isinstance(value, date):
        return Literal(value.isoformat(), datatype=_DATE_TIME if isinstance(value, datetime) else _DATE)
    if isinstance(value, Term):
        return value
    raise TypeError(f"a {type(value).__name__} cannot be written as an RDF term")


def from_term(term: Term) -> Any:
    """An IRI as `IRI`, a number or truth value as Python's, and any other literal, dates included, as its text."""
    if type(term) is NamedNode:
        return IRI(term.value)
    if type(term) is not Literal:
        return str(term)
    if (read := _READERS.get(term.datatype)) is None:
        return term.value
    try:
        return read(term.value)
    except ValueError:  # a page may claim that "many" is an integer
        return term.value


def fill(query: str, values: Mapping[str, Iterable[object]]) -> str:
    """The query with each empty `VALUES ?name {}` block holding the values given under that name."""
    blocks = {name: " ".join(str(to_term(value)) for value in given) for name, given in values.items()}
    if unused := blocks.keys() - set(_EMPTY_VALUES.findall(query)):
        raise QueryError(f"the query has no empty block VALUES ?{min(unused)} {{}}")
    return _EMPTY_VALUES.sub(lambda m: f"VALUES ?{m[1]} {{ {blocks[m[1]]} }}" if m[1] in blocks else m[0], query)


def nquads(subject: str, properties: Mapping[str, object], graph: str) -> bytes:
    """A subject's properties, by predicate IRI, as N-Quads. A property whose value is None is left out."""
    start, end = NamedNode(subject), NamedNode(graph)
    lines = (f"{start} <{p}> {to_term(value)} {end} .\n" for p, value in properties.items() if value is not None)
    return "".join(lines).encode()
