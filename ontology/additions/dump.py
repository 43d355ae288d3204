"""GeoNames' tab-separated dumps, such as PT.txt: https://download.geonames.org/export/dump/readme.txt."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ontology.additions.stated import Stated, country_code, kind_of, point_of
from ontology.errors import Error
from ontology.gazetteer import shipped
from ontology.namespaces import PLACE
from ontology.spelling import is_plausible_alias

_COLUMNS = 19
_LEAST_COLUMNS = 6


def read_dump(lines: Iterable[str], most: int) -> Iterator[Stated]:
    """A new place is part of its second-level division, if the dump has that too. Reading stops at `most` places."""
    places, districts = [], {}
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.lower().startswith(("#", "geonameid")):
            columns = [column.strip() for column in line.split("\t")]
            if len(columns) < _LEAST_COLUMNS or not columns[0].isdecimal():
                raise Error(
                    f"line {number} is not a GeoNames row: tab-separated id, name, ASCII name, other names, latitude, "
                    "longitude and so on. A Turtle file's name must end in .ttl"
                )
            columns += [""] * (_COLUMNS - len(columns))
            try:
                place = _place(columns)
            except ValueError as error:
                raise Error(f"line {number}: {error}") from None
            district = f"{place.admin1_code}.{columns[11]}"
            if columns[7] == "ADM2" and columns[11]:
                districts[district] = place.iri
            is_within = columns[7] != "ADM2" and place.kind not in ("Country", "Region")
            places.append((place, district if is_within and shipped().row(place.iri) is None else ""))
            if len(places) == most:
                break
    return (replace(place, parent=districts.get(district)) for place, district in places)


def _place(columns: list[str]) -> Stated:
    number, name, _, aliases, latitude, longitude, feature_class, feature_code, country, _, region = columns[:11]
    country = country_code(country)
    return Stated(
        iri=f"{PLACE}{int(number)}/",
        name=name,
        kind=kind_of(feature_class, feature_code) if feature_class else None,
        point=point_of(latitude, longitude),
        population=max(0, int(columns[14] or 0)),
        country_code=country or None,
        admin1_code=f"{country}.{region}" if country and region not in ("", "00") else None,
        parent=None,
        alternate_names=tuple((alias, None) for alias in aliases.split(",") if is_plausible_alias(alias)),
    )
