"""Looking a place up by its name, code or IRI."""

import re
from collections.abc import Sequence

from pyoxigraph import Literal, NamedNode

from kb.store.base import Store
from miners.places.names import Names
from miners.places.patterns import area_of, holders
from miners.places.rules import rules_for
from miners.places.user_places import read_user_places
from ontology.gazetteer import Entry, shipped
from ontology.namespaces import GN, KB, ONTOLOGY_GRAPH, PLACE, PREFIXES, RDF
from ontology.place import KINDS, Place
from ontology.spelling import name_key
from ontology.values import checked_iri, from_term

_LANGUAGES = ("en", "pt", "es", "de", "und")
"""Those whose rules list abbreviations, then none, under which the names of every other language count."""
_IRI = re.compile(r"<?([a-z]+:[^\s<>\"{}|\\^`]+)>?")


def look_up(store: Store | None, text: str) -> list[Place]:
    """The places with this name, IRI or code, the likeliest first. Commas narrow a name down: "Paris, Texas"."""
    if iri := _IRI.fullmatch(text.strip()):
        iris = [checked_iri(iri[1])]
    else:
        user = read_user_places(store) if store else None
        names = [Names(rules_for(language), user) for language in _LANGUAGES]
        name, *above = text.split(",")
        entries = _entries(name, names)
        for part in above:
            areas = {area_of(entry) for entry in _entries(part, names)}
            entries = [entry for entry in entries if not areas.isdisjoint(holders(entry))]
        iris = [entry.iri for entry in entries or _entries(text, names)]
    return [place for iri in dict.fromkeys(iris) if (place := known_place(store, iri))]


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
