"""The captures in WARC (WET and WAT too) and ARC files.

https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/
"""

import re
import struct
import zipfile
from base64 import b32encode, b64decode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha1
from pathlib import Path
from typing import IO

from ingest.capture import Capture, Reference, Unreadable, read_time
from ingest.limits import Limits
from ingest.sources import bundles, codings, responses
from ingest.sources.compression import DICTIONARY, GZIPPED, ZSTD, Compression, zstandard, zstd
from ingest.sources.exchanges import first_segment_id, join_segments, record_ids, with_methods
from ingest.sources.records import ARC, WARC, Fields, Layout, Record, read_records, unreadable
from ingest.sources.stream import Stream
from ontology.errors import DocumentError

MOVED = "if the archive has moved, run `kb ingest` on it where it is now"
_HEAD = 1 << 16
_NAME = re.compile(r"\.(warc|wet|wat|arc)(?:\.gz|\.zstd?)?(?:\.open)?\Z", re.IGNORECASE)
# What crawlers write about themselves and about name lookups.
_BOOKKEEPING = ("dns:", "metadata:", "filedesc:", "whois:", "urn:")
_PLAIN_TEXT = re.compile(r"text/plain(?:\s*;\s*charset=.?utf-8.?)?", re.IGNORECASE)
_MOST_NEIGHBOURS = 16
_DIGEST_BYTES = {"md5": 16, "sha1": 20, "sha256": 32, "sha512": 64}
_EMPTY_PAYLOADS = (
    "sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ",
    "sha256:4OYMIQUY7QOBJGX36TEJS35ZEQT24QPEMSNZGTFESWMRW6CSXBKQ",
)


def is_archive_name(name: str) -> bool:
    return bool(_NAME.search(name)) and not name.startswith("__MACOSX/")


def layout_of(head: bytes, name: str) -> Layout | None:
    """The format of a file that starts so. Where its first record is damaged, its name tells."""
    if head.startswith(ZSTD):
        with suppress(zstd.ZstdError):
            head = zstd.ZstdDecompressor().decompress(head, _HEAD)
    if WARC.start.match(head.lstrip()) or head.startswith(DICTIONARY):
        return WARC
    if head.startswith(b"filedesc://"):
        return ARC
    extension = _NAME.search(name)
    if extension is None or (extension[0].lower() in (".wat", ".wet") and not WARC.start.search(head)):
        return None
    return ARC if extension[1].lower() == "arc" else WARC


def read(file: IO[bytes], name: str, layout: Layout | None, limits: Limits) -> Iterator[Capture | Unreadable]:
    """The captures in an archive. Records that hold no document, such as requests and metadata, yield nothing."""
    try:
        yield from _captures(_records(file, name, layout or WARC, limits), name, limits)
    except DocumentError as error:
        yield Unreadable(name, error.cause, error.detail)


def salvage(file: IO[bytes], name: str, limits: Limits) -> Iterator[Capture]:
    """The captures of whatever WARC records lie among other bytes."""
    for compression in (GZIPPED, None):
        file.seek(0)
        records = read_records(Stream(file, WARC.start, compression), name, WARC, limits)
        yield from (capture for capture in _captures(records, name, limits) if isinstance(capture, Capture))


def is_on_disk(archive: str) -> bool:
    """Whether `read_at` can open an archive, as it cannot one that came from a URL, a pipe or a tar file."""
    try:
        with _open(archive):
            return True
    except (DocumentError, *bundles.ERRORS):
        return False


def read_at(archive: str, offset: int, limits: Limits) -> Iterator[Capture]:
    """The capture at a `kb:archive` and `kb:archiveOffset`. Records that were compressed as one share their offset.

    Raises `DocumentError` if the archive cannot be opened. The file may have changed, so compare the digest.
    """
    return (capture for _, capture in records_at(archive, offset, limits))


def records_at(archive: str, offset: int, limits: Limits) -> Iterator[tuple[Record, Capture]]:
    """The captures of `read_at`, each with the record that holds it."""
    try:
        with _open(archive) as (file, start):
            compression = _compression(file, archive, WARC)
            file.seek(start + offset)
            compression = compression or _compression(file, "", WARC)  # a record that was salvaged from other bytes
            file.seek(start + offset)
            layout = layout_of(Stream(file, WARC.start, compression).peek(_HEAD), "") or ARC
            file.seek(start + offset)
            records = read_records(Stream(file, layout.start, compression), archive, layout, limits)
            for record, capture in _with_captures(_starting_at(start + offset, records), archive, limits):
                if isinstance(record, Record) and isinstance(capture, Capture):
                    yield record, replace(capture, offset=offset)
    except (OSError, EOFError, KeyError, RuntimeError, ValueError, zipfile.BadZipFile) as error:
        raise DocumentError("unreadable", f"{archive}: {error}") from error


