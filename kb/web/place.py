"""A place: what it lies in, what borders it, the documents about it and those that only mention it."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from kb.reading.areas import WIDE_KINDS
from kb.reading.places import look_up
from kb.search.directory import nearby
from kb.search.filters import Search
from kb.search.retrieval import find
from kb.store.base import Store
from kb.web import maps, narrowing
from kb.web.backend import Backend
from kb.web.filters import Filters, given, is_on, offset_of
from kb.web.rendering import HITS_ON_PAGE, render
from ontology.gazetteer import shipped
from ontology.place import Place

NEARBY_KM = 50


def page(backend: Backend, request: Request) -> Response:
    name = given(request.query_params, "id")
    found = [area.place for area in backend.use(lambda index: index.areas(name))] if name else []
    if not found:
        _, counts = backend.search(Search())
        return render(request, "places.html", {"name": name, "counts": counts}, 404 if name else 200)
    place, *namesakes = found
    offset, lists_mentions = offset_of(request.query_params), is_on(given(request.query_params, "mentions"))
    within, naming = Filters({"in": place.iri}), Filters({"mentions": place.iri})
    about, counts = backend.search(Filters({"in": name}).search(), 0 if lists_mentions else HITS_ON_PAGE, offset)
    mentioning = backend.use(
        partial(find, search=naming.search(place.name), limit=HITS_ON_PAGE if lists_mentions else 0, offset=offset)
    )
    around = [] if place.kind in WIDE_KINDS else backend.use(partial(nearby, place=place, km=NEARBY_KM))
    with backend.reading() as store:
        above = _parents(store, place)
    context = {
        "place": place,
        "namesakes": [other for other in namesakes if other not in about.namesakes],
        "above": above,
        "neighbours": _neighbours(place),
        "nearby": around,
        "nearby_km": NEARBY_KM,
        "within": narrowing.places(within, "place", about),
        "map": maps.view(place, counts, "place", around),
        "about": about,
        "mentioning": mentioning,
        "lists_mentions": lists_mentions,
        "listed": naming if lists_mentions else within,
        "filters": Filters({"id": place.iri, "mentions": "1" * lists_mentions}),
        "offset": offset,
        "is_mined": about.total or backend.has_run("geo"),
    }
    return render(request, "place.html", context)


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
