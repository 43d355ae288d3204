"""How WARC and ARC files frame their records. A damaged record is reported, and reading goes on.

warcio fails on the ARC sample that Heritrix wrote, and FastWARC on both ARC samples.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ingest.capture import Unreadable
from ingest.limits import Limits
from ingest.sources import responses
from ingest.sources.stream import Stream
from ingest.urls import printable
from ontology.errors import DocumentError

_LONGEST_HEADER = 1 << 16
_ARC_LINE = rb"([a-zA-Z]{2,10}:[^\n]{1,8000}?) (?:[0-9a-fA-F.:]++|-) (\d{12,16}) ([^\n]{0,8000}?) (\d{1,18})\r?\n"

Fields = dict[str, str]


class Record(NamedTuple):
    """A record's WARC fields by lower-case name, its block, and where it starts in its file."""

    fields: Fields
    block: bytes
    offset: int
    header: bytes = b""
    """As the file has it."""

    @property
    def type(self) -> str:
        return self.fields.get("warc-type", "").lower()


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


def read_records(stream: Stream, name: str, layout: Layout, limits: Limits) -> Iterator[Record | Unreadable]:
    """Each record from where the stream stands."""
    while True:
        while blank := len(head := stream.peek(64)) - len(head.lstrip(b"\r\n\0")):
            stream.read(blank)
        yield from (Unreadable(f"{name} at offset {at}", cause, "bad compressed data") for at, cause in stream.damage)
        stream.damage.clear()
        if not head:
            return
        offset = stream.offset()
        fields: Fields = {}
        try:
            fields, header = _read_header(stream, layout)
            yield Record(fields, _read_block(stream, layout, fields, limits), offset, header)
        except DocumentError as error:
            # Writers disagree on the length of an ARC file's own header.
            if not fields.get("warc-target-uri", "").startswith("filedesc:"):
                yield unreadable(name, offset, fields, error)
            stream.skip_to(layout.start)


def unreadable(name: str, offset: int, fields: Fields, error: DocumentError) -> Unreadable:
    """The report of a record that cannot be used."""
    url = printable(fields.get("warc-target-uri", ""))
    return Unreadable(f"{name} at offset {offset}" + (f" ({url})" if url else ""), error.cause, error.detail)


def _read_header(stream: Stream, layout: Layout) -> tuple[Fields, bytes]:
    header = layout.header(stream.peek(2048)) or layout.header(stream.peek(_LONGEST_HEADER))
    if header is None:
        is_cut = stream.peek(5) == b"WARC/" and not stream.peek(1, after=2048)
        stream.read(1 if layout is WARC else stream.peek(_LONGEST_HEADER).find(b"\n") + 1 or _LONGEST_HEADER)
        raise DocumentError("truncated" if is_cut else "corrupt", "no record header")
    return header[0], stream.read(header[1])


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
