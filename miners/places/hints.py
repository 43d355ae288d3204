"""Where a page says that it is: its country domain, its language and vocabulary, its GeoTags and its postal address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from miners.places.areas import Area, areas_of, cells_at
from miners.places.names import Names
from miners.places.patterns import area_of, holders
from miners.places.text import Text
from ontology.gazetteer import Entry, shipped
from ontology.spelling import name_key

_BY_LANGUAGE = 0.4
_BY_VARIETY = 0.7
_BY_SIGNS = 0.5, 0.8, 0.9
"""For one word of a country's local affairs, for two, and for more."""
_BY_DOMAIN = 0.9
_DECLARED = 0.9
_POINT = re.compile(r"(-?\d{1,2}(?:\.\d+)?);(-?\d{1,3}(?:\.\d+)?)")
_SOLD_ABROAD = {"AI", "CC", "FM", "GG", "IO", "LY", "ME", "SH", "TK", "TO", "TV", "WS"}
_OTHER_DOMAINS = {"UK": "GB", "GOV": "US", "EDU": "US", "MIL": "US"}
_MOST_PARTS = 6


@dataclass(frozen=True)
class Hints:
    url: str = ""
    declared_places: tuple[str, ...] = ()
    """The values of `kb:declaredPlace`: "41.15;-8.61", "PT-13" or "Porto, Norte, PT"."""


def domain_country(url: str) -> str | None:
    """The ISO code of the country that a URL's top-level domain belongs to, unless it is sold to all, as .io is."""
    domain = (urlsplit(url).hostname or "").rstrip(".").rpartition(".")[2].upper()
    code = _OTHER_DOMAINS.get(domain, domain)
    return code if len(code) == 2 and code not in _SOLD_ABROAD and code in shipped().rows_by_code else None


def hinted_areas(hints: Hints, language: str, names: Names, text: Text) -> dict[Area, float]:
    """For each area that is hinted at, the chance that the page deals with it."""
    chances: dict[Area, float] = {part: _BY_VARIETY for part in language.split("-")[1:] if part in names.rules.home}
    for country, signs in names.rules.signs.items():
        if found := len(signs & text.vocabulary):
            chances[country] = max(chances.get(country, 0), _BY_SIGNS[min(found, len(_BY_SIGNS)) - 1])
    if domain := domain_country(hints.url):
        chances[domain] = _BY_DOMAIN
    for declared in hints.declared_places:
        chances |= dict.fromkeys(_declared_areas(declared, names), _DECLARED)
    # The surer the page's own country is, the less likely are the others that speak its language.
    return dict.fromkeys(names.rules.home, _BY_LANGUAGE * (1 - max(chances.values(), default=0))) | chances


def _declared_areas(declared: str, names: Names) -> Iterator[Area]:
    if point := _POINT.fullmatch(declared):
        yield from cells_at((float(point[1]), float(point[2])))
        return
    # An address goes from the small to the large, so each part must lie within the one after it.
    place: Entry | None = None
    for part in reversed(declared.split(",")[-_MOST_PARTS:]):
        within = (
            entry for entry in _entries(part.strip(), place, names) if not place or area_of(place) in holders(entry)
        )
        place = next(within, place)
    if place:
        yield from (area for area, _ in areas_of(place))


def _entries(part: str, above: Entry | None, names: Names) -> Iterator[Entry]:
    gazetteer = shipped()
    if (row := gazetteer.rows_by_code.get(f"{above.country}-{part}" if above else part)) is not None:
        yield gazetteer.entry(row)
    if name := (above is None and names.postal_region(part)) or names.place_name(name_key(part)):
        yield from (sense.entry for sense in name.senses)
