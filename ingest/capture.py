"""What a source yields: the bytes behind a URL at one time, or word that something could not be read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple

_MONTH = re.compile(r"(\d{4})(?:-(\d\d))?")
_TIMESTAMP = re.compile(r"((?:19|20)\d{6})(\d\d|\d{4}|\d{6}(?:\d{3})?)")
_LEAP_SECOND = re.compile(r"(?<=:59):60")
_AHEAD = timedelta(hours=14)
"""A local time that names no zone is read as UTC, and may be this far ahead of it."""


def read_time(text: str) -> datetime:
    """ISO 8601 or a web archive's timestamp, in UTC unless it names a zone. A year or a month stands for its start."""
    if month := _MONTH.fullmatch(text):
        text = f"{month[1]}-{month[2] or '01'}-01"
    elif digits := _TIMESTAMP.fullmatch(text):
        text = f"{digits[1]}T{digits[2][:6]}"
    elif text.isdigit() and len(text) != len("20260914"):
        raise ValueError(f"{text} is no timestamp")
    time = datetime.fromisoformat(_LEAP_SECOND.sub(":59", text.upper()))
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def is_future(time: datetime) -> bool:
    """Whether a time has not yet come anywhere."""
    return time > datetime.now(UTC) + _AHEAD


class Reference(NamedTuple):
    """What a revisit says of its original, besides the digest of its payload."""

    record_id: str | None = None
    url: str | None = None
    date: datetime | None = None


@dataclass(frozen=True)
class Capture:
    """One response, file or record."""

    url: str
    """As the source spelt it."""
    body: bytes = b""
    """With any transfer and content coding undone."""
    kind: Literal["content", "redirect", "revisit", "error"] = "content"
    """Only content is parsed. A redirect's target is its `location` header."""
    date: datetime | None = None
    """With a time zone. None where the source gives no date: the time of ingestion then stands in."""
    status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    """HTTP headers, by lower-case name."""
    media_type: str | None = None
    """Set only where the source itself settles the type, as JSON Lines and WET do. The body is then UTF-8."""
    archive: str | None = None
    offset: int | None = None
    flaw: str | None = None
    """Content that is "truncated" or "empty" replaces no whole page. Of an error, what makes it one."""
    is_extracted: bool = False
    """It was made from the page, as a WET file's text is."""
    record_id: str | None = None
    payload_digest: str | None = None
    """A revisit names its original by these two, which only archives have."""
    refers_to: Reference = field(default_factory=Reference)

    @cached_property
    def digest(self) -> str:
        """Of the body. Once known, it goes to a worker with the capture."""
        return "sha256:" + sha256(self.body).hexdigest()


@dataclass(frozen=True)
class Unreadable:
    """A record or file that a source had to skip."""

    where: str
    """A URL, or a file name with the line or offset."""
    cause: str
    """A short fixed phrase by which failures are counted, as in `DocumentError`."""
    detail: str = ""
