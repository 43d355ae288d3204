"""The rule that no document is issued after its capture."""

from datetime import UTC, date, datetime, timedelta

DATE_AFTER_CAPTURE = "date after capture"
"""The problem of a document whose date was passed over for that reason."""
_EARLIEST_ZONE = timedelta(hours=14)


def is_after_capture(issued: date, captured: datetime | None) -> bool:
    """Whether a day had not yet begun in any time zone at the time of a capture."""
    return captured is not None and issued.toordinal() > (captured.astimezone(UTC) + _EARLIEST_ZONE).toordinal()
