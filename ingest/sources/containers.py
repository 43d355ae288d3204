"""Files that hold many documents: web archives and JSON Lines, gzipped or not."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from ingest import sniff
from ingest.capture import Capture, Unreadable
from ingest.sources import archives, jsonl
from ingest.sources.compression import GZIPPED
from ingest.sources.reading import Reading

_HEAD = 16_384
_WACZ = re.compile(r"\.wacz(?:\Z|\?)", re.IGNORECASE)
_WACZ_INDEXES = ("datapackage", "indexes/", "pages/")


def read_container(
    file: IO[bytes], name: str, reading: Reading, *, is_source: bool = True
) -> Iterator[Capture | Unreadable] | None:
    """The records of a file that can seek, or None if it is a single document.

    A file that was only found in a folder is JSON Lines by its name alone: any JSON may have a "url" and a "text".
    """
    head = _head(file)
    if head.startswith(b"PK\x03\x04"):
        if _is_wacz(file, name):
            return _read_wacz(file, name, reading)
        if (members := _members(file)) and not _is_package(file, reading):
            reading.skipped["ZIP members"] += len(members)
        return None
    if layout := archives.layout_of(head, name):
        return archives.read(file, name, layout, reading.limits)
    is_json_lines = jsonl.has_extension(name) or (is_source and jsonl.starts_with_record(head))
    return jsonl.read(file, name, reading) if is_json_lines else None


def is_container(file: IO[bytes], name: str) -> bool:
    """Whether a source, of which only the start need be there, holds many documents."""
    head = _head(file)
    is_json_lines = jsonl.has_extension(name) or jsonl.starts_with_record(head)
    return is_json_lines or _is_wacz(file, name) or bool(archives.layout_of(head, name))


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(_HEAD)
    file.seek(0)
    if head.startswith(GZIPPED.magic):
        with suppress(zlib.error):
            return zlib.decompressobj(31).decompress(head, _HEAD)
    return head


def _members(file: IO[bytes]) -> list[str]:
    """The files in a ZIP file."""
    try:
        with zipfile.ZipFile(file) as package:
            return [member for member in package.namelist() if not member.endswith("/")]
    except Exception:  # a damaged ZIP file is described like any other file
        return []


def _is_package(file: IO[bytes], reading: Reading) -> bool:
    """Whether a ZIP file is one document, as those of Word and EPUB are."""
    file.seek(0)
    return sniff.media_type(file.read(reading.limits.size)) != "application/zip"


def _is_wacz(file: IO[bytes], name: str) -> bool:
    return bool(_WACZ.search(name)) or any(map(archives.is_archive_name, _members(file)))


def _read_wacz(file: IO[bytes], name: str, reading: Reading) -> Iterator[Capture | Unreadable]:
    """The archives in a ZIP file (https://specs.webrecorder.net/wacz/1.1.1/). Its indexes are not needed."""
    limits = reading.limits
    try:
        package = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        # The directory at its end is cut off. WACZ stores its archives as they are, so their records can be found.
        yield Unreadable(name, "truncated", "the ZIP directory is missing; reading the records that are there")
        yield from archives.salvage(file, name, limits)
        return
    with package:
        for member in package.namelist():
            if not (archives.is_archive_name(member) or member.startswith(_WACZ_INDEXES) or member.endswith("/")):
                reading.skipped["ZIP members"] += 1
        for member in sorted(filter(archives.is_archive_name, package.namelist())):
            where = f"{name}#{member}"
            try:
                with package.open(member) as archive:
                    yield from archives.read(archive, where, archives.layout_of(_head(archive), member), limits)
            except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
                yield Unreadable(where, "corrupt", str(error))
