"""Ridge regression on TF-IDF vectors, one label against the rest, with cross-validation."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from miners.topics.classifier import Classifier, Floats
from miners.topics.vectors import COLUMNS, Vector

FOLDS = 5
_PENALTY = 0.3
_TOLERANCE = 1e-2
_MOST_STEPS = 100
_INVERSE_TEMPERATURES = np.geomspace(0.1, 30, 60)


def train(vectors: Iterable[Vector], given: Sequence[str]) -> Classifier:
    labels = sorted(set(given))
    truth = np.array([labels.index(label) for label in given])
    matrix, columns, idf = _tf_idf(vectors)
    # Each fold takes every fifth example of each label.
    folds = np.argsort(np.argsort(truth, kind="stable")) % FOLDS
    scores = np.zeros((len(truth), len(labels)))
    for fold in np.unique(folds):
        held = folds == fold
        scores[held] = matrix[held] @ _fit(matrix[~held], truth[~held], len(labels))
    accuracy = float(np.mean(scores.argmax(axis=1) == truth))
    return Classifier(labels, columns, idf, _fit(matrix, truth, len(labels)), _calibrate(scores, truth), accuracy)


def _tf_idf(vectors: Iterable[Vector]) -> tuple[csr_array, NDArray[np.int32], Floats]:
    """A row of length 1 for each vector, the columns that are in use, and the inverse document frequency of each."""
    rows = list(vectors)
    frequency = np.zeros(COLUMNS, np.int32)
    for indices, _ in rows:
        frequency[indices] += 1
    columns = np.flatnonzero(frequency).astype(np.int32)
    idf = np.log((1 + len(rows)) / frequency[columns]).astype(np.float32)
    for indices, values in rows:
        indices[:] = columns.searchsorted(indices)
        values *= idf[indices]
        values /= np.linalg.norm(values)
    starts = np.cumsum([0, *(len(indices) for indices, _ in rows)], dtype=np.int32)
    indices, values = map(np.concatenate, zip(*rows, strict=True))
    return csr_array((values, indices, starts), (len(rows), len(columns))), columns, idf


def _fit(matrix: csr_array, truth: NDArray[np.int64], labels: int) -> Floats:
    """The weights, by conjugate gradients on the dual problem. Solving for all labels at once reads the matrix less."""
    targets = np.eye(labels, dtype=np.float32)[truth]
    targets /= np.sqrt(labels * targets.mean(axis=0))[truth, None]  # so that common labels do not drown rare ones
    targets -= targets.mean(axis=1, keepdims=True)

    def image(flat: Floats) -> Floats:
        dual = flat.reshape(targets.shape)
        return np.ravel(matrix @ (matrix.T @ dual) + _PENALTY * dual)

    system = LinearOperator((targets.size, targets.size), image, dtype=np.float32)
    dual, _ = cg(system, targets.ravel(), rtol=_TOLERANCE, maxiter=_MOST_STEPS)
    weights: Floats = matrix.T @ dual.reshape(targets.shape)
    return weights


def _calibrate(scores: NDArray[np.float64], truth: NDArray[np.int64]) -> float:
    """The inverse temperature with the least log loss, on targets smoothed as in Platt scaling."""
    count, labels = scores.shape
    targets = (np.eye(labels)[truth] * count + 1 / labels) / (count + 1)

    def loss(factor: float) -> float:
        return float(np.logaddexp.reduce(factor * scores, axis=1).sum() - factor * np.vdot(targets, scores))

    return float(min(_INVERSE_TEMPERATURES, key=loss))
