"""Evaluates gradient-boosted decision trees on many rows at once, in integers.

The method is QuickScorer (Lucchese and others, SIGIR 2015): each test that sends a row to the right rules out the
leaves on its left, and the row ends in the leftmost leaf that remains.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ingest.html.main_text.outline import Array

Node = Sequence[Any]
"""A leaf is `[score]`, and a split `[mean score, feature's number, threshold, node if at most that, node if more]`."""

LEAVES = 16
UNIT = 1000
"""Scores are log odds, in thousandths."""
_ROWS_AT_ONCE = 512


class Forest:
    """Trees of at most `LEAVES` leaves over named features, whose scores are added."""

    def __init__(self, features: Sequence[str], trees: Sequence[Node]) -> None:
        self.features, self.trees = features, trees
        tests = {(0, float("inf")): 0}  # pads a small tree, and rules nothing out
        self._tests = np.zeros((LEAVES - 1, len(trees)), np.intp)
        self._ruled_out = np.zeros((LEAVES - 1, len(trees), 1), np.uint16)
        self._leaves = np.zeros((len(trees), LEAVES), np.int32)

        def add(tree: int, node: Node, first: int) -> int:
            """Numbers the node's leaves from `first`, and returns the number after its last."""
            if len(node) == 1:
                self._leaves[tree, first] = node[0]
                return first + 1
            middle = add(tree, node[3], first)
            self._tests[middle - 1, tree] = tests.setdefault((node[1], node[2]), len(tests))
            self._ruled_out[middle - 1, tree] = (1 << middle) - (1 << first)
            return add(tree, node[4], middle)

        for number, root in enumerate(trees):
            add(number, root, 0)
        self._tested = np.array([feature for feature, _ in tests])
        self._thresholds = np.array([[threshold] for _, threshold in tests], np.float32)
        self._first_leaves = np.arange(len(trees))[:, None] * LEAVES

    def scores(self, features: Mapping[str, Array]) -> Array:
        """Each row's score."""
        table = self._table(features)
        scores = []
        for start in range(0, table.shape[1], _ROWS_AT_ONCE):
            goes_right = (table[self._tested, start : start + _ROWS_AT_ONCE] > self._thresholds).astype(np.uint16)
            masks = goes_right[self._tests]
            masks *= self._ruled_out
            ruled_out = np.bitwise_or.reduce(masks)
            leaves = np.bitwise_count(ruled_out & ~(ruled_out + 1))  # the run of ones from the lowest bit
            scores.append(self._leaves.take(self._first_leaves + leaves).sum(axis=0))
        return np.concatenate(scores)

    def reasons(self, features: Mapping[str, Array]) -> list[Counter[str]]:
        """For each row, what each feature adds to its score on the way down the trees."""
        found = []
        for row in self._table(features).T:
            added: Counter[str] = Counter()
            for node in self.trees:
                while len(node) > 1:
                    child = node[4] if row[node[1]] > node[2] else node[3]
                    added[self.features[node[1]]] += child[0] - node[0]
                    node = child
            found.append(added)
        return found

    def _table(self, features: Mapping[str, Array]) -> Array:
        return np.array([features[name] for name in self.features], np.float32)
