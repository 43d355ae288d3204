"""The overview: a map and charts of the documents that pass the filters."""

from starlette.requests import Request
from starlette.responses import Response

from kb.web import maps
from kb.web.backend import Backend
from kb.web.rendering import render
from kb.web.selection import Selection

_PAGE = "./"


def page(backend: Backend, request: Request) -> Response:
    selection = Selection.of(request.query_params)
    results = backend.search(**selection.arguments(), limit=0, counts=True)
    place, counts = results.place, results.counts
    assert counts
    level, places = maps.narrower(place, counts)
    context = {
        "selection": selection,
        "results": results,
        "above": maps.lineage(place) if place else [],
        "level": level,
        "places": places,
        "map": maps.view(place, counts, selection.link(_PAGE, {"in": None})),
        "charts": selection.facets(_PAGE, counts),
        "is_mined": counts.scoped or backend.has_scopes(),
    }
    return render(request, "overview.html", context)
