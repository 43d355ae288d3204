"""Answers on their way to the client, streamed, with the status held until the first row exists."""

import codecs
import io
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Any, cast

from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, Triple, parse_query_results

from kb.export.rdf import write_rdf
from kb.export.rdfxml import NOT_IN_XML
from kb.export.solutions import exact_cell, spreadsheet_cell, write_csv
from kb.server.jobs import Head, Output, Task
from kb.server.negotiation import GRAPH_FORMATS, RESULT_FORMATS, negotiate
from kb.store.base import Answer, Store

_ENDINGS = {QueryResultsFormat.JSON: b"]}}", QueryResultsFormat.XML: b"</results></sparql>"}


def send_answer(answer: Answer, accept: str, output: Output, *, for_spreadsheets: bool = False) -> None:
    if isinstance(answer, QueryTriples):
        send_triples(answer, accept, output)
        return
    media_type, results_format = negotiate(accept, RESULT_FORMATS)
    if results_format == QueryResultsFormat.XML:
        output = _FitForXml(output)
    if isinstance(answer, QueryBoolean):
        output.start(Head(200, media_type))
        answer.serialize(cast(IO[bytes], output), results_format)
    elif results_format == QueryResultsFormat.CSV:
        first = list(islice(answer, 1))
        output.start(Head(200, media_type))
        cell = spreadsheet_cell if for_spreadsheets else exact_cell
        write_csv(answer.variables, chain(first, answer), cast(IO[bytes], output), cell)
    else:
        _send_solutions(answer, Head(200, media_type), results_format, output)


def send_triples(triples: Iterator[Triple], accept: str, output: Output) -> None:
    media_type, rdf_format = negotiate(accept, GRAPH_FORMATS)
    first = list(islice(triples, 1))
    output.start(Head(200, media_type))
    write_rdf(chain(first, triples), cast(IO[bytes], output), rdf_format)


def send_task(task: Task, store: Store, output: Output) -> None:
    file = _File(output, Head(200, task.media_type))
    task.write(store, cast(IO[bytes], file))
    file.write(b"")  # it may have written nothing


def _send_solutions(solutions: QuerySolutions, head: Head, results_format: QueryResultsFormat, output: Output) -> None:
    """Send the status once a row exists, then that row and the rest, as Oxigraph cannot put a row back."""
    first = next(solutions, None)
    output.start(head)
    if first is not None:
        header = "\t".join(map(str, solutions.variables)) + "\n"
        row = "\t".join("" if t is None else f"<<( {t} )>>" if isinstance(t, Triple) else str(t) for t in first) + "\n"
        ending = _ENDINGS.get(results_format, b"")
        beginning = _without_rows(header, results_format).removesuffix(ending)
        output.write(_from_tsv(header + row, results_format).removesuffix(ending))
        output = _Continuation(output, len(beginning), is_json=results_format == QueryResultsFormat.JSON)
    solutions.serialize(cast(IO[bytes], output), results_format)


def _from_tsv(tsv: str, results_format: QueryResultsFormat) -> bytes:
    return parse_query_results(tsv, QueryResultsFormat.TSV).serialize(format=results_format) or b""


_without_rows = lru_cache(maxsize=64)(_from_tsv)


class _File(io.RawIOBase):
    """An output as a file. The status goes with the first bytes, so that an error before them can replace it."""

    def __init__(self, output: Output, head: Head) -> None:
        self._output = output
        self._head: Head | None = head

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self._head:
            self._output.start(self._head)
            self._head = None
        return self._output.write(bytes(data))


class _Filter:
    def __init__(self, output: Output) -> None:
        self._output = output

    def start(self, head: Head) -> None:
        self._output.start(head)

    def flush(self) -> None:
        self._output.flush()


class _Continuation(_Filter):
    """An output that skips the header of a result, which has already been sent."""

    def __init__(self, output: Output, beginning: int, *, is_json: bool) -> None:
        super().__init__(output)
        self._to_skip = beginning
        self._needs_comma = is_json

    def write(self, data: bytes) -> int:
        rest = data[self._to_skip :]
        self._to_skip -= len(data) - len(rest)
        if rest and self._needs_comma:
            self._needs_comma = False
            rest = b"," + rest if rest.startswith(b"{") else rest
        self._output.write(rest)
        return len(data)


class _FitForXml(_Filter):
    """Replaces control characters, which XML cannot hold, and escapes carriage returns, which it would change."""

    def __init__(self, output: Output) -> None:
        super().__init__(output)
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def write(self, data: bytes) -> int:
        self._output.write(NOT_IN_XML.sub("\ufffd", self._decoder.decode(data)).replace("\r", "&#13;").encode())
        return len(data)
