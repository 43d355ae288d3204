"""Labels from a CSV file, as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Set
from pathlib import Path
from typing import NamedTuple

from ingest.encoding import decode
from ontology.errors import Error
from ontology.values import IRI

MAX_BYTES = 50_000_000
_DELIMITERS = ",;\t|"
_LABEL_HEADINGS = ("label", "topic", "category", "class")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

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
    text = _text(path)
    tables = [table for mark in _DELIMITERS if mark in text for table in _tables(path, text, mark, resolve)]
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


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Error(f"cannot read the labels in {path}: {error.strerror}") from None
    if data.startswith(_WORKBOOKS):
        raise Error(f"{path} is a workbook: save its sheet of labels as CSV")
    if len(data) > MAX_BYTES:
        raise Error(f"{path} is over {MAX_BYTES // 10**6} MB: keep only its columns of URLs and labels")
    return decode(data)


def _tables(path: Path, text: str, delimiter: str, resolve: Resolve) -> Iterator[_Table]:
    """The text as cut by one delimiter, once for each column that names documents."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        lines = [_Line(reader.line_num, {at: c.strip() for at, c in enumerate(row) if c.strip()}) for row in reader]
    except csv.Error as error:
        raise Error(f"{path}, line {reader.line_num}: {error}; a closing quote may be missing") from None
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
