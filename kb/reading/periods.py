"""Dates as users type them."""

import re
from datetime import UTC, date, datetime, timedelta

from ingest.capture import read_time
from ontology.errors import Error


def period(given: str | date) -> tuple[datetime, datetime]:
    """The first moment of a year, month, day or time, and the first moment after it."""
    text = given.strip() if isinstance(given, str) else given.isoformat()
    try:
        if month := re.fullmatch(r"(\d{4})(?:-?(\d\d))?", text):
            year, first, last = int(month[1]), int(month[2] or 1), int(month[2] or 12)
            return datetime(year, first, 1, tzinfo=UTC), datetime(year + last // 12, last % 12 + 1, 1, tzinfo=UTC)
        start = read_time(text)
        return start, start + (timedelta(days=1) if len(text) <= len("2026-09-14") else timedelta(microseconds=1))
    except (ValueError, OverflowError):
        raise Error(f"{text!r} is not a date: write 2026, 2026-09, 2026-09-14 or 2026-09-14T10:00:00Z") from None
