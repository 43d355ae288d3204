"""The records of WARC (WET and WAT too) and ARC files. A damaged record is reported, and reading goes on.

https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import IO

from ingest.capture import Capture, Unreadable, read_time
from ingest.limits import Limits
from ingest.sources import responses
from ingest.sources.stream import GZIP, Stream
from ontology.errors import DocumentError

_LONGEST_HEADER = 1 << 16
_NAME = re.compile(r"\.(warc|wet|wat|arc)(?:\.gz)?(?:\.open)?\Z", re.IGNORECASE)
_ARC_LINE = rb"([a-zA-Z]{2,10}:[^\n]{1,8000}?) (?:[0-9a-fA-F.:]++|-) (\d{12,16}) ([^\n]{0,8000}?) (\d{1,18})\r?\n"
# What crawlers write about themselves and about name lookups.
_BOOKKEEPING = ("dns:", "metadata:", "filedesc:", "whois:", "urn:")

Fields = dict[str, str]


@dataclass(frozen=True)
class Layout:
    """How an archive format frames its records."""

    start: re.Pattern[bytes]
    end: bytes
    header: Callable[[bytes], tuple[Fields, int] | None]
    """The WARC fields and the length of the header at the start of some bytes."""


def _warc_header(head: bytes) -> tuple[Fields, int] | None:
    end = responses.BLANK_LINE.search(head)
    return (responses.parse_fields(head[: end.start()]), end.end()) if end and WARC.start.match(head) else None


def _arc_header(head: bytes) -> tuple[Fields, int] | None:
    line = ARC.start.match(head)
    if line is None:
        return None
    url, time, media_type, length = (field.decode("utf-8", "replace") for field in line.groups())
    fields = {"warc-type": "response", "warc-target-uri": url, "warc-date": f"{time[:8]}T{time[8:14]}"}
    return {**fields, "content-type": media_type.partition(" ")[0], "content-length": length}, line.end()


WARC = Layout(re.compile(rb"WARC/[01]\.\d{1,2}\r?\n(?=[\w-]++:)"), b"\r\n\r\n", _warc_header)
ARC = Layout(re.compile(rb"(?m)^" + _ARC_LINE), b"\n\n", _arc_header)


def is_archive_name(name: str) -> bool:
    return bool(_NAME.search(name)) and not name.startswith("__MACOSX/")


def layout_of(head: bytes, name: str) -> Layout | None:
    """The format of a file that starts so. Where its first record is damaged, its name tells."""
    if WARC.start.match(head.lstrip()):
        return WARC
    if head.startswith(b"filedesc://"):
        return ARC
    extension = _NAME.search(name)
    if extension is None or (extension[0].lower() in (".wat", ".wet") and not WARC.start.search(head)):
        return None
    return ARC if extension[1].lower() == "arc" else WARC


def read(file: IO[bytes], name: str, layout: Layout | None, limits: Limits) -> Iterator[Capture | Unreadable]:
    """The captures in an archive. Records that hold no document, such as requests and metadata, yield nothing."""
    layout = layout or WARC
    head = file.read(_LONGEST_HEADER)
    file.seek(0)
    gzipped = head.startswith(GZIP) or (name.lower().endswith(".gz") and not layout.start.search(head))
    return _captures(Stream(file, layout.start, gzipped=gzipped), name, layout, limits)


def salvage(file: IO[bytes], name: str, limits: Limits) -> Iterator[Capture]:
    """The captures of whatever WARC records lie among other bytes."""
    for gzipped in (True, False):
        file.seek(0)
        records = _captures(Stream(file, WARC.start, gzipped=gzipped), name, WARC, limits)
        yield from (record for record in records if isinstance(record, Capture))


def _captures(stream: Stream, name: str, layout: Layout, limits: Limits) -> Iterator[Capture | Unreadable]:
    while True:
        while blank := len(head := stream.peek(64)) - len(head.lstrip(b"\r\n\0")):
            stream.read(blank)
        yield from (Unreadable(f"{name} at offset {at}", cause, "bad gzip data") for at, cause in stream.damage)
        stream.damage.clear()
        if not head:
            return
        offset = stream.offset()
        fields: Fields = {}
        try:
            fields = _read_header(stream, layout)
            block = _read_block(stream, layout, fields, limits)
            if capture := to_capture(fields, block, limits, archive=name, offset=offset):
                yield capture
        except DocumentError as error:
            url = fields.get("warc-target-uri", "")
            if not url.startswith("filedesc:"):  # writers disagree on the length of an ARC file's own header
                yield Unreadable(f"{name} at offset {offset}" + (f" ({url})" if url else ""), error.cause, error.detail)
            stream.skip_to(layout.start)


def _read_header(stream: Stream, layout: Layout) -> Fields:
    header = layout.header(stream.peek(2048)) or layout.header(stream.peek(_LONGEST_HEADER))
    if header is None:
        is_cut = stream.peek(5) == b"WARC/" and not stream.peek(1, after=2048)
        stream.read(1 if layout is WARC else stream.peek(_LONGEST_HEADER).find(b"\n") + 1 or _LONGEST_HEADER)
        raise DocumentError("truncated" if is_cut else "corrupt", "no record header")
    stream.read(header[1])
    return header[0]


def _read_block(stream: Stream, layout: Layout, fields: Fields, limits: Limits) -> bytes:
    """The record's block. Nothing is consumed unless the block ends where its header says."""
    if not re.fullmatch("[0-9]{1,18}", fields.get("content-length", "")):
        raise DocumentError("corrupt", "the record has no valid Content-Length")
    length = int(fields["content-length"])
    limits.check_size(length - _LONGEST_HEADER)
    if length and not stream.peek(1, after=length - 1):
        cause = "corrupt" if layout.start.search(stream.peek(4 * _LONGEST_HEADER)) else "truncated"
        raise DocumentError(cause, "the file ends before the record does")
    if stream.peek(len(layout.end), after=length) != layout.end:
        following = stream.peek(_LONGEST_HEADER, after=length).lstrip(b"\r\n")
        if following and not layout.start.match(following):
            raise DocumentError("corrupt", "the record is not as long as its header says")
    return stream.read(length)


