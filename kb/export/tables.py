"""Tables for people and spreadsheets, in which a page's text stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

_TERMINAL_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA_START = re.compile(r"[\s\x00-\x1f\ufeff]*[=+\-@＝＋－＠]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
WIDEST_CELL_ON_SCREEN = 100
_WIDEST_COLUMN = 70
_ROWS_MEASURED = 1000


@dataclass(frozen=True)
class Table:
    """Rows of text, numbers or None, under named columns."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def for_terminal(text: str) -> str:
    """The text with control characters escaped, apart from tabs and line feeds."""
    return _TERMINAL_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def for_spreadsheet(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers."""
    is_formula = isinstance(value, str) and _FORMULA_START.match(value) and not _NEGATIVE_NUMBER.fullmatch(value)
    return f"'{value}" if is_formula else value


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[object]], *, most: int | None = None) -> Iterator[str]:
    """Aligned lines, streamed: the first rows set the widths. With `most`, longer cells are cut to that length."""
    rows = iter(rows)
    first = list(islice(rows, _ROWS_MEASURED))
    cells = [[_cell(value, most) for value in row] for row in (columns, *first)]
    widths = [min(_WIDEST_COLUMN, max(map(_width, column))) for column in zip(*cells, strict=True)]
    numeric = [bool(first) and all(_is_number(row[i]) or row[i] is None for row in first) for i in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    for row in chain(cells, ([_cell(value, most) for value in row] for row in rows)):
        padded = zip(row, (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)), strict=True)
        yield "  ".join(gap + cell if numeric[i] else cell + gap for i, (cell, gap) in enumerate(padded)).rstrip()


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Each row as a line of CSV, with its line end."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(for_spreadsheet, row))
        yield line.getvalue()


def render(tables: Sequence[Table], format: str) -> str:
    """Tables as "table", "json" (each a list of objects, by title) or "csv" (one after another, under their titles)."""
    if format == "json":
        listed = {table.title: [dict(zip(table.columns, row, strict=True)) for row in table.rows] for table in tables}
        return for_terminal(json.dumps(listed, indent=2, ensure_ascii=False)) + "\n"
    if format == "csv":
        titled = len(tables) > 1
        return "\r\n".join("".join(csv_lines([*[[t.title]] * titled, t.columns, *t.rows])) for t in tables)
    return "\n".join("\n".join([*filter(None, [t.title]), *table_lines(t.columns, t.rows), ""]) for t in tables)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _cell(value: object, most: int | None) -> str:
    text = "" if value is None else for_terminal(" ".join(str(value).split()))
    return text[: most - 1] + "…" if most and len(text) > most else text


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, wcswidth(text))
