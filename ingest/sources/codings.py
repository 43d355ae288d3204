"""HTTP's transfer and content codings. Archives often keep the field of one that they have undone, or lose it."""

import gzip
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from io import BufferedIOBase, BytesIO
from typing import NamedTuple

import brotli

from ingest.limits import Limits
from ingest.sources.compression import GZIPPED, ZSTD, zstd
from ontology.errors import DocumentError

_CHUNK = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*+(?:;[^\n]*+|\r)?\n")
_LINE_END = re.compile(rb"\r?\n")
_TRAILER = re.compile(rb"(?:[\w-]++:[^\n]*+\n)*+\s*+")
_CUT_SIZE = re.compile(rb"\s*+[0-9a-fA-F]{0,16}\r?")
_TEXT_TYPE = re.compile(r"\s*(?:text/|application/(?:[\w.-]+\+)?(?:xml|json)\b)", re.IGNORECASE)
_BINARY = re.compile(rb"[\x01-\x08\x0e-\x19]")
_COMPRESSIONS = frozenset({"gzip", "deflate", "br", "zstd", "compress", "dcb", "dcz"})
_MOST_CODINGS = 4


class Decoded(NamedTuple):
    """A body, or as much of it as there is."""

    body: bytes
    is_cut: bool


def decode(body: bytes, headers: Mapping[str, str], limits: Limits) -> Decoded:
    """Undoes each coding that a body really has. Raises `DocumentError` past a limit, or if it cannot be undone."""
    limits.check_size(len(body))
    fields = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}".lower()
    named = [coding.removeprefix("x-") for coding in re.findall(r"[\w-]+", fields)]
    compressions = [coding for coding in named if coding in _COMPRESSIONS][-_MOST_CODINGS:]
    is_text = bool(_TEXT_TYPE.match(headers.get("content-type", "")))
    # Content-Length is of the coded body, so it says nothing of one whose coding has been undone.
    is_short = not (compressions or "chunked" in named) and _is_short(body, headers)
    result = _join_chunks(body, is_named="chunked" in named) or Decoded(body, is_short)
    most = min(limits.size, limits.decompressed) + 1
    for _ in range(_MOST_CODINGS):
        coding = compressions.pop() if compressions else None
        if plain := _decompress(result.body, coding, most) if coding or is_text else None:
            limits.check_decompressed(len(plain.body))
            limits.check_size(len(plain.body))
            result = plain
        elif coding and is_text and not compressions and _is_binary(result.body):
            raise DocumentError("corrupt", f"the body's coding, {coding}, cannot be undone")
        elif not coding:
            break
    return result


def _is_short(body: bytes, headers: Mapping[str, str]) -> bool:
    """Servers miscount, so a page that has its last tag is whole."""
    length = re.match(r"\d{1,18}", headers.get("content-length", ""))
    return bool(length and len(body) < int(length[0]) and not body[-64:].rstrip().lower().endswith(b"</html>"))


def _is_binary(body: bytes) -> bool:
    head = body[:512]
    return len(_BINARY.findall(head)) > len(head) / 32 and not head.startswith((b"\xff\xfe", b"\xfe\xff"))


def _join_chunks(body: bytes, *, is_named: bool) -> Decoded | None:
    """None if the body is not in chunks, though its first line may look like a size."""
    chunks: list[bytes] = []
    position = len(body[:4]) - len(body[:4].lstrip(b"\r\n"))
    while chunk := _CHUNK.match(body, position):
        size = int(chunk[1], 16)
        if size == 0:
            if (chunks and is_named) or (_TRAILER.fullmatch(body, chunk.end()) and (chunks or is_named)):
                return Decoded(b"".join(chunks), False)
            return None
        end = chunk.end() + size
        data = body[chunk.end() : end]
        if end >= len(body):
            is_framed = chunks or (chunk[0].endswith(b"\r\n") and (data.lstrip()[:1] in b"<{" or _is_binary(data)))
            return Decoded(b"".join([*chunks, data]), True) if is_named and is_framed else None
        if not (line_end := _LINE_END.match(body, end)):
            break
        chunks.append(data)
        position = line_end.end()
    is_at_end = _CUT_SIZE.fullmatch(body, position)
    if not is_named or len(chunks) < (1 if is_at_end or chunk else 2):
        return None
    return Decoded(b"".join(chunks) + (b"" if is_at_end else body[chunk.end() if chunk else position :]), True)


def _decompress(body: bytes, coding: str | None, most: int) -> Decoded | None:
    """A signature outranks the coding's name. None if the body is not compressed."""
    if body.startswith(GZIPPED.magic):
        return _unpack(gzip.GzipFile(fileobj=BytesIO(body)), most)
    if body.startswith(ZSTD):
        return _unpack(zstd.ZstdFile(BytesIO(body)), most)
    if coding in ("deflate", "gzip"):
        for framing in (zlib.MAX_WBITS, -zlib.MAX_WBITS):  # servers send it with zlib's frame or without
            with suppress(zlib.error):
                inflater = zlib.decompressobj(framing)
                plain = inflater.decompress(body, most)
                is_whole = len(plain) >= most or (inflater.eof and not inflater.unused_data.strip())
                if is_whole or (plain and (framing > 0 or (coding == "deflate" and len(plain) > len(body) > 64))):
                    return Decoded(plain, not inflater.eof)
    if coding == "br":
        with suppress(brotli.error):
            decompressor = brotli.Decompressor()
            plain = bytes(decompressor.process(body, output_buffer_limit=most))
            if decompressor.is_finished() or len(plain) >= most or (plain and plain not in body):
                return Decoded(plain, not decompressor.is_finished())
    return None


def _unpack(file: BufferedIOBase, most: int) -> Decoded:
    plain = bytearray()
    try:
        while len(plain) < most and (chunk := file.read1(1 << 16)):
            plain += chunk
    except (EOFError, gzip.BadGzipFile, zlib.error, zstd.ZstdError) as error:
        is_cut = isinstance(error, EOFError)
        if not (plain and (is_cut or str(error).startswith("Not a gzipped file"))):  # junk may follow the end
            cause = "truncated" if is_cut else "corrupt"
            raise DocumentError(cause, f"the body cannot be decompressed: {error}") from error
        return Decoded(bytes(plain), is_cut)
    return Decoded(bytes(plain), False)
