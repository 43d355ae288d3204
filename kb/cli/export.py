"""`kb export`"""

from typing import Any

import click

from kb.api import KnowledgeBase
from kb.api.graphs import EXPORT_FORMATS
from kb.cli import _options
from kb.cli._output import binary_stdout, progress, warn


@click.command()
@_options.selection
@click.option("--graph", "graphs", multiple=True, metavar="NAME|IRI", help="A graph to write.  [default: all]")
@click.option("--format", type=click.Choice(EXPORT_FORMATS), help="[default: by the file's ending, else nquads]")
@click.option("-o", "--output", metavar="FILE", help="[default: standard output]")
@click.option("--sites", is_flag=True, help="In gexf and graphml, link sites instead of pages.")
@click.option("--all-targets", is_flag=True, help="In gexf and graphml, add the targets that were never captured.")
@click.option("--claims", is_flag=True, help="Add the pages' own RDF, which turtle, ntriples and rdfxml leave out.")
@click.option("--claims-only", is_flag=True, help="Write the pages' own RDF and nothing else.")
@click.pass_obj
def command(base: KnowledgeBase, /, output: str | None, selection: dict[str, Any], **options: Any) -> None:
    """Write the store or a selection as RDF, as the original WARC records, as places or as the link graph.

    geojson and csv hold the scopes (--graph geo) or the mentions (--graph places). gexf and graphml hold the links.
    """
    with progress() as show:
        target = binary_stdout() if output is None or output == "-" else output
        report = base.export(target, progress=show, **options, **selection)
    if report:
        warn(str(report))
