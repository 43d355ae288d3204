"""What a selection means: the values that a document's fields may have, in the store and the search index alike."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from kb.reading.areas import WIDE_KINDS, Area
from kb.reading.selection import Selection
from ontology.errors import Error
from ontology.place import Place, distance_km

_MOST_NAMESAKES = 3
_MOST_COLLECTIONS = 20


class Catalogue(Protocol):
    """What the documents have, as the store or the search index knows it."""

    @property
    def places(self) -> Mapping[str, Place]:
        """Every scope, and the places above them."""

    def values(self, field: str, /) -> Collection[str]:
        """The values in use of `collection`, `scope`, `tag` (of a language) or `type`."""

    def areas(self, text: str, /) -> Sequence[Area]:
        """What a name, code or IRI may mean, the likeliest first."""


@dataclass
class Criteria:
    """The accepted values of some fields, with notes for the user on how the selection was read."""

    accepted: dict[str, set[str]] = field(default_factory=dict)
    place: Place | None = None
    namesakes: list[Place] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def interpret(selection: Selection, catalogue: Catalogue) -> Criteria:
    criteria = Criteria()
    if selection.collections:
        _check_collections(selection.collections, catalogue.values("collection"))
    if selection.place:
        _choose_place(selection.place, catalogue, criteria)
    if selection.near:
        local = (place for place in catalogue.places.values() if place.kind not in WIDE_KINDS)
        near = {p.iri for p in local if distance_km(selection.near, (p.latitude, p.longitude)) <= selection.km}
        criteria.accepted["scope"] = near & criteria.accepted.get("scope", near)
    if "scope" in criteria.accepted and not catalogue.places:
        criteria.notes.append("No document has a scope yet: `kb mine` finds them.")
    if selection.language:
        criteria.accepted["tag"] = _tags(selection.language, tags := catalogue.values("tag"))
        if not tags:
            criteria.notes.append("No document has a language yet: `kb mine` finds them.")
    if selection.media_type:
        criteria.accepted["type"] = _media_types(selection.media_type, catalogue.values("type"))
    if selection.year:
        criteria.accepted["year"] = {f"{selection.year:04}"}
    return criteria


def _check_collections(names: Collection[str], known: Collection[str]) -> None:
    if unknown := set(names).difference(known):
        listed = ", ".join(sorted(known)[:_MOST_COLLECTIONS]) + ", ..." * (len(known) > _MOST_COLLECTIONS)
        advice = f"the store has: {listed}" if known else "`kb ingest --collection NAME` names one"
        raise Error(f"no collection is called {min(unknown)!r}; {advice}")


def _choose_place(text: str, catalogue: Catalogue, criteria: Criteria) -> None:
    if not (areas := catalogue.areas(text)):
        raise Error(f"no place is called {text!r}: give a name, a code such as PT or PT-13, or a place's IRI")
    chosen, *others = areas
    places, scopes = catalogue.places, catalogue.values("scope")
    criteria.place = chosen.place
    criteria.accepted["scope"] = within = chosen.among(scopes, places)
    rest = set(scopes) - within
    criteria.namesakes = [area.place for area in others if area.place.iri in places and area.among(rest, places)]
    if criteria.namesakes:
        listed = "; ".join(f"{_label(place)} is {place.iri}" for place in criteria.namesakes[:_MOST_NAMESAKES])
        criteria.notes.append(f"{text} was taken as {_label(chosen.place)}. Others have documents too: {listed}")


def _label(place: Place) -> str:
    """A place's name with what tells it from others: `Porto (region, PT)`."""
    kind = "natural feature" if place.kind == "NaturalFeature" else place.kind.lower()
    return f"{place.name} ({', '.join(filter(None, (kind, place.country_code)))})"


def _tags(text: str, known: Collection[str]) -> set[str]:
    """The known tags of a language, or of one variety of it."""

    def under(wanted: str) -> set[str]:
        return {tag for tag in known if wanted in (tag, tag.partition("-")[0])}

    if found := under(text):
        return found
    from miners.language.declared import tag_of

    if tag := tag_of(text):
        return under(tag)
    raise Error(f"{text!r} is not a language: give a code such as pt or pt-BR, or a name such as Portuguese")


def _media_types(text: str, known: Collection[str]) -> set[str]:
    if text in known:
        return {text}
    from ingest.media.names import TypeSet, folded

    wanted = TypeSet.parse([text])
    return {name for name in known if (folded(name) or name) in wanted}
