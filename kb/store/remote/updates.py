"""A batch as SPARQL updates, each small enough for any server."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from pyoxigraph import NamedNode, RdfFormat, parse

from kb.store.base import Batch
from kb.store.remote.terms import spelt, stored

MOST_VALUES = 200
"""Virtuoso refuses 4,095 terms in VALUES, and its time grows faster than their number."""
_MOST_TRIPLES = 1_000
"""It refuses about 5,000 triples in one INSERT DATA, and fewer where they are in many graphs."""
_MOST_CHARACTERS = 1_000_000
_DROP_COST, _GRAPH_COST = 10, 20
"""What dropping a graph, and writing to one more, count for in triples."""

Item = TypeVar("Item")


def in_groups(items: Sequence[Item], size: int = MOST_VALUES) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def updates(batch: Batch, *, guarded: bool) -> Iterator[str]:
    """The requests that apply a batch, in the order of its fields. Sending them all again changes nothing."""
    request: list[str] = []
    cost = characters = 0
    for operation, its_cost in _operations(batch, guarded):
        if request and (cost + its_cost > _MOST_TRIPLES or characters + len(operation) > _MOST_CHARACTERS):
            yield " ;\n".join(request)
            request, cost, characters = [], 0, 0
        request.append(operation)
        cost, characters = cost + its_cost, characters + len(operation)
    if request:
        yield " ;\n".join(request)


def _operations(batch: Batch, guarded: bool) -> Iterator[tuple[str, int]]:
    for (graph, predicate), subjects in batch.removed_marks.items():
        yield from _deletions(graph, str(NamedNode(predicate)), subjects)
    for graph in sorted(batch.dropped_graphs):
        yield f"DROP SILENT GRAPH {NamedNode(graph)}", _DROP_COST
    for graph, subjects in (*batch.removed_nodes.items(), *batch.removed_subjects.items()):
        yield from _deletions(graph, "?p", subjects)
    yield from _insertions(list(map(bytes, batch.added)), guarded)
    yield from _insertions(batch.marks, guarded)


def _deletions(graph: str, predicate: str, subjects: Iterable[str]) -> Iterator[tuple[str, int]]:
    quad = f"GRAPH {NamedNode(graph)} {{ ?s {predicate} ?o }}"
    for some in in_groups(sorted(subjects)):
        values = " ".join(str(NamedNode(subject)) for subject in some)
        yield f"DELETE {{ {quad} }} WHERE {{ VALUES ?s {{ {values} }} {quad} }}", _GRAPH_COST + len(some)


def _insertions(chunks: Sequence[bytes], guarded: bool) -> Iterator[tuple[str, int]]:
    lines = dict.fromkeys(line for chunk in chunks for line in chunk.split(b"\n"))  # a site's pages repeat its menus
    for some in in_groups(list(lines), _MOST_TRIPLES - _GRAPH_COST):
        quads = sorted(parse(b"\n".join(some), RdfFormat.N_QUADS), key=lambda quad: str(quad.graph_name))
        for graph, in_graph in groupby(quads, key=lambda quad: quad.graph_name):
            triples = (" ".join([spelt(stored(term, guarded=guarded)) for term in quad.triple]) for quad in in_graph)
            for block in _short_blocks(triples):
                data = " .\n".join(block)
                yield f"INSERT DATA {{ GRAPH {graph} {{\n{data}\n}} }}", _GRAPH_COST + len(block)


def _short_blocks(triples: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    characters = 0
    for triple in triples:
        if block and characters + len(triple) > _MOST_CHARACTERS:
            yield block
            block, characters = [], 0
        block.append(triple)
        characters += len(triple)
    yield block
