"""The tagger's people and organisations as entities, each organisation with the place that the text gives it."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter
from pathlib import Path

from miners.entities.entity import Entity, PlaceName
from miners.entities.identity import Identity
from miners.names.tags import ORGANIZATION, Tag
from ontology.gazetteer import shipped

SEATS = Path(__file__).with_name("seats.toml")

_ABBREVIATION = re.compile(r" ?\( ?([A-Z][\w&-]{1,9}) ?\)")
_NEVER = "(?!)"


def named_entities(
    text: str, language: str, identities: Mapping[Tag, Identity], places: Sequence[PlaceName]
) -> Iterator[Entity]:
    """The places are in the order of the text. The first one given for an organisation holds for all its mentions."""
    seats: dict[str, str] = {}
    for tag, identity in identities.items():
        if tag.kind == ORGANIZATION and identity.iri not in seats:
            abbreviation = _ABBREVIATION.match(text, tag.end)
            if place := _place_of(tag, abbreviation.end() if abbreviation else tag.end, text, language, places):
                seats[identity.iri] = place
    for tag, identity in identities.items():
        details = {"confidence": tag.confidence, "entity": identity.iri, "place": seats.get(identity.iri)}
        yield Entity(tag.kind, tag.start, tag.end, details)


def _place_of(name: Tag, end: int, text: str, language: str, places: Sequence[PlaceName]) -> str | None:
    """The place in "X, based in Leeds", in the name itself, in "X in Leeds", or in "Leeds-based X"."""
    leads_on, leads_back = _patterns(language)
    first, stop, after = (bisect_left(places, at, key=attrgetter("start")) for at in (name.start, name.end, end))
    link = leads_on.fullmatch(text, end, places[after].start) if after < len(places) else None
    if link and link["seat"]:
        return places[after].place
    if inner := [mention.place for mention in places[first:stop] if _is_seat_in(name, mention)]:
        return inner[-1]
    if link and " " in text[name.start : name.end]:  # "Mercy Hospital in Leeds" is there, but not "Google in Leeds"
        return places[after].place
    if first and leads_back.fullmatch(text, places[first - 1].end, name.start):
        return places[first - 1].place
    return None


def _is_seat_in(name: Tag, mention: PlaceName) -> bool:
    """A place says nothing of the seat if it is all of the name, as in "Ford", or is in no country, as an ocean is."""
    if not mention.place or (mention.start, mention.end) == (name.start, name.end):
        return False
    row = shipped().row(mention.place)
    return row is None or bool(shipped().place(row).country_code)


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    table = tomllib.loads(SEATS.read_text("utf-8")).get(language, {})
    return re.compile(table.get("after", _NEVER)), re.compile(table.get("before", _NEVER))
