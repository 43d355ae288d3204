"""A place: what it lies in, what borders it, and the documents about it."""

from starlette.requests import Request
from starlette.responses import Response

from kb.reading.areas import WIDE_KINDS
from kb.reading.places import look_up
from kb.store.base import Store
from kb.web import maps
from kb.web.backend import Backend
from kb.web.listings import Listing, titled
from kb.web.rendering import render
from kb.web.searching import HITS_ON_PAGE, offset_of
from kb.web.selection import Selection, given
from ontology.gazetteer import shipped
from ontology.place import Place, distance_km
from ontology.rq import rq
from ontology.values import IRI

NEARBY_KM = 50


def page(backend: Backend, request: Request) -> Response:
    name = given(request.query_params, "id")
    with backend.reading() as store:
        found = look_up(store, name) if name else []
        if not found:
            return _finder(backend, request, name)
        place, *namesakes = found
        above = _parents(store, place)
        mentioning = titled(store, Listing.of(store, rq(__file__, "sparql/mentioning"), 15, place=[IRI(place.iri)]))
    offset = offset_of(request)
    results = backend.search(place=place.iri, limit=HITS_ON_PAGE, offset=offset, counts=True)
    assert results.counts
    level, within = maps.narrower(place, results.counts)
    nearby = _nearby(backend, place)
    context = {
        "place": place,
        "namesakes": namesakes,
        "above": above,
        "neighbours": _neighbours(place),
        "nearby": nearby,
        "nearby_km": NEARBY_KM,
        "level": level,
        "within": within,
        "map": maps.view(place, results.counts, "place", nearby),
        "mentioning": mentioning,
        "results": results,
        "selection": Selection({"id": place.iri}),
        "offset": offset,
        "size": HITS_ON_PAGE,
        "is_mined": results.total or backend.has_scopes(),
    }
    return render(request, "place.html", context)


def _finder(backend: Backend, request: Request, name: str) -> Response:
    counts = backend.search(limit=0, counts=True).counts
    return render(request, "places.html", {"name": name, "counts": counts}, 404 if name else 200)


def _parents(store: Store, place: Place) -> list[Place]:
    """The places that contain a place, users' own included, from the continent down."""
    line = [place]
    while line[0].parent and (parents := look_up(store, line[0].parent)) and parents[0] not in line:
        line.insert(0, parents[0])
    return line[:-1]


def _neighbours(place: Place) -> list[Place]:
    gazetteer = shipped()
    row = gazetteer.row(place.iri)
    rows = [] if row is None else gazetteer.neighbours(row)
    return sorted(map(gazetteer.place, rows), key=lambda neighbour: neighbour.name)


def _nearby(backend: Backend, place: Place) -> list[tuple[Place, int]]:
    """The scopes near a town or feature, nearest first, with their numbers of documents."""
    if place.kind in WIDE_KINDS:
        return []
    point = place.latitude, place.longitude
    counts = backend.search(near=point, km=NEARBY_KM, limit=0, counts=True).counts
    assert counts
    others = [(scope, count) for scope, count in counts.scopes if scope.iri != place.iri]
    return sorted(others, key=lambda other: distance_km(point, (other[0].latitude, other[0].longitude)))
