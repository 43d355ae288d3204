"""HTTP responses as archives keep them and servers send them: status, header fields and a coded body."""

import gzip
import re
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from io import BufferedIOBase, BytesIO
from typing import Literal

import brotli

from ingest.http_fields import combined
from ingest.limits import Limits
from ontology.errors import DocumentError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BLANK_LINE = re.compile(rb"\r?\n\r?\n")
_STATUS = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})", re.IGNORECASE)
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*+(?:;[^\n]*+|\r)?\n")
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
            fields.append((name.strip().lower().decode("latin-1"), value.strip().decode("utf-8", "replace")))
    return combined(fields)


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
    """A body with its transfer and content codings undone. Raises `DocumentError` past a limit.

    Some archives keep the header of a coding that they have undone, so a body that is not coded stays as it is.
    A body that is cut short gives what it has.
    """
    limits.check_size(len(body))
    codings = re.findall(r"[\w-]+", f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}")
    for coding in reversed(codings[-4:]):
        body = _decode(body, coding.lower().removeprefix("x-"), min(limits.size, limits.decompressed) + 1)
        if coding.lower() != "chunked":
            limits.check_decompressed(len(body))
            limits.check_size(len(body))
    return body


def _decode(body: bytes, coding: str, most: int) -> bytes:
    if coding == "chunked":
        return _join_chunks(body)
    if coding == "gzip" and body.startswith(b"\x1f\x8b"):
        return _unpack(gzip.GzipFile(fileobj=BytesIO(body)), most)
    if coding == "deflate":
        for framing in (zlib.MAX_WBITS, -zlib.MAX_WBITS):  # servers send it with zlib's frame or without
            with suppress(zlib.error):
                return zlib.decompressobj(framing).decompress(body, most)
    if coding == "br":
        with suppress(brotli.error):
            return bytes(brotli.Decompressor().process(body, output_buffer_limit=most)) or body
    if coding == "zstd" and body.startswith(b"\x28\xb5\x2f\xfd"):
        return _unpack(zstd.ZstdFile(BytesIO(body)), most)
    return body


def _join_chunks(body: bytes) -> bytes:
    chunks, position = [], 0
    while chunk := _CHUNK.match(body, position):
        size = int(chunk[1], 16)
        position = min(chunk.end() + size, len(body))
        chunks.append(body[chunk.end() : position])
        if size == 0:
            break
    return b"".join(chunks) if chunks else body


def _unpack(file: BufferedIOBase, most: int) -> bytes:
    plain = bytearray()
    try:
        while len(plain) < most and (chunk := file.read1(1 << 16)):
            plain += chunk
    except (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError) as error:
        is_at_end = isinstance(error, EOFError) or str(error).startswith("Not a gzipped file")  # a cut, or junk
        if not (plain and is_at_end):
            raise DocumentError("corrupt", f"the body cannot be decompressed: {error}") from error
    return bytes(plain)
