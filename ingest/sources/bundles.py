"""ZIP and tar files, and files compressed as one piece. A member's name is part of an address, and never a path."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple, cast

from ingest.sources.reading import Allowance
from ontology.errors import DocumentError

ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_BLOCK = 1 << 20


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]] | None
    """None for a link or a device."""


def decompressor(head: bytes) -> Callable[[IO[bytes]], IO[bytes]] | None:
    """What opens a file that starts so, if it is compressed."""
    return next((opener for magic, opener in _COMPRESSED.items() if re.match(magic, head)), None)


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def zip_members(package: zipfile.ZipFile) -> Iterator[Member]:
    for entry in sorted(package.infolist(), key=lambda entry: entry.filename):
        if not entry.filename.endswith(("/", "\\")):
            is_link = entry.external_attr >> 28 == 0o12
            opener = None if is_link else partial(_open_entry, package, entry)
            yield Member(_name_of(entry), entry.file_size, opener)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Many programs write UTF-8 without setting the flag that says so."""
    try:
        return entry.filename if entry.flag_bits & 0x800 else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


def _open_entry(package: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise DocumentError("encrypted", "it needs a password; unpack the ZIP file first")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds no other's growth
        raise DocumentError("unreadable", "it is compressed by another method than deflate; unpack the ZIP file first")
    return package.open(entry)


def tar_members(file: IO[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=file, mode="r:", encoding="utf-8") as package:
        for entry in package:
            if not entry.isdir():
                opener = cast(Callable[[], IO[bytes]], partial(package.extractfile, entry))
                yield Member(entry.name, entry.size, opener if entry.isfile() else None)
        file.seek(package.offset)
        if (end := file.read(tarfile.BLOCKSIZE)).strip(b"\0") or not end:  # tarfile stops at a bad header in silence
            raise DocumentError("corrupt" if len(end) == tarfile.BLOCKSIZE else "truncated", "the rest is not read")


@contextmanager
def unpacked(stream: IO[bytes], allowance: Allowance) -> Iterator[tuple[IO[bytes], DocumentError | None]]:
    """A temporary copy of a stream, which can seek, and the damage that ended it early, if any."""
    with SpooledTemporaryFile(8 * _BLOCK) as copy:
        damage = None
        try:
            while block := cast(Any, stream).read1(_BLOCK):
                allowance.spend(size=len(block))
                copy.write(block)
        except ERRORS as error:
            damage = failure(error)
        copy.seek(0)
        yield copy, damage


def failure(error: Exception) -> DocumentError:
    if isinstance(error, DocumentError):
        return error
    return DocumentError("truncated" if isinstance(error, EOFError) else "corrupt", str(error))
