"""The rows of CSV and TSV files, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO, Any

from ingest.encoding import encoding_of
from ingest.limits import Limits
from ingest.sources import headings
from ingest.sources.lines import SURROGATE, read_lines
from ingest.sources.tables import Record
from ontology.errors import DocumentError

_NAME = re.compile(r"\.(?:csv|tsv|tab)(?:\.gz|\.bz2|\.xz)?(?:\Z|\?)", re.IGNORECASE)
_DELIMITERS = ",;\t|"
_HEAD = 1 << 16
_MOST_ABOVE = 50
"""Rows of titles and notes above the header."""


@dataclass(frozen=True)
class Layout:
    """How a file is written, and where its header is."""

    encoding: str
    dialect: dict[str, Any]
    header: list[str]
    above: int
    """The number of lines up to the end of the header."""


def has_extension(name: str) -> bool:
    return bool(_NAME.search(name))


def starts_with_header(head: bytes, chosen: Mapping[str, str]) -> bool:
    """Whether a file of any name starts with the headings of a text and another field, or one that the user chose."""
    text = head.decode("utf-16" if head.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    lines = text.splitlines(keepends=True)[: _MOST_ABOVE if chosen else 1]
    fields = headings.match(_header(lines, "", chosen).header, chosen)
    return headings.has_text(fields) and len(fields) > (0 if chosen else 1) and not text.lstrip().startswith(("{", "["))


def layout_of(file: IO[bytes], chosen: Mapping[str, str], limits: Limits) -> Layout:
    encoding = encoding_of(file)
    file.seek(0)
    head = file.read(_HEAD).decode(encoding, "replace").removeprefix("\ufeff")
    layout = _header(list(io.StringIO(head, newline=None)), encoding, chosen)
    if layout.dialect["delimiter"] == "\t":
        # Spreadsheets quote cells between tabs as they do between commas. Other programs leave quotes as text.
        bare = replace(layout, dialect={"delimiter": "\t", "quoting": csv.QUOTE_NONE})
        if (faults := _faults(file, layout, limits)) and _faults(file, bare, limits) < faults:
            return bare
    return layout


def _faults(file: IO[bytes], layout: Layout, limits: Limits) -> int:
    return sum(isinstance(cells, DocumentError) for _, cells in read(file, layout, limits))


def _header(lines: list[str], encoding: str, chosen: Mapping[str, str]) -> Layout:
    """The row that names a text and the most other fields, or else the first of the widest."""
    csv.field_size_limit(2**31 - 1)
    best, layout = (False, 0, 0), Layout(encoding, {"delimiter": ","}, [], 0)
    for delimiter in _DELIMITERS:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widest = 0
        for row in islice(rows, _MOST_ABOVE):
            cells = [cell.strip() for cell in row]
            width, fields = sum(map(bool, cells)), headings.match(cells, chosen)
            # Below a row that is as wide, "text" alone is a value.
            is_header = width > widest or len(fields) > 2
            score = (True, len(fields), width) if headings.has_text(fields) else (False, 0, 0 if widest > 1 else width)
            if is_header and score > best and (width > 1 or delimiter == ","):
                is_spaced = f"{delimiter} " in lines[rows.line_num - 1] and delimiter != "\t"
                dialect = {"delimiter": delimiter, "skipinitialspace": is_spaced}
                best, layout = score, Layout(encoding, dialect, cells, rows.line_num)
            widest = max(widest, width)
    return layout


def read(file: IO[bytes], layout: Layout, limits: Limits) -> Iterator[Record]:
    """Each row below the header that is neither empty nor the header again."""
    names = _distinct(layout.header)
    unnamed = {name for name, heading in zip(names, layout.header, strict=True) if not heading}
    lines = islice(read_lines(file, layout.encoding, limits.size), layout.above, None)
    size = 0

    def measured() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line)
            limits.check_size(size)
            yield line

    rows = csv.reader(measured(), strict=True, **layout.dialect)
    while True:
        size, first = 0, layout.above + rows.line_num + 1
        try:
            row = next(rows, None)
        except csv.Error as error:
            last = layout.above + rows.line_num
            detail = f"a quotation mark is out of place by line {last} ({error}); quote the cell, and double the mark"
            yield f"line {first}", DocumentError("corrupt", detail)
            continue
        except DocumentError as error:
            yield f"line {first}", DocumentError(error.cause, f"{error.detail}; nothing after it is read")
            return
        except UnicodeError as error:
            yield f"line {first}", DocumentError("truncated", str(error))
            return
        if row is None:
            return
        if any(map(str.strip, row[len(names) :])):
            detail = f"it has {len(row)} cells, and the header {len(names)}; quote a cell that holds the separator"
            yield f"line {first}", DocumentError("invalid record", detail)
        elif any(map(SURROGATE.search, row)):
            detail = f"it is not {layout.encoding}, as the rest is; save the file as UTF-8"
            yield f"line {first}", DocumentError("corrupt", detail)
        elif any(map(str.strip, row)) and [cell.strip() for cell in row] != layout.header:
            cells = zip(names, row + [""] * (len(names) - len(row)), strict=False)
            yield f"line {first}", {name: cell for name, cell in cells if cell or name not in unnamed}


def _distinct(header: list[str]) -> list[str]:
    """A name for each column, also where its heading is missing or repeated."""
    seen: Counter[str] = Counter()
    names = []
    for number, heading in enumerate(header, 1):
        seen[heading] += 1
        names.append(f"{heading or 'column'} {number}" if seen[heading] > 1 or not heading else heading)
    return names
