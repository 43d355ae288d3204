"""A user's own small CSV file, such as one of labels or corrections, as spreadsheets save it."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from ingest.encoding import decode
from ontology.errors import Error

MAX_BYTES = 50_000_000
DELIMITERS = ",;\t|"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def sheet_text(path: Path, what: str) -> str:
    """The file's text. Messages call its rows `what`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Error(f"cannot read the {what} in {path}: {error.strerror}") from None
    if data.startswith(_WORKBOOKS):
        raise Error(f"{path} is a workbook: save its sheet of {what} as CSV")
    if len(data) > MAX_BYTES:
        raise Error(f"{path} is over {MAX_BYTES // 10**6} MB: keep only its columns of URLs and {what}")
    return decode(data)


def sheet_rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells, without the space around them."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    except csv.Error as error:
        raise Error(f"{path}, line {reader.line_num}: {error}; a closing quote may be missing") from None
