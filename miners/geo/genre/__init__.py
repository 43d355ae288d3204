"""What kind of page this is, which says whether it is about any place: a report, a how-to, a shop, a diary.

Each language's file lists words by class. They are matched by their stems, whatever their case. Those of
`national` and `local` count as `civic` too.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from math import log1p
from pathlib import Path

from babel import Locale, localedata

from miners.geo.facts import PageFacts
from miners.geo.model import Feature, Features
from miners.geo.references import PARAGRAPH
from ontology.stemming import snowball

FILES = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}
FEATURES = {
    "base": Feature("any", "the odds before any evidence"),
    "length": Feature("-", "the length of the text"),
    "plain_text": Feature("any", "it is plain text"),
    "english": Feature("any", "it is in English, which is written for readers anywhere"),
    "no_word_lists": Feature("any", "its language has no lists of words"),
    "civic": Feature("+", "words of public affairs"),
    "national": Feature("any", "words of national politics and leagues"),
    "local": Feature("any", "words of local government"),
    "economic": Feature("+", "words of trade and finance"),
    "reported": Feature("+", "reported speech"),
    "visiting": Feature("+", "words of travel and events"),
    "personal": Feature("-", 'words such as "I" and "you"'),
    "practical": Feature("-", "words of products, computing and instructions"),
    "weekday": Feature("+", "it names a day of the week"),
    "news_type": Feature("+", "its schema.org type is news"),
    "placeless_type": Feature("-", "its schema.org type is a product, a how-to, a blog or a discussion"),
}
CHARACTERS_READ = 4000

_PLACELESS_TYPES = frozenset(
    {"Product", "Review", "SoftwareApplication", "Recipe", "HowTo", "TechArticle", "FAQPage", "QAPage"}
    | {"BlogPosting", "DiscussionForumPosting"}
)
_SMOOTHING = 30
"""Words added to a text's count, so that one word does not decide the genre of a sentence."""


def genre(page: PageFacts) -> Features:
    language, opening = page.primary_language, _opening(page).lower()
    is_news = any(name.endswith("NewsArticle") for name in page.types)
    return {
        "base": 1,
        "length": log1p(page.length / PARAGRAPH / 4),
        "plain_text": page.is_plain_text,
        "english": language == "en" and not page.is_plain_text,
        "weekday": any(day in opening for day in _weekdays(language)),
        "news_type": is_news,
        "placeless_type": not is_news and not page.types.isdisjoint(_PLACELESS_TYPES),
        **(_word_rates(opening, language) if language in FILES else {"no_word_lists": 1}),
    }


def _opening(page: PageFacts) -> str:
    """The headline and the start of the main text."""
    text = page.text[slice(*page.headline)] if page.markup.main else ""
    for start, end in page.main:
        if len(text) >= CHARACTERS_READ:
            break
        text += " " + page.text[start : min(end, start + CHARACTERS_READ)]
    return text[:CHARACTERS_READ]


def _word_rates(text: str, language: str) -> Features:
    """For each class, the logarithm of its words in a hundred."""
    words = re.findall(r"\w+", text)
    counts = Counter(map(_classifier(language), words))
    counts["civic"] += counts["national"] + counts["local"]
    return {name: log1p(100 * count / (len(words) + _SMOOTHING)) for name, count in counts.items() if name}


@cache
def _classifier(language: str) -> Callable[[str], str | None]:
    """What gives a word's class, if it has one."""
    stem = snowball(language) or str
    lists = tomllib.loads(FILES[language].read_text(encoding="utf-8"))
    classes = {stem(word): name for name, words in lists.items() for word in words.split()}
    return lru_cache(maxsize=20_000)(lambda word: classes.get(stem(word)))


@cache
def _weekdays(language: str) -> list[str]:
    if not localedata.exists(language):
        return []
    return [day.lower() for day in Locale.parse(language).days["format"]["wide"].values()]
