"""A trained linear classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from miners.topics.vectors import Vector

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Classifier:
    labels: Sequence[str]
    columns: NDArray[np.int32]
    """The hashed features that occur in the examples."""
    idf: Floats
    """The inverse document frequency of each."""
    weights: Floats
    inverse_temperature: float
    """Turns scores into probabilities. It is fitted to the scores of examples that were held out."""
    accuracy: float
    """The share of the examples that got their label while they were held out."""

    def classify(self, vector: Vector) -> tuple[str, float] | None:
        """The likeliest label and its probability, or None for a text that has nothing in common with the examples."""
        columns, values = vector
        at = self.columns.searchsorted(columns).clip(max=len(self.columns) - 1)
        known = self.columns[at] == columns
        if not known.any():
            return None
        values = values[known] * self.idf[at[known]]
        odds = np.exp(
            self.inverse_temperature * (values / np.linalg.norm(values)) @ self.weights[at[known]], dtype=np.float64
        )
        return self.labels[odds.argmax()], float(odds.max() / odds.sum())
