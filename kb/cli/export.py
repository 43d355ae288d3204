"""`kb export`"""

from typing import Any

import click

from kb.api import KnowledgeBase
from kb.api.graphs import EXPORT_FORMATS
from kb.cli._output import binary_stdout


@click.command()
@click.option("--graph", "graphs", multiple=True, metavar="NAME|IRI", help="A graph to write.  [default: all]")
@click.option("--format", type=click.Choice(EXPORT_FORMATS), help="[default: by the file's ending, else nquads]")
@click.option("-o", "--output", metavar="FILE", help="[default: standard output]")
@click.option("--sites", is_flag=True, help="In gexf and graphml, link sites instead of pages.")
@click.option("--claims", is_flag=True, help="Add the pages' own RDF, which turtle, ntriples and rdfxml leave out.")
@click.pass_obj
def command(base: KnowledgeBase, /, output: str | None, **options: Any) -> None:
    """Write named graphs as RDF, places as GeoJSON or CSV, or the link graph.

    geojson and csv hold the scopes (--graph geo) or the mentions (--graph places). gexf and graphml hold the links.
    """
    base.export(binary_stdout() if output in (None, "-") else output, **options)
