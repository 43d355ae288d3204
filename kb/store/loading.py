"""N-Quads into Oxigraph, as fast as it takes them and with their blank nodes' labels kept."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pyoxigraph
from pyoxigraph import RdfFormat

from kb.store.spool import Chunk

_MOST_BYTES_IN_MEMTABLE = 1_000_000
"""So little shares one new file with the commit's deletions, and each file brings the next merge nearer."""
_MOST_BYTES_AT_ONCE = 80_000_000
_BYTES_IN_ROUND = 50_000_000
"""Oxigraph's loader takes five times as much memory. Round after round it takes more, beside the merges."""
_MOST_THREADS = 4
"""Each one's files add to what must be merged."""
_LEAST_BYTES_FOR_THREAD = 4_000_000
_LABEL = re.compile(b"_:")  # faster than `bytes.find`


def load(store: pyoxigraph.Store, chunks: Sequence[Chunk], threads: int) -> int:
    """Returns the number of rounds that it took."""
    total = sum(map(len, chunks))
    if total <= _MOST_BYTES_IN_MEMTABLE:
        store.extend(parsed(b"\n".join(map(bytes, chunks))))
        return 1
    rounds = 1 if total <= _MOST_BYTES_AT_ONCE else 1 + total // _BYTES_IN_ROUND
    shares: list[list[Chunk]] = [[] for _ in range(rounds)]
    placed = 0
    for chunk in chunks:
        shares[placed * rounds // (total + 1)].append(chunk)
        placed += len(chunk)
    for share in shares:
        _load_at_once(store, share, min(threads, _MOST_THREADS))
    return rounds


def parsed(nquads: bytes) -> Iterator[pyoxigraph.Quad]:
    """The quads that we wrote ourselves, with their blank nodes' labels."""
    return pyoxigraph.parse(nquads, RdfFormat.N_QUADS, lenient=True)


def _load_at_once(store: pyoxigraph.Store, chunks: Sequence[Chunk], threads: int) -> None:
    """Load in equal parts, one for each thread.

    Each part becomes a set of compressed files. As soon as RocksDB has two, it starts to merge them with the
    store into uncompressed ones. So the parts should end together, and the snapshot be taken before the merge.
    """
    total = sum(map(len, chunks))
    count = min(threads, 1 + total // _LEAST_BYTES_FOR_THREAD)
    parts, placed, has_labels = [BytesIO() for _ in range(count)], 0, False
    for chunk in map(bytes, chunks):
        cut, view = _plain_length(chunk), memoryview(chunk)
        parts[placed * count // (total + 1)].writelines((view[:cut], b"\n"))
        parts[-1].writelines((view[cut:], b"\n"))
        placed += cut
        has_labels |= cut < len(chunk)
    # `bulk_load` lets other threads run, but it renames blank nodes: the part that has them goes another way.
    last = parts.pop() if has_labels else None
    with ThreadPoolExecutor(count) as pool:
        loads = [pool.submit(store.bulk_load, part.getvalue(), RdfFormat.N_QUADS, lenient=True) for part in parts]
        if last:
            store.bulk_extend(parsed(last.getvalue()))
        for finished in loads:
            finished.result()


def _plain_length(chunk: bytes) -> int:
    """The length of the lines before the first that may have a blank node. A page's claims come last."""
    label = _LABEL.search(chunk)
    return chunk.rfind(b"\n", 0, label.start()) + 1 if label else len(chunk)
