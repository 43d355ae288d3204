"""`kb correct`"""

from typing import Any

import click

from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import progress, say, show_table
from kb.results.correction import NO_PLACE, Correction


@click.command()
@click.argument("url", required=False)
@click.option("--place", metavar="PLACE", help='What the document is about: a name ("Paris, Texas"), code or IRI.')
@click.option("--no-place", is_flag=True, help="The document is about no place.")
@click.option("--not-a-place", metavar="NAME", help="This name stands for no place, in any document.")
@click.option("--file", metavar="CSV", help="Many corrections, under the headings url and place, or not_a_place.")
@click.option("--undo", is_flag=True, help="Take back the correction of the URL, the name, or those in the file.")
@click.option("--list", "listing", is_flag=True, help="List the corrections. With --format csv, --file reads the list.")
@_options.table_format
@_options.workers
@click.pass_obj
def command(
    base: KnowledgeBase, /, listing: bool, format: str, workers: int | None, scheduler: str | None, **asked: Any
) -> None:
    """Correct a document's scope, or a name that was taken for a place."""
    if listing:
        if any(asked.values()):
            raise click.UsageError("--list takes no correction")
        rows = (
            (one.url, one.url and (one.place or NO_PLACE), one.label, one.not_a_place) for one in base.corrections()
        )
        show_table(("url", "place", "label", "not_a_place"), rows, format)
        return
    with progress() as show:
        done = base.correct(**asked, workers=workers, scheduler=scheduler, progress=show)
    for correction in done:
        say(f"{'undone' if asked['undo'] else 'corrected'}: {_in_words(correction)}")


def _in_words(correction: Correction) -> str:
    if correction.url:
        return f"{correction.url} is about {correction.label or 'no place'}"
    return f"{correction.not_a_place} is not a place"
