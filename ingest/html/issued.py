"""A page's date of publication."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import chain
from math import inf

from ingest.html import rules
from ingest.html.byline_area import BylineArea
from ingest.html.layout import Box
from ingest.html.meta import Meta
from ingest.html.written_dates import dates_in, read_date
from ingest.issue_dates import is_after_capture

_IN_PATH = re.compile(r"(?<![\d=])((?:199|20[0-4])\d)([-/]?)([01]\d)\2([0-3]\d)(?!\d)")
_IN_SCRIPT = re.compile(
    r"""(?:ublish(?:ed)?_?(?:[dD]ate|[aA]t|[tT]ime)?|ub_?[dD]ate)\\?["']?\s?:\s?\\?["'](\d[^"'\\]{7,40})"""
)
_EITHER_ORDER = re.compile(r"\d\d?/\d\d?/")
_SLASHED = re.compile(r"/(?<=\d/)(\d\d?)/(?:19|20)\d\d(?![\d/])")
_CREATED = "[itemprop~=dateCreated], [property*=dc]:is({})".format(
    ", ".join(f"[property~='{dc}:{name}']" for dc in ("dc", "dct", "dcterms") for name in ("issued", "created", "date"))
)
_MOST_ITEMS = 20
_AFTER_DATELINE = re.compile(r"\)?\s*[-–—|:/„“]\s?\D")
_DIGITS = re.compile(r"\d\d\d\d|\d[./]\d\d")
_DATED = ", ".join(["time", rules.selector("date_classes", "[class*='PHRASE' i]"), "[id*=date i]"])
_DAY_FIRST, _MONTH_FIRST = "en-gb", "en-us"
_LONGEST_LINE = 200
# These are added to a date's distance from the headline.
_UNMARKED = 100
_UPDATE = 3000
_UNDER = 150
_FAR = 2500
_BARE = 25  # the most characters beside a date on a line that is about nothing else
_NEAR = 600  # a shown date this near the headline is trusted above a vague one in a META tag
_DATELINE = 50  # characters at the start of a paragraph


def date_language(declared: str | None, meta: Meta, text: str) -> str:
    """The language tag by which to read a page's dates, which for English also settles whether 04/03 is in March."""
    tag = (declared or "").lower().replace("_", "-")
    if tag.partition("-")[0] not in ("en", ""):
        return tag
    pairs = [(text[max(0, match.start() - 2) : match.start()], match[1]) for match in _SLASHED.finditer(text)]
    day_first = sum((first.isdecimal() and int(first) > 12) - (int(second) > 12) for first, second in pairs)
    if day_first:
        return _DAY_FIRST if day_first > 0 else _MONTH_FIRST
    if tag and meta.host.rpartition(".")[2] in rules.phrases("day_first_domains"):
        return _DAY_FIRST
    regional = (value.lower().replace("_", "-") for value in meta.values("language"))
    return next((value for value in regional if value.startswith("en-")), tag) if tag == "en" else tag


def find_issued(area: BylineArea, meta: Meta, url: str, language: str) -> date | None:
    """The page's date of publication."""
    return _best(area, meta, url, language, None)


def find_issued_by(
    captured: datetime, found: date, area: BylineArea, meta: Meta, url: str, language: str
) -> date | None:
    """In place of a date that is after the capture, the same with day and month swapped, or else the next best."""
    other_order = _DAY_FIRST if language in rules.phrases("month_first") else _MONTH_FIRST
    swapped = _best(area, meta, url, other_order, None)
    if swapped and _is_swapped(found, swapped) and not is_after_capture(swapped, captured):
        return swapped
    return _best(area, meta, url, language, captured)


def _best(area: BylineArea, meta: Meta, url: str, language: str, captured: datetime | None) -> date | None:
    """The date that the page states for machines, else the one in its URL, else one shown near its headline."""

    def read(values: Iterable[str]) -> list[tuple[date, str]]:
        days = ((read_date(value, language), value) for value in values)
        return [(day, value) for day, value in days if day and not is_after_capture(day, captured)]

    def local(reach: float) -> Iterator[date]:
        days = chain(_in_url(url), _shown(area, language, reach))
        return (day for day in days if not is_after_capture(day, captured))

    stated = read([*meta.values("issued"), *meta.stated("datePublished")])
    stated = stated or read(_in_items(area, "[itemprop~=datePublished]")) or read(_in_items(area, _CREATED))
    if not stated:
        stated = read([*meta.values("date"), *meta.stated("dateCreated")])
        if stated and (shown := next(local(_NEAR), None)) and _day(shown) != _day(stated[0][0]):
            return shown
    if not stated:
        if shown := next(chain(local(_NEAR), local(inf)), None):
            return shown
        rest = read(chain(_in_scripts(area), meta.values("modified"), meta.stated("dateModified")))
        return rest[0][0] if rest else None
    first, spelling = stated[0]
    if _EITHER_ORDER.match(spelling):  # a server may write 11/01 in its own order, and not in that of the page
        shown = next(local(inf), first)
        return shown if _is_swapped(first, shown) else first
    if isinstance(first, datetime) and first.utcoffset() == timedelta(0):
        first = _in_own_zone(first, [day for day, _ in stated], local(_NEAR))
    # A page that was moved or imported states the day of that, and goes on showing the day it was written.
    shown = _under_headline(area, language)
    is_earlier = shown and _day(shown) < _day(first) and not _is_swapped(first, shown)
    return shown if is_earlier and _day(first) not in map(_day, local(_FAR)) else first


