"""Words that point to a country without naming a place: its currency, its institutions, its forms of company."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from miners.geo.references import Mention, Page
from ontology.gazetteer import shipped
from ontology.values import IRI

FOLDER = Path(__file__).parent
CONFIDENCE = 0.3
CHARACTERS_READ = 1500
"""Of the main text. A clue further down would weigh too little to matter."""

_LANGUAGES = frozenset(path.stem for path in FOLDER.glob("*.toml"))


def find_clues(page: Page) -> tuple[Mention, ...]:
    """The clues in the title and at the start of the main text, as doubtful mentions of their countries."""
    language = page.language.partition("-")[0]
    pattern, meanings = _clues(language if language in _LANGUAGES else "common")
    start = page.markup.main[0][0] if page.markup.main else 0
    spans = (*page.markup.title, (start, start + CHARACTERS_READ))
    found = {match.span(): meanings[match[0]] for span in spans for match in pattern.finditer(page.text, *span)}
    return tuple(Mention(*span, country, CONFIDENCE, clue=kind) for span, (country, kind) in sorted(found.items()))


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
