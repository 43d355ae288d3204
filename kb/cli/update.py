"""`kb update`"""

import sys

import click

from kb.api import KnowledgeBase
from kb.cli._output import say


@click.command()
@click.argument("update", metavar="TEXT|FILE")
@click.pass_obj
def command(base: KnowledgeBase, update: str) -> None:
    """Run a SPARQL Update on graphs of your own.

    It may read any graph. The usual prefixes are declared. With `-`, read the update from standard input.
    """
    base.update(sys.stdin.read() if update == "-" else update)
    say("updated")
