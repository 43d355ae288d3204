"""HTTP responses as archives keep them and servers send them: status, header fields and a coded body."""

import re
import string
from collections.abc import Mapping
from typing import Literal
from urllib.parse import quote

from ingest.http_fields import combined
from ingest.limits import Limits
from ingest.sources import codings
from ontology.errors import DocumentError

BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_STATUS = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})", re.IGNORECASE)
_URLS = ("location", "warc-target-uri", "warc-refers-to-target-uri")
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")


def split(message: bytes) -> tuple[int, dict[str, str], bytes]:
    """The status, header fields and body of a response, after any interim (1xx) responses."""
    start = 0
    while line := _STATUS.match(message, start):
        blank = BLANK_LINE.search(message, line.end())
        end, start = blank.span() if blank else (len(message), len(message))
        if int(line[1]) >= 200 or not _STATUS.match(message, start):
            return int(line[1]), parse_fields(message[line.end() : end]), message[start:]
    raise DocumentError("corrupt", "the HTTP response has no status")


def parse_fields(header: bytes) -> dict[str, str]:
    """The fields after a header's first line, by lower-case name."""
    fields = []
    for line in re.sub(rb"\r?\n[ \t]+", b" ", header).split(b"\n")[1:]:
        name, colon, value = line.partition(b":")
        if colon:
            key = name.strip().lower().decode("latin-1")
            fields.append((key, _url(value.strip()) if key in _URLS else value.strip().decode("utf-8", "replace")))
    return combined(fields)


def _url(value: bytes) -> str:
    """Bytes that are not UTF-8 are escaped, as a browser sends them."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return quote(value, safe=string.punctuation + " ")


def kind_of(status: int | None, headers: Mapping[str, str]) -> Literal["content", "redirect", "revisit", "error"]:
    """What a response is as a capture. One with no body, or only part of one, must not replace a description."""
    if status is None:
        return "content"
    if status == 304:
        return "revisit"
    if 300 <= status < 400 and headers.get("location"):
        return "redirect"
    if status == 206:
        part = _WHOLE_RANGE.match(headers.get("content-range", ""))
        return "content" if part and int(part[1]) + 1 == int(part[2]) else "error"
    return "content" if 200 <= status < 300 and status not in (204, 205) else "error"


def decode_body(body: bytes, headers: Mapping[str, str], limits: Limits) -> bytes:
    """A body with its transfer and content codings undone, or as much of it as there is."""
    return codings.decode(body, headers, limits).body
