"""The parser's word lists, which are the data files in this folder and one for each language in `languages`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from os.path import commonprefix
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    """The contents of `NAME.toml`."""
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def languages() -> tuple[str, ...]:
    """The codes of the languages that have a file."""
    return tuple(sorted(file.name.removesuffix(".toml") for file in files(__name__).joinpath("languages").iterdir()))


@cache
def phrases(kind: str) -> frozenset[str]:
    """The phrases of one kind in all languages."""
    return frozenset(phrase for name in languages() for phrase in table(f"languages/{name}").get(kind, ()))


def any_of(kind: str) -> str:
    """A regular expression for any phrase of one kind, the longest first."""
    choices = sorted(phrases(kind), key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, choices))})"


@cache
def pattern(kind: str, template: str) -> re.Pattern[str]:
    """A case-blind regular expression, in which `PHRASE` stands for any phrase of one kind."""
    return re.compile(template.replace("PHRASE", any_of(kind)), re.IGNORECASE)


def selector(kind: str, template: str, start: str = "") -> str:
    """A CSS selector that fits `template` with any phrase of one kind for `PHRASE`.

    Where the phrases start alike, those letters are tried first, in `start` if given. That rules out most elements.
    """
    words = sorted(phrases(kind))
    choices = ", ".join(template.replace("PHRASE", word) for word in words)
    shared = commonprefix(words)  # noqa: RUF071 (words, not paths)
    return f"{(start or template).replace('PHRASE', shared)}:is({choices})" if shared else choices
