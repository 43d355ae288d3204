"""A language's rules, read from `languages/CODE.toml`. `common.toml` explains the keys."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from ontology.gazetteer import shipped
from ontology.place import KINDS
from ontology.spelling import fold, name_key

FOLDER = Path(__file__).parent / "languages"

Phrases = Mapping[str, tuple[str, ...]]
"""By a phrase's key, the labels of the lists that hold it."""
Endings = list[tuple[str, str]]
"""Each an ending, and the endings that may replace it."""


@dataclass(frozen=True, eq=False)
class Rules:
    """A language without a file has only the words of `common.toml`."""

    language: str
    has_file: bool
    home: frozenset[str]
    postal_regions: tuple[str, ...]
    compounds: bool
    bare_names: bool
    inflections: Endings
    derivations: Endings
    prefixes: tuple[str, ...]
    short_forms: Mapping[str, str]
    before: Phrases
    after: Phrases
    lists: Phrases
    words: Phrases
    signs: Mapping[str, frozenset[str]]
    """By country, words that belong to its local affairs."""
    names: tuple[tuple[str, str], ...]
    """Each a name and a reference to its place."""
    demonyms: tuple[tuple[str, str], ...]

    @cached_property
    def last_words(self) -> frozenset[str]:
        """The folded words that end a phrase of `before`."""
        return frozenset(key.split()[-1] for key in self.before)

    @cached_property
    def list_nouns(self) -> frozenset[str]:
        """The folded words that give a list its type, as "cities" does."""
        return frozenset(key.rstrip() for key, labels in self.lists.items() if labels[0] in KINDS)


@cache
def rules_for(language: str) -> Rules:
    data, common = _read(language), _read("common")
    endings = data.get("demonym_endings", [])
    return Rules(
        language=language,
        has_file=bool(data),
        home=frozenset(_items(data.get("home", "")) or shipped().spoken.get(language, [])),
        postal_regions=tuple(_items(data.get("postal_regions", ""))),
        compounds=data.get("compounds", False),
        bare_names=data.get("bare_names", False),
        inflections=data.get("inflections", []),
        derivations=data.get("derivations", []),
        prefixes=tuple(_items(data.get("prefixes", ""))),
        short_forms={fold(short): fold(word) for short, word in _pairs(data.get("short_forms", {}))},
        before=_phrases(common["before"], data.get("before", {})),
        after=_phrases(common["after"], data.get("after", {})),
        lists=_phrases(data.get("lists", {})),
        words=_phrases(common["words"], data.get("words", {})),
        signs={country: frozenset(_items(words)) for country, words in data.get("signs", {}).items()},
        names=tuple(_pairs(data.get("names", {}))),
        demonyms=tuple(
            (form, place)
            for word, place in _pairs(data.get("demonyms", {}))
            for form in (word, *respelt(word, endings))
        ),
    )


def respelt(word: str, endings: Endings) -> Iterator[str]:
    """The word with each replacement of each ending that it has."""
    for ending, replacements in endings:
        if word.endswith(ending):
            yield from (word.removesuffix(ending) + replacement for replacement in replacements.split("|"))


def _read(name: str) -> dict[str, Any]:
    paths = {path.stem: path for path in FOLDER.glob("*.toml")}
    return tomllib.loads(paths[name].read_text(encoding="utf-8")) if name in paths else {}


def _items(text: str) -> list[str]:
    return text.split("|") if text else []


def _pairs(table: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    return ((item, label) for label, items in table.items() for item in _items(items))


def _phrases(*tables: Mapping[str, str]) -> Phrases:
    phrases: dict[str, tuple[str, ...]] = {}
    for phrase, label in chain.from_iterable(map(_pairs, tables)):
        phrases[name_key(phrase)] = (*phrases.get(name_key(phrase), ()), label)
    return phrases
