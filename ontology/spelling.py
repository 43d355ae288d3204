"""How a name becomes a key, so that case, accents and punctuation make no difference."""

import re
import unicodedata

WORD = re.compile(r"(\w[\w\xad\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e]*)")
"""Letters and digits, with any soft hyphens, combining accents and vowel signs among them."""

PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
"""The letters that Unicode does not divide into a plain one and an accent."""

_PLAIN = PLAIN_LETTERS | {"\xad": ""}
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_SHORT = {"saint": "st", "sankt": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "county": "co"}


def fold(word: str) -> str:
    """A word in lower case, without accents. `Saint` and `St` come out alike."""
    plain = _plain(word)
    return _SHORT.get(plain, plain)


def fold_all(words: list[str]) -> list[str]:
    """Each word folded, in one pass over them all."""
    plain = _plain("\n".join(words)).split("\n") if words else []
    return list(map(_SHORT.get, plain, plain))


def _plain(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        for letter, plain in _PLAIN.items():
            text = text.replace(letter, plain)
    return text


def name_key(name: str) -> str:
    """A name's folded words, each followed by a space, so that a key is a prefix of a text only at a word's end."""
    return "".join(fold(word) + " " for word in WORD.findall(name))


def is_plausible_alias(name: str) -> bool:
    """Among GeoNames' other names are machine transliterations in lower case, airport codes and postcodes."""
    return bool(name) and not name[0].islower() and not name.isupper() and not any(map(str.isdigit, name))
