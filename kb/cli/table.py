"""`kb table`"""

import sys
from typing import Any

import click

from kb.api import KnowledgeBase
from kb.api.tabulating import TABLE_FORMATS
from kb.cli import _options
from kb.cli._output import binary_stdout, progress, show_table


@click.command()
@click.argument("name", required=False)
@_options.selection
@click.option("--format", type=click.Choice(TABLE_FORMATS), help="[default: by the file's ending, else table]")
@click.option("-o", "--output", metavar="FILE", help="[default: standard output]")
@click.pass_obj
def command(
    base: KnowledgeBase, name: str | None, selection: dict[str, Any], format: str | None, output: str | None
) -> None:
    """Write a table of documents, captures, links, mentions or places.

    With no name, list the tables.
    """
    if name is None:
        tables = base.tables().items()
        show_table(("table", "holds"), ((name, text.partition("\n")[0].lstrip("# ")) for name, text in tables))
        return
    file = None if output == "-" else output
    with progress() as show:
        is_on_screen = file is None and sys.stdout.isatty()
        base.export_table(
            file or binary_stdout(), name, format=format, progress=None if is_on_screen else show, **selection
        )
