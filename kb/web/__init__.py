"""The web pages, and search over HTTP. docs/reference/web.md describes them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from kb.web import document, editor, entity, history, maps, overview, place, searching, tables
from kb.web.backend import Backend, Relay, StillIndexing
from kb.web.rendering import HEADERS, problem_page, render
from ontology.errors import Error, StoreError

if TYPE_CHECKING:
    from kb import KnowledgeBase

_View = Callable[[Backend, Request], Response]


def routes(base: "KnowledgeBase", relay: Relay) -> list[BaseRoute]:
    """The routes of the pages about a knowledge base. The last one takes any path."""
    backend = Backend(base, relay)
    views: dict[str, _View] = {
        "/": overview.page,
        "/search": searching.page_or_json,
        "/search.json": searching.as_json,
        "/search.csv": searching.as_csv,
        "/document": document.page,
        "/version": history.version,
        "/diff": history.diff,
        "/place": place.page,
        "/entity": entity.page,
        "/table": tables.download,
        "/query": editor.page,
    }
    return [
        *(Route(path, _endpoint(view, backend)) for path, view in views.items()),
        Route("/outlines/{name}.json", _outline),
        Mount("/static", _Files(packages=[(__name__, "static"), (__name__, "vendor")])),
        Route("/{path:path}", _not_found),
    ]


def _endpoint(view: _View, backend: Backend) -> Callable[[Request], Response]:
    def endpoint(request: Request) -> Response:  # not a coroutine, so Starlette runs it in a thread
        try:
            return view(backend, request)
        except StillIndexing as progress:
            response = render(request, "indexing.html", {"progress": str(progress)}, 202)
            response.headers["refresh"] = "1"
            return response
        except StoreError as error:
            return problem_page(request, 503, "The store cannot be read", str(error))
        except Error as error:
            return problem_page(request, 400, "This address cannot be used", str(error))

    return endpoint


def _outline(request: Request) -> Response:
    name = request.path_params["name"]
    if not maps.has_outline(name):
        return _not_found(request)
    return Response(maps.outline(name), 200, {**HEADERS, "cache-control": "max-age=3600"}, "application/json")


def _not_found(request: Request) -> Response:
    return problem_page(request, 404, "No such page", "this server has no page at this address")


class _Files(StaticFiles):
    """Browsers ask whether a file has changed, so that an upgrade never mixes old scripts with new pages."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update({**HEADERS, "cache-control": "no-cache"})
        return response
