"""Makes the word classes, from spaCy's Brown clusters and from the word vectors of multilingual BERT.

Only BERT's table of vectors is read, and only here. Words of like use lie close in it whatever their language, so a
cluster of them carries what is learned of "president" over to "prezydent".
"""

import gzip
import json
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from scipy.cluster.vq import kmeans2
from scipy.optimize import minimize
from scipy.special import softmax

from miners.names.tagger import OUTSIDE
from miners.names.tags import KINDS
from miners.names.tokens import Tokens
from miners.names.training.corpora import Passage
from miners.names.training.crf import labels_of
from miners.names.words import CLUSTERED, RECORD, ROLE_BOUNDS, slots, word_keys

_BERT = "google-bert/bert-base-multilingual-cased"
_REVISION = "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"
_CLUSTERS = 1500
_DIMENSIONS = 128
_MOST_WORDS = 110_000
"""Of each language that has Brown clusters."""
_CASE_BOUNDS = (-1.5, 1.0)
"""Of the natural logarithm of how much oftener a word has a capital than not."""
_ROWS_PER_WORD = 1.15
_MOST_EVICTIONS = 30

Vectors = NDArray[np.float32]


def build(passages: Sequence[Passage], folder: Path, seed: int) -> None:
    records: defaultdict[int, dict[str, int]] = defaultdict(dict)
    ranks: dict[int, float] = {}
    keys, vectors = _vectors()
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ axes[:, -_DIMENSIONS:]
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    starts = reduced[np.random.default_rng(seed).choice(len(reduced), _CLUSTERS, replace=False)]
    _, clusters = kmeans2(reduced, starts, iter=12, minit="matrix")
    for key, cluster, role in zip(keys, clusters, _roles(keys, vectors, passages), strict=True):
        records[key] = {"cluster": cluster + 1, "role": role}
        ranks[key] = 0
    for shift, language in enumerate(CLUSTERED):
        for rank, (key, cluster, case) in enumerate(_brown(language)):
            records[key] |= {language: cluster, "case": records[key].get("case", 0) | case << 2 * shift}
            ranks[key] = min(ranks.get(key, rank), rank)
    table = _placed(ranks)
    rows = [tuple(records.get(key, {}).get(name, 0) for name in RECORD.names or ()) for key in table]
    np.save(folder / "word-keys.npy", np.array(table, "<u4"))
    np.save(folder / "word-classes.npy", np.array(rows, RECORD))


def _keyed(words: Sequence[str]) -> dict[int, int]:
    """By key, the number of the first of the words that has it. What is not one token is left out."""
    found: dict[int, int] = {}
    for first in range(0, len(words), 1000):
        batch = [word[:60] for word in words[first : first + 1000]]
        tokens = Tokens(" ".join(batch))
        keys = word_keys(tokens).tolist()
        by_span = dict(zip(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True), keys, strict=True))
        start = 0
        for number, word in enumerate(batch, first):
            if key := by_span.get((start, start + len(word))):
                found.setdefault(key, number)
            start += len(word) + 1
    return found


def _vectors() -> tuple[list[int], Vectors]:
    words = Path(hf_hub_download(_BERT, "vocab.txt", revision=_REVISION)).read_text("utf-8").split("\n")
    numbers = _keyed(words)
    with safe_open(hf_hub_download(_BERT, "model.safetensors", revision=_REVISION), "numpy") as tensors:
        vectors = tensors.get_tensor("bert.embeddings.word_embeddings.weight")[list(numbers.values())]
    vectors -= vectors.mean(axis=0)
    return list(numbers), vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _roles(keys: list[int], vectors: Vectors, passages: Sequence[Passage]) -> list[int]:
    """Each word's share of uses in each kind of name, as a regression on its vector predicts it, in bands."""
    rows = {key: row for row, key in enumerate(keys)}
    counts = np.zeros((len(keys) + 1, len(KINDS) + 1), np.float32)
    for passage in passages:
        tokens = Tokens(passage.text)
        own = [rows.get(key, -1) for key in word_keys(tokens).tolist()]
        np.add.at(counts, (np.array(own, int), labels_of(tokens, passage.spans) // 4), 1)
    seen = np.flatnonzero(counts[:-1].any(axis=1))
    shares = counts[seen] / (counts[seen].sum(axis=1, keepdims=True) + 1)
    inputs = np.hstack((8 * vectors, np.ones((len(vectors), 1), np.float32)))
    known = inputs[seen]

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = flat.reshape(-1, len(KINDS) + 1).astype(np.float32)
        chances = softmax(known @ weights, axis=1)
        gradient = known.T @ (chances * shares.sum(axis=1, keepdims=True) - shares) + 10 * weights
        return float(5 * (weights**2).sum() - (shares * np.log(chances)).sum()), gradient.ravel().astype(float)

    fitted = minimize(
        loss, np.zeros(inputs.shape[1] * (len(KINDS) + 1)), jac=True, method="L-BFGS-B", options={"maxiter": 60}
    )
    chances = softmax(inputs @ fitted.x.reshape(-1, len(KINDS) + 1).astype(np.float32), axis=1)
    bands = np.digitize(chances[:, : OUTSIDE // 4], ROLE_BOUNDS)
    return [1 + int(role) for role in bands @ (len(ROLE_BOUNDS) + 1) ** np.arange(len(KINDS))]


def _brown(language: str) -> Iterator[tuple[int, int, int]]:
    """The commonest words first, each as its key, its cluster and how often it has a capital."""
    package = distribution("spacy-lookups-data")
    paths = (f"spacy_lookups_data/data/{language}_lexeme_{table}.json.gz" for table in ("prob", "cluster"))
    chances, clusters = (json.loads(gzip.decompress(Path(str(package.locate_file(p))).read_bytes())) for p in paths)
    # Names matter most, so a capitalised word counts as if it were commoner.
    words = sorted((w for w in chances if clusters.get(w)), key=lambda w: -chances[w] - 1.5 * w[0].isupper())
    for key, number in list(_keyed(words[: 2 * _MOST_WORDS]).items())[:_MOST_WORDS]:
        word = words[number]
        upper = max(chances.get(word.capitalize(), -math.inf), chances.get(word.upper(), -math.inf))
        case = 1 + sum(upper - chances.get(word.lower(), -30) > bound for bound in _CASE_BOUNDS)
        yield key, clusters[word] & 0xFFFF, case


def _placed(ranks: dict[int, float]) -> list[int]:
    """The key in each row. Each key has two rows to choose from; where they cannot all fit, the rarest word goes."""
    keys = sorted(ranks, key=ranks.__getitem__)
    table = [0] * int(len(keys) * _ROWS_PER_WORD)
    choices = dict(zip(keys, np.array(slots(np.array(keys, np.uint32), len(table))).T.tolist(), strict=True))
    chance = random.Random(0)
    for key in keys:
        moves: list[tuple[int, int]] = []
        row = min(choices[key], key=lambda row: (table[row] != 0, chance.random()))
        while key and len(moves) < _MOST_EVICTIONS:
            moves.append((row, table[row]))
            key, table[row] = table[row], key
            row = sum(choices[key]) - row if key else 0
        for row, evicted in reversed(moves) if key else ():
            table[row] = evicted
    return table
