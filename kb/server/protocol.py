"""The SPARQL 1.1 Protocol: https://www.w3.org/TR/sparql11-protocol/."""

import re
import secrets
from urllib.parse import urljoin

from starlette.requests import Request
from starlette.responses import Response

from kb.maintenance.updates import Dataset
from kb.results.refusal import Refusal
from kb.server.description import describe_service
from kb.server.dispatch import Dispatcher
from kb.server.jobs import Query, Update
from kb.server.relay import Relay
from kb.server.requests import (
    MAX_QUERY_BYTES,
    MAX_WRITE_BYTES,
    Parameters,
    accepted,
    address,
    may_write,
    parameters,
    read_body,
    require_token,
)

_FORM = "application/x-www-form-urlencoded"
_DIRECT = {"application/sparql-query": "query", "application/sparql-update": "update"}
_CHARSET = re.compile(r"charset=\"?([^\s\";]*)")


async def sparql(dispatcher: Dispatcher, request: Request) -> Response:
    """Answer a query, carry out an update, or with neither describe the service."""
    token = dispatcher.settings.token
    is_post = request.method == "POST"
    given = await _posted(request, token) if is_post else parameters(request.scope["query_string"])
    queries, updates = given["query"], given["update"]
    if not queries and not updates and not is_post:
        return describe_service(address(request), accepted(request), dispatcher.settings)
    if len(queries) + len(updates) != 1:
        raise Refusal(400, "a request must have exactly one query or one update")
    if queries:
        dataset = _dataset(given["default-graph-uri"], given["named-graph-uri"])
        claims = any(value.lower() not in ("false", "0") for value in given["claims"])
        return Relay(dispatcher, Query(queries[0], address(request), accepted(request), dataset, claims))
    if not is_post:
        raise Refusal(400, "an update must be sent by POST")
    require_token(request, token)
    dataset = _dataset(given["using-graph-uri"], given["using-named-graph-uri"])
    return Relay(dispatcher, Update(updates[0], address(request), dataset))


async def editor_query(dispatcher: Dispatcher, request: Request) -> Response:
    """Answer the web pages' editor, whose CSV is for spreadsheets, and which must know why an answer was cut short."""
    given, mark = await _posted(request, None), secrets.token_hex()
    if len(given["query"]) != 1:
        raise Refusal(400, "a request must have exactly one query")
    base_iri = urljoin(address(request), "sparql")
    job = Query(given["query"][0], base_iri, accepted(request), claims=bool(given["claims"]), for_spreadsheets=True)
    return Relay(dispatcher, job, {"kb-cut-mark": mark}, mark)


async def _posted(request: Request, token: str | None) -> Parameters:
    content_type = request.headers.get("content-type", "").lower()
    media_type = content_type.partition(";")[0].strip()
    if media_type != _FORM and media_type not in _DIRECT:
        raise Refusal(415, f"the Content-Type of a POST must be {_FORM}, {' or '.join(_DIRECT)}")
    if (charset := _CHARSET.search(content_type)) and charset[1] not in ("utf-8", "utf8", "us-ascii"):
        raise Refusal(415, "the body must be UTF-8")
    operation = _DIRECT.get(media_type)
    if operation == "update":
        require_token(request, token)
    is_write = operation != "query" and may_write(request, token)
    body = await read_body(request, MAX_WRITE_BYTES if is_write else MAX_QUERY_BYTES)
    if operation is None:
        return parameters(request.scope["query_string"], body)
    given = parameters(request.scope["query_string"])
    try:
        given[operation].append(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(400, "the body is not UTF-8") from None
    return given


def _dataset(default: list[str], named: list[str]) -> Dataset | None:
    """The dataset that the parameters name, if any, ignoring the empty fields that forms send."""
    dataset = Dataset([*dict.fromkeys(filter(None, default))], [*dict.fromkeys(filter(None, named))])
    return dataset if any(dataset) else None