def _day(moment: date) -> date:
    return date(moment.year, moment.month, moment.day)


def _is_swapped(one: date, other: date) -> bool:
    return (one.year, one.day, one.month) == (other.year, other.month, other.day)


def _under_headline(area: BylineArea, language: str) -> date | None:
    """The first date that follows the headline on a line with no label or other words."""
    for block in area.under_headline(_UNDER) if area.headline else ():
        line = area.layout.text[block.start : block.end] if block.size < _LONGEST_LINE else ""
        for day, start, end in dates_in(line, language):
            is_bare = block.size - (end - start) < _BARE and not line[:start].rstrip().endswith(":")
            return day if is_bare and not area.is_in_comment(block.box) else None
    return None


def _in_own_zone(moment: datetime, stated: list[date], local: Iterator[date]) -> date:
    """A time that is stated in UTC, or the day that the publisher shows if its own zone makes that another."""
    for other in stated:
        if isinstance(other, datetime) and other.utcoffset() and other == moment:
            return other
    possible = {(moment + timedelta(hours=hours)).date() for hours in (-8, 10)} - {moment.date()}
    shown = next(local, None) if possible else None
    return shown if shown and _day(shown) in possible else moment


def _in_items(area: BylineArea, selector: str) -> Iterator[str]:
    """The value of the first such microdata or RDFa property that is not a comment's."""
    for item in area.tree.select(selector)[:_MOST_ITEMS]:
        if item.closest("body") and not area.is_in_comment(area.layout.box_around(item)):
            yield item.attr("content") or item.attr("datetime") or item.text
            return


def _in_url(url: str) -> Iterator[date]:
    if (match := _IN_PATH.search(url)) and (day := read_date(match[1] + match[3] + match[4], "")):
        yield day


def _in_scripts(area: BylineArea) -> Iterator[str]:
    for script in area.tree.select("script"):
        if match := _IN_SCRIPT.search(script.text, 0, 20_000):
            yield match[1]


def _shown(area: BylineArea, language: str, reach: float) -> Iterator[date]:
    """The visible dates, the nearest to where a byline belongs first."""
    found = [*_marked_dates(area, language, reach), *_dates_on_lines(area, language, reach)]
    for distance, day, box in sorted(found, key=lambda one: one[0]):
        if distance < reach and not area.is_in_comment(box):
            yield day


def _marked_dates(area: BylineArea, language: str, reach: float) -> Iterator[tuple[int, date, Box]]:
    text = area.layout.text
    for box in area.layout.boxes_of(area.tree.select(_DATED)):
        if box.end - box.start < _LONGEST_LINE and area.distance(box.start) < reach:
            value = box.element.attr("datetime") or box.element.attr("title") or ""
            written = (day for day, _, _ in dates_in(text[box.start : box.end], language))
            if day := read_date(value, language) or next(written, None):
                classes = box.element.attr("class") or ""
                label = text[max(0, box.start - 20) : box.start + 20]
                is_update = "publish" not in classes and _tells_of_update(f"{classes} {label}")
                yield area.distance(box.start) + _UPDATE * is_update, day, box


def _dates_on_lines(area: BylineArea, language: str, reach: float) -> Iterator[tuple[int, date, Box]]:
    """The dates on short lines and in datelines, but not those in sentences, which the text only talks about."""
    text = area.layout.text
    for block in area.blocks_within(reach - _UNMARKED):
        if block.size < _LONGEST_LINE and _DIGITS.search(text, block.start, block.end):
            line = text[block.start : block.end]
            for day, start, end in dates_in(line, language):
                is_sentence = line.endswith(".") and block.size - (end - start) > 30
                if is_sentence and not _tells_of_publishing(line) and not _is_dateline(line, start, end):
                    break
                is_update = _tells_of_update(line[max(0, start - 25) : start])
                yield area.distance(block.start) + _UNMARKED + 3 * block.size + _UPDATE * is_update, day, block.box
        elif block.size >= _LONGEST_LINE and (distance := area.distance(block.start)) < _NEAR:
            line = text[block.start : block.start + _DATELINE]
            for day, start, end in dates_in(line, language):
                if _is_dateline(line, start, end):
                    yield distance + _NEAR, day, block.box


def _is_dateline(line: str, start: int, end: int) -> bool:
    """Whether a date is set off at the start of a paragraph, as in "Porto, 4 March 2014 - The river rose"."""
    return end < _DATELINE and (bool(_AFTER_DATELINE.match(line, end)) or (start == 0 and line[end : end + 1] == "\n"))


def _tells_of_update(text: str) -> bool:
    return bool(rules.pattern("updated", "PHRASE").search(text))


def _tells_of_publishing(text: str) -> bool:
    return bool(rules.pattern("published", "PHRASE").search(text))
