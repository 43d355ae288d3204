"""Classes of words that are used alike, which let the tagger judge words that it was not trained on."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from miners.names.tokens import CAPITALS, Flags, Hashes, Numbers, Tokens, short_hash

CLUSTERED = ("en", "es", "de")
"""The languages that have Brown clusters."""
RECORD = np.dtype([*((code, "<u2") for code in CLUSTERED), ("cluster", "<u2"), ("role", "u1"), ("case", "u1")])
"""A word's Brown clusters; its cluster among the words of all languages; how likely each kind of name is to hold it;
and for each of `CLUSTERED`, in two bits, how often it has a capital. Zero stands for what is not known."""
MOSTLY_CAPITALISED = 3
ROLE_BOUNDS = (0.03, 0.1, 0.25, 0.5, 0.75)
"""Part the chance of each kind of name into bands. A role is 1 more than the number that has the bands as digits."""

_SHORTEST_STEM = 3
_LONGEST_STEM = 10


def word_keys(tokens: Tokens) -> NDArray[np.uint32]:
    """These tell apart lower case, a capital and all capitals, and a word with accents from one without."""
    return _keys(tokens.words, tokens.has_capital, tokens.has_accent, tokens.shapes == CAPITALS)


def _keys(
    hashes: Hashes, capital: Flags, accent: Flags | bool, in_capitals: Flags | bool = False
) -> NDArray[np.uint32]:
    return short_hash(hashes + (capital + 2 * np.asarray(accent) + 4 * np.asarray(in_capitals)).astype(np.uint64))


class WordClasses:
    """A hash table with a record for each word."""

    def __init__(self, folder: Path) -> None:
        self._keys = np.asarray(np.load(folder / "word-keys.npy", mmap_mode="r"))
        self._records = np.asarray(np.load(folder / "word-classes.npy", mmap_mode="r"))
        self._clusters = np.ascontiguousarray(self._records["cluster"])

    def of(self, tokens: Tokens) -> NDArray[np.void]:
        """Each token's record. A word that has none takes that of its form with one capital, or with other accents."""
        rows = self._rows(word_keys(tokens))
        for accent in (tokens.has_accent, ~tokens.has_accent):
            again = np.flatnonzero(rows == 0)
            rows[again] = self._rows(_keys(tokens.words[again], tokens.has_capital[again], accent[again]))
        return self._records.take(rows)

    def in_other_case(self, tokens: Tokens) -> NDArray[np.void]:
        """The record of "bank" for "Bank", and of "Houston" for "houston"."""
        return self._records.take(self._rows(_keys(tokens.words, ~tokens.has_capital, tokens.has_accent)))

    def of_stems(self, tokens: Tokens, chosen: Numbers) -> tuple[NDArray[np.void], Numbers]:
        """For each chosen token, the record of its longest start that has a cluster, and that start's length."""
        lengths = np.minimum(np.arange(_LONGEST_STEM, _SHORTEST_STEM - 1, -1)[:, None], tokens.lengths[chosen])
        first = tokens.first[chosen]
        stems = tokens.hashes(first, first + lengths)
        rows = self._rows(_keys(stems, tokens.has_capital[chosen], tokens.has_accent[chosen]))
        rows = np.where(self._clusters.take(rows), rows, self._rows(_keys(stems, tokens.has_capital[chosen], False)))
        rows *= self._clusters.take(rows) > 0
        longest = (rows > 0).argmax(axis=0), np.arange(len(chosen))
        return self._records.take(rows[longest]), lengths[longest]

    def _rows(self, keys: NDArray[np.uint32]) -> Numbers:
        """Row 0 is empty."""
        one, other = slots(keys, len(self._keys))
        return np.where(self._keys.take(one) == keys, one, other * (self._keys.take(other) == keys))


def slots(keys: NDArray[np.uint32], size: int) -> tuple[Numbers, Numbers]:
    """The two rows in which a key may stand, as in cuckoo hashing."""
    one, other = ((bits.astype(np.intp) * (size - 1) >> 32) + 1 for bits in (keys, keys * np.uint32(0x9E3779B1)))
    return one, other
