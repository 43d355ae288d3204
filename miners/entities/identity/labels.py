"""A name's label, which is the same for all spellings that differ in accents, case or punctuation."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ontology.spelling import PLAIN_LETTERS

FILES = WORDS, KNOWN = Path(__file__).with_name("words.toml"), Path(__file__).with_name("known.toml")

# Not \w, which leaves out the vowel signs of Indian scripts.
_WORD = re.compile(r"""&(?!\S)|(?:[^\s.,;:!?()\[\]"“”„«»/|®™©*・·‐-―-]|(?<=\w)\.(?=\w\b(?<!\w\w))(?<!\w\w\.))+""")
_ENDING = re.compile(r"(?:['’][sS]?|(?<=\w{3})['’][a-zçğıöşü]{1,6}|(?<=[A-Z&][A-Z])(?:: ?[a-zäö]{1,4}|-[a-z]{1,3}))\Z")
"""An ending that punctuation sets off: "Smith's", "Kaya'nın", "EU:n", "HDZ-a"."""
_ACCENTS = re.compile(r"(?<=[a-zα-ω])[\u0300-\u036f]+|[\xad\u200b-\u200f\u0591-\u05bd\u0640\u064b-\u065f.]")
_PLAIN = str.maketrans(PLAIN_LETTERS | {"’": "'", "‘": "'", "ё": "е"})
_SPELT_OUT = re.compile(r"[b-df-hj-np-tv-xz&]+|i{2,3}|iv|[a-z]{1,2}&[a-z]{1,2}")
"""What is not read as a word: "HSBC", "III", "AT&T"."""
_PREFIX = re.compile(r"^(mc|[odl]')(.+)")
_SHORT = 3
"""Up to this length, case tells an acronym from a word: "SUN" is not "Sun". A longer one is written both ways."""
_SHORTEST_STEM = 3
_LONGEST_ACRONYM = 6
"""A longer word in capitals is taken to be a heading's."""


class Name(NamedTuple):
    label: str
    words: tuple[str, ...]
    """In lower case and without accents."""
    written: str

    @property
    def spelling(self) -> str | None:
        """The name as written, if it has accents, punctuation or inner capitals that the label lacks."""
        is_heading = self.written.isupper() and (len(self.words) > 1 or len(self.written) > _LONGEST_ACRONYM)
        if is_heading or self.written.islower() or _tails(self.written) == _tails(self.label):
            return None
        return self.written


@cache
def listed(name: str) -> frozenset[str]:
    """One list of words.toml."""
    return frozenset(_words()[name].split())


def stems(word: str, language: str) -> Iterator[str]:
    """What a word may be without its inflection."""
    for ending, _, replaced in _endings(language):
        if word.endswith(ending) and len(stem := word.removesuffix(ending) + replaced) >= _SHORTEST_STEM:
            yield stem


def family_names(language: str) -> str:
    """The usual Chinese or Korean surnames, each of which is one character."""
    return str(_words()["family_names"].get(language, ""))


@cache
def _endings(language: str) -> list[tuple[str, str, str]]:
    return [ending.partition(">") for ending in _words()["endings"].get(language, "").split()]


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(WORDS.read_text("utf-8"))


@lru_cache(10_000)
def person_name(text: str) -> Name:
    """Without a title or a possessive ending. Each initial is a word."""
    text = _tidy(text)
    while (first := text.partition(" "))[2] and _fold(first[0]) in listed("titles"):
        text = first[2]
    words = [_fold(word) for word in _WORD.findall(text.replace(".", " "))]
    return _name(words, text, _cased(words, initials=1))


@lru_cache(10_000)
def organization_name(text: str) -> Name:
    """Without an article, a legal form or a possessive ending."""
    text = _tidy(text)
    if (first := text.partition(" "))[2] and _fold(first[0]) in listed("articles"):
        text = first[2]
    written = _WORD.findall(text)
    words = [
        "&" if word in listed("and") else word.replace("organisation", "organization") for word in map(_fold, written)
    ]
    while len(words) > 1 and (words[-1] in listed("legal_forms") or words[-1] == "&"):
        words.pop()
    if len(words) == 1 and len(words[0]) <= _SHORT and written[0].isupper():
        return _name(words, text, [words[0].upper()])
    return _name(words, text, _cased(words, initials=2))


def best_spelt(names: Iterable[Name]) -> dict[str, Name]:
    """For each label, in order of appearance, the first name whose spelling says more, or else the first."""
    best: dict[str, Name] = {}
    for name in dict.fromkeys(names):
        if name.label not in best or (name.spelling and not best[name.label].spelling):
            best[name.label] = name
    return best


def _name(words: list[str], written: str, cased: Iterable[str]) -> Name:
    return Name(" ".join(cased) or written, tuple(words), written)


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", re.sub("[®™\xad]", "", text)).split())
    return _ENDING.sub("", text) or text


def _fold(word: str) -> str:
    """Only Latin and Greek letters lose their accents, since in other scripts those make other letters."""
    word = unicodedata.normalize("NFD", word.casefold().translate(_PLAIN))
    return unicodedata.normalize("NFC", _ACCENTS.sub("", word)).strip("'")


def _cased(words: list[str], initials: int) -> Iterable[str]:
    """The words with the capitals that they are likely to have. One of up to `initials` letters is all capitals."""
    for index, word in enumerate(words):
        if word in listed("small") and 0 < index < len(words) - 1 and len(word) > (initials == 1):
            yield word
        elif word in listed("small") or word in ("jr", "sr", "st"):
            yield word.capitalize()
        elif len(word) <= initials or _SPELT_OUT.fullmatch(word):
            yield word.upper()
        elif prefixed := _PREFIX.match(word):
            yield prefixed[1].capitalize() + prefixed[2].capitalize()
        else:
            yield word.upper().capitalize()  # by way of capitals, which restores the Greek final sigma


def _tails(text: str) -> list[str]:
    """The words, but for the case of their first letters."""
    return [word[:1].lower() + word[1:] for word in text.split()]
