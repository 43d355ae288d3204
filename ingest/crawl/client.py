"""HTTP for the crawler: one guarded, paced request at a time, whose body is read only for as long as it is of use."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import aiohttp
from yarl import URL

from ingest import http_client
from ingest.crawl import warc
from ingest.crawl.manners import Host, retry_after
from ingest.crawl.scope import AddressGuard, PrivateAddressError
from ingest.crawl.settings import Settings
from ontology.errors import DocumentError

FIRST_BYTES = 512
_PARALLEL_REQUESTS = 16
_ATTEMPTS = 4
_OVERLOADED = (429, 503)
_RETRIED = (*_OVERLOADED, 408, 500, 502, 504)
_ERROR_BODY = 1 << 18


@dataclass
class Response:
    url: str
    date: str
    request: bytes
    head: bytes
    status: int
    headers: dict[str, str]
    """By lower-case name."""
    charset: str | None
    body: bytearray = field(default_factory=bytearray)
    """With its content coding."""
    is_whole: bool = False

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
        self._signed = settings.signed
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
                raise http_client.failure(error) from error
            return http_client.failure(error)
        except TimeoutError as error:
            raise DocumentError("too slow", f"not fetched in {self._seconds:g} s; raise --timeout to wait") from error
        finally:
            host.end_turn()

    async def _exchange(self, url: str, headers: Mapping[str, str], reading: Reading) -> Response:
        date, target = warc.now(), URL(self._signed.get(url, url), encoded=True)
        async with self._session.get(target, headers=headers, allow_redirects=False) as answer:
            response = _response(url, date, answer)
            wanted = reading(response) if 200 <= response.status < 300 else _ERROR_BODY
            while len(response.body) < wanted and (chunk := await answer.content.readany()):
                response.body += chunk
                if len(response.body) >= wanted and 200 <= response.status < 300 and not answer.content.at_eof():
                    wanted = reading(response)
            response.is_whole = answer.content.at_eof()
            return response


def _response(url: str, date: str, answer: aiohttp.ClientResponse) -> Response:
    sent = answer.request_info
    request_fields = ((name.encode(), value.encode("utf-8", "surrogateescape")) for name, value in sent.headers.items())
    request = _message(f"GET {URL(url, encoded=True).raw_path_qs} HTTP/1.1", request_fields)
    received = http_client.raw_fields(answer)
    major, minor = answer.version or (1, 1)
    head = _message(f"HTTP/{major}.{minor} {answer.status} {answer.reason or ''}", received)
    return Response(url, date, request, head, answer.status, http_client.headers(answer), answer.charset)


def _message(first_line: str, fields: Iterable[tuple[bytes, bytes]]) -> bytes:
    lines = [first_line.encode("utf-8", "surrogateescape"), *(name + b": " + value for name, value in fields)]
    return b"\r\n".join(lines) + b"\r\n\r\n"


@asynccontextmanager
async def open_client(settings: Settings, guard: AddressGuard) -> AsyncIterator[Client]:
    """It keeps no cookies, and uses no proxy, behind which the guard could not see addresses."""
    async with http_client.session(settings.user_agent, aiohttp.DummyCookieJar(), guard.socket_for) as session:
        yield Client(session, settings)
