"""`kb mine`"""

from typing import Any

import click

from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import progress, say, warn


@click.command()
@click.option("--miner", "miners", multiple=True, metavar="NAME", help="Run this miner, after those that it needs.")
@click.option("--rule", "rules", multiple=True, metavar="FILE.rq", help="Run a CONSTRUCT, now and in later runs.")
@click.option("--max-seconds", type=_options.seconds, default=300, show_default=True, help="For a document or a rule.")
@click.option("--retry", is_flag=True, help="Try again the documents on which a miner failed.")
@_options.settings
@_options.workers
@click.pass_obj
def command(base: KnowledgeBase, /, miners: tuple[str, ...], **options: Any) -> None:
    """Run miners on the documents that are new or changed.

    With no miner or rule named: language, places, entities, geo, duplicates, nepotism, rank and the store's rules.
    """
    with progress() as show:
        reports = base.mine(*miners, progress=show, **options)
    say("\n".join(map(str, reports)))
    if any(report.failed for report in reports):
        warn("`kb query failures` lists what failed, and `kb mine --retry` tries it again.")
