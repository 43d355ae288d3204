"""A server's answer to a query: the whole of it, or an error."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import Any

from pyoxigraph import (
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    RdfFormat,
    Store,
    Triple,
    parse,
    parse_query_results,
)

from kb.store.base import Answer
from kb.store.remote.endpoint import RESULTS, TRIPLES, Endpoint, Parameters, Reply
from kb.store.remote.json_results import Terms, read_results
from kb.store.remote.terms import spelt
from kb.store.sparql import TOKEN, split_prologue
from ontology.errors import QueryError
from ontology.namespaces import PREFIXES

_CAP = "x-sparql-maxrows"
"""Virtuoso cuts a result at its ResultSetMaxRows, and says so in this header alone."""


def keywords(query: str) -> list[str]:
    """The bare words after the prologue, in capitals."""
    return [token[0].upper() for token in TOKEN.finditer(split_prologue(query)[1]) if token.lastgroup == "word"]


def answer(
    endpoint: Endpoint, query: str, dataset: Parameters, convert: Callable[[Any], Any] = lambda term: term
) -> Answer:
    """Ask any query, and put each term of the answer through `convert`."""
    form = next(iter(keywords(query)), None)
    if form == "SELECT":
        names, rows = solutions(endpoint, query, dataset)
        return _as_solutions(names, (tuple(map(convert, row)) for row in rows))
    if form == "ASK":
        result = _results(endpoint, endpoint.query(_declared(query), RESULTS, dataset))
        is_true = result if isinstance(result, bool) else bool(result[1])  # Virtuoso 7.2 gives one row for true
        return parse_query_results(str(is_true).lower(), QueryResultsFormat.TSV)
    if form in ("CONSTRUCT", "DESCRIBE"):
        graph = Store()
        graph.extend(Quad(*map(convert, triple)) for triple in _triples(endpoint, query, dataset))
        return graph.query("CONSTRUCT WHERE { ?s ?p ?o }")
    # Virtuoso would carry out an update that is sent as a query.
    raise QueryError("the query is not valid SPARQL: after its prefixes comes SELECT, ASK, CONSTRUCT or DESCRIBE")


def solutions(endpoint: Endpoint, query: str, dataset: Parameters) -> tuple[list[str], Iterator[Terms]]:
    """The variables and rows of a SELECT, which is read in pages if the server caps it."""
    reply = endpoint.query(_declared(query), RESULTS, dataset)
    names, rows = _table(endpoint, reply)
    if cap := reply.headers[_CAP]:
        rows = _in_pages(endpoint, query, dataset, names, int(cap))
    return names, rows


def _in_pages(endpoint: Endpoint, query: str, dataset: Parameters, names: list[str], size: int) -> Iterator[Terms]:
    """Pages overlap by a row, which shows whether the result has shifted between two of them."""
    if size < 2:
        raise _capped(endpoint, size)
    prologue, select = split_prologue(query)
    variables = " ".join(f"?{name}" for name in names)
    if "ORDER" not in keywords(query):
        select = f"SELECT {variables} {{ {{ {select}\n}} }} ORDER BY {variables}"
    offset, last = 0, None
    while True:
        # Beside ORDER BY in one SELECT, an OFFSET may not pass Virtuoso's MaxSortedTopRows.
        page = f"{prologue}\nSELECT {variables} {{ {{ {select}\n}} }} OFFSET {offset} LIMIT {size}"
        rows = list(_table(endpoint, endpoint.query(_declared(page), RESULTS, dataset))[1])
        if offset and rows[:1] != [last]:
            raise QueryError(f"the result changed while it was read from {endpoint.url} in pages: ask again")
        yield from rows[bool(offset) :]
        if len(rows) < size:
            return
        offset, last = offset + size - 1, rows[-1]


def _triples(endpoint: Endpoint, query: str, dataset: Parameters) -> list[Triple]:
    reply = endpoint.query(_declared(query), TRIPLES, dataset)
    media_type = reply.headers.get_content_type()
    if (rdf_format := RdfFormat.from_media_type(media_type)) is None:
        raise QueryError(f"{endpoint.url} answered with {media_type}, not RDF: is it a SPARQL endpoint?")
    with _reading(endpoint):
        triples = [quad.triple for quad in parse(reply.body, rdf_format, lenient=True)]
    # Virtuoso cuts a graph one triple past its cap, without the header. A SELECT of as many rows brings that out.
    count = len(triples)
    if count > 1 and ("Virtuoso" in reply.headers.get("server", "") or count % 100 == 1):  # a proxy hides the name
        digits = " ".join(f"VALUES ?d{place} {{ 0 1 2 3 4 5 6 7 8 9 }}" for place in range(len(str(count))))
        if cap := endpoint.query(f"SELECT * {{ {digits} }} LIMIT {count - 1}", RESULTS, []).headers[_CAP]:
            raise _capped(endpoint, int(cap))
    return triples


def _capped(endpoint: Endpoint, cap: int) -> QueryError:
    return QueryError(f"{endpoint.url} cuts this result at {cap:,} rows: narrow the query, or raise ResultSetMaxRows")


def _declared(query: str) -> str:
    """The query after the usual prefixes that it uses. They go on its first line, so that lines keep their numbers."""
    prologue = split_prologue(query)[0]
    wanted = (name for name in PREFIXES if f"{name}:" in query and not re.search(rf"(?i:PREFIX)\s*{name}:", prologue))
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}> " for name in wanted) + query


def _table(endpoint: Endpoint, reply: Reply) -> tuple[list[str], Iterator[Terms]]:
    result = _results(endpoint, reply)
    if isinstance(result, bool):
        raise QueryError(f"{endpoint.url} answered a SELECT with a truth value")
    return result[0], iter(result[1])


def _results(endpoint: Endpoint, reply: Reply) -> bool | tuple[list[str], list[Terms]]:
    media_type = reply.headers.get_content_type()
    results_format = QueryResultsFormat.from_media_type(media_type)
    if results_format not in (QueryResultsFormat.JSON, QueryResultsFormat.XML):
        raise QueryError(f"{endpoint.url} answered with {media_type}, not results: is it a SPARQL endpoint?")
    with _reading(endpoint):
        if results_format == QueryResultsFormat.JSON:
            return read_results(reply.body)
        result = parse_query_results(reply.body, results_format)
        if isinstance(result, QueryBoolean):
            return bool(result)
        return [variable.value for variable in result.variables], list(map(tuple, result))


def _as_solutions(names: list[str], rows: Iterable[Terms]) -> Answer:
    """Only Oxigraph's parser can make its solutions. The rows wait in a file, so that any number of them fit."""
    file = TemporaryFile()  # noqa: SIM115 (it lives as long as the answer that reads it)
    file.write("\t".join(f"?{name}" for name in names).encode() + b"\n")
    for row in rows:
        file.write("\t".join("" if term is None else spelt(term) for term in row).encode() + b"\n")
    file.seek(0)
    return parse_query_results(file, QueryResultsFormat.TSV)


@contextmanager
def _reading(endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        raise QueryError(f"the answer of {endpoint.url} cannot be read: {error}") from None
