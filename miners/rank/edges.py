"""A page's endorsements as hashes in one literal, so that the whole graph is read at one row for each page."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np

from ingest.urls import site
from miners.rank.pagerank import Numbers

_KEY_BYTES = 8


def packed(destinations: Iterable[str]) -> str:
    """For each destination, its key and its site's."""
    return b64encode(b"".join(_key(url) + _key(site(url)) for url in sorted(destinations))).decode()


def unpacked(literals: Iterable[str]) -> tuple[Numbers, Numbers, Numbers]:
    """For each endorsement: the number of its page's literal, its destination's key, and the key of that one's site."""
    parts = list(map(b64decode, literals))
    sizes = np.fromiter(map(len, parts), np.int64) // (2 * _KEY_BYTES)
    pages, sites = np.frombuffer(b"".join(parts), np.int64).reshape(-1, 2).T
    return np.repeat(np.arange(len(parts)), sizes), pages, sites


def numbers(keys: Numbers, names: Sequence[str]) -> Numbers:
    """For each key, the position of the name that has it, or -1."""
    if not names:
        return np.full(len(keys), -1)
    known = np.frombuffer(b"".join(map(_key, names)), np.int64)
    order = np.argsort(known)
    nearest = order.take(np.searchsorted(known[order], keys), mode="clip")
    return np.where(known[nearest] == keys, nearest, -1)


def _key(name: str) -> bytes:
    return blake2b(name.encode(), digest_size=_KEY_BYTES).digest()
