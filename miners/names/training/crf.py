"""Fits the conditional random field by AdaGrad with dropout, and keeps the features that matter most."""

import json
import zlib
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from miners.names.tagger import BEGIN, END, INSIDE, OUTSIDE, SINGLE, allowed_transitions, place_of
from miners.names.tags import KINDS
from miners.names.tokens import Flags, Numbers, Tokens
from miners.names.training.corpora import Span

ROWS = 720_000
"""The size of the table of weights, at 14 bytes a row."""
_LABELS = OUTSIDE + 1
_RATE = 0.024
_DROPOUT = 0.3
_MARGIN = 1.5
"""The right label must win by this much (softmax-margin training: Gimpel and Smith, 2010)."""
_UNIT = 1 / 48
"""The step between two stored weights."""
_NEGLIGIBLE = 0.003
"""A token whose labels' chances are all this near to the truth changes no weight."""

Array = NDArray[Any]
_Function = TypeVar("_Function")


def _compiled(function: _Function) -> _Function:
    return cast(_Function, numba.njit(cast(Any, function), fastmath=True, error_model="numpy"))


class Examples(NamedTuple):
    keys: NDArray[np.uint32]
    """A row for each token."""
    labels: Numbers
    opens: Flags


class Model(NamedTuple):
    keys: NDArray[np.uint32]
    weights: NDArray[np.float32]
    """For each key, how much it favours each label over `OUTSIDE`."""
    transitions: NDArray[np.float64]
    importance: NDArray[np.float32]


def labels_of(tokens: Tokens, spans: Sequence[Span]) -> Numbers:
    labels = np.full(len(tokens), OUTSIDE)
    firsts = np.searchsorted(tokens.ends, [span[0] for span in spans], "right").tolist()
    stops = np.searchsorted(tokens.starts, [span[1] for span in spans]).tolist()
    for first, stop, (_, _, kind) in zip(firsts, stops, spans, strict=True):
        if first < stop:
            positions = [BEGIN, *[INSIDE] * (stop - first - 2), END] if stop > first + 1 else [SINGLE]
            labels[first:stop] = 4 * KINDS.index(kind) + np.array(positions)
    return labels


