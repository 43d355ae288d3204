"""Looking a place up by its name, code or IRI."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, pairwise

from pyoxigraph import Literal, NamedNode

from kb.reading.areas import Area
from kb.store.base import Store
from miners.places.names import Names
from miners.places.patterns import area_of, holders
from miners.places.rules import rules_for
from miners.places.user_places import UserPlaces, read_user_places
from ontology.gazetteer import Entry, shipped
from ontology.namespaces import GN, KB, ONTOLOGY_GRAPH, PLACE, PREFIXES, RDF
from ontology.place import KINDS, Place
from ontology.spelling import name_key
from ontology.values import checked_iri, from_term

_LANGUAGES = ("en", "pt", "es", "de", "und")
"""Those whose rules list abbreviations, then none, under which the names of every other language count."""
_MOST_WORDS = 8
_IRI = re.compile(r"<?([a-z]+:[^\s<>\"{}|\\^`]+)>?")


def look_up(store: Store | None, text: str) -> list[Place]:
    """The places with this name, IRI or code, the likeliest first. What follows a name narrows it: "Paris, Texas"."""
    if iri := _IRI.fullmatch(text.strip()):
        iris = [checked_iri(iri[1])]
    else:
        user = read_user_places(store) if store else None
        names = _names(user) if user else _shipped_names()
        found = filter(None, (_narrowed(parts, names) for parts in _readings(text)))
        iris = [entry.iri for entry in next(found, [])]
    return [place for iri in dict.fromkeys(iris) if (place := known_place(store, iri))]


def areas_named(store: Store | None, text: str) -> list[Area]:
    """The places that `look_up` gives, each with what counts as within it."""
    return [Area.of(place, partial(known_place, store)) for place in look_up(store, text)]


def _names(user: UserPlaces | None) -> list[Names]:
    return [Names(rules_for(language), user) for language in _LANGUAGES]


@cache
def _shipped_names() -> list[Names]:
    return _names(None)


def _readings(text: str) -> Iterator[list[str]]:
    """The ways to read text as a name and the places that hold it: by its commas or brackets, whole, or by spaces."""
    parts = [part for part in re.split("[,()]", text) if part.strip()]
    yield from filter(None, (parts, [text]))
    if parts and len(words := parts[0].split()) <= _MOST_WORDS:
        for pieces in (1, 2):
            for cuts in combinations(reversed(range(1, len(words))), pieces):
                edges = pairwise((0, *sorted(cuts), len(words)))
                yield [*(" ".join(words[start:end]) for start, end in edges), *parts[1:]]


def _narrowed(parts: Sequence[str], languages: Sequence[Names]) -> list[Entry]:
    """The places that the first part names, and that lie in what each other part names."""
    gazetteer, entries = shipped(), _entries(parts[0], languages)
    for part in parts[1:]:
        codes = {f"{entry.country}-{part.strip().upper()}" for entry in entries}  # the IL of "Chicago, IL" is US-IL
        regions = (gazetteer.entry(gazetteer.rows_by_code[code]) for code in codes & gazetteer.rows_by_code.keys())
        areas = {area_of(entry) for entry in (*_entries(part, languages), *regions)}
        entries = [entry for entry in entries if not areas.isdisjoint(holders(entry))]
    return entries


def _entries(text: str, languages: Sequence[Names]) -> list[Entry]:
    """The place of this code, those that it abbreviates, and those that it names in any of the languages."""
    gazetteer, text = shipped(), text.strip()
    row = gazetteer.row(f"{PLACE}{text}/") if text.isdecimal() else gazetteer.rows_by_code.get(text.upper())
    abbreviated = (names.abbreviation(form) for names in languages for form in (text, text.upper()))
    named = (names.place_name(name_key(text)) for names in languages)
    senses = [sense for name in abbreviated if name for sense in name.senses]
    senses += sorted((sense for name in named if name for sense in name.senses), key=lambda sense: -sense.weight)
    return [*([] if row is None else [gazetteer.entry(row)]), *(sense.entry for sense in senses)]


def known_place(store: Store | None, iri: str) -> Place | None:
    """A user's place from the store, or any other from the gazetteer."""
    quads = list(store.quads(ONTOLOGY_GRAPH, iri)) if store else []
    values = {quad.predicate.value: from_term(quad.object) for quad in quads}
    if KB + "userPlace" not in values:
        row = shipped().row(iri)
        return None if row is None else shipped().place(row)
    types = {quad.object for quad in quads if quad.predicate.value == RDF + "type"}
    others = [q.object for q in quads if q.predicate.value == GN + "alternateName" and isinstance(q.object, Literal)]
    return Place(
        iri,
        values[GN + "name"],
        next(kind for kind in KINDS if NamedNode(KB + kind) in types),
        values[PREFIXES["wgs84"] + "lat"],
        values[PREFIXES["wgs84"] + "long"],
        population=values.get(GN + "population"),
        country_code=values.get(GN + "countryCode"),
        admin1_code=values.get(KB + "admin1Code"),
        parent=values.get(GN + "parentFeature"),
        alternate_names=tuple((name.value, name.language) for name in sorted(others, key=str)),
    )
