"""PageRank, scaled so that a node's rank depends only on the nodes from which it can be reached."""

import numpy as np
from numpy.typing import NDArray

DAMPING = 0.85
_TOLERANCE = 1e-10
_MAX_STEPS = 1000

Numbers = NDArray[np.int64]


def pagerank(sources: Numbers, targets: Numbers, count: int) -> list[float]:
    """The ranks of `count` numbered nodes, in units of the rank of a node that nothing links to.

    In these units they solve `rank = 1 + DAMPING * passed(rank)`. An edge that is given twice counts once.
    """
    edges = np.sort(sources * count + targets)
    sources, targets = np.divmod(edges[np.diff(edges, prepend=-1) != 0], max(count, 1))
    shares = DAMPING / np.bincount(sources)[sources]
    ranks: NDArray[np.number] = np.ones(count)
    for _ in range(_MAX_STEPS):
        ranks, before = 1 + np.bincount(targets, shares * ranks[sources], count), ranks
        if (ranks - before).sum() <= _TOLERANCE * ranks.sum():
            break
    found: list[float] = ranks.tolist()
    return found
