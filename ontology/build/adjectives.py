"""Countries' adjectives, which the CLDR has only within the names of currencies and languages."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from babel import Locale
from babel.core import get_global

from ontology.build.draft import MORE_LANGUAGES, SETTINGS, language_of
from ontology.build.files import replace
from ontology.spelling import WORD, fold

_SHARED_START = 3
"""An adjective starts as its country's name does, for half of the name, from this many letters up to five."""
_OF_MANY_COUNTRIES = {"ar", "en", "ms", "sw", "la"}


def write(spoken: dict[str, list[str]], folder: Path) -> None:
    """By language, each country's adjectives, in whatever gender and number the CLDR has them."""
    found: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for tag in (*MORE_LANGUAGES, *(tag for tag in SETTINGS["locales"] if tag.endswith("_Latn"))):
        if tag not in SETTINGS["type_endings"]:  # these languages use the name itself
            locale = Locale.parse(tag)
            for country, word in (*_of_currencies(locale), *_of_languages(locale, spoken)):
                found[language_of(tag)][country].add(word)
    table = {tag: {code: "|".join(sorted(words)) for code, words in by.items()} for tag, by in found.items()}
    replace(folder / "adjectives.json", json.dumps(table, ensure_ascii=False, indent=0, sort_keys=True).encode())


def _of_currencies(locale: Locale) -> Iterator[tuple[str, str]]:
    """The "kenijski" of "szyling kenijski": a word like the country's name, in no other country's currency."""
    users = defaultdict(set)
    for code, currency in locale.currencies.items():
        for word in WORD.findall(currency):
            users[word].add(code[:2])
    for word, (country, *others) in users.items():
        name, key = fold(locale.territories.get(country, "")), fold(word)
        shared = max(_SHARED_START, min(5, len(name) // 2))
        if not others and WORD.fullmatch(name) and key != name and len(key) >= shared and key[:shared] == name[:shared]:
            yield country, word


def _of_languages(locale: Locale, spoken: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """The name of a country's own language, such as "niemiecki", is often its adjective."""
    likely = get_global("likely_subtags")
    for language, countries in spoken.items():
        country, word = likely.get(language, "")[-2:], locale.languages.get(language, "")
        english = Locale("en").languages.get(language, ""), Locale("en").territories.get(country, "")
        is_namesake = english[0][:2] == english[1][:2] or language in ("da", "nl")
        if country in countries and is_namesake and language not in _OF_MANY_COUNTRIES and WORD.fullmatch(word):
            yield country, word