def _locate(archive: str) -> tuple[Path, str] | None:
    """An archive's file, and its name inside that file if that is a WACZ."""
    for end in (len(archive), *(mark.start() for mark in re.finditer("#", archive))):
        with suppress(OSError):
            if (path := Path(archive[:end])).is_file() and not archive.startswith(("/dev/stdin", "/dev/fd/", "/proc/")):
                return path, archive[end + 1 :]
    return None


@contextmanager
def _open(archive: str) -> Iterator[tuple[IO[bytes], int]]:
    """A file that stands at the archive's start, and that position."""
    if (found := _locate(archive)) is None:
        raise DocumentError("unreadable", f"there is no file {archive}; {MOVED}")
    path, member = found
    packed = DocumentError(
        "unreadable", f"{archive} cannot be read in the middle; unpack it, and run `kb ingest` on that"
    )
    with path.open("rb") as file:
        head = file.peek(_HEAD)
        if not member:
            if bundles.decompressor(head) and not head.startswith(GZIPPED.magic):
                raise packed
            yield file, 0
            return
        if not head.startswith(b"PK"):
            raise packed
        with zipfile.ZipFile(file) as package:
            if member not in package.namelist():
                raise packed
            entry = package.getinfo(member)
            if entry.compress_type == zipfile.ZIP_STORED:  # before Python 3.12, a seek in a member reads all up to it
                file.seek(entry.header_offset)
                yield file, file.seek(sum(struct.unpack("<26xHH", file.read(30))), 1)
            else:
                with package.open(entry) as compressed:
                    yield compressed, 0


def _starting_at(offset: int, records: Iterable[Record | Unreadable]) -> Iterator[Record]:
    """The records at an offset, and the segments that continue them."""
    continued: set[str | None] = set()
    for record in records:
        if isinstance(record, Unreadable):
            continue
        if record.offset == offset or first_segment_id(record) in continued:
            yield record
            if "warc-segment-total-length" in record.fields:
                continued.discard(first_segment_id(record))
            elif origin := first_segment_id(record):
                continued.add(origin)
        elif not continued:
            return


def _compression(file: IO[bytes], name: str, layout: Layout) -> Compression | None:
    start = file.tell()
    head = file.read(_HEAD)
    file.seek(start)
    named = "" if layout.start.search(head) or head.startswith(b"filedesc:") else name.lower().rpartition(".")[2]
    if head.startswith((ZSTD, DICTIONARY)) or (named in ("zst", "zstd") and not head.startswith(GZIPPED.magic)):
        return zstandard(file)
    return GZIPPED if head.startswith(GZIPPED.magic) or named == "gz" else None


def _records(file: IO[bytes], name: str, layout: Layout, limits: Limits) -> Iterator[Record | Unreadable]:
    compression = _compression(file, name, layout)
    file.seek(0)
    return read_records(Stream(file, layout.start, compression), name, layout, limits)


def _segments_beside(archive: str, limits: Limits) -> Iterator[Record]:
    """The segments in the other archives of a folder, the nearest by name first: a full file goes on in the next."""
    if (found := _locate(archive)) is None or found[1]:
        return
    own = found[0]
    with suppress(OSError):
        paths = sorted({own, *(path for path in own.parent.iterdir() if is_archive_name(path.name))})
        here = paths.index(own)
        for _, path in sorted(enumerate(paths), key=lambda pair: abs(pair[0] - here - 0.1))[1 : _MOST_NEIGHBOURS + 1]:
            if path.is_file() and not path.is_symlink():
                with suppress(OSError, DocumentError), path.open("rb") as file:
                    records = _records(file, str(path), WARC, limits)
                    yield from (one for one in records if isinstance(one, Record) and first_segment_id(one))


def _captures(records: Iterable[Record | Unreadable], name: str, limits: Limits) -> Iterator[Capture | Unreadable]:
    return (capture for _, capture in _with_captures(records, name, limits))


