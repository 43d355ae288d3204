"""Words that point to a country without naming a place: its currency, its institutions, its forms of company."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from miners.geo.facts import Mention, PageFacts
from ontology.gazetteer import shipped
from ontology.values import IRI

FOLDER = Path(__file__).parent
CHARACTERS_READ = 1500
"""Of the main text."""

_LANGUAGES = frozenset(path.stem for path in FOLDER.glob("*.toml"))


def find_clues(page: PageFacts) -> tuple[Mention, ...]:
    """The clues in the title and at the start of the main text, as mentions of their countries with no confidence."""
    language = page.primary_language
    pattern, meanings = _clues(language if language in _LANGUAGES else "common")
    start = page.main[0][0]
    spans = (*page.markup.title, (start, start + CHARACTERS_READ))
    found = {match.span(): meanings[match[0]] for span in spans for match in pattern.finditer(page.text, *span)}
    return tuple(Mention(*span, country, 0, clue=kind) for span, (country, kind) in sorted(found.items()))


@cache
def _clues(language: str) -> tuple[re.Pattern[str], Mapping[str, tuple[IRI, str]]]:
    gazetteer = shipped()
    meanings = {
        spelling: (IRI(gazetteer.iri(gazetteer.rows_by_code[code])), kind)
        for name in ("common", language)
        for kind, by_country in tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8")).items()
        for code, words in by_country.items()
        for word in words
        for spelling in (word, word.upper())
    }
    alternatives = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{alternatives})(?![^\W\d])"), meanings
