"""The link graph as GEXF and GraphML, a line at a time. networkx's writers hold the whole XML tree in memory."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from kb.export.link_graph import Edge, Node
from kb.export.rdfxml import NOT_IN_XML
from ontology.values import Row

# Both formats give these types the same names.
_ATTRIBUTES = {
    "node": {"label": "string", "site": "string", "pages": "long", "rank": "double", "stored": "long"},
    "edge": {"links": "long", "merit": "long"},
}
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def gexf(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[str]:
    yield f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    yield '<graph defaultedgetype="directed" mode="static">\n'
    for owner, types in _ATTRIBUTES.items():
        yield f'<attributes class="{owner}" mode="static">\n'
        yield from (f'<attribute id="{k}" title="{k}" type="{t}"/>\n' for k, t in types.items() if k != "label")
        yield "</attributes>\n"
    yield "<nodes>\n"
    for name, values in nodes:
        yield f"<node id={quoteattr(name)} label={quoteattr(_text(values['label']))}>{_attvalues(values)}</node>\n"
    yield "</nodes>\n<edges>\n"
    for number, (source, target, values) in enumerate(edges):
        yield f'<edge id="{number}" source={quoteattr(source)} target={quoteattr(target)}>{_attvalues(values)}</edge>\n'
    yield "</edges>\n</graph>\n</gexf>\n"


def graphml(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[str]:
    yield f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, types in _ATTRIBUTES.items():
        yield from (f'<key id="{k}" for="{owner}" attr.name="{k}" attr.type="{t}"/>\n' for k, t in types.items())
    yield '<graph edgedefault="directed">\n'
    for name, values in nodes:
        yield f"<node id={quoteattr(name)}>{_data(values)}</node>\n"
    for source, target, values in edges:
        yield f"<edge source={quoteattr(source)} target={quoteattr(target)}>{_data(values)}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _attvalues(values: Row) -> str:
    listed = "".join(f'<attvalue for="{k}" value={quoteattr(_text(v))}/>' for k, v in values.items() if k != "label")
    return listed and f"<attvalues>{listed}</attvalues>"


def _data(values: Row) -> str:
    return "".join(f'<data key="{key}">{escape(_text(value))}</data>' for key, value in values.items())


def _text(value: object) -> str:
    return NOT_IN_XML.sub("\ufffd", str(value))


WRITERS = {"gexf": gexf, "graphml": graphml}
