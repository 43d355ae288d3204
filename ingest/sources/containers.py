"""What a file holds: one document, or many, as web archives, tables, mailboxes and ZIP and tar files do."""

import logging
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import IO

from ingest import sniff
from ingest.capture import Capture, Unreadable
from ingest.sources import archives, bundles, delimited, har, json_records, mail, names, parquet, tables
from ingest.sources.compression import GZIPPED
from ingest.sources.reading import MOST_LEVELS, Allowance, Origin, Reading
from ingest.urls import printable
from ontology.errors import DocumentError

_log = logging.getLogger("kb")

Results = Iterator[Capture | Unreadable]

_HEAD = 65_536
_WACZ = re.compile(r"\.wacz(?:\Z|\?)", re.IGNORECASE)
_WACZ_INDEXES = ("datapackage", "indexes/", "pages/")
_LARGE = re.compile(r"\.(?:zip|tar|tgz|tar\.(?:gz|bz2|xz)|parquet|mbox)(?:\Z|\?)", re.IGNORECASE)


def read_file(file: IO[bytes], origin: Origin, reading: Reading) -> Results:
    """The documents in a file that can seek."""
    try:
        if results := read_container(file, origin, reading):
            yield from results
        else:
            size = file.seek(0, os.SEEK_END)
            reading.limits.check_size(size)
            file.seek(0)
            capture = replace(origin.response or Capture(origin.url), body=file.read(size))
            yield from mail.with_attachments(capture, origin.name, reading)
    except DocumentError as error:
        yield Unreadable(origin.url, error.cause, error.detail)


def read_container(file: IO[bytes], origin: Origin, reading: Reading) -> Results | None:
    """The documents in a file that can seek, or None if it is a single document as it stands."""
    start, head, name = _start(file), _head(file), origin.name
    if head.startswith(b"PK\x03\x04") and start == head:
        if _is_wacz(file, name):
            return _read_wacz(file, name, reading)
        return _read_zip(file, origin, reading) if _is_bundle(file, reading) else None
    if not bundles.is_tar(head) and (layout := archives.layout_of(head, name)):
        return archives.read(file, name, layout, reading.limits)
    is_compressed = bundles.decompressor(start) is not None
    if _is_json_lines(head, origin, reading) and (start.startswith(GZIPPED.magic) or not is_compressed):
        lines = partial(json_records.read_json_lines, file, reading.limits)
        if rows := tables.read(lines, origin, reading, is_json=True):
            return rows
        if not is_compressed:
            return None
    if is_compressed:
        return _read_compressed(file, origin, reading)
    if bundles.is_tar(head):
        return _read_members(bundles.tar_members(file), _within(file, origin, reading), reading)
    if mail.is_mbox(head):
        return mail.read_mbox(file, origin, reading)
    if har.is_har(head, name, is_source=origin.is_source):
        return har.read(file, name, reading)
    return _read_table(file, head, origin, reading)


def is_container(file: IO[bytes], origin: Origin, reading: Reading) -> bool:
    """Whether a source, of which only the start need be there, holds many documents."""
    head, name = _head(file), origin.name
    is_named_so = bool(_LARGE.search(name) or _WACZ.search(name)) or delimited.has_extension(name)
    return is_named_so or _is_json_lines(head, origin, reading) or bool(archives.layout_of(head, name))


def _is_json_lines(head: bytes, origin: Origin, reading: Reading) -> bool:
    """A file that was only found in a folder is so by its name alone: any JSON may have a "url" and a "text"."""
    if json_records.has_extension(re.sub(r"\.(?:bz2|xz)\Z", "", origin.name)):
        return not json_records.starts_with_array(head)
    return origin.is_source and json_records.starts_with_record(head, reading.columns)


def _read_table(file: IO[bytes], head: bytes, origin: Origin, reading: Reading) -> Results | None:
    limits, chosen = reading.limits, reading.columns
    if head.startswith(parquet.MAGIC):
        return tables.read(lambda: parquet.read(file, limits), origin, reading)
    if (origin.is_source or json_records.has_extension(origin.name)) and json_records.starts_with_array(head):
        return tables.read(lambda: json_records.read_array(file, limits), origin, reading, is_json=True)
    is_delimited = delimited.has_extension(origin.name) or (
        origin.is_source and delimited.starts_with_header(head, chosen)
    )
    if is_delimited and sniff.media_type(head, url="table.csv") == "text/csv":
        layout = delimited.layout_of(file, chosen, limits)
        return tables.read(lambda: delimited.read(file, layout, limits), origin, reading, header=layout.header)
    if origin.is_source and (chosen or json_records.holds_records(head, origin.name)):
        hint = (
            "%s is one document. A table must be CSV, TSV, Parquet, JSON Lines, or a JSON array with nothing around it"
        )
        _log.warning(hint, printable(origin.name))
    return None


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(_HEAD)
    file.seek(0)
    return start


