"""Bytes as text."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from typing import IO

import turbohtml.detect  # noqa: F401  (registers the codecs of the WHATWG Encoding Standard)

_SAMPLE = 1 << 16


def decode(data: bytes, charset: str | None = None) -> str:
    """A byte-order mark decides the encoding, else the declared charset, else the look of the bytes."""
    if charset and not data.startswith((BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE)):
        with suppress(LookupError, ValueError):  # not the name of an encoding
            return data.decode(f"whatwg-{charset}")
    return data.decode(_detect(data), "replace")


def encoding_of(file: IO[bytes]) -> str:
    """The encoding of a file of any size, by its start and the first of its lines that are not ASCII."""
    file.seek(0)
    sample = bytearray(file.read(_SAMPLE))
    if b"\0" not in sample:  # in UTF-16, a line does not end at the byte LF
        sample += file.readline(_SAMPLE)
        while len(sample) < 4 * _SAMPLE and (line := file.readline(64 * _SAMPLE)):
            sample += b"" if line.isascii() else line
    return _detect(bytes(sample))


def _detect(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, compat_names=False)
    return found["encoding"] or "utf-8"
