"""Getting documents into the store."""

import os
import re
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.handle import Handle
from kb.results.progress import Progress
from kb.results.reports import IngestReport
from ontology.errors import Error

if TYPE_CHECKING:
    from ingest.converters.base import Converter
    from ingest.limits import Limits


class Ingesting(Handle):
    """Getting documents into the store."""

    def ingest(
        self,
        *sources: str | os.PathLike[str],
        base_url: str | None = None,
        collection: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        reparse: bool = False,
        lean: bool = False,
        limits: "Limits | None" = None,
        converters: "type[Converter] | Iterable[type[Converter]]" = (),
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Parse files, folders, URLs, web archives and JSON Lines into the store, which is made if need be.

        `base_url` gives files their web addresses. `since` and `until` take the captures of a period, both ends
        included: a year, a month, a day or a time, in UTC unless it says otherwise. `lean` leaves out link nodes,
        menus, images and claims. A document that cannot be read is logged to the logger `kb`, recorded and skipped.
        `converters` are subclasses of `kb.Converter` to use beside the installed ones.
        """
        from ingest.limits import Limits
        from ingest.sources import read_all
        from ingest.sources.reading import Reading
        from kb.ingesting.runner import Ingestion, Options

        start, end = _period(since)[0] if since else None, _period(until)[1] if until else None
        if start and end and start >= end:
            raise Error(f"the period ends ({until}) before it starts ({since})")
        given = tuple(converters) if isinstance(converters, Iterable) else (converters,)
        options = Options(
            collection,
            start,
            end,
            reparse,
            lean,
            limits or Limits(),
            workers,
            scheduler,
            urls_were_named=True,
            converters=given,
        )
        with closing(Reading(options.limits, Path(self._location))) as reading:
            captures = read_all(sources, reading, base_url)
            with self._writing(create=True) as store:
                report = Ingestion(store, options, progress).run(captures)
        return replace(report, skipped=dict(reading.skipped))


def _period(given: str | date) -> tuple[datetime, datetime]:
    """The first moment of a year, month, day or time, and the first moment after it."""
    from ingest.capture import read_time

    text = given.strip() if isinstance(given, str) else given.isoformat()
    try:
        if month := re.fullmatch(r"(\d{4})(?:-?(\d\d))?", text):
            year, first, last = int(month[1]), int(month[2] or 1), int(month[2] or 12)
            return datetime(year, first, 1, tzinfo=UTC), datetime(year + last // 12, last % 12 + 1, 1, tzinfo=UTC)
        start = read_time(text)
        return start, start + (timedelta(days=1) if len(text) <= len("2026-09-14") else timedelta(microseconds=1))
    except (ValueError, OverflowError):
        raise Error(f"{text!r} is not a date: write 2026, 2026-09, 2026-09-14 or 2026-09-14T10:00:00Z") from None
