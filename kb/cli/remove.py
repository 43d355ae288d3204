"""`kb remove`"""

import click

from kb.api import KnowledgeBase
from kb.cli._output import progress, say
from kb.export.tables import counted


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option("--site", "sites", multiple=True, metavar="HOST", help="Remove all of this host and its subdomains.")
@click.option("--graph", "graphs", multiple=True, metavar="NAME", help="Remove all that this miner or rule wrote.")
@click.pass_obj
def command(base: KnowledgeBase, urls: tuple[str, ...], sites: tuple[str, ...], graphs: tuple[str, ...]) -> None:
    """Remove documents, and all that was mined from them.

    `kb mine` then updates what other documents took from them, and `kb compact` erases their text from the disk.
    """
    if not (urls or sites or graphs):
        raise click.UsageError("name a URL, a --site or a --graph")
    with progress() as show:
        count = base.remove(*urls, sites=sites, graphs=graphs, progress=show)
    say(f"removed: {counted(count, 'document')}" + "".join(f", the graph {name}" for name in graphs))
