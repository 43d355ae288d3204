"""A document for each row of a table, whatever its format."""

import json
import logging
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from urllib.parse import quote

from ingest.capture import Capture, Unreadable, is_future
from ingest.row import Json, Row
from ingest.sources import cell_dates, headings
from ingest.sources.lines import SURROGATE
from ingest.sources.reading import Origin, Reading
from ingest.urls import printable
from ontology.errors import DocumentError
from ontology.values import digest

Record = tuple[str, Mapping[str, object] | DocumentError]
"""A row's place in its file, such as "line 3", and its cells by heading."""

_log = logging.getLogger("kb")

_SAMPLE = 1000
"""So many rows show which columns a table has."""
_MOST_HELD = 10_000
"""So many bad rows at the start of a table are each reported, if a good one follows."""
_HTML = re.compile(r"\s*<(?:!doctype html|html|body|article|section|div|p|h[1-6])[\s>]", re.IGNORECASE)
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f]")
_NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-")


def read(
    records: Callable[[], Iterator[Record]],
    origin: Origin,
    reading: Reading,
    *,
    header: Iterable[str] = (),
    is_json: bool = False,
) -> Iterator[Capture | Unreadable] | None:
    """A capture for each row, or None if the table has no text and so is one document.

    `records` reads the table from its start. A table that was only found in a folder may merely list pages, so its
    rows give way to them, unless it is JSON with our own keys.
    """
    seen = dict.fromkeys(filter(None, header))
    has_text = headings.has_text(headings.match(seen, reading.columns))
    for _, cells in islice(records(), _SAMPLE):
        if not isinstance(cells, DocumentError):
            seen |= dict.fromkeys(cells)
            fields = headings.match(cells, reading.columns)
            has_text |= any(isinstance(cells[fields[name]], str) for name in ("text", "html") if name in fields)
    found = headings.match(seen, reading.columns)
    missing = [heading for field, heading in reading.columns.items() if field not in found]
    listed = ", ".join(map(repr, islice(seen, 30)))
    if seen and missing and (has_text or origin.is_source):
        return iter([Unreadable(origin.name, "no such column", f"{missing[0]!r} is not among its headings: {listed}")])
    if not has_text and (seen or (not is_json and not any(records()))):
        if origin.is_source and seen:
            hint = "%s has no text column, and is one document. For one a row, give --column text=HEADING, one of: %s"
            _log.warning(hint, printable(origin.name), listed)
        return None
    is_ours = is_json and "url" in seen and ("text" in seen or "html" in seen)
    rows = _Rows(origin, reading, is_json, is_extracted=not (origin.is_source or is_ours))
    for field in ("issued", "date", "captured"):
        if heading := found.get(field):
            column = (cells.get(heading) for _, cells in records() if not isinstance(cells, DocumentError))
            rows.orders[heading] = cell_dates.order_of(column)
    return _summarized(rows.captures(records()), origin.name)


def _summarized(results: Iterator[Capture | Unreadable], name: str) -> Iterator[Capture | Unreadable]:
    """The results, but for a table with no good row only one failure."""
    held: list[Unreadable] = []
    bad = 0
    for result in results:
        if isinstance(result, Capture):
            yield from held
            if bad > len(held):
                yield Unreadable(name, "invalid record", f"{bad - len(held):,} more bad rows follow {held[-1].where}")
            yield result
            yield from results
            return
        bad += 1
        if bad <= _MOST_HELD:
            held.append(result)
    if bad > 1:
        first = f"{held[0].where.rpartition(', ')[2]}: {held[0].detail}"
        yield Unreadable(name, held[0].cause, f"none of its {bad:,} rows can be used; {first}")
    else:
        yield from held


