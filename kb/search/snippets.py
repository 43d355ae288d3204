"""The passage of a document that shows best why it was found."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from kb.results.search import Snippet
from kb.search.analysis import WORD, is_stop_word, spelling, stemmer
from kb.search.query_parser import Term
from kb.search.record import StoredFields

LENGTH = 240
_LEAD = 80
"""How far before its first match a passage may begin."""
_STRETCH = 20_000
"""A long text is read in stretches, up to the first that has a match."""
_BREAK = re.compile(r"\n|[.!?…][\"”’»)]?\s|[。！？]")
_AROUND_WORDS = re.compile(f"({WORD.pattern})")
_STOP_WORD_WEIGHT = 0.1


class _Match(NamedTuple):
    start: int
    end: int
    term: Term


def snippet(record: StoredFields, terms: Sequence[Term]) -> Snippet:
    """The best passage of the main text, description or other text, or with no match the document's start."""
    weights = {
        term: _STOP_WORD_WEIGHT if not term.is_phrase and is_stop_word(record.stemming, term.words[0]) else 1
        for term in terms
    }
    best = max(weights.values(), default=0)
    first, _, after = record.main.partition("\n")
    main = after if first == record.title and after else record.main  # the hit shows its title anyway
    summary = record.description or main or record.rest
    # A page's title is often repeated outside its main text, and its summary then says more than that would.
    in_title = {match.term for match in _matches(record.title or "", terms, record.stemming)}
    for text, telling in ((main, set(terms)), (record.description, set(terms)), (record.rest, set(terms) - in_title)):
        for start in range(0, len(text) if telling else 0, _STRETCH):
            matches = list(_matches(text, terms, record.stemming, start))
            if any(weights[match.term] == best and match.term in telling for match in matches):
                return _passage(text, _to_mark(matches, weights), _densest(matches, weights))
    return _passage(summary, [], 0)


def _matches(text: str, terms: Sequence[Term], language: str, start: int = 0) -> Iterator[_Match]:
    """The matches that begin in one stretch of a text, in order. It reads a margin too, so that no word is cut."""
    stem = stemmer(language)
    stems = {stem(term.words[0]): term for term in terms if not term.is_phrase}
    spellings = {spelling(term.words[0]): term for term in terms if not term.is_phrase}
    phrases = {tuple(map(spelling, term.words)): term for term in terms if term.is_phrase}
    openings = {phrase[0] for phrase in phrases}
    margin = max(0, start - LENGTH)
    pieces = _AROUND_WORDS.split(text[margin : start + _STRETCH + LENGTH])
    words, edges = pieces[1::2], list(accumulate(map(len, pieces), initial=margin))
    starts, ends, distinct = edges[1::2], edges[2::2], set(words)
    single = {word: term for word in distinct if (term := spellings.get(spelling(word)) or stems.get(stem(word)))}
    relevant = single.keys() | {word for word in distinct if openings and spelling(word) in openings}
    for at in compress(range(len(words)), map(relevant.__contains__, words)):
        if start <= starts[at] < start + _STRETCH:
            if words[at] in single:
                yield _Match(starts[at], ends[at], single[words[at]])
            for phrase, term in phrases.items():
                if tuple(map(spelling, words[at : at + len(phrase)])) == phrase:
                    yield _Match(starts[at], ends[at + len(phrase) - 1], term)


def _densest(matches: Sequence[_Match], weights: dict[Term, float]) -> int:
    """The offset of the first match, other than a stop word, in the passage with the most distinct terms."""
    held: Counter[Term] = Counter()
    best, best_start, last, full = 0.0, 0, 0, max(weights.values())
    for match in matches:
        while last < len(matches) and matches[last].start < match.start + LENGTH - _LEAD:
            held[matches[last].term] += 1
            last += 1
        if weights[match.term] == full and (score := round(sum(weights[term] for term in +held), 3)) > best:
            best, best_start = score, match.start
        held[match.term] -= 1
    return best_start


def _to_mark(matches: Sequence[_Match], weights: dict[Term, float]) -> list[_Match]:
    """The matches to highlight, which include a stop word only beside another match, as in "São Paulo"."""
    best = max(weights.values())
    beside = {edge for match in matches if weights[match.term] == best for edge in (match.start - 1, match.end + 1)}
    return [match for match in matches if weights[match.term] == best or match.start in beside or match.end in beside]


def _passage(text: str, matches: Sequence[_Match], anchor: int) -> Snippet:
    """The text around `anchor`, from the start of its sentence if that is near, with each line end as a space."""
    start, opening = max(0, anchor - _LEAD), ""
    if breaks := list(_BREAK.finditer(text, start, anchor)):
        start = breaks[-1].end()
    elif start:
        start, opening = text.find(" ", start, anchor) + 1 or start, "… "
    end, closing = start + LENGTH, ""
    if end < len(text):
        space = max(text.rfind(character, end - _LEAD // 2, end + 1) for character in " \n")
        end, closing = end if space < 0 else space, " …"
    pieces, ranges, at = [opening], [], start
    for first, last in _merged([match for match in matches if start <= match.start < end]):
        pieces += [_one_line(text[at:first]), _one_line(text[first : min(last, end)])]
        length = sum(map(len, pieces))
        ranges.append((length - len(pieces[-1]), length))
        at = min(last, end)
    return Snippet("".join([*pieces, _one_line(text[at:end]).rstrip(), closing]), tuple(ranges))


def _merged(matches: Sequence[_Match]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end, _ in matches:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
