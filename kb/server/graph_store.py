"""The SPARQL 1.1 Graph Store HTTP Protocol: https://www.w3.org/TR/sparql11-http-rdf-update/."""

from uuid import uuid4

from starlette.requests import Request
from starlette.responses import Response

from kb.results.refusal import Refusal
from kb.server.dispatch import Dispatcher
from kb.server.jobs import DropGraph, ReadGraph, WriteGraph
from kb.server.relay import Relay
from kb.server.requests import MAX_WRITE_BYTES, accepted, address, parameters, read_body, require_token
from ontology.namespaces import USER_GRAPH


async def graph_store(dispatcher: Dispatcher, request: Request) -> Response:
    """Read, replace, add to or delete one graph."""
    is_read = request.method in ("GET", "HEAD")
    if not is_read:
        require_token(request, dispatcher.settings.token)
    graph = _named_graph(request)
    headers = {}
    if graph is None:
        if request.method != "POST":
            raise Refusal(400, "name a graph, as /store?graph=IRI or /store?default")
        graph = headers["location"] = f"{address(request).rstrip('/')}/{uuid4()}"
    if is_read:
        return Relay(dispatcher, ReadGraph(graph, accepted(request), headers_only=request.method == "HEAD"))
    if request.method == "DELETE":
        return Relay(dispatcher, DropGraph(graph))
    body = await read_body(request, MAX_WRITE_BYTES)
    content_type = request.headers.get("content-type", "")
    base_iri = address(request) if graph == USER_GRAPH else graph
    return Relay(dispatcher, WriteGraph(graph, content_type, body, base_iri, replace=request.method == "PUT"), headers)


def _named_graph(request: Request) -> str | None:
    given = parameters(request.scope["query_string"])
    names = given["graph"] + [USER_GRAPH for _ in given["default"]]
    if request.path_params.get("name"):
        names.append(address(request))
    if len(names) > 1:
        raise Refusal(400, "name one graph only: by the path, by ?graph=IRI or by ?default")
    return names[0] if names else None
