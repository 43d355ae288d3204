"""What a file says of a place, and how the ontology fills in the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ontology.errors import Error
from ontology.gazetteer import shipped
from ontology.place import Place

_DEEPEST = 20
_KINDS_BY_CODE = {"CONT": "Continent", "ADM1": "Region"}
_KINDS_BY_CLASS = {"A": "District", "P": "Settlement", "R": "Landmark", "S": "Landmark"}


@dataclass(frozen=True, slots=True)
class Stated:
    """The fields of a `Place`, any of which may be missing."""

    iri: str
    name: str | None
    kind: str | None
    point: tuple[float, float] | None
    population: int | None
    country_code: str | None
    admin1_code: str | None
    parent: str | None
    alternate_names: tuple[tuple[str, str | None], ...]


def kind_of(feature_class: str, feature_code: str) -> str:
    """The kind that stands for a feature code of https://www.geonames.org/export/codes.html."""
    if feature_code.startswith("PCL") and feature_code != "PCLH":
        return "Country"
    return _KINDS_BY_CODE.get(feature_code) or _KINDS_BY_CLASS.get(feature_class, "NaturalFeature")


def point_of(latitude: str, longitude: str) -> tuple[float, float]:
    point = float(latitude), float(longitude)
    if not (abs(point[0]) <= 90 and abs(point[1]) <= 180):
        raise ValueError(f"latitude {latitude} and longitude {longitude} are not on the Earth")
    return point


@cache
def country_code(written: str) -> str:
    """A country's two-letter ISO 3166 code, also from `pt`, `PRT` or `UK`."""
    from babel.core import get_global

    code = written.strip().upper()
    successors = get_global("territory_aliases").get(code, ())
    return successors[0] if len(successors) == 1 and code not in shipped().rows_by_code else code


def complete(statements: Sequence[Stated], known: Callable[[str], Place | None]) -> list[Place]:
    """The places, each after its ancestors."""
    stated = {place.iri: place for place in statements}
    countries = {place.country_code: place.iri for place in statements if place.kind == "Country"}
    done: dict[str, Place] = {}

    def place(iri: str, depth: int) -> Place | None:
        if depth > _DEEPEST:
            raise Error(f"<{iri}> is part of itself, or lies more than {_DEEPEST} places deep")
        if iri not in stated:
            if (found := known(iri)) and found.parent:
                place(found.parent, depth + 1)
            return found
        if iri not in done:
            base = _shipped(iri)
            above = stated[iri].parent or (base.parent if base else _coded_parent(stated[iri], countries))
            parent = place(above, depth + 1) if above else None
            if above and not parent:
                raise Error(f"<{iri}> is part of <{above}>, which is neither in the file nor in the ontology")
            done[iri] = _merged(stated[iri], base, parent)
        return done[iri]

    for iri in stated:
        place(iri, 0)
    return list(done.values())


def _shipped(iri: str) -> Place | None:
    row = shipped().row(iri)
    return None if row is None else shipped().place(row)


def _coded_parent(stated: Stated, countries: Mapping[str | None, str]) -> str | None:
    """The region or country that a place's codes name, in the gazetteer or among the file's `countries`."""
    from babel.core import get_global

    country = stated.country_code or (stated.admin1_code or "")[:2]
    for code in (stated.admin1_code or "", country):
        if (row := shipped().rows_by_code.get(code)) is not None:
            return shipped().iri(row)
    if not country or stated.kind == "Country":
        return None
    # Antarctica and former countries have real codes, and no place in the gazetteer.
    if not any(country in codes for codes in (countries, ("AQ", "BV"), get_global("territory_aliases"))):
        raise Error(f"<{stated.iri}> has the unknown country code {country!r}: give an ISO 3166 code, such as PT")
    return countries.get(country)


def _merged(stated: Stated, base: Place | None, parent: Place | None) -> Place:
    """What the file leaves out comes from the gazetteer's place of the same IRI, or else from the parent."""
    near = base or parent
    name = stated.name or (base.name if base else None)
    point = stated.point or (near and (near.latitude, near.longitude))
    if not name:
        raise Error(f"<{stated.iri}> has no gn:name")
    if not point:
        raise Error(f"<{stated.iri}> has neither wgs84:lat and wgs84:long nor a gn:parentFeature")
    others = (*stated.alternate_names, *((*base.alternate_names, (base.name, None)) if base else ()))
    return Place(
        stated.iri,
        name,
        base.kind if base else stated.kind or "Settlement",
        *point,
        population=stated.population or (base.population if base else None),
        country_code=stated.country_code or (near.country_code if near else None),
        admin1_code=stated.admin1_code or (near.admin1_code if near else None),
        parent=parent.iri if parent else None,
        alternate_names=tuple(other for other in dict.fromkeys(others) if other[0] != name),
    )
