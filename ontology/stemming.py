"""Which Snowball stemmer serves a language. Search and the miner `terms` both ask here."""

from collections.abc import Callable
from functools import cache

import Stemmer  # type: ignore[import-not-found,unused-ignore]

_STEMMED_AS = {"nb": "no", "nn": "no", "gl": "pt", "hr": "sr", "bs": "sr", "ms": "id"}


def stemming_language(tag: str | None) -> str:
    """The language whose stemmer serves a BCP 47 tag, or "und" where none does."""
    language = (tag or "").partition("-")[0].lower()
    language = _STEMMED_AS.get(language, language)
    return language if snowball(language) else "und"


@cache
def snowball(language: str) -> Callable[[str], str] | None:
    """What stems a word in lower case, for a language that `stemming_language` gives."""
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(language, 0).stemWord
    except (KeyError, UnicodeError):
        return None
    return stem
