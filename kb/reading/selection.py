"""The selection: what a user may say to choose documents, checked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, time, timedelta
from typing import Self, TypedDict

from ontology.errors import Error

DEFAULT_KM = 50
ANY_DAY = date.min.isoformat(), date.max.isoformat()
_LONGEST = 2000


class SelectionArguments(TypedDict, total=False):
    """The keyword arguments that choose documents, with one meaning in every method that takes them."""

    collection: str | Iterable[str] | None
    site: str | Iterable[str] | None
    place: str | None
    near: tuple[float, float] | None
    km: float | None
    language: str | None
    media_type: str | None
    year: int | None
    captured: str | int | date | None
    matching: str | None


@dataclass(frozen=True)
class Selection:
    """Conditions that a document must all meet. With none, it is false, and takes in every document."""

    collections: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    """Host names, each of which takes in its subdomains."""
    place: str = ""
    near: tuple[float, float] | None = None
    km: float = DEFAULT_KM
    language: str = ""
    media_type: str = ""
    year: int | None = None
    days: tuple[str, str] | None = None
    """The first and the last day of capture, in UTC. Only a selection that has them reaches earlier versions."""
    matching: str = ""

    @classmethod
    def of(cls, given: SelectionArguments) -> Self:
        if unknown := given.keys() - SelectionArguments.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
        near, km, year = given.get("near"), given.get("km"), given.get("year")
        _check_circle(near, km)
        if year is not None and not (isinstance(year, int) and 0 < year < 10_000):
            raise Error(f"{year!r} is no year: give a number such as 2024")
        captured = given.get("captured")
        when = _text(captured.isoformat() if isinstance(captured, date) else captured)
        return cls(
            collections=_several(given.get("collection")),
            sites=tuple(map(_host, _several(given.get("site")))),
            place=_text(given.get("place")),
            near=near,
            km=DEFAULT_KM if km is None else km,
            language=_text(given.get("language")),
            media_type=_text(given.get("media_type")),
            year=year,
            days=_days(when) if when else None,
            matching=(given.get("matching") or "").strip(),
        )

    def __bool__(self) -> bool:
        return bool(self.sites) or self.is_by_capture or self.is_by_content

    @property
    def is_by_capture(self) -> bool:
        """Whether it may take some captures of a URL and leave others."""
        return bool(self.collections or self.days)

    @property
    def is_by_content(self) -> bool:
        """Whether it asks for what only a document has, so that no redirect or error meets it alone."""
        return any((self.place, self.near, self.language, self.media_type, self.year, self.matching))

    def during(self, period: str) -> Self:
        """Narrowed to those of its days that are in a year or a month."""
        (first, last), (start, end) = self.days or ANY_DAY, _span(period)
        return replace(self, days=(max(first, start), min(last, end)))

    def admits(self, when: str, collection: str | None) -> bool:
        """Whether it takes a capture of this time, day or month, in ISO 8601, and of this collection."""
        first, last = self.days or ANY_DAY
        when = when[: len(first)]
        is_in_time = first[: len(when)] <= when <= last[: len(when)]
        return is_in_time and (not self.collections or collection in self.collections)


def point(text: str) -> tuple[float, float]:
    """A latitude and a longitude as people type or paste them: `41.15,-8.61`, or `(41.15, −8.61)`."""
    try:
        latitude, longitude = map(float, re.split(r"[\s,;]+", text.replace("−", "-").strip(" ()")))
    except ValueError:
        raise Error(f"{text[:60]!r} is no point: give degrees of latitude and longitude, as in 41.15,-8.61") from None
    return latitude, longitude


def _check_circle(near: tuple[float, float] | None, km: float | None) -> None:
    if near and not (-90 <= near[0] <= 90 and -180 <= near[1] <= 180):
        raise Error(
            f"{near[0]},{near[1]} is no point on Earth: "
            "give a latitude from -90 to 90, then a longitude from -180 to 180"
        )
    if km is not None and not near:
        raise Error("a distance needs a point to measure from: give `near` (--near) with `km`")
    if km is not None and not km >= 0:
        raise Error(f"{km} is no distance: give kilometres, from 0 up")


def _text(given: object) -> str:
    text = "" if given is None else str(given).strip()
    if len(text) > _LONGEST or not "".join(text.split()).isprintable():
        raise Error(f"{text[:60]!r} cannot be a filter: it is too long, or holds characters that are no text")
    return text


def _several(given: str | Iterable[str] | None) -> tuple[str, ...]:
    return tuple(filter(None, map(_text, [given] if isinstance(given, str | int) else given or ())))


def _host(text: str) -> str:
    from ingest.urls import domains, typed_url

    host, *above = domains(typed_url(text) or "")
    if host:
        return above[0] if above and host.startswith("www.") else host
    raise Error(f"{text!r} is not a site: give a host name, such as example.org")


def _days(when: str) -> tuple[str, str]:
    """The first and the last day of a year, month or day, or of `FROM..UNTIL` with either end open."""
    start, dots, end = map(str.strip, when.partition(".."))
    first = _span(start)[0] if start else ANY_DAY[0]
    last = _span(end or start)[1] if end or not dots else ANY_DAY[1]
    if first > last:
        raise Error(f"{when!r} ends before it begins: write FROM..UNTIL, as in 2019..2021-06")
    return first, last


def _span(text: str) -> tuple[str, str]:
    from kb.reading.periods import period

    try:
        start, end = period(text)
        if start.time() == end.time() == time.min:
            return start.date().isoformat(), (end.date() - timedelta(days=1)).isoformat()
    except Error:
        pass
    raise Error(f"{text!r} is no year, month or day: write 2026, 2026-09, 2026-09-14, or a range such as 2019..2021")
