"""N-Quads into Oxigraph, as fast as it takes them and with their blank nodes' labels kept."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pyoxigraph
from pyoxigraph import RdfFormat

_LEAST_BYTES_FOR_THREAD = 4_000_000


def load(store: pyoxigraph.Store, chunks: Sequence[bytes], threads: int) -> None:
    """Load in equal parts, one for each thread.

    Each part becomes a set of compressed files. As soon as RocksDB has two, it starts to merge them with the
    store into uncompressed ones. So the parts should end together, and the snapshot be taken before the merge.
    """
    total = sum(map(len, chunks))
    count = min(threads, 1 + total // _LEAST_BYTES_FOR_THREAD)
    parts: list[list[memoryview]] = [[] for _ in range(count)]
    labelled, placed = [], 0
    for chunk in chunks:
        cut = _plain_length(chunk)
        parts[placed * count // (total + 1)].append(memoryview(chunk)[:cut])
        placed += cut
        if cut < len(chunk):
            labelled.append(memoryview(chunk)[cut:])
    # `bulk_load` lets other threads run, but it renames blank nodes: the part that has them goes another way.
    last = [*parts.pop(), *labelled] if labelled else None
    with ThreadPoolExecutor(count) as pool:
        loads = [pool.submit(store.bulk_load, b"\n".join(part), RdfFormat.N_QUADS, lenient=True) for part in parts]
        if last:
            store.bulk_extend(pyoxigraph.parse(b"\n".join(last), RdfFormat.N_QUADS, lenient=True))
        for finished in loads:
            finished.result()


def _plain_length(chunk: bytes) -> int:
    """The length of the lines before the first that may have a blank node. A page's claims come last."""
    label = chunk.find(b"_:")
    return len(chunk) if label < 0 else chunk.rfind(b"\n", 0, label) + 1
