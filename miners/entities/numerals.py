"""Numbers of several words: "one hundred and fifty million", "2 milhões e 300 mil"."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

_WIDEST_STEP = 1000
"""From a multiplier down to a plain numeral. "Two thousand and five" is one number, and "a million and five" two."""


class Number(NamedTuple):
    value: Decimal
    is_scaled: bool
    """Whether it has a multiplier."""
    cut: int | None = None
    """Where the words stop being one number, if they do. The value then means nothing."""


class _Term(NamedTuple):
    value: Decimal
    room: Decimal
    """What is added to it must be less: 10 for "twenty", and 1000 for "two thousand"."""
    start: int
    is_scaled: bool = False


@dataclass(frozen=True)
class Numerals:
    """A language's words for numbers."""

    word: re.Pattern[str]
    """A `word` with what comes before it, which may hold a `conjunction`, or the `half` of "two and a half"."""
    values: Mapping[str, str]
    powers: Mapping[str, str]

    def read(self, first: Decimal, text: str, start: int, end: int) -> Number:
        """The number that begins with `first` and goes on through the words of `text[start:end]`."""
        terms = [_Term(first, _room(first), start)]
        for match in self.word.finditer(text, start, end):
            if match["half"]:
                whole = terms[-1].room if terms[-1].is_scaled else Decimal(1)
                terms[-1] = terms[-1]._replace(value=terms[-1].value + whole / 2)
                continue
            word = match["word"]
            if word in self.powers and not match["conjunction"]:
                scale = Decimal(10) ** int(self.powers[word])
                if terms[-1].is_scaled and terms[-1].room >= scale:
                    return Number(first, False, match.start())
                term = terms.pop()
                while terms and terms[-1].value < scale:
                    before = terms.pop()
                    term = before._replace(value=before.value + term.value)
                term = _Term(term.value * scale, scale, term.start, True)
            else:
                value = Decimal(self.values.get(word, word))
                term = _Term(value, _room(value), match.start())
            if terms and term.value >= terms[-1].room:
                return Number(first, False, term.start)
            terms.append(term)
        for larger, smaller in pairwise(terms):
            if not smaller.is_scaled and larger.is_scaled and smaller.value * _WIDEST_STEP < larger.room:
                return Number(first, False, smaller.start)
        return Number(sum((term.value for term in terms), Decimal()), any(term.is_scaled for term in terms))


def _room(value: Decimal) -> Decimal:
    return Decimal(next((power for power in (1000, 100, 10) if value % power == 0), 1))
