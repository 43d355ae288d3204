"""Reading a request: its parameters, its body and its right to write."""

import asyncio
import base64
import hmac
from collections import defaultdict
from contextlib import suppress
from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request

from kb.results.refusal import Refusal

MAX_QUERY_BYTES = 2_000_000
MAX_WRITE_BYTES = 64_000_000
MAX_PARAMETERS = 10_000
BODY_SECONDS = 120

Parameters = defaultdict[str, list[str]]


def parameters(*encoded: bytes) -> Parameters:
    """The values of each name in query strings and form bodies."""
    found: Parameters = defaultdict(list)
    for data in encoded:
        try:
            pairs = parse_qsl(data.decode(), keep_blank_values=True, errors="strict", max_num_fields=MAX_PARAMETERS)
        except UnicodeDecodeError:
            raise Refusal(400, "the parameters are not UTF-8") from None
        except ValueError:
            raise Refusal(400, f"the request has more than {MAX_PARAMETERS:,} parameters") from None
        for name, value in pairs:
            found[name].append(value)
    return found


async def read_body(request: Request, limit: int) -> bytes:
    too_large = Refusal(413, f"the request is larger than {limit:,} bytes: split it")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for piece in request.stream():
                body += piece
                if len(body) > limit:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise Refusal(408, f"the request's body did not arrive within {BODY_SECONDS} s") from None
    request.scope["body_was_read"] = True
    return bytes(body)


def may_write(request: Request, token: str | None) -> bool:
    """Whether the request has the token, as a bearer token or as the password of any user."""
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    secret = b""
    if scheme.lower() == "bearer":
        secret = given.strip().encode()
    elif scheme.lower() == "basic":
        with suppress(ValueError):
            secret = base64.b64decode(given).partition(b":")[2]
    return token is not None and hmac.compare_digest(secret, token.encode())


def require_token(request: Request, token: str | None) -> None:
    if token is None:
        raise Refusal(403, "this server is read-only: start it with a token in KB_TOKEN to allow writing")
    if not may_write(request, token):
        raise Refusal(401, "writing needs the server's token: send the header Authorization: Bearer TOKEN")


def address(request: Request) -> str:
    """The URL that was asked for, without its query, and with its path still percent-encoded."""
    path = request.scope["raw_path"].decode("latin-1")
    return f"{request.scope['scheme']}://{request.headers.get('host', 'localhost')}{path}"


def accepted(request: Request) -> str:
    return ",".join(request.headers.getlist("accept"))
