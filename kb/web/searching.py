"""Search, as a page, as JSON and as CSV."""

from dataclasses import asdict
from functools import partial

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from kb.export import tables
from kb.results.search import SearchResults
from kb.search.hit_table import table_of
from kb.search.retrieval import find
from kb.web import narrowing
from kb.web.backend import Backend
from kb.web.filters import Filters, given, is_on, number, offset_of
from kb.web.rendering import HEADERS, HITS_ON_PAGE, render
from ontology.errors import Error, StoreError


def page_or_json(backend: Backend, request: Request) -> Response:
    """The page, or JSON for a client that asks for it."""
    accept = request.headers.get("accept", "").lower()
    wants_json = "application/json" in accept and "text/html" not in accept
    response = (as_json if wants_json else _page)(backend, request)
    response.headers["vary"] = "Accept"
    return response


def _page(backend: Backend, request: Request) -> Response:
    filters = Filters.of(request.query_params)
    try:
        offset = offset_of(request.query_params)
        results, counts = backend.search(filters.search(), HITS_ON_PAGE, offset)
    except StoreError:
        raise
    except Error as error:  # the form stays, with what was typed
        return render(request, "search.html", {"filters": filters, "results": None, "problem": str(error)}, 400)
    facets = [narrowing.places(filters, "search", results), *narrowing.facets(filters, "search", counts)]
    context = {"filters": filters, "results": results, "offset": offset, "facets": facets}
    return render(request, "search.html", context | narrowing.in_force(backend, filters, "search", results))


def as_json(backend: Backend, request: Request) -> Response:
    try:
        return JSONResponse(asdict(_results(backend, request)), headers=HEADERS)
    except Error as error:
        return JSONResponse({"error": str(error)}, 503 if isinstance(error, StoreError) else 400, HEADERS)


def as_csv(backend: Backend, request: Request) -> Response:
    text = tables.render([table_of(_results(backend, request).hits)], "csv")
    return Response(text, 200, {**HEADERS, "content-disposition": 'attachment; filename="search.csv"'}, "text/csv")


def _results(backend: Backend, request: Request) -> SearchResults:
    parameters = request.query_params
    limit = number(given(parameters, "limit"), "limit", int)
    search = partial(
        find,
        search=Filters.of(parameters).search(),
        limit=HITS_ON_PAGE if limit is None else limit,
        offset=offset_of(parameters),
        counts=is_on(given(parameters, "counts")),
    )
    return backend.use_when_built(search)
