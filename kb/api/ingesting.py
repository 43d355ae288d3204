"""Getting documents into the store."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import date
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
        columns: Mapping[str, str] | None = None,
        collection: str | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        versions: bool | None = None,
        reparse: bool = False,
        lean: bool = False,
        ocr: bool = False,
        limits: "Limits | None" = None,
        converters: "type[Converter] | Iterable[type[Converter]]" = (),
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Parse files, folders, URLs, web archives and tables into the store, which is made if need be.

        `base_url` gives files their web addresses. `since` and `until` take the captures of a period, both ends
        included: a year, a month, a day or a time, in UTC unless it says otherwise. `lean` leaves out link nodes,
        menus, images and claims. A document that cannot be read is logged to the logger `kb`, recorded and skipped.
        `converters` are subclasses of `kb.Converter` to use beside the installed ones. `ocr` has Tesseract read scanned
        pages and pictures. `columns` gives the heading of a table's column for a field: `{"text": "Story"}`.
        `versions` has each earlier main text of a URL described too, and the store remembers that choice.
        """
        from ingest.limits import Limits
        from ingest.sources import read_all
        from ingest.sources.reading import Reading
        from kb.ingesting.options import Options
        from kb.ingesting.runner import Ingestion
        from kb.reading.periods import period

        start, end = period(since)[0] if since else None, period(until)[1] if until else None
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
            ocr=ocr,
            versions=versions,
        )
        with closing(Reading(options.limits, Path(self._location), dict(columns or {}))) as reading:
            captures = read_all(sources, reading, base_url)
            with self._writing(create=True) as store:
                report = Ingestion(store, options, progress).run(captures)
        return replace(report, skipped=dict(reading.skipped))
