"""HTTP for the crawler: one guarded, paced request at a time, whose body is read only for as long as it is of use."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property

import aiohttp
from yarl import URL

from ingest.crawl import warc
from ingest.crawl.manners import Host, retry_after
from ingest.crawl.scope import AddressGuard, PrivateAddressError
from ingest.crawl.settings import Settings
from ingest.http_fields import combined
from ontology.errors import DocumentError

FIRST_BYTES = 512
_PARALLEL_REQUESTS = 16
_ATTEMPTS = 4
_OVERLOADED = (429, 503)
_RETRIED = (*_OVERLOADED, 408, 500, 502, 504)
_CONNECT_SECONDS = 30
_LONGEST_FIELD = 1 << 16
_ERROR_BODY = 1 << 18


@dataclass
class Response:
    url: str
    date: str
    request: bytes
    head: bytes
    status: int
    fields: list[tuple[str, str]]
    """With names in lower case."""
    charset: str | None
    body: bytearray = field(default_factory=bytearray)
    """With its content coding."""
    is_whole: bool = False

    @cached_property
    def headers(self) -> dict[str, str]:
        return combined(self.fields)

    @property
    def length(self) -> int:
        """As announced, or 0."""
        text = self.headers.get("content-length", "")
        return int(text) if text.isascii() and text.isdigit() else 0


Reading = Callable[[Response], int]
"""Says how many bytes of a successful response must be in before it is asked again. No more than there are: stop."""


class Client:
    def __init__(self, session: aiohttp.ClientSession, settings: Settings) -> None:
        self._session = session
        self._seconds = settings.timeout
        self._slots = asyncio.Semaphore(_PARALLEL_REQUESTS)

    async def get(self, host: Host, url: str, headers: Mapping[str, str], reading: Reading) -> Response:
        """The response in the host's turn, after any retries. Raises `DocumentError` if there is none."""
        for attempt in range(_ATTEMPTS):
            await host.wait_turn()
            outcome = await self._attempt(host, url, headers, reading)
            if isinstance(outcome, DocumentError):
                host.back_off(attempt, 0, is_overloaded=False)
                if attempt:  # a second failure to connect is rarely followed by a success
                    host.note_failure()
                    raise outcome
                continue
            if outcome.status not in _RETRIED:
                host.note_success()
                return outcome
            is_overloaded = outcome.status in _OVERLOADED
            host.back_off(attempt, retry_after(outcome.headers.get("retry-after")), is_overloaded=is_overloaded)
            if host.given_up or (attempt >= 2 and not is_overloaded):
                break
        assert isinstance(outcome, Response)
        if outcome.status != 500:
            host.note_failure()
        return outcome

    async def _attempt(
        self, host: Host, url: str, headers: Mapping[str, str], reading: Reading
    ) -> Response | DocumentError:
        """A failure that may pass is returned, and one that will not is raised."""
        try:
            async with self._slots, asyncio.timeout(self._seconds):
                return await self._exchange(url, headers, reading)
        except (aiohttp.ClientError, ValueError) as error:
            if isinstance(refusal := getattr(error, "os_error", None), PrivateAddressError):
                raise DocumentError("private address", str(refusal)) from error
            if isinstance(error, aiohttp.ClientSSLError | ValueError):
                raise DocumentError("unreachable", str(error)) from error
            cause = "truncated" if isinstance(error, aiohttp.ClientPayloadError) else "unreachable"
            return DocumentError(cause, _reason(error))
        except TimeoutError as error:
            raise DocumentError("too slow", f"not fetched in {self._seconds:g} s; raise --timeout to wait") from error
        finally:
            host.end_turn()

    async def _exchange(self, url: str, headers: Mapping[str, str], reading: Reading) -> Response:
        date = warc.now()
        async with self._session.get(URL(url, encoded=True), headers=headers, allow_redirects=False) as answer:
            response = _response(url, date, answer)
            wanted = reading(response) if 200 <= response.status < 300 else _ERROR_BODY
            while len(response.body) < wanted and (chunk := await answer.content.readany()):
                response.body += chunk
                if len(response.body) >= wanted and 200 <= response.status < 300 and not answer.content.at_eof():
                    wanted = reading(response)
            response.is_whole = answer.content.at_eof()
            return response


def _reason(error: Exception) -> str:
    if isinstance(error, aiohttp.ClientConnectorError):
        return f"cannot connect to {error.host}:{error.port}: {error.os_error.strerror or error.os_error}"
    if isinstance(error, aiohttp.ClientPayloadError):
        return "the server stopped before the end"
    return "the answer is not HTTP" if isinstance(error, aiohttp.ClientResponseError) else str(error)


def _response(url: str, date: str, answer: aiohttp.ClientResponse) -> Response:
    sent = answer.request_info
    request_fields = ((name.encode(), value.encode("utf-8", "surrogateescape")) for name, value in sent.headers.items())
    request = _message(f"GET {sent.url.raw_path_qs} HTTP/1.1", request_fields)
    # aiohttp has joined the chunks, so the field is kept under another name, as Common Crawl keeps it.
    received = [
        (b"X-Crawler-" * (name.lower() == b"transfer-encoding") + name, value) for name, value in answer.raw_headers
    ]
    major, minor = answer.version or (1, 1)
    head = _message(f"HTTP/{major}.{minor} {answer.status} {answer.reason or ''}", received)
    fields = [(name.decode("latin-1").lower(), value.decode("utf-8", "replace")) for name, value in received]
    return Response(url, date, request, head, answer.status, fields, answer.charset)


def _message(first_line: str, fields: Iterable[tuple[bytes, bytes]]) -> bytes:
    lines = [first_line.encode("utf-8", "surrogateescape"), *(name + b": " + value for name, value in fields)]
    return b"\r\n".join(lines) + b"\r\n\r\n"


@asynccontextmanager
async def open_client(settings: Settings, guard: AddressGuard) -> AsyncIterator[Client]:
    """It keeps no cookies, and uses no proxy, behind which the guard could not see addresses."""
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(socket_factory=guard.socket_for, ttl_dns_cache=300),
        headers={"User-Agent": settings.user_agent, "Accept": "*/*", "Accept-Encoding": "gzip"},
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(sock_connect=_CONNECT_SECONDS),
        auto_decompress=False,
        max_line_size=_LONGEST_FIELD,
        max_field_size=_LONGEST_FIELD,
    ) as session:
        yield Client(session, settings)
