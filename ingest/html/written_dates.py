"""Dates as pages write them: "2026-09-14T08:30Z", "14.09.2026", "Sept. 14th, 2026", "14 de setembro de 2026"."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache

from ingest.html import rules

# What a field that was never set reads as, on one system or another.
UNSET_DATES = frozenset({*(date(year, 1, 1) for year in (1, 101, 1601, 1900, 1904, 1970)), date(1969, 12, 31)})

_TRIED_IF_UNDECLARED = ("it", "nl", "pl", "ru", "tr", "uk")
_NAME = r"[^\W\d_]{3,14}"
_ORDINAL, _BEFORE_MONTH, _BEFORE_YEAR = map(rules.any_of, ("ordinals", "before_month", "before_year"))
_DATE = re.compile(
    rf"""(?<!\d)(?:
        (?P<y1>[12]\d\d\d) (?:[-/]|\.\ ?|\s?[年년]\s?) (?P<m1>\d\d?) (?:[-/]|\.\ ?|\s?[月월]\s?) (?P<d1>\d\d?)
      | (?<![.\-/]) (?P<a2>\d\d?) (?P<mark>[-/]|\.\ ?) (?P<b2>\d\d?) (?P=mark) (?P<y2>[12]\d\d\d|\d\d(?![.\-/]\d))
      | (?P<d3>\d\d?) {_ORDINAL}? [.,]? [\s\-/]? (?:{_BEFORE_MONTH}\ )? (?P<m3>{_NAME}) \.?,? [\s\-/]
        (?:{_BEFORE_YEAR}\ )? (?P<y3>[12]\d\d\d)
      | \b(?P<m4>{_NAME}) \.?\s (?P<d4>\d\d?) {_ORDINAL}? (?:,\s?|\s) (?:{_BEFORE_YEAR}\ )? (?P<y4>[12]\d\d\d)
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_TIME = re.compile(
    r"[T ]\s?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?!\d|:|\s?[ap]\.?m)"
    r"\s?(?:(Z|UTC|GMT)?([+-])(\d\d):?(\d\d)?|(Z|UTC|GMT))?",
    re.IGNORECASE,
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T.*|\d{4}|\d{6})?")
_SINCE_1970 = re.compile(r"(1\d{9})(?:\d{3})?")


def read_date(value: str, language: str) -> date | None:
    """The date in a value meant for machines, as a `datetime` where it gives a time of day."""
    value = value.strip()[:100]
    if match := _SINCE_1970.fullmatch(value):
        return datetime.fromtimestamp(int(match[1]), UTC)
    if match := _COMPACT.fullmatch(value):
        value = "-".join(match.groups())
    for day, _, end in dates_in(value, language):
        return _with_time(day, value, end)
    return None


def dates_in(text: str, language: str) -> Iterator[tuple[date, int, int]]:
    """Each date in a text with its start and end, where the language's tag decides whether 3/4/2026 is in March."""
    for match in _DATE.finditer(text):
        try:
            day = date(*_numbers(match, language))
        except (KeyError, ValueError):
            continue
        if day not in UNSET_DATES:
            yield day, match.start(), match.end()


def is_month_or_weekday(word: str) -> bool:
    """Whether a word names one in a language that has rules."""
    from babel import Locale, localedata

    word = word.lower()
    known = filter(localedata.exists, rules.languages())
    return word in _months("en") or any(
        word in map(str.lower, Locale(code).days["format"]["wide"].values()) for code in known
    )


def _numbers(match: re.Match[str], language: str) -> tuple[int, int, int]:
    if match["y1"]:
        return int(match["y1"]), int(match["m1"]), int(match["d1"])
    if match["y2"]:
        day, month, year = int(match["a2"]), int(match["b2"]), int(match["y2"])
        if year < 100:
            if len(match["a2"] + match["b2"]) < 4 and match["mark"] != "/":
                raise ValueError("more likely the number of a version")
            year += 2000 if year < 70 else 1900
        if month > 12 or (day <= 12 and match["mark"][0] != "." and language in rules.phrases("month_first")):
            day, month = month, day
        return year, month, day
    name = (match["m3"] or match["m4"]).lower()
    month = _months(language.partition("-")[0])[name]
    return int(match["y3"] or match["y4"]), month, int(match["d3"] or match["d4"])


def _with_time(day: date, value: str, end: int) -> date:
    match = _TIME.match(value, end)
    if not match:
        return day
    hour, minute, second, _, sign, hours, minutes, universal = match.groups()
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    has_zone = (sign or universal) and offset <= timedelta(hours=14)  # the most that xsd:dateTime allows
    zone = timezone(-offset if sign == "-" else offset) if has_zone else None
    try:
        return datetime(day.year, day.month, day.day, int(hour), int(minute), int(second or 0), tzinfo=zone)
    except ValueError:
        return day


@lru_cache(maxsize=256)
def _months(language: str) -> dict[str, int]:
    """The numbers of the months, by their names and by the first three or four letters of those."""
    from babel import Locale, localedata

    months: dict[str, int] = {}
    for code in (language, *rules.languages()) if language else (*rules.languages(), *_TRIED_IF_UNDECLARED):
        if code.isascii() and code.isalpha() and len(code) <= 3 and localedata.exists(code):
            for context in Locale(code).months.values():
                for width in ("wide", "abbreviated"):
                    for number, name in context[width].items():
                        months.setdefault(name.lower().rstrip("."), number)
            for name, number in list(months.items()):
                months.setdefault(name[:3], number)
                months.setdefault(name[:4], number)
    return months
