"""A text as arrays of tokens, in which any stretch of characters has a hash that costs one subtraction."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]

LONGEST = 1 << 16
"""The most characters that are tokenised at once."""

SPACE, IGNORED, BREAK, SIGN, DIGIT, LOWER, UPPER, CASELESS, HAN, HIRAGANA, KATAKANA, HANGUL, THAI = range(13)
"""The classes of characters. From `HAN` on, each character is a token, since spaces do not set names apart."""
CAPITALS, MIXED, INITIAL, CODE = range(13, 17)
"""The further shapes of words: "NATO", "eBay", "J" and "B52". Any other shape is the first character's class."""

_SCRIPTS = (
    (0x0E00, 0x0EFF, THAI),
    (0x3041, 0x309F, HIRAGANA),
    (0x30A1, 0x30FF, KATAKANA),
    (0x3005, 0x3007, HAN),
    (0x3400, 0x9FFF, HAN),
    (0xF900, 0xFAFF, HAN),
    (0xAC00, 0xD7A3, HANGUL),
)
_ALIKE = {"’": "'", "‘": "'", "`": "'", "‐": "-", "‑": "-", "—": "–", "ı": "i", "ς": "σ", "ي": "ی", "ك": "ک"}
_ALIKE |= dict.fromkeys("“”„«»", '"')
_LAST_ALPHABET = 0x2000
_BASE = 0x9E3779B97F4A7C15


class Tokens:
    """Words, signs and line ends. Hashes take no notice of case or accents."""

    def __init__(self, text: str) -> None:
        classes, plain, accented = _characters()
        points = np.minimum(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32), 0xFFFF)
        offsets = np.flatnonzero(classes.take(points) != IGNORED)
        accents = np.append(0, np.cumsum(accented.take(points)))
        points = points.take(offsets)
        kinds = classes.take(points)
        in_word = (kinds >= DIGIT) & (kinds <= CASELESS)
        joined = np.zeros(len(kinds) + 1, bool)
        joined[1:-1] = in_word[1:] & in_word[:-1]
        self.first: Numbers = np.flatnonzero((kinds != SPACE) & ~joined[:-1])
        self.stop: Numbers = np.flatnonzero((kinds != SPACE) & ~joined[1:]) + 1
        """These two count the characters that are hashed, while `starts` and `ends` are offsets in the text."""
        self.starts: Numbers = offsets[self.first]
        self.ends: Numbers = np.append(offsets, len(text))[self.stop]
        self._sums = np.zeros(len(points) + 1, np.uint64)
        np.cumsum(plain.take(points) * _powers()[0][: len(points)], out=self._sums[1:])
        self.lengths: Numbers = self.stop - self.first
        self.words = self.hashes(self.first, self.stop)
        self.is_attached: Flags = self.first == np.append(-1, self.stop)[:-1]
        """Whether no space parts a token from the one before."""
        self.shapes: Numbers = kinds[self.first].astype(np.intp)
        capitals, digits = (self._count(kinds == kind) for kind in (UPPER, DIGIT))
        self.shapes[capitals > (self.shapes == UPPER)] = MIXED
        self.shapes[capitals == self.lengths] = CAPITALS
        self.shapes[(capitals == 1) & (self.lengths == 1)] = INITIAL
        self.shapes[(digits > 0) & (capitals > 0)] = CODE
        self.has_capital: Flags = capitals > 0
        self.has_accent: Flags = accents[self.ends] > accents[self.starts]

    def __len__(self) -> int:
        return len(self.first)

    def hashes(self, first: Numbers, stop: Numbers) -> Hashes:
        """The polynomial hash of each stretch of characters."""
        return (self._sums.take(stop) - self._sums.take(first)) * _powers()[1].take(first)

    def _count(self, characters: Flags) -> Numbers:
        return np.add.reduceat(characters, self.first, dtype=np.intp)


def short_hash(hashes: Hashes) -> NDArray[np.uint32]:
    """32 well-mixed bits of each hash."""
    return ((hashes ^ (hashes >> np.uint64(29))) * np.uint64(_BASE) >> np.uint64(32)).astype(np.uint32)


@cache
def _powers() -> tuple[Hashes, Hashes]:
    """Those of the base and of its inverse, modulo 2 ** 64."""
    base, inverse = (np.full(LONGEST + 1, factor, np.uint64) for factor in (_BASE, pow(_BASE, -1, 1 << 64)))
    return np.cumprod(base), np.cumprod(inverse)


@cache
def _characters() -> tuple[NDArray[np.uint8], Hashes, Flags]:
    """For each character of the basic plane, its class, its plain form, and whether it has an accent or is one."""
    by_category = {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER, "Nd": DIGIT, "Cf": SPACE, "Zs": SPACE, "Cc": SPACE}
    by_category |= dict.fromkeys(("Lo", "Lm", "Mn", "Mc"), CASELESS) | dict.fromkeys(("Zl", "Zp"), BREAK)
    classes, plain = np.full(0x10000, SIGN, np.uint8), np.arange(0x10000, dtype=np.uint64)
    accented = np.zeros(0x10000, bool)
    for point in (*range(0x3400), *range(0xFB00, 0xFFFF)):
        character = chr(point)
        classes[point] = by_category.get(unicodedata.category(character), SIGN)
        if point < _LAST_ALPHABET or point >= 0xFF00:
            parts = unicodedata.normalize("NFKD", character)
            plain[point], accented[point] = ord(parts[0].lower()), "\u0300" <= parts[-1] < "\u0370"
    for first, last, script in _SCRIPTS:
        classes[first : last + 1] = script
    classes[0x0300:0x0370] = classes[0x064B:0x0660] = classes[0xFE00:0xFE10] = IGNORED  # accents and vowel points
    classes[[0xAD, 0x200C, 0x200D]] = IGNORED  # the soft hyphen, and joiners within a word
    classes[0x10D0:0x1100] = CASELESS  # Georgian has capitals only in headlines
    classes[[ord("\n"), ord("\t"), ord("\f")]] = BREAK
    classes[ord("・")] = SIGN
    plain[[*map(ord, _ALIKE)]] = [*map(ord, _ALIKE.values())]
    plain[classes == DIGIT] = ord("0")
    return classes, plain, accented
