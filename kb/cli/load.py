"""`kb load`"""

import click

from kb.api import KnowledgeBase
from kb.cli._output import progress, show_table


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--graph", metavar="IRI", help="For triples in no named graph.  [default: the default graph]")
@click.pass_obj
def command(base: KnowledgeBase, files: tuple[str, ...], graph: str | None) -> None:
    """Add RDF files to graphs of your own.

    Turtle, N-Triples, N-Quads, TriG, RDF/XML or JSON-LD, gzipped or not. Named graphs are kept, and
    `kb query --user-graphs` adds them to the default graph.
    """
    with progress() as show:
        counts = base.load(*files, graph=graph, progress=show)
    show_table(("graph", "triples"), counts.items())