def _head(file: IO[bytes]) -> bytes:
    """A file's start, with gzip undone."""
    start = _start(file)
    if start.startswith(GZIPPED.magic):
        with suppress(zlib.error):
            return zlib.decompressobj(31).decompress(start, _HEAD)
    return start


def _within(file: IO[bytes], origin: Origin, reading: Reading) -> Origin:
    """The origin of what a file is unpacked to. The outermost file sets the allowance for all within it."""
    if origin.level >= MOST_LEVELS:
        raise DocumentError("too deep", f"it is packed more than {MOST_LEVELS} times over; unpack it first")
    allowance = origin.allowance or Allowance(file.seek(0, os.SEEK_END), reading.limits)
    file.seek(0)
    return replace(origin, level=origin.level + 1, allowance=allowance)


def _read_compressed(file: IO[bytes], origin: Origin, reading: Reading) -> Results:
    """A compressed file is what it holds, under its own address."""
    inner, opener = _within(file, origin, reading), bundles.decompressor(_start(file))
    assert opener and inner.allowance
    with opener(file) as stream, bundles.unpacked(stream, inner.allowance) as (copy, damage):
        if damage is None or bundles.is_tar(_start(copy)):
            yield from read_file(copy, inner, reading)
        if damage:
            raise damage


def _read_zip(file: IO[bytes], origin: Origin, reading: Reading) -> Results:
    inner = _within(file, origin, reading)
    assert inner.allowance
    with zipfile.ZipFile(file) as package:
        members = list(bundles.zip_members(package))
        inner.allowance.check(sum(member.size for member in members), len(members))
        yield from _read_members(iter(members), inner, reading)


def _read_members(members: Iterator[bundles.Member], origin: Origin, reading: Reading) -> Results:
    """The members of a ZIP or tar file, as if they were the files of a folder."""
    assert origin.allowance
    prefix, indexed = origin.base or origin.url.partition("?")[0] + "/", set[str]()
    try:
        for member in members:
            origin.allowance.spend(members=1)
            steps = [step for step in re.split(r"[/\\]", member.name) if step not in ("", ".", "..")]
            url = prefix + names.escape("/".join(steps), is_web=not prefix.startswith("file:"))
            if not steps or any(map(names.is_hidden, steps)):
                reading.skipped["hidden files"] += 1
            elif member.open is None:
                reading.skipped["links and devices"] += 1
            else:
                name = f"{origin.name}#{member.name.encode('utf-8', 'replace').decode()}"
                inner = replace(origin, name=name, url=url, is_source=False, base=None, response=None)
                yield from _read_member(member, inner, reading)
                if origin.base:
                    yield from names.index_redirect(url, indexed)
    except (DocumentError, *bundles.ERRORS) as error:
        failure = bundles.failure(error)
        yield Unreadable(origin.name, failure.cause, failure.detail)


def _read_member(member: bundles.Member, origin: Origin, reading: Reading) -> Results:
    assert member.open and origin.allowance
    origin.allowance.check(member.size)
    try:
        with member.open() as stream:
            if archives.is_archive_name(member.name):  # it is streamed, and each record has its own limit
                origin.allowance.spend(member.size)
                yield from read_file(stream, origin, reading)
                return
            with bundles.unpacked(stream, origin.allowance) as (copy, damage):
                if damage:
                    raise damage
                yield from read_file(copy, origin, reading)
    except (DocumentError, *bundles.ERRORS) as error:
        failure = bundles.failure(error)
        yield Unreadable(origin.name, failure.cause, failure.detail)


def _members(file: IO[bytes]) -> list[str]:
    """The names in a ZIP file."""
    try:
        with zipfile.ZipFile(file) as package:
            return package.namelist()
    except Exception:  # a damaged ZIP file is described like any other file
        return []


def _is_bundle(file: IO[bytes], reading: Reading) -> bool:
    """Whether a ZIP file holds files. Those of Word and EPUB are one document, and one that is damaged is reported."""
    file.seek(0)
    if sniff.media_type(file.read(reading.limits.size)) != "application/zip":
        return False
    if not _members(file):
        raise DocumentError("corrupt", "the ZIP directory is missing or damaged, as when a download is cut off")
    return True


def _is_wacz(file: IO[bytes], name: str) -> bool:
    members = _members(file)
    return bool(_WACZ.search(name)) or ("datapackage.json" in members and any(map(archives.is_archive_name, members)))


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
