"""`kb remove`"""

from contextlib import suppress
from functools import partial
from typing import Any

import click

from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import progress, say, warn
from kb.export.tables import counted
from kb.results.removal import Removal
from ontology.errors import Error

_MOST_LISTED = 10


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL]...")
@_options.selection
@click.option("--graph", "graphs", multiple=True, metavar="NAME", help="Remove all that this miner or rule wrote.")
@click.option("-y", "--yes", is_flag=True, help="Remove a selection without asking.")
@click.pass_obj
def command(
    base: KnowledgeBase, urls: tuple[str, ...], selection: dict[str, Any], graphs: tuple[str, ...], yes: bool
) -> None:
    """Remove documents, and all that was mined from them.

    URLs and whole sites go at once. For any other selection, it says what would go and asks. `kb mine` then updates
    what other documents took from them, and `kb compact` erases their text from the disk.
    """
    if not (urls or selection or graphs):
        raise click.UsageError("name a URL, a --site, a --graph or a selection")
    with progress() as show:
        count = base.remove(*urls, graphs=graphs, confirm=partial(_confirm, yes=yes), progress=show, **selection)
    say(f"removed: {counted(count, 'document')}" + "".join(f", the graph {name}" for name in graphs))


def _confirm(removal: Removal, *, yes: bool) -> bool:
    documents, captures = counted(len(removal.documents), "document"), counted(removal.captures, "capture")
    warn(f"{'removing' if yes else 'would remove'}: {documents}, {captures}")
    for url in removal.documents[:_MOST_LISTED]:
        warn(f"  {url}")
    if len(removal.documents) > _MOST_LISTED:
        warn(f"  and {len(removal.documents) - _MOST_LISTED:,} more")
    if removal.kept:
        warn(f"staying, with captures in another collection or time: {counted(len(removal.kept), 'document')}")
    with suppress(click.Abort):  # there is nobody to answer
        if yes or click.confirm("Remove them?", err=True):
            return True
    raise Error("nothing was removed; --yes removes without asking")
