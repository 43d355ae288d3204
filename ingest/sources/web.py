"""One URL, fetched with its redirects. Only http and https are ever spoken."""

import asyncio
import io
import os
from base64 import b64encode
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

import ada_url
import aiohttp
from yarl import URL

from ingest import http_client
from ingest.capture import Capture, Unreadable
from ingest.http_fields import default_user_agent
from ingest.limits import Limits
from ingest.sources import codings, responses
from ingest.sources.containers import is_container, read_container, read_file
from ingest.sources.reading import Origin, Reading
from ingest.urls import canonical, printable
from ontology.errors import DocumentError, Error

_MOST_REDIRECTS = 10
_IN_MEMORY = 1 << 23


def read(url: str, reading: Reading) -> Iterator[Capture | Unreadable]:
    """A capture for each redirect, then the document or, where it is an archive, its records."""
    if canonical(url) is None:
        raise Error(f"{printable(url)} is not a valid URL.")
    return _captures(url, reading)


def fetch(url: str, limits: Limits) -> bytes:
    """The body at a URL, whatever it holds. Raises `DocumentError` if there is none."""
    with SpooledTemporaryFile(_IN_MEMORY) as file, closing(Reading(limits)) as reading:
        if canonical(url) is None:
            raise DocumentError("invalid URL")
        request = _Fetch(url, file, reading)
        _run(request.run())
        if request.failure or not request.content:
            raise request.failure or DocumentError("HTTP error", f"status {request.without_content[-1].status}")
        return _document(request.content, file, limits).body


def _captures(url: str, reading: Reading) -> Iterator[Capture | Unreadable]:
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        fetch = _Fetch(url, file, reading)
        _run(fetch.run())
        yield from fetch.without_content
        try:
            if fetch.content:
                yield from _contents(fetch.content, file, reading, is_whole=not fetch.failure)
            if fetch.failure:
                raise fetch.failure
        except DocumentError as error:
            yield Unreadable(_recorded(fetch.url), error.cause, error.detail)


def _contents(
    response: Capture, file: IO[bytes], reading: Reading, *, is_whole: bool
) -> Iterator[Capture | Unreadable]:
    origin = Origin(response.url, response.url, response=response)
    is_coded = response.headers.get("content-encoding", "identity").lower() != "identity"
    if is_container(file, origin, reading) and (records := read_container(file, origin, reading)):
        yield from reading.meter.following(file, records)
    elif is_whole:
        document = _document(response, file, reading.limits)
        if document.flaw or (is_container(file, origin, reading) and not is_coded):
            yield document
        else:
            yield from read_file(io.BytesIO(document.body), origin, reading)


def _document(capture: Capture, file: IO[bytes], limits: Limits) -> Capture:
    limits.check_size(file.seek(0, os.SEEK_END))
    file.seek(0)
    body, is_cut = codings.decode(file.read(), capture.headers, limits)
    return replace(capture, body=body, flaw="truncated" if is_cut else None)


def _run(work: Coroutine[None, None, None]) -> None:
    """Run it in a thread, since the caller's may have an event loop already, as a notebook's does."""
    with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work)
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)


@dataclass
class _Fetch:
    """The requests for one source, and what they gave."""

    url: str
    """The one last asked for, with any secrets."""
    file: IO[bytes]
    reading: Reading
    without_content: list[Capture] = field(default_factory=list)
    content: Capture | None = None
    """Its body, or what came of it, is in `file`."""
    failure: DocumentError | None = None

    async def run(self) -> None:
        cookies = aiohttp.CookieJar(unsafe=True, quote_cookie=False)  # "unsafe": from IP addresses too
        try:
            async with http_client.session(default_user_agent(), cookies) as session:
                await self._follow(session)
        except DocumentError as error:
            self.failure = error
        except TimeoutError:
            detail = f"not fetched in {self.reading.limits.seconds:g} s; raise --max-seconds to wait"
            self.failure = DocumentError("too slow", detail)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            self.failure = http_client.failure(error)

    async def _follow(self, session: aiohttp.ClientSession) -> None:
        source = ada_url.URL(self.url)
        for _ in range(_MOST_REDIRECTS + 1):
            target = URL(canonical(self.url) or "", encoded=True)
            # An archive is read as it is sent, so it must not be compressed once more.
            sent = {"Accept-Encoding": "identity", **_login(source, ada_url.URL(self.url))}
            async with (
                asyncio.timeout(self.reading.limits.seconds) as timer,
                session.get(target, headers=sent, proxy=_proxy(target), allow_redirects=False) as answer,
            ):
                headers = http_client.headers(answer)
                kind = responses.kind_of(answer.status, headers)
                shown = {name: printable(value) for name, value in headers.items()}
                capture = Capture(_recorded(self.url), kind=kind, status=answer.status, headers=shown)
                if kind == "content":
                    self.content = capture
                    return await self._download(answer, capture.url, timer)
            self.without_content.append(capture)
            if kind != "redirect":
                return None
            onward = canonical(headers["location"], str(target)) or ""
            if not onward.startswith(("http://", "https://")):
                raise DocumentError("bad redirect", f"{shown['location']} is not an http or https URL")
            self.url = onward
        raise DocumentError("bad redirect", f"more than {_MOST_REDIRECTS} redirects")

    async def _download(self, answer: aiohttp.ClientResponse, name: str, timer: asyncio.Timeout) -> None:
        """An archive is no one document: it may be of any size, and take any time as long as it keeps coming."""
        is_archive, next_look = False, 0
        async for chunk in answer.content.iter_any():
            self.file.write(chunk)
            size = self.file.tell()
            if not is_archive and size > min(next_look, self.reading.limits.size):
                is_archive, next_look = is_container(self.file, Origin(name, name), self.reading), 2 * size
                self.file.seek(size)
            if is_archive:
                timer.reschedule(asyncio.get_running_loop().time() + self.reading.limits.seconds)
            else:
                self.reading.limits.check_size(size)


def _recorded(url: str) -> str:
    """The URL as it was spelt, unless it holds a secret."""
    plain = canonical(url) or url
    return url if "@" not in url and printable(plain) == plain else printable(plain)


def _login(source: ada_url.URL, target: ada_url.URL) -> dict[str, str]:
    """The source's user name and password, for its own origin or for the same host over https."""
    is_own = target.origin in (source.origin, f"https://{source.host}")
    if not (is_own and (source.username or source.password)):
        return {}
    return {"Authorization": "Basic " + b64encode(unquote_to_bytes(f"{source.username}:{source.password}")).decode()}


def _proxy(url: URL) -> str | None:
    """The one that the environment names. aiohttp's `trust_env` would also send the passwords of `.netrc`."""
    proxy = getproxies().get(url.scheme)
    if not proxy or proxy_bypass(url.raw_authority):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
