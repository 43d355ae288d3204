"""A table of typed columns as text, CSV, JSON Lines, GeoJSON (RFC 7946) or Parquet, streamed."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple

from kb.export.tables import WIDEST_CELL_ON_SCREEN, for_spreadsheet, table_lines
from ontology.errors import Error

_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
"""Where a spreadsheet takes a semicolon or a tab for the separator, what follows one unquoted could be a formula."""
_json = json.JSONEncoder(ensure_ascii=False).encode


class Dataset(NamedTuple):
    """A table whose rows can be read once."""

    columns: Mapping[str, str]
    """By name, the type: string, list (of strings), integer, float, boolean, date, time or local time."""
    rows: Iterable[Sequence[Any]]
    """Dates and times are text in ISO 8601, and an empty cell is None."""


def write(dataset: Dataset, file: IO[bytes], format: str) -> None:
    if format == "parquet":
        if file.isatty():
            raise Error("Parquet is not text: name a file with -o")
        from kb.export.arrow import write_parquet

        write_parquet(dataset, file)
        return
    if format == "geojson":
        if not {"lat", "lon"} <= dataset.columns.keys():
            raise Error("this table has no points for GeoJSON: `places`, `documents` and `mentions` do")
        lines = geojson_lines(_records(dataset), "lon", "lat")
    elif format == "jsonl":
        lines = (_json(record) + "\n" for record in _records(dataset))
    elif format == "csv":
        lines = _csv_lines(dataset)
    else:
        rows = ([_joined(value) for value in row] for row in dataset.rows)
        most = WIDEST_CELL_ON_SCREEN if file.isatty() else None
        lines = (f"{line}\n" for line in table_lines(list(dataset.columns), rows, most=most))
    for line in lines:
        file.write(line.encode())


def geojson_lines(records: Iterable[dict[str, Any]], longitude: str, latitude: str) -> Iterator[str]:
    """A feature for each record, at the point in two of its fields, or with no geometry."""
    yield '{"type": "FeatureCollection", "features": ['
    for number, record in enumerate(records):
        point = [record.pop(longitude), record.pop(latitude)]
        geometry = None if None in point else {"type": "Point", "coordinates": point}
        yield (",\n" if number else "\n") + _json({"type": "Feature", "geometry": geometry, "properties": record})
    yield "\n]}\n"


def _records(dataset: Dataset) -> Iterator[dict[str, Any]]:
    floats = [name for name, kind in dataset.columns.items() if kind == "float"]
    for row in dataset.rows:
        record = dict(zip(dataset.columns, row, strict=True))
        # JSON has no infinity and no NaN.
        yield record | {name: None for name in floats if record[name] and not math.isfinite(record[name])}


def _csv_lines(dataset: Dataset) -> Iterator[str]:
    """RFC 4180. The standard library's writer takes a character at a time, which is slow for whole texts."""
    yield ",".join(map(_csv_cell, dataset.columns)) + "\r\n"
    for row in dataset.rows:
        yield ",".join(map(_csv_cell, row)) + "\r\n"


def _csv_cell(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return _csv_cell(_joined(value)) if isinstance(value, list) else str(value).lower()
    value = str(for_spreadsheet(value))
    return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES.search(value) else value


def _joined(value: object) -> object:
    return "; ".join(value) if isinstance(value, list) else value
