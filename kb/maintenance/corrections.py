"""Users' corrections, in `graph:corrections`, and the marks that make the miners take them up."""

from collections.abc import Sequence, Set
from functools import cache, partial

from kb.commit.marks import STALE
from kb.commit.revision import Revision
from kb.commit.runs import Run
from kb.maintenance.correction_sheet import Request
from kb.reading.describing import find_document
from kb.reading.explaining import labels
from kb.reading.places import look_up
from kb.results.correction import Correction
from kb.store.base import Store
from ontology.errors import Error
from ontology.namespaces import CORRECTIONS_GRAPH, KB
from ontology.place import Place
from ontology.rq import rq
from ontology.spelling import name_key
from ontology.values import IRI, node, nquads

MAX_NAME = 200
_CLEAR_LEAD = 5
"""A name means the place that has this many times the people of any other that bears it."""
_NAMESAKES_SHOWN = 5

Stored = dict[IRI, Correction]
"""By the subject of their triples."""


def read_corrections(store: Store) -> Stored:
    label = labels(store)
    found = {}
    for row in sorted(store.select(rq(__file__, "corrections")), key=lambda row: (row.get("name", ""), row["subject"])):
        subject, place = row["subject"], row.get("place")
        of_document = Correction(str(subject), place and str(place), place and label(place))
        found[subject] = Correction(not_a_place=row["name"]) if "name" in row else of_document
    return found


def correct(store: Store, requests: Sequence[Request]) -> list[Correction]:
    """Record the corrections, each in place of any earlier one. If one cannot be understood, none is recorded."""
    place_named, label = cache(partial(_place_named, store)), labels(store)
    wanted: Stored = {}
    for request in requests:
        try:
            subject = _subject(store, request)
            place = None if request.place is None else place_named(request.place)
        except Error as error:
            raise Error(f"{request.where}{error}; nothing was corrected") from None
        correction = Correction(request.url and str(subject), place, place and label(place), request.not_a_place)
        if wanted.setdefault(subject, correction).place != place:
            raise Error(f"{request.where}an earlier row gives {subject} another place; nothing was corrected")
    revision = _replacing(store, wanted)
    for subject, one in wanted.items():
        of_document = {KB + "corrected": True, KB + "correctedPlace": one.place and IRI(one.place)}
        facts = of_document if one.url else {KB + "notAPlace": one.not_a_place}
        revision.add_results(nquads(subject, facts, CORRECTIONS_GRAPH))
    revision.commit(Run("correct"), total=len(wanted))
    return list(wanted.values())


def undo(store: Store, requests: Sequence[Request]) -> list[Correction]:
    """Take back the corrections of these documents and names. If one has none, all stay."""
    stored, undone = read_corrections(store), {}
    for request in requests:
        try:
            subject = _subject(store, request)
            if subject not in stored:
                raise Error(f"{request.url or request.not_a_place} has no correction: `kb correct --list` shows them")
        except Error as error:
            raise Error(f"{request.where}{error}; nothing was undone") from None
        undone[subject] = stored[subject]
    _replacing(store, undone).commit(Run("correct"), total=len(undone))
    return list(undone.values())


def _subject(store: Store, request: Request) -> IRI:
    if request.url is not None:
        return find_document(store, request.url)
    name = request.not_a_place or ""
    if len(name) > MAX_NAME or not name_key(name):
        raise Error(f"{name[:40]!r} is not a name: it needs a word, and may have {MAX_NAME} characters")
    return node("not-a-place", name_key(name))


def _place_named(store: Store, text: str) -> str:
    found = look_up(store, text)
    if not found:
        raise Error(f"no place is called {text!r}: `kb ontology find` looks places up")
    if rivals := [place for place in found[1:] if _is_rival(place, found[0])]:
        label = labels(store)
        listed = "; ".join(f"{label(place.iri)} ({place.iri})" for place in [found[0], *rivals][:_NAMESAKES_SHOWN])
        raise Error(f"{text!r} may be {listed}. Add its region or country after a comma, or give its IRI")
    return found[0].iri


def _is_rival(other: Place, likeliest: Place) -> bool:
    """A namesake of like size that lies elsewhere. The district around a town is none."""
    regions = {other.admin1_code, likeliest.admin1_code} - {None}
    is_elsewhere = other.country_code != likeliest.country_code or len(regions) > 1
    is_large = _CLEAR_LEAD * (other.population or 0) > (likeliest.population or 0)
    return is_elsewhere and is_large and name_key(other.name) == name_key(likeliest.name)


def _replacing(store: Store, corrections: Stored) -> Revision:
    """A revision that drops what these subjects had, and makes pending each document that they bear on."""
    revision = Revision(store)
    revision.batch.removed_subjects[CORRECTIONS_GRAPH] |= corrections.keys()
    revision.marks |= {("geo", subject): STALE for subject, one in corrections.items() if one.url}
    if keys := {name_key(one.not_a_place) for one in corrections.values() if one.not_a_place}:
        revision.marks |= {("places", document): STALE for document in _documents_naming(store, keys)}
    return revision


def _documents_naming(store: Store, keys: Set[str]) -> set[IRI]:
    spellings = [row["words"] for row in store.select(rq(__file__, "spellings")) if name_key(row["words"]) in keys]
    return {row["doc"] for row in store.select(rq(__file__, "documents-naming"), words=spellings)}
