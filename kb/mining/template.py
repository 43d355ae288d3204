"""From a miner's rows, through its SPARQL template, to the triples of its graph."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, QueryTriples, RdfFormat, Triple, Variable

from kb.store.mistakes import explain_syntax_error
from miners.base import Miner
from ontology.errors import Error
from ontology.namespaces import NODE, OWN, PREFIXES
from ontology.values import Row, digest, node, to_term

_NAMING_ROUNDS = 4
_SLOT = OWN + "slot:"
_EMPTY_WHERE = re.compile(r"\}\s*WHERE\s*\{\s*\}(?:\s|#.*+)*+\Z", re.IGNORECASE)


def as_construct(template: str) -> str:
    """A miner's `writes` as a whole query with an empty WHERE, which it may be already."""
    return template if _EMPTY_WHERE.search(template) else f"CONSTRUCT {{ {template}\n}} WHERE {{}}"


def check_template(miner: Miner) -> None:
    query = as_construct(miner.writes)
    try:
        _evaluator().query(query, prefixes=PREFIXES)
    except SyntaxError as error:
        problem = explain_syntax_error(query, error)
        raise Error(f"the template `writes` of the miner {miner.name} is not valid SPARQL: {problem}") from None


def apply_template(template: str, document: str, rows: Iterable[Row]) -> list[bytes]:
    """One document's results as N-Triples, sorted."""
    rows = list(rows)
    if not rows:
        return []
    subject = NamedNode(document)
    lines = stable_lines(_instantiated(template, str(subject), rows), document)
    owned = (f"{subject} ".encode(), f"<{NODE}".encode())
    if stray := next((line for line in lines if not line.startswith(owned)), None):
        # Nothing would tie such a triple to the document, so it could never be taken away with it.
        raise ValueError(f"a result must be about ?doc, a blank node or a kb.node, not {stray.split()[0].decode()}")
    return lines


def _instantiated(template: str, subject: str, rows: list[Row]) -> bytes:
    """What the CONSTRUCT gives for these rows, as N-Triples.

    Oxigraph works out the triples once for each shape of row, with a slot for each value, and the rows fill those in.
    That is several times as fast as having it parse them all as VALUES.
    """
    triples = []
    for number, row in enumerate(rows):
        cells = {name: _cell(value) for name, value in row.items() if value is not None} | {"doc": subject}
        shape = tuple([(name, cell[0]) for name, cell in cells.items()])
        triples.append(_form(template, shape).format(number, *cells.values()))
    return "".join(triples).encode()


@lru_cache(1000)
def _form(template: str, shape: tuple[tuple[str, str], ...]) -> str:
    """A row's N-Triples, for `str.format`: first the row's number, which ends each blank node's label, then its cells.

    `shape` has each variable with the first character of its cell, since a triple with a literal as its subject or
    predicate is left out.
    """
    slots = [f"<{_SLOT}{n}>" if start == "<" else f'"{_SLOT}{n}"' for n, (_, start) in enumerate(shape, 1)]
    variables = " ".join(str(Variable(name)) for name, _ in shape)
    query = f"{as_construct(template)}\nVALUES ({variables}) {{ ({' '.join(slots)}) }}"
    triples = _evaluator().query(query, prefixes=PREFIXES)
    assert isinstance(triples, QueryTriples)

    def written(term: object) -> str:
        if isinstance(term, Triple):
            return f"<<( {' '.join(map(written, term))} )>>"
        if isinstance(term, BlankNode):
            return f"{term}n{{0}}"
        text = str(term)
        return f"{{{slots.index(text) + 1}}}" if text in slots else text.replace("{", "{{").replace("}", "}}")

    return "".join(f"{' '.join(map(written, triple))} .\n" for triple in triples)


def stable_lines(ntriples: bytes, scope: str) -> list[bytes]:
    """The lines in order, with each blank node replaced by an IRI that is a hash of the scope and of its triples."""
    if ntriples.startswith(b"_:") or b"\n_:" in ntriples or b"> _:" in ntriples:
        triples = [quad.triple for quad in pyoxigraph.parse(ntriples, RdfFormat.N_TRIPLES)]
        ntriples = pyoxigraph.serialize(_name_blank_nodes(triples, scope), format=RdfFormat.N_TRIPLES) or b""
    return sorted(set(ntriples.split(b"\n")) - {b""})


def in_graph(lines: Iterable[bytes], graph: str) -> bytes:
    """Lines of N-Triples as N-Quads."""
    end = f"{NamedNode(graph)} .\n".encode()
    return b"".join([line[:-1] + end for line in lines])


def _name_blank_nodes(triples: list[Triple], scope: str) -> list[Triple]:
    edges: defaultdict[BlankNode, list[tuple[str, object]]] = defaultdict(list)
    for triple in triples:
        if isinstance(triple.subject, BlankNode):
            edges[triple.subject].append((f">{triple.predicate}", triple.object))
        if isinstance(triple.object, BlankNode):
            edges[triple.object].append((f"<{triple.predicate}", triple.subject))
    # Each round takes in what lies one step further away. The count is fixed so that a name depends on nothing else.
    hashes: dict[object, str] = dict.fromkeys(edges, "")
    for _ in range(_NAMING_ROUNDS):
        hashes = {
            blank: digest(*sorted(f"{edge} {hashes.get(other, other)}" for edge, other in around))
            for blank, around in edges.items()
        }
    names = {blank: NamedNode(node(scope, hashed)) for blank, hashed in hashes.items()}
    return [Triple(names.get(t.subject, t.subject), t.predicate, names.get(t.object, t.object)) for t in triples]


def _cell(value: object) -> str:
    term = to_term(value)
    if isinstance(term, BlankNode):
        raise TypeError("a row cannot hold a blank node: use kb.node, or put one in the template")
    return f"<<( {term} )>>" if isinstance(term, Triple) else str(term)


@cache
def _evaluator() -> pyoxigraph.Store:
    return pyoxigraph.Store()
