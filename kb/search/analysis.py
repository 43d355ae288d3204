"""Text analysis: the tokenising, folding and stemming that documents, searches and snippets share."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import tantivy

from ontology.spelling import PLAIN_LETTERS
from ontology.stemming import snowball

_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
"""Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, in which spaces do not mark off every word."""
_MARKS = "\xad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0970-\u0dff\u200c\u200d\u3099"
_LETTER = rf"[^\W_{_UNSPACED}]"

WORD = re.compile(rf"{_LETTER}+(?:[{_MARKS}]+{_LETTER}*)*(?:(?<=\b[^\W\d])(?:\+\+|#)(?!\w))?|[{_UNSPACED}]")
"""Letters and digits with their accents, `C++` and `C#`, or one character of an unspaced script."""
UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")

_LONGEST = 64
_CHARACTERS_AT_ONCE = 1_000_000
_SPACE = re.compile(r"\s")
_UNSEEN = dict.fromkeys(map(ord, "\xad\u200c\u200d "))
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c2\u064b-\u065f\u0670]")
_PLAIN = str.maketrans(PLAIN_LETTERS)
_CACHED_WORDS = 1 << 17
_STOP_LISTS = {
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
}
_QUESTION_WORDS = ("what", "which", "who", "when", "where", "why", "how", "do", "does", "did", "can", "i", "s", "from")
"""Question words, added to tantivy's short list of English stop words."""


def word_lists(text: str) -> Iterator[list[str]]:
    """A text's words. A long one gives several lists, since words take ten times the memory of their text."""
    start = 0
    while start < len(text):
        space = _SPACE.search(text, start + _CHARACTERS_AT_ONCE)
        end = space.end() if space else len(text)
        yield WORD.findall(text, start, end)
        start = end


@lru_cache(maxsize=_CACHED_WORDS)
def spelling(word: str) -> str:
    """A word in lower case and without accents."""
    return _unaccented(_lowered(word))


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Gives a word's Snowball stem, or its spelling in a language that has no stemmer."""
    if not (stem_of := snowball(language)):
        return spelling

    @lru_cache(maxsize=_CACHED_WORDS // 2)
    def stem(word: str) -> str:
        lowered = _lowered(word)
        return _unaccented(stem_of(lowered) or lowered)  # accents go last: the stemmers' rules rest on them

    return stem


def is_stop_word(language: str, word: str) -> bool:
    return language in _STOP_LISTS and not _stop_filter(language).analyze(_lowered(word))


def _lowered(word: str) -> str:
    word = word[:_LONGEST]
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold().translate(_UNSEEN)


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))).translate(_PLAIN)


def _stop_filter(language: str) -> tantivy.TextAnalyzer:
    """A new stop-word filter, since threads cannot share an analyser."""
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw())
    builder = builder.filter(tantivy.Filter.stopword(_STOP_LISTS[language]))
    return builder.filter(tantivy.Filter.custom_stopword(list(_QUESTION_WORDS) if language == "en" else [])).build()
