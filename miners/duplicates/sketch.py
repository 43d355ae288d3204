"""Shingles and their MinHash sketch (Broder, 1997), with one byte kept of each minimum (Li and König, 2010)."""

import numpy as np
from numpy.typing import NDArray
from rensa import RMinHash

SHINGLE_WORDS = 3
SKETCH_BYTES = 128
ALGORITHM = str(RMinHash.ALGORITHM_VERSION)
"""Sketches from different algorithms cannot be compared."""

Sketches = NDArray[np.uint8]

_BY_CHANCE = 1 / 256


def shingles(sequence: list[str]) -> list[str]:
    """Each run of words, in order. A text that is shorter than a shingle is one."""
    runs = zip(*(sequence[start:] for start in range(SHINGLE_WORDS)), strict=False)
    return list(map(" ".join, runs)) or [" ".join(sequence)]


def sketch(sequence: list[str]) -> bytes:
    minima = RMinHash(num_perm=SKETCH_BYTES, seed=0)
    minima.update(shingles(sequence))
    return bytes(minimum & 0xFF for minimum in minima.digest())


def resemblance(first: Sketches, second: Sketches) -> NDArray[np.float64]:
    """For each pair of rows, an estimate of the share of the two texts' shingles that both have."""
    agreeing: NDArray[np.float64] = np.count_nonzero(first == second, axis=-1) / SKETCH_BYTES
    return (agreeing - _BY_CHANCE) / (1 - _BY_CHANCE)
