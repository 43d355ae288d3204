"""A text as words and the gaps between them."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from itertools import accumulate, compress, count
from operator import itemgetter

from ingest.markup import Span
from miners.places.rules import Phrases
from ontology.spelling import WORD, fold_all

_LONGEST_PHRASE = 3
_WRAPPED_LINE = re.compile(r"^([^\r\n]{45,130}+)(?<![.!?。])\r?\n(?=[^\S\n]*+\S)", re.MULTILINE)
_SENTENCE_BREAK = re.compile(r"[.!?:\n|•“\"„«—–]")
_OPENING_LETTER = re.compile(r"(?:^|\w{3}[.?!] +|\n)([^\W\d])")
_SAMPLE = 1500


class Text:
    """Words are known by their number. Gap `n` stands before word `n`, and one more follows the last word."""

    def __init__(self, text: str, short_forms: Mapping[str, str]) -> None:
        parts = WORD.split(text)
        offsets = list(accumulate(map(len, parts)))
        self.text = text
        self.words = parts[1::2]
        self.gaps = parts[::2]
        self.starts = offsets[::2]
        self.ends = offsets[1::2]
        self.keys = fold_all(self.words)
        self.capitalised = list(compress(count(), map(str.isupper, map(itemgetter(0), self.words))))
        for n in self.capitalised if short_forms else ():
            if self.keys[n] in short_forms and self.gaps[n + 1] == ". " and self.gaps[n][-1:] != ".":
                self.keys[n] = short_forms[self.keys[n]]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def is_casual(self) -> bool:
        """Whether the writer often does without capitals, as in a forum."""
        letters = _OPENING_LETTER.findall(self.text, 0, _SAMPLE)
        return sum(map(str.islower, letters)) > 0.3 * len(letters)

    def key(self, first: int, stop: int) -> str:
        return " ".join(self.keys[first:stop]) + " "

    def runs_on(self, n: int) -> bool:
        """Whether only spaces part word `n` from the word before it."""
        return 0 < n < len(self.words) and self.gaps[n].isspace() and "\n" not in self.gaps[n]

    def follows_abbreviation(self, n: int) -> bool:
        return 0 < n < len(self.words) and self.gaps[n] in (". ", ".") and len(self.words[n - 1]) <= 4

    def opens_sentence(self, n: int) -> bool:
        return n == 0 or (not self.runs_on(n) and _SENTENCE_BREAK.search(self.gaps[n]) is not None)

    def is_capitalised(self, n: int) -> bool:
        return 0 <= n < len(self.words) and self.words[n][0].isupper()

    def in_capitals(self, first: int, stop: int) -> bool:
        """Whether these words and some beside them on their line are in capitals, as in a headline."""
        if not self.words[first].isupper():
            return False
        before = self.words[max(0, first - 2) : first] if "\n" not in self.gaps[first] else []
        after = self.words[stop : stop + 2] if "\n" not in self.gaps[stop] else []
        return sum(len(word) for word in (*before, *after) if word.isupper()) > 3

    def phrase_before(self, n: int, phrases: Phrases) -> tuple[str, ...]:
        """The labels of the longest of the phrases that leads up to word `n`."""
        found: tuple[str, ...] = ()
        key = ""
        for first in range(n - 1, n - 1 - _LONGEST_PHRASE, -1):
            if not (self.runs_on(first + 1) or (self.follows_abbreviation(first + 1) and self.is_capitalised(first))):
                break
            key = f"{self.keys[first]} {key}"
            found = phrases.get(key, found)
        return found

    def phrase_from(self, n: int, phrases: Phrases) -> tuple[str, ...]:
        """The labels of the longest of the phrases that starts with word `n`."""
        found: tuple[str, ...] = ()
        key = ""
        for word in self.keys[n : n + _LONGEST_PHRASE]:
            key += word + " "
            found = phrases.get(key, found)
        return found


def with_plain_spaces(text: str) -> str:
    """With an ordinary space for each no-break, thin or figure space, as in a typeset "EE. UU."."""
    for space in "\xa0\u2007\u2009\u202f":
        text = text.replace(space, " ")
    return text


def unwrapped(text: str, ends: Set[int]) -> str:
    """The text with a space wherever a line was only wrapped, given where blocks end. No name runs over other lines."""
    return _WRAPPED_LINE.sub(lambda line: line[0] if line.end(1) in ends else line[1].ljust(len(line[0])), text)


def only(text: str, spans: Sequence[Span]) -> str:
    """The text with blanks for what lies outside the spans, so that offsets hold. With no spans, all of it."""
    parts, at = [], 0
    for start, end in sorted(spans):
        parts += ["\n".ljust(start - at) if start > at else "", text[max(at, start) : end]]
        at = max(at, end)
    return "".join(parts) if spans else text
