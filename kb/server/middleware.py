"""Middleware that checks a request's size and Host header, and the response to a refused request."""

import asyncio
import re
from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address
from itertools import chain

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from kb.results.refusal import Refusal

MAX_HEAD_BYTES = 65_000
_HOST = re.compile(r"(?:\[(?P<address>[\da-f:.]+)\]|(?P<name>[-\w.]+?)\.?)(?::\d*)?", re.ASCII)
_PAUSE, _DRAIN_SECONDS = 0.5, 5


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class HeadLimit:
    """Refuses a request whose URL and headers are too long."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        parts = chain((scope.get("raw_path", b""), scope.get("query_string", b"")), *scope.get("headers", ()))
        if sum(map(len, parts)) > MAX_HEAD_BYTES:
            reason = f"the URL and headers are longer than {MAX_HEAD_BYTES:,} bytes: send a long query by POST"
            app = Refused(Refusal(414, reason))
        await app(scope, receive, send)


class HostGuard:
    """Refuses a foreign Host header, by which a web page could reach the server through its own domain name."""

    def __init__(self, app: ASGIApp, names: Collection[str]) -> None:
        self._app = app
        self._names = {_host_name(name) for name in ("127.0.0.1", *names)} - {None}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and not all(map(self._is_ours, Headers(scope=scope).getlist("host"))):
            app = Refused(Refusal(403, "the Host header names another server: allow that name with --server-name"))
        await app(scope, receive, send)

    def _is_ours(self, header: str) -> bool:
        name = _host_name(header)
        return name is not None and (name in self._names or is_loopback(name))


def _host_name(header: str) -> str | None:
    host = _HOST.fullmatch(header.lower())
    return (host["address"] or host["name"]) if host else None


class Refused(PlainTextResponse):
    """A refusal as one line of text."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(f"{refusal.reason}\n", refusal.status, {"x-content-type-options": "nosniff"})
        if refusal.status == 401:  # not Basic: a browser would then keep the token, and send it for any site's form
            self.headers["www-authenticate"] = "Bearer"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        await send({"type": "http.response.body", "body": self.body, "more_body": True})
        # A client that is still sending would see a reset connection in place of the answer.
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                while not scope.get("body_was_read") and (await asyncio.wait_for(receive(), _PAUSE)).get("more_body"):
                    pass
        await send({"type": "http.response.body", "body": b""})
