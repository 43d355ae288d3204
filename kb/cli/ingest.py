"""`kb ingest`"""

from dataclasses import replace
from typing import Any

import click

from ingest.limits import Limits
from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import progress, say, warn
from ontology.errors import Error


def _columns(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    columns = dict(pair.split("=", 1) for pair in given if "=" in pair)
    if len(columns) < len(given):
        raise click.BadParameter("write FIELD=HEADING, such as text=Story, once for each field")
    return columns


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--base-url", metavar="URL", help="The web address of a folder, which gives its files theirs.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADING",
    callback=_columns,
    help="A table's column for url, id, text, html, title, authors, issued, language or captured.",
)
@click.option(
    "--versions/--no-versions",
    default=None,
    help="Describe each URL's earlier main texts too. The store remembers the choice.",
)
@click.option("--mine", is_flag=True, help="Run the default miners too, in the same pass where they can.")
@click.option("--strict", is_flag=True, help="End with status 1 if any document cannot be read.")
@click.option("--reparse", is_flag=True, help="Parse again what is already described.")
@click.option("--collection", metavar="NAME", help="Record the captures as part of this collection.")
@click.option("--from", "since", metavar="DATE", help="Take captures from this year, month, day or time on.")
@click.option("--until", metavar="DATE", help="Take captures up to and including this one.")
@click.option("--lean", is_flag=True, help="Leave out anchor text, menus, images and claims, for a smaller store.")
@click.option("--ocr", is_flag=True, help="Read the text in scanned pages and pictures, with Tesseract.")
@click.option(
    "--max-ocr-seconds",
    type=_options.seconds,
    default=Limits.ocr_seconds,
    show_default=True,
    help="To read one document's scans.",
)
@_options.workers
@_options.limits
@_options.settings
@click.pass_obj
def command(base: KnowledgeBase, /, sources: tuple[str, ...], strict: bool, **options: Any) -> None:
    """Parse files, folders, URLs, web archives and tables into the store."""
    options["limits"] = replace(options["limits"], ocr_seconds=options.pop("max_ocr_seconds"))
    with progress() as show:
        report = base.ingest(*sources, progress=show, **options)
    is_empty = not (report.documents or report.failed or report.revisits)
    say(f"ingested: {report}" + ("; the sources hold no documents" if is_empty else ""))
    if report.passed_over and options["versions"] is None:
        warn("`kb ingest --versions` describes earlier texts too, and `kb diff URL` shows what changed")
    if report.failed and not report.documents:
        raise Error("no document could be read")
    if report.mined:
        say("\n".join(map(str, report.mined)))
    if strict and report.failed:
        raise Error(f"{report.failed:,} could not be read: `kb query failures` lists them")
