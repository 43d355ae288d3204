"""What the user asks of an ingest."""

from dataclasses import dataclass, field
from datetime import datetime

from ingest.converters.registry import Given
from ingest.limits import Limits


@dataclass(frozen=True)
class Options:
    collection: str | None = None
    start: datetime | None = None
    end: datetime | None = None
    """Captures from `start` up to but not including `end` are taken."""
    reparse: bool = False
    lean: bool = False
    limits: Limits = field(default_factory=Limits)
    workers: int | None = None
    scheduler: str | None = None
    urls_were_named: bool = False
    """If so an HTTP error outside an archive is a failure, while a crawl expects some."""
    converters: Given = ()
    ocr: bool = False
    versions: bool | None = None
    """Whether earlier versions are described. None leaves it to what the store remembers."""