class _Rows:
    """Makes the captures of one table."""

    def __init__(self, origin: Origin, reading: Reading, is_json: bool, is_extracted: bool) -> None:
        self._origin, self._reading, self._is_json, self._is_extracted = origin, reading, is_json, is_extracted
        self.orders: dict[str, cell_dates.Order] = {}

    def captures(self, records: Iterator[Record]) -> Iterator[Capture | Unreadable]:
        undated, first = 0, ""
        for place, cells in records:
            where = f"{self._origin.name}, {place}"
            try:
                if isinstance(cells, DocumentError):
                    raise cells
                capture = self._capture({str(_plain(heading)): _plain(cell) for heading, cell in cells.items()})
            except DocumentError as error:
                yield Unreadable(where, error.cause, error.detail)
                continue
            except RecursionError:
                yield Unreadable(where, "too deep", "a cell is nested too deeply to be read")
                continue
            if capture is None:
                self._reading.skipped["rows without text"] += 1
                continue
            if isinstance(capture, Row) and capture.problems:
                undated, first = undated + 1, first or f"{printable(where)}: {capture.problems[0]}"
            yield self._reading.addresses.claim(capture, where, capture.url.partition("#")[2])
        if undated:
            _log.warning("%s. Rows that keep such a date only as a column: %s", first, f"{undated:,}")

    def _capture(self, cells: dict[str, object]) -> Capture | None:
        fields = headings.match(cells, self._reading.columns)
        for name, heading in list(fields.items()):  # such as "published": true
            if isinstance(cell := cells[heading], bool | bytes) or (
                isinstance(cell, list | dict) and name != "authors"
            ):
                del fields[name]
        is_dated_twice = False
        if bare := fields.pop("date", None):
            is_capture_time = self._is_json and "captured" not in fields and headings.folded(bare) == "date"
            is_dated_twice = is_capture_time and "issued" not in fields
            fields.setdefault("captured" if is_capture_time else "issued", bare)
        body, media_type = _body(cells, fields)
        url, title, language = (_line(cells.pop(fields.get(name, ""), None)) for name in ("url", "title", "language"))
        if not (body.strip() or url or title):
            return None
        authors = _authors(cells.pop(fields.get("authors", ""), None))
        issued, problems = self._issued(cells, fields.get("issued", ""), language)
        written = cells.pop(fields.get("captured", ""), None)
        captured = self._captured(written, fields.get("captured", ""))
        if captured and is_dated_twice and media_type == "text/plain":
            with suppress(ValueError):  # a year or a month alone
                issued = cell_dates.read_day(written, self.orders.get(fields["captured"]))
        capture = Capture(
            url or self._address(_line(cells.get(fields.get("id", ""))) or digest(title, body)[:20]),
            body.encode(),
            date=captured,
            media_type=media_type,
            flaw=None if body.strip() else "empty",
            is_extracted=self._is_extracted and bool(url),
        )
        if not (title or authors or issued or language or cells):
            return capture
        row = Row(**vars(capture), title=title or None, authors=authors, issued=issued, language=language or None)
        return replace(row, columns=tuple((heading, _flat(cell)) for heading, cell in cells.items()), problems=problems)

    def _issued(self, cells: dict[str, object], heading: str, language: str) -> tuple[date | None, tuple[str, ...]]:
        """The date of issue, or else the problem with it. A cell that cannot be read stays among the others."""
        cell = cells.get(heading)
        try:
            day = None if _is_blank(cell) else cell_dates.read_day(cell, self.orders.get(heading), language)
        except ValueError as error:
            return None, (f"unreadable date: {error}",)
        cells.pop(heading, None)
        return day, ()

    def _captured(self, cell: object, heading: str) -> datetime | None:
        if _is_blank(cell):
            return None
        try:
            time = cell_dates.read_moment(cell, self.orders.get(heading))
        except ValueError as error:
            raise DocumentError("invalid record", f'its "{heading}": {error}') from None
        if is_future(time):
            detail = f'its "{heading}", {str(cell)[:40]}, has not come yet, and would outrank any correction'
            raise DocumentError("future date", detail)
        return time

    def _address(self, key: str) -> str:
        """An IRI under the table's own, which does not depend on where the row stands."""
        table = self._origin.url
        url = f"{table}{'&' if '?' in table else '?'}row={quote(key, safe='')}"
        repeat = self._reading.addresses.count(url)
        return url if repeat == 1 else f"{url}&repeat={repeat}"


def _body(cells: dict[str, object], fields: Mapping[str, str]) -> tuple[str, str]:
    """Takes a row's page, or else its text, from its cells, and gives it with its media type."""
    present = [name for name in ("html", "text") if name in fields]
    if not present:
        raise DocumentError("invalid record", 'it has no string as "text" or "html"')
    name = next((name for name in present if cells[fields[name]]), present[-1])
    cell = cells.pop(fields[name])
    for other in present:
        if not cells.get(fields[other], True):
            del cells[fields[other]]
    body = "" if cell is None else str(cell)
    is_html = name == "html" or (headings.folded(fields[name]) != "text" and _HTML.match(body))
    return body, "text/html" if is_html else "text/plain"


def _plain(cell: object) -> object:
    """A cell without half a surrogate pair, and None for the NaN by which pandas marks a missing value."""
    if isinstance(cell, str):
        return SURROGATE.sub("\ufffd", cell)
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _flat(cell: object) -> object:
    if isinstance(cell, list | dict):
        return Json(_plain(json.dumps(cell, ensure_ascii=False, default=str)))
    return cell


def _line(cell: object) -> str:
    return "" if cell is None else " ".join(_CONTROL.sub(" ", str(cell)).split())


def _is_blank(cell: object) -> bool:
    return _line(cell).lower() in _NO_VALUE


def _authors(cell: object) -> tuple[str, ...]:
    """A comma parts no names: "Reis, Ana"."""
    listed = cell if isinstance(cell, list) else re.split("[;|]", cell) if isinstance(cell, str) else [cell]
    names = (_line(_plain(each.get("name", each) if isinstance(each, dict) else each)) for each in listed)
    return tuple(dict.fromkeys(filter(None, names)))
