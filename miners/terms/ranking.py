"""Gathers words and collocations by their stems, and orders them by how much they say about their document."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ingest.text import Feature
from miners.language.common_words import MOST, ranks
from ontology.stemming import snowball, stemming_language

_STOP_WORDS = 50
"""This many of a language's commonest words count as stop words in collocations."""
_LONGEST_WORD = 60


class Term(NamedTuple):
    form: str
    stem: str
    counts: Feature


def top_words(words: Mapping[str, Feature], language: str) -> list[Term]:
    """The words by weighted count, discounted by how common each is in its language, without those scoring under 1."""
    rank = ranks(language)
    terms = _by_stem({word: counts for word, counts in words.items() if _is_word(word)}, language)
    scores = {term: _weight(term.counts) * rank.get(term.form.casefold(), MOST) / MOST for term in terms}
    return _in_order({term: score for term, score in scores.items() if score >= 1})


def top_collocations(pairs: Mapping[str, Feature], language: str) -> list[Term]:
    """The pairs of content words that occur more than once."""
    rank = ranks(language)

    def is_content_word(word: str) -> bool:
        return rank.get(word.casefold(), MOST) > _STOP_WORDS and _is_word(word)

    terms = _by_stem(
        {pair: counts for pair, counts in pairs.items() if all(map(is_content_word, pair.split()))}, language
    )
    repeated = (term for term in terms if term.counts.count > 1)
    return _in_order(
        {t: _weight(t.counts) * sum(rank.get(word.casefold(), MOST) for word in t.form.split()) for t in repeated}
    )


def _is_word(token: str) -> bool:
    """Whether a token is a word, and not a number, an address or a single letter of an alphabet."""
    is_address = "/" in token or "@" in token or token.startswith("www.")
    is_letter = len(token.rstrip(".")) == 1 and token != token.upper()
    return len(token) <= _LONGEST_WORD and not (is_address or is_letter) and any(map(str.isalpha, token))


def _by_stem(table: Mapping[str, Feature], language: str) -> list[Term]:
    """One term for each stem, under its commonest form. The table must list the commonest first."""
    stem, forms = snowball(stemming_language(language)) or str, defaultdict(list)
    for form in table:
        forms[" ".join(map(stem, form.split()))].append(form)
    return [Term(alike[0], stems, _total([table[form] for form in alike])) for stems, alike in forms.items()]


def _total(counts: list[Feature]) -> Feature:
    if len(counts) == 1:
        return counts[0]
    return Feature(*map(sum, zip(*(vars(each).values() for each in counts), strict=True)))


def _weight(counts: Feature) -> float:
    return counts.count + 2 * counts.title + counts.heading + counts.bold / 2 + counts.italic / 4


def _in_order(scores: Mapping[Term, float]) -> list[Term]:
    """The terms by falling score. Ties keep their order."""
    return sorted(scores, key=scores.__getitem__, reverse=True)
