"""Loading a user's RDF files into graphs of the user's own."""

import gzip
import logging
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import file_digest
from itertools import islice
from pathlib import Path
from typing import IO, Any

from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad, RdfFormat, Triple, parse, serialize

from kb.results.progress import Progress, Step
from kb.store.base import Batch, Store
from miners.shared.documents import stored
from ontology.errors import Error
from ontology.namespaces import OWN, USER_GRAPH
from ontology.values import IRI, digest

_QUADS_AT_ONCE = 20_000
_EXTENSIONS = {"owl": "rdf", "json": "jsonld", "nquads": "nq", "turtle": "ttl"}
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"

_log = logging.getLogger("kb")


def load_files(store: Store, paths: Sequence[Path], default: str | None, progress: Progress) -> dict[str, int]:
    """Add the files' quads in one commit, or nothing, and return their number by graph."""
    batch, counts = Batch(), Counter[str]()
    for path in paths:
        quads, is_respelt = _quads(path, NamedNode(default or USER_GRAPH)), False
        while some := list(islice(quads, _QUADS_AT_ONCE)):
            graphs = Counter(quad.graph_name.value for quad in some if isinstance(quad.graph_name, NamedNode))
            _require_own(store, graphs.keys() - counts.keys(), path)
            counts += graphs
            data = serialize(some, format=RdfFormat.N_QUADS) or b""
            is_respelt |= b"> <https://schema.org/" in data
            batch.added.append(store.spool(data))
            progress(Step(f"loading: {counts.total():,} triples", counts.total()))
        if is_respelt:
            _log.warning("%s has https://schema.org/, while `schema:` and pages' claims have http://schema.org/", path)
    store.commit(batch)
    store.settle()
    return dict(counts)


def _require_own(store: Store, graphs: Iterable[str], path: Path) -> None:
    names = sorted(map(IRI, graphs))
    if taken := [name for name in names if name.lower().startswith(OWN)] or sorted(stored(store, names)):
        raise Error(
            f"nothing was loaded: <{taken[0]}> belongs to the parser, a miner or a page, "
            f"so {path} cannot write to it; use a graph of your own"
        )


def _quads(path: Path, default: NamedNode) -> Iterator[Quad]:
    """Blank nodes are named after the file's content, so that loading it again adds nothing."""
    name = path.name.lower().removesuffix(".gz")
    extension = name.rpartition(".")[2]
    if (rdf_format := RdfFormat.from_extension(_EXTENSIONS.get(extension, extension))) is None:
        raise Error(f"cannot tell the format of {path}: name it .ttl, .nt, .nq, .trig, .rdf or .jsonld")
    numbers: dict[BlankNode, int] = {}

    def stable(term: Any) -> Any:
        if isinstance(term, Triple):
            return Triple(*map(stable, term))
        return BlankNode(f"u{prefix}n{numbers.setdefault(term, len(numbers))}") if isinstance(term, BlankNode) else term

    try:
        with path.open("rb") as raw:
            prefix = digest(file_digest(raw, "sha256").hexdigest())
            raw.seek(0)
            file: IO[bytes] | Any = gzip.GzipFile(fileobj=raw) if name != path.name.lower() else raw
            if file.read(3) != _BYTE_ORDER_MARK:
                file.seek(0)
            for quad in parse(file, rdf_format, base_iri=path.resolve().as_uri()):
                graph = default if isinstance(quad.graph_name, DefaultGraph) else quad.graph_name
                if isinstance(graph, BlankNode):  # no query or export could name it
                    graph = NamedNode(f"urn:x-webcat:graph:{stable(graph).value}")
                yield Quad(stable(quad.subject), quad.predicate, stable(quad.object), graph)
    except SyntaxError as error:
        raise Error(f"nothing was loaded: {path} is not {rdf_format.name} in UTF-8: {error.msg}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise Error(f"nothing was loaded: cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
