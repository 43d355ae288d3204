"""`kb query`"""

import sys
from typing import Any

import click

from kb.api import KnowledgeBase
from kb.api.graphs import RDF_FORMAT_NAMES
from kb.cli import _options
from kb.cli._output import binary_stdout, show_table


@click.command()
@click.argument("query", required=False, metavar="[TEXT|FILE|NAME]")
@click.option(
    "--format",
    type=click.Choice(["table", "csv", "tsv", "json", *RDF_FORMAT_NAMES]),
    help="csv is safe for spreadsheets; tsv and json are exact.  [default: table for rows, turtle for triples]",
)
@click.option(
    "--set", "flags", multiple=True, metavar="NAME=VALUE", help="Set a parameter to a number, an <IRI> or text."
)
@click.option("--claims", is_flag=True, help="Add the pages' own RDF to the default graph.")
@click.option("--graph", "graphs", multiple=True, metavar="IRI", help="Add this graph of yours to the default graph.")
@click.option("--user-graphs", is_flag=True, help="Add all graphs of yours to the default graph.")
@click.option("--endpoint", metavar="URL", help="Ask this SPARQL endpoint instead of the store.")
@_options.selection
@click.pass_obj
def command(
    base: KnowledgeBase, /, query: str | None, flags: tuple[str, ...], selection: dict[str, Any], **options: Any
) -> None:
    """Run SPARQL: its text, a file, or a saved query's name.

    The usual prefixes are declared. With `-`, read the query from standard input. With none, list the saved queries.
    Those about documents take a selection.
    """
    from kb.reading.querying import parameter_value

    if query is None:
        saved = base.saved_queries().items()
        show_table(("query", "answers"), ((name, text.partition("\n")[0].lstrip("# ")) for name, text in saved))
        return
    if any("=" not in flag for flag in flags):
        raise click.BadParameter("write NAME=VALUE, such as place=Porto", param_hint="--set")
    parameters = {name: parameter_value(value) for name, value in (flag.split("=", 1) for flag in flags)}
    base.export_query(binary_stdout(), sys.stdin.read() if query == "-" else query, parameters, **options, **selection)
