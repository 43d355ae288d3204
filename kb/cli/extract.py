"""`kb extract`"""

from typing import Any

import click

from kb.api.extracting import extract
from kb.cli import _options
from kb.cli._output import progress, say
from kb.export.tables import counted
from kb.extracting.options import FORMATS
from ontology.errors import Error


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder of the shards.")
@click.option("--format", type=click.Choice(FORMATS), default="parquet", show_default=True)
@click.option("--root", metavar="DIR|URL", help="Where the relative paths of a list start.")
@_options.workers
@_options.limits
@_options.settings
def command(sources: tuple[str, ...], **options: Any) -> None:
    """Turn archives into Parquet or N-Quads, with no store.

    Each source gets a shard, and a second run skips the finished ones. A source may be a list such as warc.paths.gz.
    """
    with progress() as show:
        report = extract(*sources, progress=show, **options)
    say(f"extracted: {report}")
    if report.bad_sources:
        raise Error(f"{counted(len(report.bad_sources), 'source')} could not be read; the same command tries again")
