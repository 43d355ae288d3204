"""The responses in a HAR file, as browsers save them (http://www.softwareishard.com/blog/har-12-spec/)."""

import json
import re
from base64 import b32encode, b64decode
from collections.abc import Iterator
from hashlib import sha1
from typing import IO, Any

from ingest.capture import Capture, Unreadable, read_time
from ingest.http_fields import combined
from ingest.sources import responses
from ingest.sources.reading import Reading
from ingest.urls import printable
from ontology.errors import DocumentError

_NAME = re.compile(r"\.har(?:\.gz)?(?:\Z|\?)", re.IGNORECASE)
_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"log"\s*:\s*\{')
# The body is kept decoded, and cookies are secrets.
_LEFT_OUT = ("content-encoding", "transfer-encoding", "content-length", "set-cookie")


def is_har(head: bytes, name: str, *, is_source: bool) -> bool:
    """Other JSON in a folder is only itself."""
    return bool(_START.match(head)) and (bool(_NAME.search(name)) or (is_source and b'"creator"' in head))


def read(file: IO[bytes], name: str, reading: Reading) -> Iterator[Capture | Unreadable]:
    """A capture for each response that was saved."""
    try:
        reading.limits.check_decompressed(file.seek(0, 2))
        file.seek(0)
        entries = list(json.load(file)["log"]["entries"])
    except DocumentError as error:
        yield Unreadable(name, error.cause, error.detail)
        return
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        yield Unreadable(name, "corrupt", f"not a HAR file: {type(error).__name__}: {error}")
        return
    for number, entry in enumerate(entries, 1):
        try:
            if capture := _capture(entry, name):
                reading.limits.check_size(len(capture.body))
                yield capture
            else:
                reading.skipped["HAR entries without content"] += 1
        except DocumentError as error:
            yield Unreadable(f"{name}, entry {number}", error.cause, error.detail)
        except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
            yield Unreadable(f"{name}, entry {number}", "invalid record", f"{type(error).__name__}: {error}")


def _capture(entry: Any, name: str) -> Capture | None:
    request, response = entry["request"], entry["response"]
    status, content = int(response["status"]), response.get("content") or {}
    fields = ((field["name"].lower(), printable(field["value"])) for field in response.get("headers", ()))
    headers = combined([(key, value) for key, value in fields if key not in _LEFT_OUT])
    for key, value in (("location", response.get("redirectURL")), ("content-type", content.get("mimeType"))):
        if value:
            headers.setdefault(key, printable(value))
    text = content.get("text") or ""
    if content.get("encoding") == "base64":
        body = b64decode(text)
    else:
        body = text.encode("utf-8", "replace")
        headers["content-type"] = headers.get("content-type", "").partition(";")[0] + "; charset=utf-8"
    # A browser saves what its cache held with a 304.
    kind = "content" if status == 304 and body else responses.kind_of(status, headers)
    if status < 200 or not re.match("https?:", request["url"], re.I) or (kind in ("content", "revisit") and not body):
        return None
    method = request.get("method", "GET").upper()
    return Capture(
        printable(request["url"]),
        body,
        kind=kind if method == "GET" else "error",
        flaw=None if method == "GET" else f"the answer to a {method[:12]}",
        date=read_time(entry["startedDateTime"]),
        status=status,
        headers=headers,
        archive=name,
        payload_digest="sha1:" + b32encode(sha1(body, usedforsecurity=False).digest()).decode(),
    )
