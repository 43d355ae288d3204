"""Turns the fields of a time expression into typed literals, and relative ones into dates."""

from collections.abc import Mapping
from datetime import date, time, timedelta

from pyoxigraph import Literal, NamedNode

from ontology.namespaces import XSD

Fields = Mapping[str, str]

_RELATIVE = {"days_ahead", "weekday", "period"}
_ROMAN = {"i": 1, "v": 5, "x": 10}
_LEAP_YEAR = 2000
_LATEST_SHORT_YEAR = 2035
_LONGEST_ACROSS_CENTURIES = 20


def normalise(fields: Fields, issued: date | None) -> dict[str, Literal] | None:
    """The `time`, and for a period also `until`. None for 31 April, or for "today" in an undated document."""
    try:
        if _RELATIVE & fields.keys():
            return {"time": _relative(fields, issued)} if issued else None
        if years := _years(fields):
            return {"time": _year(years[0]), "until": _year(years[1])} if years[0] < years[1] else None
        if "era" in fields:
            return {"time": _year(_before_christ(int(fields["year"])))}
        return {"time": _absolute(fields, issued)}
    except (ValueError, OverflowError):
        return None


def _years(fields: Fields) -> tuple[int, int] | None:
    """The first and last year of a century, a decade or a range."""
    if century := fields.get("century"):
        number = int(century) if century.isdigit() else _roman(century)
        first, last = number * 100 - 99, number * 100
        return (_before_christ(last), _before_christ(first)) if "era" in fields else (first, last)
    if decade := fields.get("decade") or fields.get("decade_word"):
        first = int(decade) if len(decade) == 4 else 1900 + int(decade)
        return first, first + 9
    if not (ending := fields.get("last_year")):
        return None
    first = int(fields["year"])
    if "era" in fields:
        return _before_christ(first), _before_christ(int(ending))
    last = int(fields["year"][: -len(ending)] + ending)
    # "1999-00" and "1998–02" end in the next century, but "1998-02" may be February.
    if (ending == "00" or "dash" in fields) and len(ending) == 2 and last + 100 - first <= _LONGEST_ACROSS_CENTURIES:
        last += 100
    return first, last


def _before_christ(year: int) -> int:
    """1 BC is the year 0: https://www.w3.org/TR/xmlschema11-2/#dateTime."""
    return 1 - year


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(
        -value if value < following else value for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def _absolute(fields: Fields, issued: date | None) -> Literal:
    year = int(fields["year"]) if "year" in fields else None
    if short := fields.get("short_year"):
        year = 2000 + int(short) if 2000 + int(short) <= _LATEST_SHORT_YEAR else 1900 + int(short)
    month = int(fields.get("month") or fields.get("short_month") or fields.get("month_number") or 0)
    day = int(fields.get("day") or fields.get("day_word") or 0)
    if holiday := fields.get("holiday"):
        month, day = map(int, holiday.split("-"))
    if month and not year and issued:
        year = _implied_year(month, day or 15, _direction(fields), issued)
    if month and day:
        known = date(year or _LEAP_YEAR, month, day)
        return _dated(known, fields) if year else _literal(f"--{known:%m-%d}", "gMonthDay")
    if month:
        return _literal(f"{year:04}-{month:02}", "gYearMonth") if year else _literal(f"--{month:02}", "gMonth")
    if day:
        return _literal(f"---{day:02}", "gDay")
    return _literal(_clock(fields), "time") if year is None else _year(year)


def _implied_year(month: int, day: int, direction: int, issued: date) -> int:
    """The year of "last May" or "next May", or else the one that puts a day closest to the date of issue."""
    if direction:
        return issued.year + (0 if (month - issued.month) * direction > 0 else direction)
    months_ahead = month - issued.month + (day - issued.day) / 31
    return issued.year - round(months_ahead / 12)


def _direction(fields: Fields) -> int:
    return int(fields.get("direction") or fields.get("direction_after") or 0)


def _relative(fields: Fields, issued: date) -> Literal:
    direction = _direction(fields)
    if "weekday" in fields:
        ahead = (int(fields["weekday"]) - issued.isoweekday()) % 7
        if "direction" in fields or "direction_after" in fields:
            # "This Friday" is the coming one, unless it was yesterday.
            days = {1: ahead or 7, 0: (ahead + 1) % 7 - 1, -1: ahead - 7}[direction]
        else:
            days = -(-ahead % 7)  # reports speak of the past, so a bare "Monday" is the latest one
        return _dated(issued + timedelta(days), fields)
    if "days_ahead" in fields:
        return _dated(issued + timedelta(int(fields["days_ahead"])), fields)
    count = fields.get("count") or fields.get("count_word")
    steps = -int(count) if count else direction
    if fields["period"] == "year":
        return _year(issued.year + steps)
    if fields["period"] == "month":
        year, month = divmod(issued.year * 12 + issued.month - 1 + steps, 12)
        return _literal(date(year, month + 1, 1).isoformat()[:7], "gYearMonth")
    return _dated(issued + timedelta(steps * (7 if fields["period"] == "week" else 1)), fields)


def _dated(day: date, fields: Fields) -> Literal:
    if "hour" not in fields:
        return _literal(str(day), "date")
    day += timedelta(int(fields["hour"]) // 24)  # 24:00 is the start of the next day
    return _literal(f"{day}T{_clock(fields)}", "dateTime")


def _clock(fields: Fields) -> str:
    hour = int(fields["hour"])
    if "half" in fields and hour <= 12:
        hour = hour % 12 + (12 if fields["half"] == "pm" else 0)
    clock = time(hour % 24, int(fields.get("minute", 0)), int(fields.get("second", 0)))
    return clock.isoformat() + fields.get("zone", "").upper()


def _year(year: int) -> Literal:
    return _literal(f"{year:04}" if year >= 0 else f"{year:05}", "gYear")


def _literal(value: str, datatype: str) -> Literal:
    return Literal(value, datatype=NamedNode(XSD + datatype))
