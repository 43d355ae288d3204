"""What a source yields: the bytes behind a URL at one time, or word that something could not be read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import Literal


def read_time(text: str) -> datetime:
    """ISO 8601, or the fourteen digits of a web archive's timestamp, in UTC unless it names a zone."""
    time = datetime.fromisoformat(f"{text[:8]}T{text[8:]}" if re.fullmatch(r"\d{14}", text) else text)
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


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
