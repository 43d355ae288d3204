"""Search, as a page, as JSON and as CSV."""

from dataclasses import asdict

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from kb.export import tables
from kb.results.search import SearchResults
from kb.search.hit_table import table_of
from kb.web import maps
from kb.web.backend import Backend
from kb.web.rendering import HEADERS, render
from kb.web.selection import Selection, given, is_on, number
from ontology.errors import Error, StoreError

HITS_ON_PAGE = 20


def offset_of(request: Request) -> int:
    return number(given(request.query_params, "offset"), "offset", int) or 0


def page_or_json(backend: Backend, request: Request) -> Response:
    """The page, or JSON for a client that asks for it."""
    accept = request.headers.get("accept", "").lower()
    wants_json = "application/json" in accept and "text/html" not in accept
    response = (as_json if wants_json else _page)(backend, request)
    response.headers["vary"] = "Accept"
    return response


def _page(backend: Backend, request: Request) -> Response:
    selection = Selection.of(request.query_params)
    try:
        offset = offset_of(request)
        results = backend.search(**selection.arguments(), limit=HITS_ON_PAGE, offset=offset, counts=True)
    except StoreError:
        raise
    except Error as error:  # the form stays, with what was typed
        context = {"selection": selection, "results": None, "problem": str(error)}
        return render(request, "search.html", context, 400)
    assert results.counts
    level, places = maps.narrower(results.place, results.counts)
    areas = [{"label": p.name, "count": n, "href": selection.link("search", {"in": p.iri})} for p, n in places]
    facets = {level: areas, **selection.facets("search", results.counts)}
    found = {"selection": selection, "results": results, "offset": offset, "size": HITS_ON_PAGE, "facets": facets}
    return render(request, "search.html", found)


def as_json(backend: Backend, request: Request) -> Response:
    try:
        return JSONResponse(asdict(_results(backend, request)), headers=HEADERS)
    except Error as error:
        return JSONResponse({"error": str(error)}, 503 if isinstance(error, StoreError) else 400, HEADERS)


def as_csv(backend: Backend, request: Request) -> Response:
    text = tables.render([table_of(_results(backend, request).hits)], "csv")
    return Response(text, 200, {**HEADERS, "content-disposition": 'attachment; filename="search.csv"'}, "text/csv")


def _results(backend: Backend, request: Request) -> SearchResults:
    """Search for a JSON or CSV request, which waits for the index however long that takes."""
    parameters = request.query_params
    limit = number(given(parameters, "limit"), "limit", int)
    return backend.base.search(
        **Selection.of(parameters).arguments(),
        limit=HITS_ON_PAGE if limit is None else limit,
        offset=offset_of(request),
        counts=is_on(given(parameters, "counts")),
    )