def _with_captures(
    records: Iterable[Record | Unreadable], name: str, limits: Limits
) -> Iterator[tuple[Record | Unreadable, Capture | Unreadable]]:
    whole = join_segments(records, name, limits, lambda: _segments_beside(name, limits))
    for record, method in with_methods(whole):
        if isinstance(record, Unreadable):
            yield record, record
            continue
        try:
            if capture := to_capture(record.fields, record.block, limits, archive=name, offset=record.offset):
                yield record, capture if method == "GET" else replace(capture, kind="error", flaw=f"answer to {method}")
        except DocumentError as error:
            yield record, unreadable(name, record.offset, record.fields, error)


def to_capture(
    fields: Fields, block: bytes, limits: Limits, *, archive: str | None = None, offset: int | None = None
) -> Capture | None:
    """The capture in a WARC record, given its fields by lower-case name. None if it holds no document."""
    kind = fields.get("warc-type", "").lower()
    if not kind:
        raise DocumentError("corrupt", "the record has no WARC-Type")
    url = _uri(fields.get("warc-target-uri", ""))
    if kind not in ("response", "revisit", "resource", "conversion") or url.startswith(_BOOKKEEPING):
        return None
    if not url:
        raise DocumentError("corrupt", "the record has no WARC-Target-URI")
    status, headers, payload = _message(kind, fields.get("content-type", ""), block)
    date = _date(fields.get("warc-date", "")) or _date(headers.get("date", ""))
    if date is None:
        raise DocumentError("invalid date", f"the record's date, {fields.get('warc-date', '')[:40]!r}, cannot be read")
    outcome = responses.kind_of(status, headers)
    record_id = next(iter(record_ids(fields.get("warc-record-id"))), None)
    digest = _digest(fields.get("warc-payload-digest", ""))
    capture = Capture(url, b"", outcome, date, status, headers, None, archive, offset, record_id=record_id)
    if outcome == "revisit" or (kind == "revisit" and outcome == "content"):
        # The digest on a 304 may be of its own empty body.
        is_of_304 = digest in _EMPTY_PAYLOADS and (status == 304 or "not-modified" in fields.get("warc-profile", ""))
        return replace(
            capture, kind="revisit", payload_digest=None if is_of_304 else digest, refers_to=_original(fields)
        )
    digest = digest or "sha1:" + b32encode(sha1(payload, usedforsecurity=False).digest()).decode()
    if outcome != "content":
        return replace(capture, payload_digest=digest)
    body, is_cut = codings.decode(payload, headers, limits) if status else codings.Decoded(payload, False)
    limits.check_size(len(body))
    flaw = "truncated" if is_cut or "warc-truncated" in fields else None
    capture = replace(capture, body=body, flaw=flaw, payload_digest=digest, is_extracted=kind == "conversion")
    is_text = capture.is_extracted and _PLAIN_TEXT.fullmatch(headers["content-type"])
    return replace(capture, media_type="text/plain") if is_text else capture


def _message(kind: str, content_type: str, block: bytes) -> tuple[int | None, dict[str, str], bytes]:
    if kind in ("response", "revisit") and block[:64].lstrip()[:5].upper() == b"HTTP/":
        return responses.split(block)
    is_http = content_type.startswith("application/http")
    if kind == "response" and is_http and not block.lstrip().startswith(b"<"):
        raise DocumentError("corrupt", "the record holds no HTTP response")  # HTTP/0.9 sent pages with no header
    return None, {"content-type": content_type} if kind == "conversion" or not is_http else {}, block


def _uri(field: str) -> str:
    return field.removeprefix("<").removesuffix(">")  # WARC 1.0's grammar had brackets


def _original(fields: Fields) -> Reference:
    return Reference(
        next(iter(record_ids(fields.get("warc-refers-to"))), None),
        _uri(fields.get("warc-refers-to-target-uri", "")) or None,
        _date(fields.get("warc-refers-to-date", "")),
    )


def _digest(field: str) -> str | None:
    """A labelled digest in base 32, whether it was written so, in hexadecimal or in base 64."""
    label, _, value = field.rpartition(":")
    algorithm, value = label.lower().replace("-", "") or "sha1", value.rstrip("=")
    size = _DIGEST_BYTES.get(algorithm, 0)
    with suppress(ValueError):
        if len(value) == 2 * size:
            value = b32encode(bytes.fromhex(value)).decode()
        elif len(value) == -(-4 * size // 3):
            value = b32encode(b64decode(value + "==", b"-_")).decode()
    return f"{algorithm}:{value.rstrip('=').upper()}" if value else None


def _date(text: str) -> datetime | None:
    """WARC's own form of date, or HTTP's."""
    with suppress(ValueError, OverflowError):
        return read_time(text)
    with suppress(ValueError, OverflowError):
        time = parsedate_to_datetime(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None
