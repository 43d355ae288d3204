"""WARC records that belong together: the segments of one record, and a response with its request."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ingest.capture import Unreadable
from ingest.limits import Limits
from ingest.sources.records import Record, unreadable
from ontology.errors import DocumentError

_METHOD = re.compile(rb"\s*([A-Z]{3,12}) \S")
_ID = re.compile(r"[^\s<>,]+")
_WINDOW_RECORDS = 256
_WINDOW_BYTES = 16_000_000
"""A request is looked for this far on either side of its response."""


def record_ids(field: str | None) -> list[str]:
    """The identifiers in a field, without their angle brackets."""
    return _ID.findall(field or "")


def first_segment_id(record: Record) -> str | None:
    """The identifier of the record that this is a segment of, or None if it is whole."""
    if "warc-segment-number" not in record.fields:
        return None
    field = "warc-segment-origin-id" if record.type == "continuation" else "warc-record-id"
    return next(iter(record_ids(record.fields.get(field))), None)


class _Segments:
    """The segments of one record that have been read, by number."""

    def __init__(self, limits: Limits) -> None:
        self.parts: dict[int, Record] = {}
        self._limits = limits
        self._last = self._size = 0

    def add(self, record: Record) -> None:
        digits = re.fullmatch("[0-9]{1,9}", record.fields["warc-segment-number"])
        number = int(digits[0]) if digits else 0
        if number and number not in self.parts:
            is_past_limit = self._size > self._limits.size
            self._size += len(record.block)
            self.parts[number] = record._replace(block=b"") if is_past_limit else record
            if "warc-segment-total-length" in record.fields:
                self._last = number

    @property
    def is_whole(self) -> bool:
        return 0 < self._last <= len(self.parts) and all(n in self.parts for n in range(1, self._last + 1))

    def joined(self, name: str) -> Record | Unreadable:
        """The segments up to the first that is missing."""
        first = self.parts[1]
        try:
            self._limits.check_size(self._size)
        except DocumentError as error:
            return unreadable(name, first.offset, first.fields, error)
        parts: list[Record] = []
        while part := self.parts.get(len(parts) + 1):
            parts.append(part)
        is_cut = not self.is_whole or "warc-truncated" in parts[-1].fields
        fields = first.fields | ({"warc-truncated": "unspecified"} if is_cut else {})
        return first._replace(fields=fields, block=b"".join(part.block for part in parts))


def join_segments(
    records: Iterable[Record | Unreadable], name: str, limits: Limits, neighbours: Callable[[], Iterator[Record]]
) -> Iterator[Record | Unreadable]:
    """Each record whole, or marked as truncated. `neighbours` gives the segments in the archives beside this one."""
    pending: dict[str, _Segments] = {}
    for record in records:
        if isinstance(record, Unreadable) or not (origin := first_segment_id(record)):
            yield record
            continue
        pending.setdefault(origin, _Segments(limits)).add(record)
        if pending[origin].is_whole:
            yield pending.pop(origin).joined(name)
    for record in neighbours() if pending else ():
        segments = pending.get(origin := first_segment_id(record) or "")
        if segments and 1 in segments.parts:
            segments.add(record)
            if segments.is_whole:
                yield pending.pop(origin).joined(name)
        elif segments and record.type != "continuation":
            del pending[origin]  # it is joined when that archive is read
        if not pending:
            break
    for segments in pending.values():
        if 1 in segments.parts:
            yield segments.joined(name)
        elif segments.parts:
            stray = segments.parts[min(segments.parts)]
            error = DocumentError("truncated", "the record's first segment is in no archive of this folder")
            yield unreadable(name, stray.offset, stray.fields, error)


@dataclass(eq=False)
class _Entry:
    record: Record | Unreadable
    method: str | None = None
    """Only a request has one."""
    partner: "_Entry | None" = None


def with_methods(records: Iterable[Record | Unreadable]) -> Iterator[tuple[Record | Unreadable, str]]:
    """Each record, with the method of the request that it answers: GET, if the archive does not say.

    `WARC-Concurrent-To` pairs the two, from either side. Without it, neighbours with one URL are a pair.
    """
    window: deque[_Entry] = deque()
    size = 0
    named: dict[tuple[bool, str], _Entry] = {}  # by whether it is a request, and each identifier that it has or names
    for record in records:
        entry = _Entry(record)
        if isinstance(record, Record):
            size += len(record.block)
            if record.type in ("request", "response", "revisit"):
                _pair(entry, record, window[-1] if window else None, named)
        window.append(entry)
        while len(window) > _WINDOW_RECORDS or (size > _WINDOW_BYTES and len(window) > 2):
            oldest = window.popleft()
            if isinstance(oldest.record, Record):
                size -= len(oldest.record.block)
                for key in _keys(oldest.record):
                    named.pop(key, None)
            yield _answered(oldest)
    yield from map(_answered, window)


def _answered(entry: _Entry) -> tuple[Record | Unreadable, str]:
    partner, entry.partner = entry.partner, None
    return entry.record, (partner and partner.method) or "GET"


def _keys(record: Record) -> list[tuple[bool, str]]:
    names = record_ids(f"{record.fields.get('warc-record-id', '')} {record.fields.get('warc-concurrent-to', '')}")
    return [(record.type == "request", f"{name} {record.fields.get('warc-target-uri')}") for name in names]


def _pair(entry: _Entry, record: Record, previous: _Entry | None, named: dict[tuple[bool, str], _Entry]) -> None:
    is_request, keys = record.type == "request", _keys(record)
    if is_request and (line := _METHOD.match(record.block)):
        entry.method = line[1].decode()
    partner = next(filter(None, (named.get((not is_request, name)) for _, name in keys)), None)
    named.update(dict.fromkeys(keys, entry))
    if partner is None and previous and not previous.partner and isinstance(other := previous.record, Record):
        is_counterpart = other.type in (("response", "revisit") if is_request else ("request",))
        is_unlinked = "warc-concurrent-to" not in (record if is_request else other).fields
        if (
            is_counterpart
            and is_unlinked
            and other.fields.get("warc-target-uri") == record.fields.get("warc-target-uri")
        ):
            partner = previous
    if partner:
        if partner.partner:  # it was paired only as a neighbour
            partner.partner.partner = None
        entry.partner, partner.partner = partner, entry
