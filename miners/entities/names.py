"""The tagger's people and organisations as entities, each organisation with the place that the text gives it."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path

from miners.entities.entity import Entity, PlaceName
from miners.names.tags import ORGANIZATION, Tag

SEATS = Path(__file__).with_name("seats.toml")

_ABBREVIATION = re.compile(r" ?\( ?([A-Z][\w&-]{1,9}) ?\)")
_NEVER = "(?!)"


def named_entities(text: str, language: str, tags: Sequence[Tag], places: Sequence[PlaceName]) -> Iterator[Entity]:
    """Both are in the order of the text. A place holds for all mentions of a name, and of its acronym in brackets."""
    seats: dict[str, str] = {}
    for tag in tags:
        if tag.kind == ORGANIZATION:
            abbreviation = _ABBREVIATION.match(text, tag.end)
            if place := _place_of(tag, abbreviation.end() if abbreviation else tag.end, text, language, places):
                for name in (text[tag.start : tag.end], *(abbreviation.groups() if abbreviation else ())):
                    seats.setdefault(name.casefold(), place)
    for tag in tags:
        seat = seats.get(text[tag.start : tag.end].casefold()) if tag.kind == ORGANIZATION else None
        yield Entity(tag.kind, tag.start, tag.end, {"confidence": tag.confidence, "place": seat})


def _place_of(name: Tag, end: int, text: str, language: str, places: Sequence[PlaceName]) -> str | None:
    """The place in "X, based in Leeds", in the name itself, in "X in Leeds", or in "Leeds-based X"."""
    leads_on, leads_back = _patterns(language)
    first, stop, after = (bisect_left(places, at, key=attrgetter("start")) for at in (name.start, name.end, end))
    link = leads_on.fullmatch(text, end, places[after].start) if after < len(places) else None
    if link and link["seat"]:
        return places[after].place
    if inner := [mention.place for mention in places[first:stop] if mention.place]:
        return inner[-1]
    if link and " " in text[name.start : name.end]:  # "Mercy Hospital in Leeds" is there, but not "Google in Leeds"
        return places[after].place
    if first and leads_back.fullmatch(text, places[first - 1].end, name.start):
        return places[first - 1].place
    return None


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    table = tomllib.loads(SEATS.read_text("utf-8")).get(language, {})
    return re.compile(table.get("after", _NEVER)), re.compile(table.get("before", _NEVER))
