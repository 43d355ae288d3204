"""A batch takes many requests, and SPARQL has no transaction across them. So it is first stored whole, packed in a
graph of its own, and a writer that finds it there applies it again.
"""

import base64
import json
import zlib
from collections import defaultdict

from kb.store.base import Batch
from kb.store.remote.answers import solutions
from kb.store.remote.endpoint import Endpoint
from ontology.namespaces import OWN

JOURNAL = OWN + "journal"
DROP_JOURNAL = f"DROP SILENT GRAPH <{JOURNAL}>"
_PART_CHARACTERS = 200_000


def write_journal(endpoint: Endpoint, batch: Batch) -> None:
    """The count of the parts goes last, and from then on the batch is committed."""
    packed = _pack(batch)
    starts = range(0, len(packed), _PART_CHARACTERS)
    for number, start in enumerate(starts):
        _put(endpoint, str(number), packed[start : start + _PART_CHARACTERS])
    _put(endpoint, "parts", str(len(starts)))


def has_journal(endpoint: Endpoint) -> bool:
    return any(solutions(endpoint, f"SELECT ?p {{ GRAPH <{JOURNAL}> {{ ?s ?p ?o }} }} LIMIT 1", [])[1])


def read_journal(endpoint: Endpoint) -> Batch:
    """The batch that a writer left unfinished. It is empty if that writer stopped before it had stored all of it."""
    parts = int(_get(endpoint, "parts") or 0)
    return _unpack("".join(_get(endpoint, str(number)) for number in range(parts))) if parts else Batch()


def _put(endpoint: Endpoint, name: str, text: str) -> None:
    endpoint.update(f'INSERT DATA {{ GRAPH <{JOURNAL}> {{ <{JOURNAL}:{name}> <{JOURNAL}> "{text}" }} }}')


def _get(endpoint: Endpoint, name: str) -> str:
    _, rows = solutions(endpoint, f"SELECT ?text {{ GRAPH <{JOURNAL}> {{ <{JOURNAL}:{name}> ?p ?text }} }}", [])
    return "".join(text.value for (text,) in rows)


def _pack(batch: Batch) -> str:
    deletions = [list(batch.removed_marks.items()), batch.dropped_graphs, batch.removed_nodes, batch.removed_subjects]
    sections = (
        json.dumps(deletions, default=sorted).encode(),
        b"\n".join(map(bytes, batch.added)),
        b"\n".join(batch.marks),
    )
    return " ".join(base64.b64encode(zlib.compress(section, 3)).decode() for section in sections)


def _unpack(packed: str) -> Batch:
    deletions, added, marks = (zlib.decompress(base64.b64decode(section)) for section in packed.split())
    removed_marks, dropped_graphs, removed_nodes, removed_subjects = json.loads(deletions)
    return Batch(
        defaultdict(set, {(graph, predicate): set(subjects) for (graph, predicate), subjects in removed_marks}),
        set(dropped_graphs),
        defaultdict(set, {graph: set(subjects) for graph, subjects in removed_nodes.items()}),
        defaultdict(set, {graph: set(subjects) for graph, subjects in removed_subjects.items()}),
        [added],
        [marks],
    )
