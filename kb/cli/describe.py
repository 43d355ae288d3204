"""`kb describe`"""

import click

from kb.api import KnowledgeBase
from kb.api.graphs import RDF_FORMAT_NAMES
from kb.cli._output import binary_stdout


@click.command()
@click.argument("url")
@click.option("--format", type=click.Choice(RDF_FORMAT_NAMES), default="turtle", show_default=True)
@click.option("--claims", is_flag=True, help="Add the page's own RDF to turtle, ntriples and rdfxml.")
@click.pass_obj
def command(base: KnowledgeBase, url: str, format: str, claims: bool) -> None:
    """Show all that the store holds about a document."""
    base.export_description(binary_stdout(), url, format=format, claims=claims)
