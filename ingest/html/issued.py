"""A page's date of publication."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import chain

from ingest.html import rules
from ingest.html.layout import Box
from ingest.html.meta import Meta
from ingest.html.page import Page
from ingest.html.written_dates import dates_in, read_date

_IN_PATH = re.compile(r"(?<![\d=])((?:199|20[0-4])\d)([-/]?)([01]\d)\2([0-3]\d)(?!\d)")
_IN_SCRIPT = re.compile(
    r"""(?:ublish(?:ed)?_?(?:[dD]ate|[aA]t|[tT]ime)?|ub_?[dD]ate)\\?["']?\s?:\s?\\?["'](\d[^"'\\]{7,40})"""
)
_EITHER_ORDER = re.compile(r"\d\d?/\d\d?/")
_DIGITS = re.compile(r"\d\d\d\d|\d[./]\d\d")
_DATED = ", ".join(["time", rules.selector("date_classes", "[class*='PHRASE' i]"), "[id*=date i]"])
_LONGEST_LINE = 200
# These are added to a date's distance from the headline.
_UNMARKED = 100
_UPDATE = 3000


def find_issued(page: Page, meta: Meta, url: str, language: str) -> date | None:
    """The date that the page states for machines, else the one in its URL, else one shown near its headline."""
    stated = [(day, value) for value in _stated(page, meta) if (day := read_date(value, language))]
    local = chain(_in_url(url), _shown(page, language))
    if not stated:
        return next(chain(local, _in_scripts(page, language)), None)
    first, spelling = stated[0]
    if _EITHER_ORDER.match(spelling):  # a server may write 11/01 in its own order, and not in that of the page
        shown = next(local, first)
        return shown if (shown.year, shown.day, shown.month) == (first.year, first.month, first.day) else first
    if isinstance(first, datetime) and first.utcoffset() == timedelta(0):
        return _in_own_zone(first, [day for day, _ in stated], local)
    return first


def _in_own_zone(moment: datetime, stated: list[date], local: Iterator[date]) -> date:
    """Many sites state times in UTC, where it may be another day than the one that the publisher shows."""
    for other in stated:
        if isinstance(other, datetime) and other.utcoffset() and other == moment:
            return other
    possible = {(moment + timedelta(hours=hours)).date() for hours in (-8, 10)} - {moment.date()}
    shown = next(local, None) if possible else None
    return shown if shown and date(shown.year, shown.month, shown.day) in possible else moment


def _stated(page: Page, meta: Meta) -> Iterator[str]:
    yield from meta.values("issued")
    yield from meta.stated("datePublished")
    if item := page.tree.select_one("[itemprop~=datePublished]"):
        yield item.attr("content") or item.attr("datetime") or item.text
    yield from meta.values("date")
    yield from meta.stated("dateCreated")


def _in_url(url: str) -> Iterator[date]:
    if (match := _IN_PATH.search(url)) and (day := read_date(match[1] + match[3] + match[4], "")):
        yield day


def _in_scripts(page: Page, language: str) -> Iterator[date]:
    for script in page.tree.select("script"):
        if (match := _IN_SCRIPT.search(script.text, 0, 20_000)) and (day := read_date(match[1], language)):
            yield day


def _shown(page: Page, language: str) -> Iterator[date]:
    """The visible date that is nearest to where a byline belongs, if there is one."""
    found = [*_marked_dates(page, language), *_dates_on_short_lines(page, language)]
    for _, day, box in sorted(found, key=lambda one: one[0]):
        if not page.is_in_comment(box):
            yield day
            return


def _marked_dates(page: Page, language: str) -> Iterator[tuple[int, date, Box]]:
    text = page.layout.text
    for box in page.layout.boxes_of(page.tree.select(_DATED)):
        if box.end - box.start < _LONGEST_LINE:
            value = box.element.attr("datetime") or box.element.attr("title") or ""
            written = (day for day, _, _ in dates_in(text[box.start : box.end], language))
            if day := read_date(value, language) or next(written, None):
                classes = box.element.attr("class") or ""
                label = text[max(0, box.start - 20) : box.start + 20]
                is_update = "publish" not in classes and _tells_of_update(f"{classes} {label}")
                yield page.distance(box.start) + _UPDATE * is_update, day, box


def _dates_on_short_lines(page: Page, language: str) -> Iterator[tuple[int, date, Box]]:
    """A date in a sentence is one that the text talks about, and so is not looked for."""
    text = page.layout.text
    for block in page.layout.blocks:
        if block.size < _LONGEST_LINE and _DIGITS.search(text, block.start, block.end):
            line = text[block.start : block.end]
            for day, start, end in dates_in(line, language):
                if line.endswith(".") and block.size - (end - start) > 30 and not _tells_of_publishing(line):
                    break
                is_update = _tells_of_update(line[max(0, start - 25) : start])
                yield page.distance(block.start) + _UNMARKED + 3 * block.size + _UPDATE * is_update, day, block.box


def _tells_of_update(text: str) -> bool:
    return bool(rules.pattern("updated", "PHRASE").search(text))


def _tells_of_publishing(text: str) -> bool:
    return bool(rules.pattern("published", "PHRASE").search(text))
