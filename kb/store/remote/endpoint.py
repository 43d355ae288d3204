"""Requests to a SPARQL 1.1 server: its address, the credentials for it, and what its failures mean."""

import os
import re
import shutil
import urllib.request
from contextlib import suppress
from email.message import Message
from http.client import HTTPException, IncompleteRead
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit

from SPARQLWrapper import INSERT, JSON, POST, SELECT, SPARQLWrapper

from ontology.errors import Error, QueryError, StoreError

SILENCE_SECONDS = 600
RESULTS = "application/sparql-results+json, application/sparql-results+xml;q=0.8"
TRIPLES = "application/n-triples, text/turtle;q=0.9, application/rdf+xml;q=0.8"
_BYTES_IN_MEMORY = 16_000_000

Parameters = list[tuple[str, str]]


class Reply(NamedTuple):
    """A response that has arrived whole."""

    body: IO[bytes]
    headers: Message


class Endpoint:
    """A server, with the credentials in the variables of the environment whose names start with `variables`."""

    def __init__(self, url: str, variables: str) -> None:
        self.url = _checked(url, variables)
        self._variables = variables
        parts = urlsplit(url)
        usual = (
            parts._replace(path=parts.path.removesuffix("query") + "update") if parts.path.endswith("/query") else parts
        )
        self._update_url = _checked(os.environ.get(f"{variables}_UPDATE_URL") or usual.geturl(), variables)
        self._token = os.environ.get(f"{variables}_TOKEN", "").strip()
        passwords = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        if user := os.environ.get(f"{variables}_USER"):
            password = os.environ.get(f"{variables}_PASSWORD", "")
            passwords.add_password(None, [self.url, self._update_url], user, password)
        self._opener = urllib.request.build_opener(_NoRedirects, _Digest(passwords), _Basic(passwords))

    def query(self, text: str, accept: str, parameters: Parameters) -> Reply:
        reply = self._send(SELECT, text, accept, parameters)
        if state := reply.headers["x-sql-state"]:  # Virtuoso answers 200 with what it had found when time ran out
            raise QueryError(f"{self.url} gave only part of the result: {reply.headers['x-sql-message'] or state}")
        return reply

    def update(self, text: str) -> None:
        reply = self._send(INSERT, text, RESULTS, [])
        reply.body.close()

    def _send(self, kind: str, text: str, accept: str, parameters: Parameters) -> Reply:
        # As a form: Virtuoso 7.2 never answers a POST whose body is the bare query.
        client = _Client(self.url, self._update_url, returnFormat=JSON, agent="webcat-kb")
        client.opener = self._opener
        client.setMethod(POST)
        client.setOnlyConneg(True)
        client.queryString, client.queryType = text, kind  # setQuery would guess the kind from words in the text
        client.addCustomHttpHeader("Accept", accept)
        if self._token:
            client.addCustomHttpHeader("Authorization", f"Bearer {self._token}")
        for name, value in parameters:
            client.addParameter(name, value)
        url = self.url if kind == SELECT else self._update_url
        body = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (it lives as long as the answer that reads it)
        try:
            with client.query().response as response:
                shutil.copyfileobj(response, body)
                if response.length:
                    raise IncompleteRead(b"")
        except HTTPError as error:
            with error:
                raise self._refusal(url, error, is_query=kind == SELECT) from None
        except IncompleteRead:
            raise StoreError(f"the answer of {url} was cut short, as by a time limit: narrow the request") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise StoreError(f"no answer from {url}: {cause}; check the address and the server") from None
        body.seek(0)
        return Reply(body, response.headers)

    def _refusal(self, url: str, error: HTTPError, *, is_query: bool) -> Error:
        text = error.read(2000) if error.fp and error.headers.get_content_type() != "text/html" else b""
        # After a blank line, Virtuoso repeats the request.
        words = text.decode(errors="replace").strip().partition("\n\n")[0]
        said = f"{error.code} {' '.join(words.split())[:300] or error.reason}"
        if error.code in (401, 403) or "SR186" in words:  # Virtuoso's code for a missing right
            name = self._variables
            return StoreError(f"{url} denies access ({said}): check {name}_USER and {name}_PASSWORD, or {name}_TOKEN")
        if 300 <= error.code < 400:
            return StoreError(f"{url} redirects to {error.headers['location']}: give that address, if you trust it")
        if error.code in (404, 405):
            return StoreError(f"{url} is no SPARQL endpoint ({said}): such an address often ends in /sparql or /query")
        return (QueryError if is_query else StoreError)(
            f"{url} refused the {'query' if is_query else 'update'}: {said}"
        )


def _checked(url: str, variables: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise StoreError(f"the endpoint's address is not a URL: {error}") from None
    if "@" in parts.netloc:
        raise StoreError(f"keep credentials out of the URL: set {variables}_USER and {variables}_PASSWORD")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise StoreError(f"{url!r} is not the address of an endpoint: write it as http://localhost:7878/query")
    return url


class _Client(SPARQLWrapper):
    """SPARQLWrapper must be told how to authenticate, and for Digest it replaces the whole process's opener."""

    opener: urllib.request.OpenerDirector

    def _query(self) -> tuple[Any, str]:
        return self.opener.open(self._createRequest(), timeout=SILENCE_SECONDS), self.returnFormat


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would drop the body of the POST, and take the token along to any host."""

    def redirect_request(self, *arguments: Any) -> None:
        return None


class _OwnScheme(urllib.request.BaseHandler):
    """Shows a handler only its own challenge: urllib's read just the first, and raise ValueError at another scheme."""

    scheme: str

    def http_error_401(self, request: Any, body: Any, code: int, message: str, headers: Any) -> Any:
        offered = urllib.request.parse_http_list(", ".join(headers.get_all("www-authenticate", [])))
        for challenge in re.split(r"\n(?![-\w]+\s*=)", "\n".join(offered)):
            if challenge.lower().split()[:1] == [self.scheme]:
                own = Message()
                own["www-authenticate"] = 'Basic realm=""' if self.scheme == "basic" else challenge.replace("\n", ", ")
                with suppress(ValueError):  # a Digest algorithm that urllib lacks
                    return super().http_error_401(request, body, code, message, own)  # type: ignore[misc]
        return None


class _Digest(_OwnScheme, urllib.request.HTTPDigestAuthHandler):
    scheme = "digest"


class _Basic(_OwnScheme, urllib.request.HTTPBasicAuthHandler):
    scheme = "basic"
