"""Dates as spreadsheets and data sets write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from ingest.capture import read_time

Order = Literal["day first", "month first"] | None

_NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)")
_SHORT_YEAR = re.compile(r"(\d\d?[- ][^\W\d]{3,}\.?[- ])(\d\d)(?![\d:])")
_HALF_DAY = re.compile(r"(\d\d?)(:\d\d(?::\d\d)?)\s?([ap])\.?m\b\.?", re.IGNORECASE)
_SERIAL = re.compile(r"[1-7]\d{4}(?:\.\d+)?")
_SERIAL_START = datetime(1899, 12, 30)
"""Spreadsheets count days from here."""
_SINCE_1970 = re.compile(r"(\d{9}|1\d{9})(?:\d{3}|\.\d+)?")
_ADVICE = "write it like 2026-09-14 or 2026-09-14T08:30:00Z"
_ENOUGH = 1000
"""A column with no date such as 03/04/2026 in so many rows is not searched further."""


def order_of(cells: Iterable[object]) -> Order:
    """Whether a column puts the day or the month first, if the dates that can be read only one way agree."""
    orders: set[Order] = set()
    is_numeric = False
    for number, cell in enumerate(cells):
        if isinstance(cell, str) and (parts := _NUMERIC.match(cell.strip())):
            is_numeric = True
            first, second = int(parts[1]), int(parts[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                orders.add("day first" if first > 12 else "month first")
        elif number > _ENOUGH and not is_numeric:
            break
    return orders.pop() if len(orders) == 1 else None


def read_day(cell: object, order: Order, language: str = "") -> date:
    """A cell's day, as a `datetime` where it gives a time. Raises `ValueError`, whose message gives the cause."""
    try:
        found = cell if isinstance(cell, date) else _parse(" ".join(str(cell)[:100].split()), order, language)
    except OverflowError:
        found = None
    if found is None:
        raise ValueError(f"{str(cell)[:40]!r} names no day; {_ADVICE}")
    if not isinstance(found, datetime):
        return found
    if found.tzinfo is None and found.time() == time():  # spreadsheets and pandas add midnight to a day
        return found.date()
    return found.date() if abs(found.utcoffset() or timedelta()) > timedelta(hours=14) else found


def read_moment(cell: object, order: Order) -> datetime:
    """A cell's time, in UTC unless it names a zone. Raises `ValueError` as `read_day` does."""
    with suppress(ValueError, OverflowError):
        return read_time(str(cell).strip())
    try:
        return read_time(read_day(cell, order).isoformat())
    except OverflowError:
        raise ValueError(f"{str(cell)[:40]!r} is out of range; {_ADVICE}") from None


def _parse(text: str, order: Order, language: str) -> date | None:
    if _SERIAL.fullmatch(text):
        return _SERIAL_START + timedelta(seconds=round(float(text) * 86_400))
    with suppress(ValueError):
        if text.isdigit() and len(text) > len("20260914"):
            return read_time(text)
        if not _SINCE_1970.fullmatch(text):
            return datetime.fromisoformat(text)
    if seconds := _SINCE_1970.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC)
    from ingest.html.written_dates import read_date

    if parts := _NUMERIC.match(text):
        day, month = int(parts[1]), int(parts[3])
        if day != month and max(day, month) <= 12 and order is None and parts[2] != ".":
            raise ValueError(f"{text!r} may have the day or the month first, and its column does not tell; {_ADVICE}")
        if month > 12 or (day <= 12 and order == "month first"):
            day, month = month, day
        text = f"{_year(parts[4])}-{month:02}-{day:02}{parts[5].removeprefix(',')}"
    elif parts := _SHORT_YEAR.match(text):
        text = f"{parts[1]}{_year(parts[2])}{text[parts.end() :]}"
    text = _HALF_DAY.sub(lambda clock: f"{int(clock[1]) % 12 + 12 * (clock[3] in 'pP')}{clock[2]}", text)
    return read_date(text, language.lower()) or read_date(text, "")


def _year(digits: str) -> int:
    """Two digits stand for 1930 to 2029, as in spreadsheets."""
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) < 30 else 1900)