def repeated(keys: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The keys that occur more than once."""
    ordered = np.sort(keys, axis=None)
    again = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.compress(np.append(True, again[1:] != again[:-1]), again)


def fit(examples: Examples, keys: NDArray[np.uint32], epochs: int, seed: int) -> Model:
    """Weights for these keys. A segment whose labels are impossible, since a name reaches out of it, is left out."""
    allowed = allowed_transitions()
    labels, firsts = examples.labels, np.flatnonzero(examples.opens)
    stops = np.append(firsts[1:], len(labels))
    is_sound = np.logical_and.reduceat(allowed[np.where(examples.opens, OUTSIDE, np.roll(labels, 1)), labels], firsts)
    segments = np.column_stack((firsts, stops))[is_sound & allowed[labels[stops - 1], OUTSIDE]]
    rows = _rows(examples.keys, keys)
    state = np.zeros((len(keys) + 1, 2, 16), np.float32)
    transitions = np.zeros((2, _LABELS, _LABELS))
    chance = np.random.default_rng(seed)
    for epoch in range(epochs):
        rate = _RATE * min(1, 2 * (epochs - epoch) / (epochs + 1))
        _epoch(rows, labels, chance.permutation(segments), state, transitions, allowed, rate, seed + epoch)
    weights = state[1:, 0, :OUTSIDE] - state[1:, 0, OUTSIDE, None]
    importance = (state[1:, 0] ** 2 * np.sqrt(state[1:, 1])).sum(axis=1)
    return Model(keys, weights, transitions[0], importance)


def strongest(model: Model) -> Model:
    """For each row of the table, the most important of the features that belong there."""
    order = np.argsort(-model.importance, kind="stable")
    kept = order[np.unique(place_of(model.keys[order], ROWS)[0], return_index=True)[1]]
    return Model(model.keys[kept], model.weights[kept], model.transitions, model.importance[kept])


def write(model: Model, languages: Set[str], folder: Path, sharpness: float = 1) -> None:
    """All weights are multiplied by `sharpness`, which calibrates the chances."""
    rows, own_checks = place_of(model.keys, ROWS)
    checks, weights = np.zeros(ROWS, "<u2"), np.zeros((ROWS, OUTSIDE), np.int8)
    checks[rows], weights[rows] = own_checks, np.clip(np.rint(model.weights / _UNIT), -127, 127)
    np.save(folder / "checks.npy", checks)
    np.save(folder / "weights.npy", weights)
    description = {
        "languages": sorted(languages),
        "checksum": zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.npy")))),
        "unit": round(_UNIT * sharpness, 6),
        "transitions": (model.transitions * sharpness).round(3).tolist(),
    }
    (folder / "tagger.json").write_text(json.dumps(description) + "\n")


@_compiled
def _rows(keys: Array, known: Array) -> Array:
    """Each key's number among the known ones, from 1, or else 0."""
    mask = (1 << int(np.log2(len(known)) + 2)) - 1
    table = np.zeros((mask + 1, 2), np.uint32)
    for number, key in enumerate(known):
        slot = key & mask
        while table[slot, 1]:
            slot = (slot + 1) & mask
        table[slot, 0], table[slot, 1] = key, number + 1
    rows = np.empty(keys.size, np.int32)
    for at, key in enumerate(keys.ravel()):
        slot = key & mask
        while table[slot, 1] and table[slot, 0] != key:
            slot = (slot + 1) & mask
        rows[at] = table[slot, 1]
    return rows.reshape(keys.shape)


@_compiled
def _epoch(
    rows: Array,
    labels: Array,
    segments: Array,
    state: Array,
    transitions: Array,
    allowed: Array,
    rate: float,
    seed: int,
) -> None:
    """`state` and `transitions` hold each weight beside the sum of its squared gradients."""
    longest = (segments[:, 1] - segments[:, 0]).max()
    potentials, forward, backward = np.zeros((3, longest + 2, _LABELS))
    kept = np.zeros((longest + 1, rows.shape[1]), np.int32)
    scores, gradient = np.zeros(16, np.float32), np.zeros(16, np.float32)
    moves, matrix = np.zeros((_LABELS, _LABELS)), np.exp(transitions[0]) * allowed
    noise = seed
    for number in range(len(segments)):
        first, length = segments[number, 0], segments[number, 1] - segments[number, 0]
        potentials[0], potentials[length + 1] = 0, 0
        potentials[0, OUTSIDE] = potentials[length + 1, OUTSIDE] = 1
        for t in range(1, length + 1):
            for f in range(rows.shape[1]):
                noise = (noise * 6364136223846793005 + 1442695040888963407) & 0x7FFFFFFFFFFFFFFF
                kept[t, f] = rows[first + t - 1, f] * ((noise >> 47) >= _DROPOUT * 65536)
            scores[:] = 0
            for f in range(rows.shape[1]):
                row = kept[t, f]
                for y in range(16):
                    scores[y] += state[row, 0, y]
            for y in range(_LABELS):
                potentials[t, y] = np.exp(
                    (scores[y] - scores[OUTSIDE]) / (1 - _DROPOUT) - _MARGIN * (y == labels[first + t - 1])
                )
        _forward_backward(potentials, matrix, length + 2, forward, backward)
        for t in range(1, length + 2):
            label = labels[first + t - 1] if t <= length else OUTSIDE
            total = 0.0
            for y in range(_LABELS):
                total += forward[t, y] * backward[t, y]
            for y in range(_LABELS):
                gradient[y] = forward[t, y] * backward[t, y] / total
            _count_moves(forward[t - 1], matrix, potentials[t], backward[t], moves)
            moves[labels[first + t - 2] if t > 1 else OUTSIDE, label] -= 1
            gradient[label] -= 1
            if t <= length and gradient[label] < -_NEGLIGIBLE:
                _descend(state, kept[t], gradient, np.float32(rate))
        if number % 32 == 0:
            transitions[1] += moves**2
            transitions[0] -= rate * moves / np.sqrt(transitions[1] + 1)
            moves[:], matrix[:] = 0, np.exp(transitions[0]) * allowed


@_compiled
def _forward_backward(potentials: Array, matrix: Array, length: int, forward: Array, backward: Array) -> None:
    forward[0], backward[length - 1] = potentials[0], 1
    for t in range(1, length):
        u = length - 1 - t
        ahead = behind = 0.0
        for y in range(_LABELS):
            into = out = 0.0
            for x in range(_LABELS):
                into += forward[t - 1, x] * matrix[x, y]
                out += matrix[y, x] * potentials[u + 1, x] * backward[u + 1, x]
            forward[t, y], backward[u, y] = into * potentials[t, y], out
            ahead, behind = ahead + forward[t, y], behind + out
        for y in range(_LABELS):
            forward[t, y] /= ahead
            backward[u, y] /= behind


@_compiled
def _count_moves(forward: Array, matrix: Array, potentials: Array, backward: Array, moves: Array) -> None:
    """Adds the chance of each transition into a token."""
    total = 0.0
    for x in range(_LABELS):
        for y in range(_LABELS):
            total += forward[x] * matrix[x, y] * potentials[y] * backward[y]
    for x in range(_LABELS):
        share = forward[x] / total
        for y in range(_LABELS):
            moves[x, y] += share * matrix[x, y] * potentials[y] * backward[y]


@_compiled
def _descend(state: Array, rows: Array, gradient: Array, rate: np.float32) -> None:
    for row in rows:
        if row:
            for y in range(16):
                state[row, 1, y] += gradient[y] * gradient[y]
                state[row, 0, y] -= rate * gradient[y] / np.sqrt(state[row, 1, y] + np.float32(0.02))
