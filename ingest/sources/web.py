"""One URL, fetched with its redirects. Only http and https are ever spoken."""

import os
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import replace
from http.client import HTTPException, HTTPResponse
from http.cookiejar import CookieJar
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.error import URLError

from ingest.capture import Capture, Unreadable
from ingest.http_fields import combined, default_user_agent
from ingest.limits import Limits
from ingest.sources import responses
from ingest.sources.containers import is_container, read_container
from ingest.urls import canonical
from ontology.errors import DocumentError, Error

_MOST_REDIRECTS = 10
_IN_MEMORY = 1 << 23


def read(url: str, limits: Limits) -> Iterator[Capture | Unreadable]:
    """A capture for each redirect, then the document or, where it is an archive, its records."""
    if canonical(url) is None:
        raise Error(f"{url} is not a valid URL.")
    return _follow(url, limits)


def _follow(url: str, limits: Limits) -> Iterator[Capture | Unreadable]:
    # With no handler for redirects or errors, every response comes back as it is.
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler(), urllib.request.HTTPHandler(), urllib.request.HTTPSHandler()):
        opener.add_handler(handler)
    opener.add_handler(urllib.request.HTTPCookieProcessor(CookieJar()))
    opener.addheaders = [("User-Agent", default_user_agent()), ("Accept", "*/*")]
    try:
        for _ in range(_MOST_REDIRECTS + 1):
            with opener.open(canonical(url) or url, timeout=limits.seconds) as response:
                headers = combined((name.lower(), _field(value)) for name, value in response.getheaders())
                kind = responses.kind_of(response.status, headers)
                capture = Capture(url, kind=kind, status=response.status, headers=headers)
                if kind == "content":
                    yield from _content(response, capture, limits)
                    return
            yield capture
            if kind != "redirect":
                return
            target = canonical(headers["location"], canonical(url)) or ""
            if not target.startswith(("http://", "https://")):
                raise DocumentError("bad redirect", f"{headers['location']} is not an http or https URL")
            url = target
        raise DocumentError("bad redirect", f"more than {_MOST_REDIRECTS} redirects")
    except DocumentError as error:
        yield Unreadable(url, error.cause, error.detail)
    except (OSError, HTTPException, ValueError) as error:
        reason = error.reason if isinstance(error, URLError) else error
        if isinstance(reason, TimeoutError):
            yield Unreadable(url, "too slow", f"not fetched in {limits.seconds:g} s; raise --max-seconds to wait")
        else:
            yield Unreadable(url, "unreachable", str(reason) or type(reason).__name__)


def _field(value: str) -> str:
    """http.client reads fields as Latin-1, where servers mean UTF-8."""
    return value.encode("latin-1").decode("utf-8", "replace")


def _content(response: HTTPResponse, capture: Capture, limits: Limits) -> Iterator[Capture | Unreadable]:
    with SpooledTemporaryFile(_IN_MEMORY) as file:
        whole = _download(response, file, capture.url, limits)
        if records := read_container(file, capture.url, limits):
            yield from records
        elif whole:
            limits.check_size(file.seek(0, os.SEEK_END))
            file.seek(0)
            coding = {"content-encoding": capture.headers.get("content-encoding", "")}
            yield replace(capture, body=responses.decode_body(file.read(), coding, limits))
        if not whole:
            raise DocumentError("truncated", "the server stopped before the end")


def _download(response: HTTPResponse, file: IO[bytes], url: str, limits: Limits) -> bool:
    """Copies a body, and says whether it all came. An archive is no one document: it may pass a document's limits."""
    deadline = time.monotonic() + limits.seconds
    limited = True
    try:
        while chunk := response.read1(1 << 16):
            file.write(chunk)
            size = file.tell()
            if limited and (size > limits.size or time.monotonic() > deadline):
                if not is_container(file, url):
                    limits.check_size(size)
                    raise TimeoutError
                limited = False
                file.seek(0, os.SEEK_END)
    except (HTTPException, ConnectionError):
        return False
    return not response.length
