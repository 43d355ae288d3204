"""The two ways in which archives are compressed: gzip members, and Zstandard frames with an optional dictionary.

https://iipc.github.io/warc-specifications/specifications/warc-zstd/
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Protocol, cast

from zlib_ng import zlib_ng  # twice as fast as zlib

from ontology.errors import DocumentError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["DICTIONARY", "ERRORS", "GZIPPED", "ZSTD", "Compression", "zstandard", "zstd"]

ZSTD = b"\x28\xb5\x2f\xfd"
DICTIONARY = b"\x5d\x2a\x4d\x18"
"""Starts the skippable frame that holds a file's dictionary."""
ERRORS = (cast(type[Exception], zlib_ng.error), zstd.ZstdError)
_LARGEST_DICTIONARY = 1 << 25


class Decompressor(Protocol):
    """Reads one member or frame."""

    @property
    def eof(self) -> bool: ...
    @property
    def needs_input(self) -> bool: ...
    @property
    def unused_data(self) -> bytes: ...
    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


@dataclass(frozen=True)
class Compression:
    """How a file's members start, and how each is read."""

    magic: bytes
    decompressor: Callable[[], Decompressor]
    block: int
    """So many bytes of a member are enough to give its first record's header."""


class _Gunzip:
    """zlib's decompressor, with the interface of the others."""

    def __init__(self) -> None:
        self._inflater = zlib_ng.decompressobj(31)
        self.eof, self.needs_input, self.unused_data = False, True, b""

    def decompress(self, data: bytes, max_length: int, /) -> bytes:
        plain = self._inflater.decompress(self._inflater.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._inflater.eof, self._inflater.unused_data
        self.needs_input = len(plain) < max_length
        return plain


GZIPPED = Compression(b"\x1f\x8b\x08", _Gunzip, 1 << 16)


def zstandard(file: IO[bytes]) -> Compression:
    """The compression of a Zstandard file that stands at its start. Raises `DocumentError` for a bad dictionary."""
    head, dictionary = file.read(8), None
    if head.startswith(DICTIONARY):
        size = int.from_bytes(head[4:], "little")
        content = file.read(min(size, _LARGEST_DICTIONARY))
        try:
            if content.startswith(ZSTD):
                content = zstd.ZstdDecompressor().decompress(content, _LARGEST_DICTIONARY)
            if len(content) >= _LARGEST_DICTIONARY:
                raise DocumentError("too large", f"a dictionary of {_LARGEST_DICTIONARY:,} bytes or more")
            dictionary = zstd.ZstdDict(content, is_raw=True)
            zstd.ZstdDecompressor(dictionary)
        except (zstd.ZstdError, ValueError) as error:
            raise DocumentError("corrupt", f"the Zstandard dictionary cannot be read: {error}") from error
    return Compression(ZSTD, lambda: zstd.ZstdDecompressor(dictionary), 1 << 18)
