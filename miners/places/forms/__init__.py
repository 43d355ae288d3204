"""How a language inflects names and makes adjectives of them, read from `CODE.toml`.

The files are model-written. Lists are separated by "|", and every key is optional.

inflections          rows of changes to a name's end, and the endings that follow any of them: ["a>|ka>c", "e|y"]
adjectives           each declension's endings, the lemma's first: "ki|ka|kie|kiego"
derivations          as `inflections`, from a name to its adjective's lemma: [">|a>", "ski"]
prefixes             changes to a name's start: ">ب|ال>لل"
article              the article that joins an adjective: "ال"
short                marks a script with no capitals: a word of at most this many letters is seldom a foreign town
spellings            the letters that vary between transliterations, and what each counts as: "श>स|ट>त"
quarters             what comes before a quarter's name: "bairro da"
kin, like            languages whose names it also uses; one whose whole file it also uses
[names], [demonyms]  what the gazetteer lacks, by ISO code or COUNTRY/Name: US = "amerykański"

For the gazetteer to hold a further language's own names, add it to `ontology/build/languages.toml` and build again.
"""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from ontology.spelling import fold, name_key
from ontology.values import digest

_FOLDER = Path(__file__).parent
_SHORTEST_STEM = 2


class Endings:
    """Rules that lead from the ending of a folded word back to the endings of its base forms."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._bases: dict[str, dict[str, None]] = {}
        for base, ending in pairs:
            self._bases.setdefault(fold(ending), {})[fold(base)] = None
        for ending in list(self._bases):  # so that a search from a word's end may stop at the first miss
            for start in range(len(ending) + 1):
                self._bases.setdefault(ending[start:], {})

    def bases(self, word: str) -> list[str]:
        """The words that this one may be a form of."""
        found = []
        for cut in range(len(word), _SHORTEST_STEM - 1, -1):
            if (bases := self._bases.get(word[cut:])) is None:
                break
            for base in bases:
                found.append(word[:cut] + base)
        return found


@dataclass(frozen=True, eq=False)
class Forms:
    """A language without a file has none."""

    languages: tuple[str, ...]
    """The language, then those whose names it uses too."""
    is_described: bool
    """Whether the file says how the language writes names, so that they are matched through these forms."""
    inflections: Endings
    adjectives: Endings
    """From any form of an adjective to its lemma."""
    agreements: Endings
    """From any form of an adjective to all its forms."""
    derivations: Endings
    """From an adjective's lemma to the name that it is made of."""
    prefixes: tuple[tuple[str, str], ...]
    """Each the start of a name, and what it becomes with a preposition or conjunction attached."""
    article: str
    short: int
    """In a script with no capitals, the most letters of a word that spells a town by chance. Otherwise 0."""
    spellings: Mapping[int, str]
    """A table for `str.translate` that takes out what varies when a foreign name is written in this script."""
    quarters: frozenset[str]
    names: tuple[tuple[str, str], ...]
    """Each a name and a reference to its place."""
    demonyms: tuple[tuple[str, str], ...]

    def unprefixed(self, word: str) -> list[str]:
        """The word, and what it would be without each prefix that it may have."""
        if not self.prefixes:
            return [word]
        found = (start + word[len(prefix) :] for start, prefix in self.prefixes if word.startswith(prefix))
        return [word, *(rest for rest in found if len(rest) > _SHORTEST_STEM)]


@cache
def forms_for(language: str) -> Forms:
    """The forms of a language, given by its ISO 639 code."""
    own = _read(language)
    files = [own, _read(own["like"])] if "like" in own else [own]

    def items(key: str) -> list[str]:
        return [item for file in files if key in file for item in file[key].split("|")]

    def rows(key: str) -> list[Any]:
        return [row for file in files for row in file.get(key, ())]

    def pairs(key: str) -> tuple[tuple[str, str], ...]:
        tables = (file.get(key, {}) for file in files)
        return tuple((word, place) for table in tables for place, words in table.items() for word in words.split("|"))

    paradigms = [row.split("|") for row in rows("adjectives")]
    changes = (item.partition(">") for item in items("prefixes"))
    return Forms(
        languages=tuple(dict.fromkeys([language, *items("like"), *items("kin")])),
        is_described=bool(own.keys() - {"quarters"}),
        inflections=Endings(_expanded(rows("inflections"))),
        adjectives=Endings((paradigm[0], ending) for paradigm in paradigms for ending in paradigm),
        agreements=Endings(pair for paradigm in paradigms for pair in product(paradigm, paradigm)),
        derivations=Endings(_expanded(rows("derivations"))),
        prefixes=tuple((fold(start), fold(prefix)) for start, _, prefix in changes),
        article=own.get("article", ""),
        short=own.get("short", 0),
        spellings={ord(fold(item[0])): item[2:] for item in items("spellings")},
        quarters=frozenset(map(name_key, items("quarters"))),
        names=pairs("names"),
        demonyms=pairs("demonyms"),
    )


def fingerprint() -> str:
    """Changes with any language's file."""
    return digest(*map(Path.read_bytes, sorted(_FOLDER.glob("*.toml"))))


def _expanded(rows: Iterable[list[str]]) -> Iterator[tuple[str, str]]:
    """A row is changes of stem, such as "ka>c", and the endings that follow any of them."""
    for changes, endings in rows:
        for change, ending in product(changes.split("|"), endings.split("|")):
            base, _, stem = change.partition(">")
            yield base, stem + ending


def _read(language: str) -> dict[str, Any]:
    paths = {path.stem: path for path in _FOLDER.glob("*.toml")}
    return tomllib.loads(paths[language].read_text(encoding="utf-8")) if language in paths else {}
