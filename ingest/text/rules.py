"""Loads the table of context pairs and a language's word lists.

Every key of `languages/CODE.toml` is optional. Words are in lower case, without their last full stop.

titles          abbreviations that never end a sentence: "Mr.", "e.g."
abbreviations   those that may: "etc.", "Inc."
before_numbers  words that are abbreviations only before a number: "No. 5"
starters        common first words of sentences that are not names
always_capital  starters that also have a capital within a sentence: "I", "Sie"
ordinal_digits  the most digits in an ordinal that is written with a full stop: "3. Oktober"
[join], [end]   rows that replace those of `pairs.toml`
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

Pairs = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Rules:
    """All words are in lower case, and abbreviations lack their last full stop."""

    join: Pairs
    end: Pairs
    titles: frozenset[str]
    abbreviations: frozenset[str]
    before_numbers: frozenset[str]
    starters: frozenset[str]
    always_capital: frozenset[str]
    ordinal_digits: int


def rules_for(language: str | None) -> Rules:
    """The rules for a language tag. One with no file gets the common table, and the words of every language."""
    code = re.split("[-_]", (language or "").strip().lower())[0]
    return _rules(code if code in _languages() else None)


@cache
def _languages() -> dict[str, dict[str, Any]]:
    folder = files(__package__) / "languages"
    return {file.name.removesuffix(".toml"): tomllib.loads(file.read_text("utf-8")) for file in folder.iterdir()}


@cache
def _rules(code: str | None) -> Rules:
    common = tomllib.loads((files(__package__) / "pairs.toml").read_text("utf-8"))
    own = _languages()[code] if code else {}

    def pairs(table: str) -> Pairs:
        rows = common[table] | own.get(table, {})
        return frozenset((before, after) for before, row in rows.items() for after in row)

    def words(key: str) -> frozenset[str]:
        sources = [own] if code else _languages().values()
        return frozenset(word for source in sources for word in source.get(key, "").split())

    return Rules(
        join=pairs("join"),
        end=pairs("end"),
        titles=words("titles"),
        abbreviations=words("abbreviations"),
        before_numbers=words("before_numbers"),
        starters=words("starters"),
        always_capital=words("always_capital"),
        ordinal_digits=own.get("ordinal_digits", 0),
    )
