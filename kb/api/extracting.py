"""Tables or quads straight from archives, with no store."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.mining import Settings, given_settings
from kb.results.progress import Progress
from kb.results.reports import ExtractReport
from ontology.errors import Error

if TYPE_CHECKING:
    from ingest.converters.base import Converter
    from ingest.limits import Limits


def extract(
    *sources: str | os.PathLike[str],
    output: str | os.PathLike[str],
    format: str = "parquet",
    root: str | os.PathLike[str] | None = None,
    settings: Settings | None = None,
    limits: "Limits | None" = None,
    converters: "type[Converter] | Iterable[type[Converter]]" = (),
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> ExtractReport:
    """Parse and mine every capture, and write a shard for each source to the folder `output`. It needs no store.

    `format` is "parquet", for the tables `documents` and `links`, or "nquads". A source may be a list of paths, which
    start from the folder or URL `root` if that is given. A finished shard is skipped. A source that cannot be read is
    logged to the logger `kb`, and named in the report's `bad_sources`.
    """
    from ingest.limits import Limits
    from kb.extracting.options import FORMATS, Options
    from kb.extracting.runner import Extraction

    if format not in FORMATS:
        raise Error(f"{format!r} is not a format of shards; they are: {', '.join(FORMATS)}")
    if "://" in os.fspath(output):
        raise Error("the output must be a folder: mount remote storage as one")
    if chosen := given_settings(settings):
        from kb.mining.catalogue import Catalogue

        Catalogue(chosen)  # it refuses a wrong setting
    given = tuple(converters) if isinstance(converters, Iterable) else (converters,)
    options = Options(Path(output).resolve(), format, limits or Limits(), chosen, given)
    named = [os.fspath(source) for source in sources]
    return Extraction(options, progress).run(named, os.fspath(root) if root else None, workers, scheduler)
