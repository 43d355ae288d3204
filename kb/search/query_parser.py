"""Parses search text, in which only words, quotes and minus signs count, and builds its index queries."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tantivy import Occur, Query

from kb.search.analysis import UNSPACED_RUN, WORD, is_stop_word, spelling, stemmer
from kb.search.schema import SCHEMA, WEIGHTS, all_of, any_of, having, stems_of

MOST_WORDS = 32
_MOST_CHARACTERS = 10_000
_QUOTES = '"“”„«»'
_PIECE = re.compile(
    rf"(?P<minus>(?<!\S)-(?=[^\W\d_]|[{_QUOTES}]))?"
    rf"(?:[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]|(?P<bare>[^\s{_QUOTES}]+))"
)

_SPELLING_SHARE = 0.3
"""What a word's very spelling adds to the score of its stem, so that "university" puts itself before "universe"."""
_STOP_WORD_SHARE = 0.15
_PAIR_SHARE = 0.3
"""The proximity boost for two words that are adjacent in a document, as in the query."""
_PAIRED_PARTS = ("title", "anchors", "main")


class Term(NamedTuple):
    """A word in any of its forms, or a phrase as it is spelt."""

    words: tuple[str, ...]
    is_phrase: bool = False


@dataclass(frozen=True)
class ParsedQuery:
    wanted: tuple[Term, ...]
    excluded: tuple[Term, ...]
    is_cut: bool
    """There were more words than `MOST_WORDS`."""


def parse(text: str) -> ParsedQuery:
    wanted: list[Term] = []
    excluded: list[Term] = []
    room = MOST_WORDS
    for piece in _PIECE.finditer(text[:_MOST_CHARACTERS]):
        is_phrase = piece["quoted"] is not None
        terms = [Term(tuple(WORD.findall(piece["quoted"])), True)] if is_phrase else list(_terms(piece["bare"]))
        if piece["minus"] and len(terms) > 1:
            terms = [Term(tuple(word for term in terms for word in term.words), True)]
        for term in terms:
            if words := term.words[: max(0, room)]:
                (excluded if piece["minus"] else wanted).append(Term(words, term.is_phrase))
            room -= len(term.words)
    return ParsedQuery(tuple(dict.fromkeys(wanted)), tuple(excluded), room < 0 or len(text) > _MOST_CHARACTERS)


def _terms(text: str) -> Iterator[Term]:
    """The words of a text, with character bigrams for scripts that are written without spaces."""
    for number, run in enumerate(UNSPACED_RUN.split(text)):
        if number % 2 and len(run) > 1:
            yield from (Term(pair, True) for pair in pairwise(run))
        else:
            yield from (Term((word,)) for word in WORD.findall(run))


class QueryBuilder:
    """Builds the index queries for parsed search text, given the languages that documents are stemmed in."""

    def __init__(self, parsed: ParsedQuery, languages: Sequence[str]) -> None:
        self._languages = languages
        self._parsed = parsed
        stopped = {
            term: {language for language in languages if not term.is_phrase and is_stop_word(language, term.words[0])}
            for term in parsed.wanted
        }
        # In a language where they are all stop words, as in "to be or not to be", none is.
        spared = set.intersection(*stopped.values()) if stopped else set()
        self._stopped = {term: stopping - spared for term, stopping in stopped.items()}

    def exclusions(self) -> list[tuple[Occur, Query]]:
        return [(Occur.MustNot, self._matching(term)) for term in self._parsed.excluded]

    def with_all(self) -> Query:
        """The documents that have every word, but for the stop words of their language."""
        if not self._stopped:
            # Text without a word, such as "???", was meant to find something, and finds nothing.
            return Query.all_query() if self._parsed.excluded else Query.empty_query()
        clauses = []
        for term, stopping in self._stopped.items():
            excused = [having("stemming", stopping)] if stopping else []
            clauses.append((Occur.Must, any_of(self._scored(term), *excused)))
        return Query.boolean_query([*clauses, *self._pairs()])

    def with_most(self) -> Query | None:
        """The documents that have two in three of the words that matter, where there are three or more."""
        terms = [self._matching(term) for term, stopping in self._stopped.items() if not stopping]
        if len(terms) < 3:
            return None
        most = Query.boolean_query([(Occur.Should, term) for term in terms], -(-2 * len(terms) // 3))
        return Query.boolean_query([(Occur.Must, most), *self._pairs()])

    def _scored(self, term: Term) -> Query:
        if not (stopping := self._stopped[term]):
            return self._matching(term)
        faint = Query.boost_query(self._matching(term), _STOP_WORD_SHARE)
        others = set(self._languages) - stopping
        return Query.disjunction_max_query([faint, all_of(self._matching(term), having("stemming", others))])

    def _matching(self, term: Term) -> Query:
        spellings = list(map(spelling, term.words))
        if term.is_phrase:
            return any_of(*(_in(part, spellings, weight) for part, weight in WEIGHTS.items()))
        stems = defaultdict(list)
        for language in self._languages:
            stems[stemmer(language)(term.words[0])].append(language)
        stemmed = [
            all_of(any_of(*(_in(stems_of(p), [form], w) for p, w in WEIGHTS.items())), having("stemming", languages))
            for form, languages in stems.items()
        ]
        # A word typed without its accents may have another stem, and then its spelling has to count in full.
        spelt = any_of(*(_in(part, spellings, weight) for part, weight in WEIGHTS.items()))
        return Query.disjunction_max_query([any_of(*stemmed), spelt], _SPELLING_SHARE)

    def _pairs(self) -> Iterator[tuple[Occur, Query]]:
        for first, second in pairwise(self._parsed.wanted):
            if not (first.is_phrase or second.is_phrase):
                pair = [spelling(first.words[0]), spelling(second.words[0])]
                share = _PAIR_SHARE / 2 if self._stopped[first] or self._stopped[second] else _PAIR_SHARE
                yield from ((Occur.Should, _in(part, pair, share * WEIGHTS[part])) for part in _PAIRED_PARTS)


def _in(field: str, terms: Sequence[str], weight: float) -> Query:
    if len(terms) > 1:
        return Query.boost_query(Query.phrase_query(SCHEMA, field, list(terms)), weight)
    return Query.boost_query(Query.term_query(SCHEMA, field, terms[0], "freq"), weight)
