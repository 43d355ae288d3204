"""The application: its routes and middleware."""

from functools import partial
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from kb import web
from kb.results.refusal import Refusal
from kb.server.dispatch import Dispatcher
from kb.server.graph_store import graph_store
from kb.server.jobs import Task
from kb.server.middleware import HeadLimit, HostGuard, Refused
from kb.server.protocol import editor_query, sparql
from kb.server.relay import Relay
from kb.server.settings import Settings

if TYPE_CHECKING:
    from kb import KnowledgeBase

_METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE"]


def make_app(base: "KnowledgeBase", location: str, settings: Settings, *, on_loopback: bool) -> Starlette:
    """The SPARQL endpoint, the graph store and the web pages of a knowledge base."""
    dispatcher = Dispatcher(location, settings)
    routes = [
        *(Route(path, partial(sparql, dispatcher), methods=["GET", "POST"]) for path in ("/sparql", "/sparql/")),
        *(Route(path, partial(graph_store, dispatcher), methods=_METHODS) for path in ("/store", "/store/{name:path}")),
        Route("/query", partial(editor_query, dispatcher), methods=["POST"]),
        *web.routes(base, lambda write, media_type, headers: Relay(dispatcher, Task(write, media_type), headers)),
    ]
    middleware = [Middleware(HeadLimit)]
    if on_loopback or settings.server_names:
        middleware.append(Middleware(HostGuard, (settings.host, *settings.server_names)))
    if settings.cors:
        middleware.append(
            Middleware(
                CORSMiddleware,
                allow_origins=settings.cors,
                allow_methods=_METHODS,
                allow_headers=["Authorization", "Content-Type"],
                expose_headers=["Location"],
            )
        )
    return Starlette(
        routes=routes, middleware=middleware, exception_handlers={Refusal: _refuse}, lifespan=dispatcher.lifespan
    )


async def _refuse(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    return Refused(refusal)