def to_capture(
    fields: Fields, block: bytes, limits: Limits, *, archive: str | None = None, offset: int | None = None
) -> Capture | None:
    """The capture in a WARC record, given its fields by lower-case name. None if it holds no document."""
    kind = fields.get("warc-type", "").lower()
    if not kind:
        raise DocumentError("corrupt", "the record has no WARC-Type")
    url = fields.get("warc-target-uri", "").removeprefix("<").removesuffix(">")  # WARC 1.0's grammar had brackets
    if kind not in ("response", "revisit", "resource", "conversion") or url.startswith(_BOOKKEEPING):
        return None
    if not url:
        raise DocumentError("corrupt", "the record has no WARC-Target-URI")
    content_type = fields.get("content-type", "")
    date = _date(fields.get("warc-date", ""))
    if kind in ("response", "revisit") and block.lstrip()[:5].upper() == b"HTTP/":
        status, headers, body = responses.split(block)
    elif kind == "response" and content_type.startswith("application/http") and not block.lstrip().startswith(b"<"):
        raise DocumentError("corrupt", "the record holds no HTTP response")  # HTTP/0.9 sent pages with no header
    else:
        status, body = None, block
        headers = {} if content_type.startswith("application/http") else {"content-type": content_type}
    if kind == "revisit":
        return Capture(url, b"", "revisit", date, status, headers, None, archive, offset)
    outcome = responses.kind_of(status, headers)
    body = responses.decode_body(body, headers, limits) if outcome == "content" else b""
    media_type = "text/plain" if kind == "conversion" and content_type == "text/plain" else None
    return Capture(url, body, outcome, date, status, headers, media_type, archive, offset)


def _date(text: str) -> datetime | None:
    try:
        return read_time(text)
    except (ValueError, OverflowError):
        return None
