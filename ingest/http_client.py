"""The HTTP client of `kb crawl` and `kb ingest URL`: aiohttp, made as tolerant of headers as browsers are."""

import asyncio
import re
import socket
from collections.abc import Callable
from typing import Any
from urllib.parse import quote_from_bytes

import aiohttp
from aiohttp.abc import AbstractCookieJar
from aiohttp.connector import Connection

from ingest.http_fields import combined
from ingest.urls import printable, without_credentials
from ontology.errors import DocumentError

_CONNECT_SECONDS = 30
_LONGEST_HEADER = 1 << 18
"""Bytes, as in Chromium."""
_MOST_FIELDS = 10_000
_SET_ASIDE = b"X-Crawler-"
"""Before the name of a field that does not hold for the body as it is kept, as in Common Crawl's archives."""
_BLANK_LINE = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"\s*HTTP/\S+ +1\d\d")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_TOKEN = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
_CONTROL = re.compile(rb"[\x00-\x08\x0a-\x1f\x7f]")


def session(
    user_agent: str, cookies: AbstractCookieJar, socket_factory: Callable[[Any], socket.socket] | None = None
) -> aiohttp.ClientSession:
    """A session that leaves a body's content coding as it is."""
    return aiohttp.ClientSession(
        connector=_Connector(socket_factory=socket_factory, ttl_dns_cache=300),
        headers={"User-Agent": user_agent, "Accept": "*/*", "Accept-Encoding": "gzip"},
        cookie_jar=cookies,
        timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
        auto_decompress=False,
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
        max_headers=_MOST_FIELDS,
    )


def raw_fields(answer: aiohttp.ClientResponse) -> list[tuple[bytes, bytes]]:
    """A response's header fields. Its chunks are joined, so `Transfer-Encoding` is set aside."""
    return [(_SET_ASIDE * (name.lower() == b"transfer-encoding") + name, value) for name, value in answer.raw_headers]


def headers(answer: aiohttp.ClientResponse) -> dict[str, str]:
    """A response's header fields, by lower-case name."""
    return combined((name.decode().lower(), value.decode("utf-8", "replace")) for name, value in raw_fields(answer))


def failure(error: Exception) -> DocumentError:
    """What aiohttp raised, in a user's words."""
    if isinstance(error, aiohttp.ClientPayloadError):
        return DocumentError("truncated", "the server stopped before the end")
    if isinstance(error, aiohttp.ClientConnectorError):
        reason = f"cannot connect to {error.host}:{error.port}: {error.os_error.strerror or error.os_error}"
    elif isinstance(error, aiohttp.ClientHttpProxyError):
        reason = f"the proxy answers {error.status}"
    elif isinstance(error, aiohttp.ClientResponseError):
        reason = "the answer is not HTTP"
    elif isinstance(error, aiohttp.ServerDisconnectedError):
        reason = "the server hung up"
    else:
        reason = printable(str(error)) or type(error).__name__
    return DocumentError("unreachable", reason)


def mended(header: bytes) -> bytes:
    """A response's header in a form that aiohttp's strict parser takes. What it would refuse is set aside.

    RFC 9112, 6.3: a length may be repeated, and a transfer coding overrides it. Two different lengths stay an error.
    """
    status, *lines = _FOLD.sub(b" ", header.strip()).split(b"\n")
    fields = list(map(_field, lines))
    is_coded = any(name.lower() == b"transfer-encoding" and b"chunked" in value.lower() for name, value in fields)
    lengths: set[bytes] = set()
    kept = [status.rstrip()]
    for name, value in fields:
        if name.lower() == b"content-length":
            given = {part.strip() for part in value.split(b",")}
            if is_coded or given <= lengths or not all(map(bytes.isdigit, given)):
                name = _SET_ASIDE + name
            else:
                lengths |= given
                value = b",".join(given)
        elif name.lower() == b"location":
            value = _location(value)
        kept.append(name + b": " + value)
    return b"\r\n".join(kept) + b"\r\n\r\n"


def _field(line: bytes) -> tuple[bytes, bytes]:
    line = _CONTROL.sub(b" ", line).strip()
    name, colon, value = line.partition(b":")
    return (name.strip(), value.strip()) if colon and _TOKEN.fullmatch(name.strip()) else (_SET_ASIDE + b"Line", line)


def _location(value: bytes) -> bytes:
    """Without a password. Bytes that are not UTF-8 are percent-encoded, so the server gets back those that it sent."""
    try:
        text = value.decode()
    except UnicodeDecodeError:
        text = quote_from_bytes(value, safe=bytes(range(128)))
    return without_credentials(text).encode()


class _Mender(asyncio.Protocol):
    """Stands between a connection and aiohttp until a response's final header has passed."""

    def __init__(self, transport: asyncio.Transport, parser: asyncio.Protocol) -> None:
        self._transport = transport
        self._parser = parser
        self._held = bytearray()

    def data_received(self, data: bytes) -> None:
        searched = max(0, len(self._held) - 2)
        self._held += data
        while end := _BLANK_LINE.search(self._held, searched):
            header, searched = bytes(self._held[: end.end()]), 0
            del self._held[: end.end()]
            if header.strip() and not _INTERIM.match(header):
                self._transport.set_protocol(self._parser)
                self._parser.data_received(mended(header) + self._held)
                return
        if len(self._held) > _LONGEST_HEADER or not b"HTTP/".startswith(self._held[:64].lstrip()[:5]):
            self._transport.set_protocol(self._parser)
            self._parser.data_received(b"\0")  # which it refuses

    def eof_received(self) -> bool | None:
        return self._parser.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._parser.connection_lost(exc)


class _Connector(aiohttp.TCPConnector):
    async def connect(self, *arguments: Any, **keywords: Any) -> Connection:
        """A new or reused connection, for one request."""
        connection = await super().connect(*arguments, **keywords)
        if connection.transport is not None and connection.protocol is not None:
            connection.transport.set_protocol(_Mender(connection.transport, connection.protocol))
        return connection
