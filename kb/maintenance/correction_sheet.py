"""Corrections from a CSV file, as spreadsheets save it."""

import csv
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.encoding import decode
from kb.results.correction import NO_PLACE
from ontology.errors import Error

MAX_BYTES = 50_000_000

_HEADINGS = {"url": "url", "doc": "url", "document": "url", "place": "place", "notaplace": "not_a_place"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Request(NamedTuple):
    """A correction as it was typed. A URL with no place is about none."""

    url: str | None = None
    place: str | None = None
    not_a_place: str | None = None
    where: str = ""
    """The file and line, with which a message starts."""


def read_sheet(path: Path) -> list[Request]:
    """The rows below the first that has the headings `url` and `place`, or `not_a_place`."""
    text = _text(path)
    for delimiter in ",;\t|":
        rows = _rows(path, text, delimiter)
        for _, cells in rows:
            header = [_HEADINGS.get(re.sub(r"[\W_]", "", cell.casefold()), cell) for cell in cells]
            if {"url", "place"} <= set(header) or "not_a_place" in header:
                return _requests(path, header, [row for row in rows if row[1] != cells])
    raise Error(f"{path} needs a row of headings: url and place, or not_a_place, or all three")


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise Error(f"cannot read the corrections in {path}: {error.strerror}") from None
    if data.startswith(_WORKBOOKS):
        raise Error(f"{path} is a workbook: save its sheet of corrections as CSV")
    if len(data) > MAX_BYTES:
        raise Error(f"{path} is over {MAX_BYTES // 10**6} MB: keep only its columns url, place and not_a_place")
    return decode(data)


def _rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    except csv.Error as error:
        raise Error(f"{path}, line {reader.line_num}: {error}; a closing quote may be missing") from None


def _requests(path: Path, header: list[str], rows: list[tuple[int, list[str]]]) -> list[Request]:
    if twice := [name for name in ("url", "place", "not_a_place") if header.count(name) > 1]:
        raise Error(f"{path} has two columns for {twice[0]}: rename or delete one")
    width = max(at for at, heading in enumerate(header, start=1) if heading)
    requests, blank = [], 0
    for number, cells in rows:
        where, row = f"{path}, line {number}: ", dict(zip(header, cells, strict=False))
        url, place, name = (row.get(heading, "") for heading in ("url", "place", "not_a_place"))
        if any(cells[width:]):
            raise Error(f'{where}there are more cells than headings; put a name such as "Paris, Texas" in quotes')
        if re.search("[\r\n]", url + place + name):
            raise Error(f"{where}a cell runs over several lines; a closing quote may be missing above")
        if place and not url:
            raise Error(f"{where}the place {place} has no URL beside it")
        if place:
            requests.append(Request(url, None if place.casefold() == NO_PLACE else place, where=where))
        if name:
            requests.append(Request(not_a_place=name, where=where))
        blank += bool(url and not place and not name)
    if blank:
        logging.getLogger("kb").warning(
            "%s: rows with an empty place, left as they are: %d (for no place, write none)", path, blank
        )
    if not requests:
        raise Error(f"{path} has no correction below its headings")
    return requests
