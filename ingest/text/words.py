"""A text's words and character n-grams, cut by no language's rules, for the miners that compare texts."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint32]
Numbers = NDArray[np.float64]

_LONGEST_NGRAM = 5
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space between words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = rf"[^\W{_UNSPACED}]+|[{_UNSPACED}]"
"""Compiled at its first use, since that is slow and the n-grams do without it."""


class _Letters(dict[int, int]):
    """A table for `str.translate` that keeps letters and their marks, and turns the rest into spaces."""

    def __missing__(self, code: int) -> int:
        self[code] = code if unicodedata.category(chr(code))[0] in "LM" else ord(" ")
        return self[code]


_LETTERS = _Letters()


def words(text: str) -> list[str]:
    """A text's words, without case or punctuation."""
    return re.findall(_WORD, unicodedata.normalize("NFKC", text.replace("\u00ad", "")).casefold())


def count_ngrams(passages: Iterable[tuple[str, float]]) -> tuple[Keys, Numbers]:
    """The sorted hashes of the n-grams within words, with their counts, in which each passage has its weight."""
    texts, weights = [], []
    for text, weight in passages:
        runs = unicodedata.normalize("NFC", text).casefold().translate(_LETTERS).split()
        texts.append("".join(f" {word} \0" for word in runs))
        weights.append(weight)
    codes = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    weight_at = np.repeat(weights, [len(text) for text in texts])
    hashes, in_word = codes, codes != 0
    keys, counts = [codes[codes > ord(" ")]], [weight_at[codes > ord(" ")]]
    for extra in range(1, _LONGEST_NGRAM):
        hashes = hashes[:-1] * np.uint32(0x9E3779B1) + codes[extra:]
        in_word = in_word[:-1] & (codes[extra:] != 0)
        keys.append(hashes[in_word])
        counts.append(weight_at[:-extra][in_word])
    distinct, which = np.unique(np.concatenate(keys), return_inverse=True)
    return distinct, np.bincount(which, np.concatenate(counts)).astype(np.float64)
