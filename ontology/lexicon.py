"""What a capitalised word usually is in a language: an ordinary word, a person's name or a place's."""

import unicodedata
import zlib
from functools import cache, lru_cache
from typing import NamedTuple

import marisa_trie

from ontology.gazetteer import DATA

RECORD = "BB"
"""A word's roles as bits, in the order of `Word`, and ten times its frequency."""


class Word(NamedTuple):
    """A word may have several roles. One that the lexicon lacks has none."""

    is_ordinary: bool = False
    is_given_name: bool = False
    is_surname: bool = False
    is_place: bool = False
    frequency: float = 0.0
    """On the Zipf scale: the logarithm of its uses in a billion words. "The" has 7.5, and a rare word 2."""


class Lexicon:
    """One language's words. A language that has no list of its own gets the English one, for its names."""

    def __init__(self, language: str) -> None:
        path = DATA / f"words-{language if has_list(language) else 'en'}.marisa"
        self._words = marisa_trie.RecordTrie(RECORD).mmap(str(path))
        self.word = lru_cache(maxsize=1 << 16)(self._word)
        """The entry for a word, in whatever case it is written."""

    def _word(self, text: str) -> Word:
        for roles, frequency in self._words.get(unicodedata.normalize("NFC", text.lower().replace("\xad", "")), ()):
            return Word(bool(roles & 1), bool(roles & 2), bool(roles & 4), bool(roles & 8), frequency / 10)
        return Word()


@cache
def has_list(language: str) -> bool:
    return (DATA / f"words-{language}.marisa").exists()


@cache
def lexicon(language: str) -> Lexicon:
    """The words of a language, given by its ISO 639 code."""
    return Lexicon(language)


def fingerprint() -> str:
    """Changes with any of the word lists. Every run of the miners asks for it, so it is a quick checksum."""
    return " ".join(f"{path.stem}:{zlib.crc32(path.read_bytes())}" for path in sorted(DATA.glob("words-*.marisa")))
