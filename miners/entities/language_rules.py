"""Reads rules/LANGUAGE.toml, over the rules that all languages share in rules/common.toml."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("rules")
_SHARED = "common"
LANGUAGES = frozenset(path.stem for path in FOLDER.glob("*.toml")) - {_SHARED}


@cache
def section(language: str, name: str) -> dict[str, Any]:
    """A language's table of that name. Its lists, words and tables extend the shared ones."""
    rules = dict(_read(language)[name])
    for key, shared in _read(_SHARED)[name].items():
        if isinstance(shared, dict):
            rules[key] = shared | rules.get(key, {})
        elif isinstance(shared, list):
            rules[key] = rules.get(key, []) + shared
        else:
            rules[key] = f"{rules.get(key, '')} {shared}"
    return rules


def phrases(listed: str) -> list[str]:
    """The phrases of a list that white space divides, in which `_` stands for a space."""
    return [phrase.replace("_", " ") for phrase in listed.split()]


def meanings(table: Mapping[str, str]) -> dict[str, str]:
    """Turns a table of each meaning's phrases into one of each phrase's meaning."""
    return {phrase: meaning for meaning, listed in table.items() for phrase in phrases(listed)}


def any_of(choices: Iterable[str]) -> str:
    """A regular expression for the longest of these phrases, grouped by initial so that it fails quickly."""
    ordered = sorted(choices, key=lambda phrase: (phrase[0], -len(phrase), phrase))
    branches = (
        f"{re.escape(initial)}(?:{'|'.join(re.escape(phrase[1:]) for phrase in group)})"
        for initial, group in groupby(ordered, key=lambda phrase: phrase[0])
    )
    return f"(?:{'|'.join(branches) or '(?!)'})"


def lower_case(text: str) -> str:
    """The text in lower case and with plain spaces, with every character at its own offset."""
    return text.replace("İ", "i").lower().replace("\xa0", " ").replace("\u202f", " ").replace("\u2009", " ")


@cache
def _read(language: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{language}.toml").read_text("utf-8"))
