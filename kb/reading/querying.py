"""Finds a query's text, sets its parameters, and writes its answer."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import IO, Any

from pyoxigraph import NamedNode, QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples

from kb.export.rdf import RDF_FORMATS, write_rdf
from kb.export.solutions import spreadsheet_cell, write_csv
from kb.export.tables import WIDEST_CELL_ON_SCREEN, table_lines
from kb.store.base import Answer, Store
from ontology.errors import QueryError
from ontology.namespaces import prefixed
from ontology.values import IRI, checked_iri, fill, from_term
from queries import saved_queries

_RESULT_FORMATS = {"csv": QueryResultsFormat.CSV, "tsv": QueryResultsFormat.TSV, "json": QueryResultsFormat.JSON}
_PARAMETER = re.compile(r"""VALUES\s+\?(\w+)\s*\{(?:"[^"\n]*"|[^{}"])*\}""", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def query_text(query: str | os.PathLike[str]) -> str:
    """The SPARQL of a saved query's name, of a file, or of the text itself."""
    given = os.fspath(query)
    if isinstance(query, str) and "{" in given:
        return given
    if given in (saved := saved_queries()):
        return saved[given]
    if os.path.exists(given) or not isinstance(query, str):  # noqa: PTH110 (Path.exists raises on a long name)
        return read_query_file(Path(given))
    if " " in given.strip() and not given.endswith((".rq", ".sparql")):
        return given
    hint = "".join(f" (did you mean {close}?)" for close in get_close_matches(given, saved, n=1))
    raise QueryError(f"{given!r} is no query, file or saved query{hint}; `kb query` lists the saved ones")


def with_parameters(text: str, parameters: Mapping[str, object]) -> str:
    """The query with each parameter's value, or list of values, in its `VALUES` block."""
    if not parameters:
        return text
    known = _PARAMETER.findall(text)
    if unknown := parameters.keys() - known:
        raise QueryError(f"the query has no parameter {min(unknown)!r}; it has: {', '.join(known) or 'none'}")
    emptied = _PARAMETER.sub(lambda m: f"VALUES ?{m[1]} {{}}" if m[1] in parameters else m[0], text)
    return fill(emptied, {name: value if isinstance(value, list) else [value] for name, value in parameters.items()})


def parameter_defaults(text: str) -> dict[str, object]:
    """The value of each `VALUES` block that has exactly one."""
    values = {block[1]: block[0].partition("{")[2][:-1].split() for block in _PARAMETER.finditer(text)}
    return {name: parameter_value(given[0]) for name, given in values.items() if len(given) == 1}


def parameter_value(text: str) -> object:
    """What a parameter typed on a command line stands for: a number, an <IRI>, or text, which may be in quotes."""
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    if text.startswith("<") and text.endswith(">"):
        return IRI(checked_iri(text[1:-1]))
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def added_graphs(store: Store, names: Sequence[str], every: bool) -> list[str]:
    """The IRIs of the user's graphs that a query is to see: those named, which must exist, or all."""
    iris = [checked_iri(name.strip().removeprefix("<").removesuffix(">")) for name in names]
    if missing := [iri for iri in iris if next(store.quads(iri), None) is None]:
        raise QueryError(f"the store has no graph <{missing[0]}>: `kb graphs` lists them")
    return list(dict.fromkeys([*iris, *(store.user_graphs() if every else ())]))


def read_query_file(path: Path) -> str:
    from ingest.encoding import decode

    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise QueryError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def evaluating() -> Iterator[None]:
    """Turn the failures of a query, which Oxigraph evaluates as its answer is read, into `QueryError`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, RuntimeError, SyntaxError) as error:
        raise QueryError(f"the query failed: {error}") from None


def write_answer(answer: Answer, output: IO[bytes], format: str | None) -> None:
    """Write an answer in a format: by default, rows as a table and triples as Turtle."""
    if isinstance(answer, QueryTriples):
        if format not in (None, "table", *RDF_FORMATS):
            raise QueryError(f"CONSTRUCT and DESCRIBE give triples, not {format}: ask for {' or '.join(RDF_FORMATS)}")
        write_rdf(answer, output, RDF_FORMATS.get(format or "", RDF_FORMATS["turtle"]))
    elif format == "csv" and isinstance(answer, QuerySolutions):
        write_csv(answer.variables, answer, output, spreadsheet_cell)
    elif format in _RESULT_FORMATS:
        answer.serialize(output, _RESULT_FORMATS[format])
        if format == "json" or isinstance(answer, QueryBoolean):
            output.write(b"\n")
    elif format not in (None, "table"):
        raise QueryError(f"SELECT and ASK give rows, not {format}: ask for table, csv, tsv or json")
    elif isinstance(answer, QuerySolutions):
        rows = ([_shown(term) for term in solution] for solution in answer)
        most = WIDEST_CELL_ON_SCREEN if output.isatty() else None
        for line in table_lines([variable.value for variable in answer.variables], rows, most=most):
            output.write(f"{line}\n".encode())
    else:
        output.write(b"true\n" if answer else b"false\n")


def _shown(term: Any) -> object:
    if isinstance(term, NamedNode):
        return prefixed(term.value)
    return None if term is None else from_term(term)
