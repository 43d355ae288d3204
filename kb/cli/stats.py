"""`kb stats`"""

from typing import Any

import click

from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import progress, show_tables


@click.command()
@click.option("--heuristics", is_flag=True, help="Show how well each cue predicts a media type instead.")
@_options.selection
@_options.table_format
@click.pass_obj
def command(base: KnowledgeBase, selection: dict[str, Any], heuristics: bool, format: str) -> None:
    """Characterise the documents: sizes, words, links, formats, languages, replicas and failures."""
    with progress() as show:
        tables = base.stats(heuristics=heuristics, progress=show, **selection)
    show_tables(tables, format)
