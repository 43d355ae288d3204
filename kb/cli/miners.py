"""`kb miners`"""

from typing import Any

import click

from kb.api import KnowledgeBase
from kb.cli import _options
from kb.cli._output import say, show_table


@click.command()
@click.argument("name", required=False)
@_options.table_format
@_options.settings
@click.pass_obj
def command(base: KnowledgeBase, name: str | None, format: str, settings: Any) -> None:
    """List the miners and rules, with their settings and pending documents, or print the SPARQL of one."""
    if name:
        texts = base.miner_sparql(name)
        if format == "table":
            say("\n\n".join(f"# ---- {role}\n{text}" for role, text in texts.items()))
        else:
            show_table(("role", "sparql"), texts.items(), format)
        return
    rows = (
        (
            miner.name,
            miner.version,
            "yes" if miner.default else "no",
            " ".join(miner.needs),
            miner.pending,
            " ".join(f"{name}={value}" for name, value in miner.settings.items()),
            miner.description,
        )
        for miner in base.miners(settings)
    )
    show_table(("miner", "version", "default", "needs", "pending", "settings", "description"), rows, format)
