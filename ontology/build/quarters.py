"""Makes quarters and boroughs parts of their city. GeoNames gives them only the divisions that they lie in."""

import math
import re
from collections import defaultdict
from pathlib import Path

from ontology.build.draft import Draft
from ontology.place import distance_km

_SECTION = "PPLX"
"""GeoNames' feature code for a section of a populated place."""
_LEAST_CITY = 5_000
_SPRAWLS_FROM = 1_000_000
"""A smaller city holds no quarter in another district."""
_BOROUGH_SHARE = 0.25
"""A settlement with this share of its division's estimated population is the borough itself."""


def join(places: list[Draft], dump: Path) -> None:
    """Give each quarter its city as its parent. `dump` is a GeoNames table, which has the feature codes."""
    _join_boroughs(places)
    with dump.open(encoding="utf-8") as lines:
        sections = {row[0] for row in (line.split("\t") for line in lines) if row[7] == _SECTION}
    towns = [place for place in places if place.kind == "Settlement"]
    cities, by_name = defaultdict(list), defaultdict(list)
    for town in towns:
        if town.population >= _LEAST_CITY and town.number not in sections:
            cities[town.within("Region")].append(town)
            by_name[town.within("Region"), town.name].append(town)
    for town in towns:
        region = town.within("Region")
        if not town.parent or town.parent.within("Settlement"):
            continue
        if town.number in sections:
            town.parent = _nearest(town, cities[region]) or town.parent
        elif numbered := re.match(r"(\D+) \d", town.name):  # "Paris 15 Vaugirard"
            town.parent = _nearest(town, by_name[region, numbered[1]]) or town.parent


def _nearest(quarter: Draft, cities: list[Draft]) -> Draft | None:
    """The city that the quarter lies deepest within, taking each for a circle that grows with its population."""

    def depth(city: Draft) -> float:
        radius_km = min(30, 2 + 0.012 * math.sqrt(city.population))
        return distance_km(quarter.point, city.point) / radius_km if quarter.point and city.point else math.inf

    def may_hold(city: Draft) -> bool:
        is_apart = len({quarter.within("District"), city.within("District")} - {None}) > 1
        return city.population > 2 * quarter.population and (city.population >= _SPRAWLS_FROM or not is_apart)

    city = min(filter(may_hold, cities), key=depth, default=None)
    return city if city and depth(city) <= 1 else None


def _join_boroughs(places: list[Draft]) -> None:
    by_number = {place.number: place for place in places}
    parts = defaultdict(list)
    for place in places:
        parts[place.parent].append(place)
    for line in Path(__file__).with_name("boroughs.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        number, _, pattern = line.split("\t")
        city = by_number[number]
        divisions = [p for p in parts[city.within("Region")] if p.kind == "District" and re.fullmatch(pattern, p.name)]
        if city.parent in divisions and len(divisions) > 1:
            city.parent = city.within("Region")
        for division in divisions:
            _annex(city, division, [town for town in parts[division] if town is not city])


def _annex(city: Draft, division: Draft, towns: list[Draft]) -> None:
    """A division that holds the city gives it its towns. Any other is a borough, whose largest town holds the rest."""
    holder = city
    if city.parent is not division:
        division.parent = city
        largest = max(towns, key=lambda town: town.population, default=None)
        if largest and largest.population >= _BOROUGH_SHARE * division.population:
            holder = largest
            division.aliases -= {largest.name, *largest.aliases}
    for town in towns:
        town.parent = city if town is holder else holder
