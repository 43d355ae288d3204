"""Labels from a CSV file, as spreadsheets save it."""

import re
from collections.abc import Callable, Iterator, Mapping, Set
from pathlib import Path
from typing import NamedTuple

from ingest.sheets import DELIMITERS, sheet_rows, sheet_text
from ontology.errors import Error
from ontology.values import IRI

_LABEL_HEADINGS = ("label", "topic", "category", "class")

Resolve = Callable[[Set[str]], Mapping[str, IRI]]
"""For those of some cells that name a stored document, the document."""


class Labelled(NamedTuple):
    where: str
    """The line or the URL, for messages."""
    document: IRI | None
    """None if the store lacks it."""
    label: str


class _Line(NamedTuple):
    number: int
    cells: dict[int, str]
    """Those that are not blank, by column."""


class _Table(NamedTuple):
    lines: list[_Line]
    url_column: int
    documents: Mapping[str, IRI]

    def matches(self) -> int:
        return sum(line.cells.get(self.url_column) in self.documents for line in self.lines)


def read_sheet(path: Path, resolve: Resolve) -> list[Labelled]:
    """The rows that have a label. The delimiter and the column of URLs are those that name the most documents."""
    text = sheet_text(path, "labels")
    tables = [table for mark in DELIMITERS if mark in text for table in _tables(path, text, mark, resolve)]
    if not tables:
        raise Error(f"{path} has no row with a label and the URL of a stored document; `kb query documents` lists them")
    lines, url_column, documents = max(tables, key=_Table.matches)
    lines = [line for line in lines if url_column in line.cells]
    urls = [line.cells[url_column] for line in lines]
    first = next(at for at, url in enumerate(urls) if url in documents or "://" in url)
    header = next((line for line in reversed(lines[:first]) if _is_header(line, url_column)), None)
    lines = lines[lines.index(header) + 1 :] if header else lines
    column = _label_column(path, header, lines, url_column)
    return [
        Labelled(f"line {number} ({cells[url_column]})", documents.get(cells[url_column]), cells[column])
        for number, cells in lines
        if column in cells and not (header and cells == header.cells)
    ]


def _tables(path: Path, text: str, delimiter: str, resolve: Resolve) -> Iterator[_Table]:
    """The text as cut by one delimiter, once for each column that names documents."""
    rows = sheet_rows(path, text, delimiter)
    lines = [_Line(number, {at: cell for at, cell in enumerate(row) if cell}) for number, row in rows]
    documents = resolve({cell for line in lines for cell in line.cells.values()})
    columns = {at for _, cells in lines if len(cells) > 1 for at, cell in cells.items() if cell in documents}
    return (_Table(lines, column, documents) for column in sorted(columns))


def _is_header(line: _Line, url_column: int) -> bool:
    """A row above the first URL that has several cells, and no address of a document that is not stored."""
    return len(line.cells) > 1 and not re.fullmatch(r"\S+\.\w+/\S*", line.cells[url_column])


def _label_column(path: Path, header: _Line | None, lines: list[_Line], url_column: int) -> int:
    headings = header.cells if header else {}
    others = {at for line in lines for at in line.cells} - {url_column}
    named = [at for name in _LABEL_HEADINGS for at in sorted(others) if headings.get(at, "").casefold() == name]
    if not named and len(others) > 1:
        raise Error(f"{path} has several columns besides its URLs: put the heading 'label' above the one to learn")
    column = named[0] if named else min(others)
    for number, cells in lines:
        if "\n" in cells.get(column, "") and "://" in cells[column]:
            raise Error(f"{path}, line {number}: a label runs over several rows; a closing quote is missing above")
        if header and column == max(headings) < max(cells):
            raise Error(f"{path}, line {number} has more cells than the header: quote a value that holds the delimiter")
    return column
