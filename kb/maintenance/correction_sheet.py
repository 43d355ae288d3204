"""Corrections from a CSV file, as spreadsheets save it."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from ingest.sheets import DELIMITERS, sheet_rows, sheet_text
from kb.results.correction import NO_PLACE
from ontology.errors import Error

_HEADINGS = {"url": "url", "doc": "url", "document": "url", "place": "place", "notaplace": "not_a_place"}


class Request(NamedTuple):
    """A correction as it was typed. A URL with no place is about none."""

    url: str | None = None
    place: str | None = None
    not_a_place: str | None = None
    where: str = ""
    """The file and line, with which a message starts."""


def read_sheet(path: Path) -> list[Request]:
    """The rows below the first that has the headings `url` and `place`, or `not_a_place`."""
    text = sheet_text(path, "corrections")
    for delimiter in DELIMITERS:
        rows = sheet_rows(path, text, delimiter)
        for _, cells in rows:
            header = [_HEADINGS.get(re.sub(r"[\W_]", "", cell.casefold()), cell) for cell in cells]
            if {"url", "place"} <= set(header) or "not_a_place" in header:
                return _requests(path, header, [row for row in rows if row[1] != cells])
    raise Error(f"{path} needs a row of headings: url and place, or not_a_place, or all three")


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
