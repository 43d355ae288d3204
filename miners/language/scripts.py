"""Languages that their script alone tells."""

import tomllib
import unicodedata
from collections import Counter
from functools import cache
from pathlib import Path

_SAMPLE = 40


def language_of_script(text: str) -> str | None:
    """The language of the script of most of a text's letters, if it is one of those listed."""
    letters = filter(str.isalpha, text[:: 1 + len(text) // _SAMPLE])
    counts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in letters)
    return languages().get(counts.most_common(1)[0][0]) if counts else None


@cache
def languages() -> dict[str, str]:
    return tomllib.loads((Path(__file__).with_name("data") / "scripts.toml").read_text("utf-8"))
