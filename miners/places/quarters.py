"""A name that a text calls a quarter means no town of that name far from the cities that the text names."""

from dataclasses import replace
from typing import TYPE_CHECKING

from miners.places.names import Names
from miners.places.text import Text
from ontology.gazetteer import Entry, shipped
from ontology.place import distance_km

if TYPE_CHECKING:
    from miners.places.matching import Match

_CITY = 50_000
"""With a place this large, "bairro de Lisboa" means a quarter of it."""
_WITHIN_KM = 30


def confine_quarters(matches: list["Match"], text: Text, names: Names) -> list["Match"]:
    """Leave each such name only the senses that are quarters or lie by a named city, and drop it if it has none."""
    phrases = names.forms.quarters
    called = {
        match.name.key
        for match in (matches if phrases else ())
        if not phrases.isdisjoint(text.key(max(0, match.first - length), match.first) for length in (1, 2))
        and text.runs_on(match.first)
        and all(sense.entry.size < _CITY for sense in match.name.senses)
    }
    if not called:
        return matches
    others = {sense.entry for match in matches if match.name.key not in called for sense in match.name.senses[:3]}
    cities = [entry.point for entry in others if entry.kind == "Settlement" and entry.size >= _CITY]
    if not cities:
        return matches
    confined = {}
    for name in {match.name for match in matches if match.name.key in called}:
        senses = tuple(sense for sense in name.senses if _fits(sense.entry, cities))
        confined[name] = replace(name, senses=senses)
    for match in matches:
        match.name = confined.get(match.name, match.name)
    return [match for match in matches if match.name.senses]


def _fits(entry: Entry, cities: list[tuple[float, float]]) -> bool:
    parent = shipped().row(entry.parent)
    is_quarter = parent is not None and shipped().entry(parent).kind == "Settlement"
    return is_quarter or any(distance_km(entry.point, city) < _WITHIN_KM for city in cities)
