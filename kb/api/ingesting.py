"""Getting documents into the store."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.handle import Handle
from kb.api.mining import MINING_SECONDS, Settings, given_settings
from kb.results.progress import Progress
from kb.results.reports import IngestReport
from ontology.errors import Error

if TYPE_CHECKING:
    from ingest.capture import Capture, Unreadable
    from ingest.converters.base import Converter
    from ingest.limits import Limits
    from ingest.sources.reading import Meter
    from kb.ingesting.options import Options
    from kb.mining.catalogue import Catalogue
    from kb.store.base import Store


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
        mine: bool = False,
        settings: Settings | None = None,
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
        `mine` gives the graphs that `mine(settings=settings)` would afterwards, for less: each
        page is mined as it is parsed.
        """
        from ingest.limits import Limits
        from ingest.sources import files, read_all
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
        catalogue = None
        if mine:
            from kb.mining.catalogue import Catalogue

            catalogue = Catalogue(given_settings(settings))
        with closing(Reading(options.limits, Path(self._location), dict(columns or {}))) as reading:
            captures = read_all(sources, reading, base_url)
            reading.meter.total = files.total_size(sources, reading.store) if progress else None
            with self._writing(create=True) as store:
                if catalogue:
                    report = _ingest_and_mine(store, captures, options, catalogue, progress, reading.meter)
                else:
                    report = Ingestion(store, options, progress).run(captures, meter=reading.meter)
        return replace(report, skipped=dict(reading.skipped))


def _ingest_and_mine(
    store: "Store",
    captures: "Iterable[Capture | Unreadable | None]",
    options: "Options",
    catalogue: "Catalogue",
    progress: Progress | None,
    meter: "Meter",
) -> IngestReport:
    from kb.ingesting.runner import Ingestion
    from kb.mining.one_pass import OnePass
    from kb.mining.plan import Plan
    from kb.workers import open_workers

    one_pass = OnePass(store, catalogue)
    with closing(open_workers(options.workers, options.scheduler)) as workers:
        report = Ingestion(store, options, progress, one_pass).run(captures, workers=workers, meter=meter)
        rest = Plan(store, catalogue, workers, MINING_SECONDS, retry=False, progress=progress).run((), {})
    return replace(report, mined=one_pass.counted(rest))
