"""SELECT results as CSV: https://www.w3.org/TR/sparql11-results-csv-tsv/.

Oxigraph's own writer does not quote an IRI that holds a comma.
"""

import csv
import re
from codecs import getwriter
from collections.abc import Callable, Iterable
from typing import IO

from pyoxigraph import Literal, NamedNode, QuerySolution, Triple, Variable

from kb.export.tables import for_spreadsheet
from ontology.namespaces import XSD
from ontology.values import Term

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


def exact_cell(term: Term | None) -> str:
    """A term as the standard writes it in CSV."""
    if isinstance(term, NamedNode | Literal):
        return term.value
    return f"<<( {term} )>>" if isinstance(term, Triple) else "" if term is None else str(term)


def spreadsheet_cell(term: Term | None) -> object:
    """A term as a cell that is never a formula. A datatype alone makes no number, since a page may claim any."""
    text = exact_cell(term)
    is_typed = isinstance(term, Literal) and not term.language and term.datatype.value != XSD + "string"
    return text if is_typed and _NUMBER.fullmatch(text) else for_spreadsheet(text)


def write_csv(
    variables: Iterable[Variable],
    solutions: Iterable[QuerySolution],
    output: IO[bytes],
    cell: Callable[[Term | None], object],
) -> None:
    writer = csv.writer(getwriter("utf-8")(output))
    writer.writerow(variable.value for variable in variables)
    writer.writerows(map(cell, solution) for solution in solutions)
