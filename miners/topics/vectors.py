"""A text as hashed counts of its words and of the character n-grams in them, which need no stemmer or word list."""

from collections import Counter
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ingest.text.words import count_ngrams, words

COLUMNS = 1 << 20
LENGTH = 10_000
"""The most characters that are read of a document."""
_WORD_WEIGHT = 1.5
"""A text has far fewer words than n-grams."""

Vector = tuple[NDArray[np.int32], NDArray[np.float32]]
"""Columns in order, and their values."""


def vector(text: str) -> Vector:
    ngrams, ngram_counts = count_ngrams([(text[:LENGTH], 1.0)])
    whole = Counter(crc32(word.encode()) for word in words(text[:LENGTH]))
    hashes = np.concatenate([ngrams, np.fromiter(whole, np.uint32)])
    values = np.concatenate([1 + np.log(ngram_counts), _WORD_WEIGHT * (1 + np.log(list(whole.values())))])
    columns, which = np.unique(hashes % COLUMNS, return_inverse=True)
    return columns.astype(np.int32), np.bincount(which, values).astype(np.float32)
