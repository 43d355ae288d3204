"""The RDF that a page asserts itself: JSON-LD, microdata, RDFa and OpenGraph. Nothing is ever fetched."""

from ingest.claims import jsonld, microdata, opengraph, rdfa
from ingest.claims.statements import Claims, Statements, TooMuchError
from ingest.dom import Tree, base_url
from ingest.limits import Limits

__all__ = ["Claims", "extract"]


def extract(tree: Tree, url: str, depth: int = Limits.nesting) -> Claims:
    """What the page at `url` claims. A JSON-LD script nested beyond `depth` is left out, and named as a problem."""
    base = base_url(tree, url)
    parts = [jsonld.read_scripts(tree, base, depth)]
    for syntax, read, against in (
        ("OpenGraph", opengraph.read, url),
        ("microdata", microdata.read, base),
        ("RDFa", rdfa.read, base),
    ):
        statements = Statements(syntax, against)
        try:
            read(tree, statements)
        except TooMuchError:
            statements.report("too many statements, the rest left out")
        parts.append(statements.claims())
    return Claims(
        triples=tuple(dict.fromkeys(triple for part in parts for triple in part.triples)),
        problems=tuple(problem for part in parts for problem in part.problems),
        objects=parts[0].objects,
    )
