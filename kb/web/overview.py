"""The overview: a map and charts of the documents that pass the filters."""

from starlette.requests import Request
from starlette.responses import Response

from kb.web import maps, narrowing
from kb.web.backend import Backend
from kb.web.filters import Filters
from kb.web.rendering import render

_PAGE = "./"


def page(backend: Backend, request: Request) -> Response:
    filters = Filters.of(request.query_params)
    results, counts = backend.search(filters.search())
    place = results.place
    context = {
        "filters": filters,
        "results": results,
        "above": maps.lineage(place) if place else [],
        "places": narrowing.places(filters, _PAGE, results),
        "map": maps.view(place, counts, filters.link(_PAGE, {"in": None, "scope": None})),
        "charts": narrowing.facets(filters, _PAGE, counts),
        "is_mined": counts.scoped or backend.has_run("geo"),
    }
    return render(request, "overview.html", context | narrowing.in_force(backend, filters, _PAGE, results))
