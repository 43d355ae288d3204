"""The links that narrow a search, each with the number of hits that it leaves, and those that widen it again."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from kb.reading.areas import WIDE_KINDS
from kb.reading.places import known_place
from kb.reading.selection import Selection
from kb.results.search import Counts, SearchResults
from kb.web.backend import Backend
from kb.web.filters import Filters
from kb.web.listings import entity_names
from kb.web.rendering import kind_of, language_name, place_label, place_page
from ontology.place import Place

MOST_MONTHS = 36
"""Captures that span more are shown by year."""

_LEVELS = {"Country": "Countries", "Region": "Regions"}


class Facet(NamedTuple):
    title: str
    rows: list[dict[str, Any]]
    """Each has a `label`, a `count` and an `href`."""
    is_time: bool = False


def places(filters: Filters, page: str, results: SearchResults) -> Facet:
    """The places one level down, and the scopes that lie in none of them, such as the country as a whole."""
    place, counts = results.place, results.counts
    assert counts
    rows = [
        row(part.name, count, place_page(part.iri) if page == "place" else filters.link(page, {"in": part.iri}))
        for part, count in counts.parts
    ]
    wholes = [
        row(_as_a_whole(whole, place), count, filters.link("search", {"scope": whole.iri}))
        for whole, count in counts.wholes
    ]
    if not rows and [whole.iri for whole, _ in counts.wholes] == [filters["scope"] or (place and place.iri)]:
        wholes = []  # it would narrow nothing
    kinds = {part.kind for part, _ in counts.parts}
    title = _LEVELS.get(kinds.pop(), "Places") if len(kinds) == 1 else "Places"
    return Facet(title, sorted(wholes + rows, key=lambda link: -link["count"]))


def facets(filters: Filters, page: str, counts: Counts) -> list[Facet]:
    def facet(title: str, name: str, rows: Iterable[tuple[object, int]], *, is_time: bool = False) -> Facet:
        label = language_name if name == "language" else str
        # The one value that is left under a filter may be wider than that filter: `pt` under `pt-BR`.
        is_settled = filters[name] and len(rows := list(rows)) == 1
        links = [
            row(
                label(str(value)), count, filters.link(page, {} if is_settled else {name: _value(filters, name, value)})
            )
            for value, count in rows
        ]
        return Facet(title, links, is_time)

    return [
        facet("Languages", "language", counts.languages),
        facet("Formats", "type", counts.media_types),
        facet("Sites", "site", counts.sites),
        facet("Collections", "collection", counts.collections),
        facet("Years of publication", "year", counts.years, is_time=True),
        facet("Captured", "captured", counts.months if _is_short(counts) else counts.capture_years, is_time=True),
    ]


def in_force(backend: Backend, filters: Filters, page: str, results: SearchResults) -> dict[str, Any]:
    """The `chips`, each a filter in words with the address of the page without it, and the `notes` on them."""
    labels = {
        "q": f"“{filters['q']}”" if page != "search" else "",
        "in": f"In {place_label(results.place)}" if results.place else "",
        "near": f"Within {filters['km']} km of {filters['near']}" if filters["km"] else f"Near {filters['near']}",
        "km": "",
        "language": language_name(filters["language"]),
        "collection": f"Collection {filters['collection']}",
        "captured": f"Captured {filters['captured']}",
        "copies": "With copies",
        **(_named(backend, filters["scope"], filters["mentions"]) if filters["scope"] or filters["mentions"] else {}),
    }
    chips = [
        (label, filters.link(page, dict.fromkeys(("near", "km") if name == "near" else (name,))))
        for name, value in filters.values.items()
        if (label := labels.get(name, value))
    ]
    # The pages offer namesakes as links.
    notes = [note for note in results.notes if not any(other.iri in note for other in results.namesakes)]
    return {"chips": chips, "notes": notes}


def _named(backend: Backend, scope: str, mentions: str) -> dict[str, str]:
    with backend.reading() as store:
        whole, mentioned = (known_place(store, iri) if iri else None for iri in (scope, mentions))
        name = entity_names(store, [mentions]).get(mentions, mentions) if mentions else ""
    return {
        "scope": _as_a_whole(whole, whole) if whole else scope,
        "mentions": f"Only mentions {place_label(mentioned)}" if mentioned else f"Names {name}",
    }


def _as_a_whole(scope: Place, place: Place | None) -> str:
    if place and scope.iri != place.iri and scope.name == place.name:
        return f"{scope.name} ({kind_of(scope)}) as a whole"
    is_divided = scope.kind in (*WIDE_KINDS, "District") or (place and scope.iri == place.iri)
    return f"{scope.name} as a whole" if is_divided else scope.name


def _value(filters: Filters, name: str, value: object) -> object:
    """A year or a month keeps within the days that are selected."""
    if name != "captured" or not filters[name]:
        return value
    period = str(value)
    days = filters.search().selection.during(period).days
    return period if days == Selection().during(period).days else "..".join(days or ())


def _is_short(counts: Counts) -> bool:
    months = [12 * int(month[:4]) + int(month[5:]) for month, _ in counts.months]
    return not months or months[-1] - months[0] < MOST_MONTHS


def row(label: str, count: int, href: str) -> dict[str, Any]:
    return {"label": label, "count": count, "href": href}
