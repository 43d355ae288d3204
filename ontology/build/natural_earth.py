"""From Natural Earth: which regions touch, where regions lie, and seas, rivers, lakes, islands and mountains."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
from scipy.spatial import KDTree

from ontology.build.draft import LANGUAGES, Draft, language_of, package_file
from ontology.gazetteer import WIKIDATA
from ontology.spelling import name_key

_COUNTRIES = "cultural/ne_10m_admin_0_countries"
_DIVISIONS = "cultural/ne_10m_admin_1_states_provinces_lakes"
_SEAS = "physical/ne_10m_geography_marine_polys"
_RIVERS = "physical/ne_10m_rivers_lake_centerlines"
_LAKES = "physical/ne_10m_lakes"
_LAND = ("physical/ne_10m_geography_regions_polys", "physical/ne_10m_geography_regions_points")
_FULL_NAMES: dict[str, dict[str, tuple[str, ...]]] = {
    _RIVERS: {"en": ("{} River", "River {}"), "pt": ("Rio {}",), "es": ("Río {}",)},
    _LAKES: {"en": ("Lake {}",), "pt": ("Lago {}",), "es": ("Lago {}",)},
}
_MOST = 0.85
"""A feature is part of the smallest place that holds this share of its outline."""
Record = dict[str, Any]
Points = list[tuple[float, float]]


def _read(folder: Path, name: str) -> Iterator[tuple[Record, Points]]:
    with shapefile.Reader(folder / name) as reader:
        for item in reader.iterShapeRecords():
            if item.record and item.shape and item.shape.points:
                record = {key.lower(): value for key, value in item.record.as_dict().items()}
                yield record, [(point[1], point[0]) for point in item.shape.points]


def locate_countries(places: list[Draft]) -> None:
    """Give countries the points that reference works give them, from countryinfo."""
    countries = {place.code: place for place in places if place.kind == "Country"}
    for path in sorted(package_file("countryinfo", "countryinfo/data").glob("*.json")):
        record = json.loads(path.read_bytes())
        if (place := countries.get(record.get("ISO", {}).get("alpha2"))) and record.get("latlng"):
            place.point = record["latlng"][0], record["latlng"][1]


def join_regions(places: list[Draft], folder: Path) -> None:
    """Regions are neighbours where their outlines share a vertex. One that has a single outline gets its point."""
    divisions = [place for place in places if place.kind in ("Region", "District")]
    by_key = {key: place for place in divisions for key in (place.number, place.iso_code) if key}
    owners: defaultdict[tuple[float, float], set[Draft]] = defaultdict(set)
    for record, points in _read(folder, _DIVISIONS):
        if place := by_key.get(str(record["gn_id"])) or by_key.get(record["iso_3166_2"]):
            if place.iso_code == record["iso_3166_2"]:
                place.point = record["latitude"], record["longitude"]
            if region := place.within("Region"):
                region.point = region.point or place.point
                if country := region.parent:
                    country.point = country.point or region.point
                for point in points:
                    owners[point].add(region)
    for regions in owners.values():
        for a, b in combinations(regions, 2):
            a.borders(b)


def identify(places: list[Draft], folder: Path) -> None:
    """Give countries and divisions their Wikidata items and more names, where a code and the name both agree."""
    by_key = {key: p for p in places if p.kind != "Settlement" for key in (p.number, p.iso_code) if key}
    claims = defaultdict(list)
    for record in sorted(_records(folder, _COUNTRIES), key=lambda record: record["pop_est"]):
        if place := by_key.get(record["iso_a2_eh"]):
            claims[place] = [record]  # a country shares its code with its outlying islands
    for record in _records(folder, _DIVISIONS):
        coded = (by_key.get(key) for key in (record["iso_3166_2"], str(record["gn_id"])))
        if place := next((p for p in coded if p and p.kind != "Country" and _is_named(p, record)), None):
            claims[place].append(record)
    items = Counter(record["wikidataid"] for records in claims.values() for record in records)
    for place, (record, *others) in claims.items():
        if not others:
            _translate(place, record)
            place.wikidata = record["wikidataid"] if place.kind == "Country" or items[record["wikidataid"]] == 1 else ""
    for line in Path(__file__).with_name("wikidata.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        code, item = line.split("\t")
        by_key[code].wikidata = item


def _records(folder: Path, name: str) -> list[Record]:
    with shapefile.Reader(folder / name) as reader:
        return [{key.lower(): value for key, value in row.as_dict().items()} for row in reader.iterRecords() if row]


def _is_named(place: Draft, record: Record) -> bool:
    start = name_key(record["name_en"] or "")[:5]
    return bool(start) and any(start in name_key(n) for n in (place.name, *place.aliases, *place.translations.values()))


def _translate(place: Draft, record: Record) -> None:
    for key, name in record.items():
        if key.startswith("name_") and name and (language := language_of(key.removeprefix("name_"))):
            place.called(name, language)


def features(places: list[Draft], folder: Path) -> Iterator[Draft]:
    """The natural features that have a Wikidata item, which gives them their IRI."""
    towns = [place for place in places if place.kind == "Settlement"]
    nearest = KDTree([town.point for town in towns])
    taken = {place.name for place in places if place.kind in ("Continent", "Country", "NaturalFeature")}
    regions = {place.translations.get("en", place.name) for place in places if place.kind == "Region"}
    for source in (_SEAS, *_LAND, _LAKES, _RIVERS):
        parts = defaultdict(list)
        is_known = (taken | regions if source in _LAND else taken).__contains__
        for record, points in _read(folder, source):
            if record["wikidataid"] and record["name_en"] and not is_known(record["name_en"]):
                parts[record["wikidataid"]].append((record, points))
        for item in sorted(parts.keys() - taken):
            taken.add(item)
            outline = [point for _, points in parts[item] for point in points]
            place = _feature(min((record for record, _ in parts[item]), key=lambda r: r["scalerank"]), source)
            place.point = outline[len(outline) // 2] if source == _RIVERS else _centre(outline)
            if source != _SEAS:
                near = nearest.query(outline[:: len(outline) // 100 + 1])[1]
                place.parent = _holder([towns[n] for n in near])
            yield place


def _feature(record: Record, source: str) -> Draft:
    place = Draft(WIKIDATA + record["wikidataid"], record["name_en"], "NaturalFeature", estimated=True)
    # The rank is the map scale at which a feature shows: 0 for an ocean, 9 for a small river.
    place.population = int(10 ** ((7 if source == _SEAS else 6.3) - 0.3 * min(record["scalerank"], 9)))
    for tag in LANGUAGES:
        if name := record[f"name_{tag}"]:
            place.translations[tag] = name
            for form in _FULL_NAMES.get(source, {}).get(tag, ()):
                if form.format("").strip().lower() not in name.lower().split():
                    place.known_as(form.format(name), tag)
    _translate(place, record)
    return place


def _centre(points: Points) -> tuple[float, float]:
    """The mean on the sphere, which is right across the 180th meridian too."""
    latitudes, longitudes = np.radians(points).T
    east = (np.cos(latitudes) * np.exp(1j * longitudes)).mean()
    return float(np.degrees(np.arctan2(np.sin(latitudes).mean(), abs(east)))), float(np.degrees(np.angle(east)))


def _holder(towns: list[Draft]) -> Draft | None:
    for kind in ("Region", "Country", "Continent"):
        place, count = Counter(town.within(kind) for town in towns).most_common(1)[0]
        if place and count >= _MOST * len(towns):
            return place
    return None
