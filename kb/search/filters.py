"""Choosing documents by place, language, type, site and year."""

import re
from dataclasses import dataclass, field

from tantivy import Query

from kb.search.index import OpenIndex
from kb.search.schema import any_of, having
from ontology.errors import Error
from ontology.place import Place, distance_km

DEFAULT_KM = 50
WIDE_KINDS = ("Continent", "Country", "Region")
"""The kinds of place that are too large for their centres to count in a search by distance."""
_LONGEST = 2000
_MOST_NAMESAKES = 3


@dataclass(frozen=True)
class Filters:
    place: str | None
    near: tuple[float, float] | None
    km: float | None
    language: str | None
    media_type: str | None
    site: str | None
    year: int | None

    def __post_init__(self) -> None:
        if self.near and not (-90 <= self.near[0] <= 90 and -180 <= self.near[1] <= 180):
            raise Error(
                f"{self.near[0]},{self.near[1]} is no point on Earth: "
                "give a latitude from -90 to 90, then a longitude from -180 to 180"
            )
        if self.km is not None and not self.near:
            raise Error("a distance needs a point to measure from: give `near` (--near) with `km`")
        if self.km is not None and not self.km >= 0:
            raise Error(f"{self.km} is no distance: give kilometres, from 0 up")
        if self.year is not None and not 0 < self.year < 10_000:
            raise Error(f"{self.year} is no year: give one such as 2024")
        for text in filter(None, (self.place, self.language, self.media_type, self.site)):
            if len(text) > _LONGEST or not "".join(text.split()).isprintable():
                raise Error(f"{text[:60]!r} cannot be a filter: it is too long, or holds characters that are no text")


@dataclass
class FilterQueries:
    """The filters as index queries, with notes for the user on how they were read."""

    queries: list[Query] = field(default_factory=list)
    place: Place | None = None
    notes: list[str] = field(default_factory=list)


def point(text: str) -> tuple[float, float]:
    """A latitude and a longitude as people type or paste them: `41.15,-8.61`, or `(41.15, −8.61)`."""
    try:
        latitude, longitude = map(float, re.split(r"[\s,;]+", text.replace("−", "-").strip(" ()")))
    except ValueError:
        raise Error(f"{text[:60]!r} is no point: give degrees of latitude and longitude, as in 41.15,-8.61") from None
    return latitude, longitude


def filter_queries(index: OpenIndex, filters: Filters) -> FilterQueries:
    chosen = FilterQueries()
    if filters.place:
        _select_place(index, filters.place.strip(), chosen)
    if filters.near:
        km = DEFAULT_KM if filters.km is None else filters.km
        local = (place for place in index.places.values() if place.kind not in WIDE_KINDS)
        near = (p.iri for p in local if distance_km(filters.near, (p.latitude, p.longitude)) <= km)
        chosen.queries.append(having("scope", near))
    if (filters.place or filters.near) and not index.places:
        chosen.notes.append("No document has a scope yet: `kb mine` finds them.")
    if filters.language:
        tag = _language_tag(index, filters.language)
        chosen.queries.append(having("tag" if "-" in tag else "language", [tag]))
        if not index.values("language"):
            chosen.notes.append("No document has a language yet: `kb mine` finds them.")
    if filters.media_type:
        chosen.queries.append(having("type", _media_types(index, filters.media_type)))
    if filters.site:
        chosen.queries.append(having("domain", [_domain(filters.site.strip())]))
    if filters.year:
        chosen.queries.append(having("year", [filters.year]))
    return chosen


def _label(place: Place) -> str:
    """A place's name with what tells it from others: `Porto (region, PT)`."""
    kind = "natural feature" if place.kind == "NaturalFeature" else place.kind.lower()
    return f"{place.name} ({', '.join(filter(None, (kind, place.country_code)))})"


def _select_place(index: OpenIndex, text: str, chosen: FilterQueries) -> None:
    places = index.look_up(text)
    if not places:
        raise Error(f"no place is called {text!r}: give a name, a code such as PT or PT-13, or a place's IRI")
    chosen.place, *namesakes = places
    # A page about the district of Porto as a whole is about "Porto" too, though one about its other towns is not.
    area = (chosen.place.country_code, chosen.place.admin1_code)
    around = [p for p in namesakes if p.kind in ("Region", "District") and (p.country_code, p.admin1_code) == area]
    chosen.queries.append(any_of(having("within", [chosen.place.iri]), having("scope", (p.iri for p in around))))
    others = [p for p in namesakes if p.iri in index.places and (p.country_code, p.admin1_code) != area]
    if others and not (chosen.place.kind == "Country" and all(p.country_code == area[0] for p in others)):
        listed = "; ".join(f"{_label(place)} is {place.iri}" for place in others[:_MOST_NAMESAKES])
        chosen.notes.append(f"{text} was taken as {_label(chosen.place)}. Others have documents too: {listed}")


def _language_tag(index: OpenIndex, text: str) -> str:
    if text in index.values("language") or text in index.values("tag"):
        return text
    from miners.language.declared import tag_of

    if tag := tag_of(text):
        return tag
    raise Error(f"{text!r} is not a language: give a code such as pt or pt-BR, or a name such as Portuguese")


def _media_types(index: OpenIndex, text: str) -> list[str]:
    if text in index.values("type"):
        return [text]
    from ingest.media.names import TypeSet, folded

    wanted = TypeSet.parse([text])
    return [name for name in index.values("type") if (folded(name) or name) in wanted]


def _domain(text: str) -> str:
    from ingest.urls import domains, typed_url

    host, *above = domains(typed_url(text) or "")
    if host:
        return above[0] if above and host.startswith("www.") else host
    raise Error(f"{text!r} is not a site: give a host name, such as example.org")
