"""Whether a name means a place here: a logistic model over its cues, the tagger's reading among them."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from miners.names.tagger import Reading
from miners.places import cues
from miners.places.cues import Cue
from miners.places.matching import Match
from miners.places.senses import Name

WEIGHTS = Path(__file__).with_name("weights.json")
"""Written by `miners.names.training`."""
GROUPS = WITH_WORD_LIST, WITH_MODEL, WITHOUT_MODEL = "with a word list", "with a model", "without a model"
"""Languages are weighed in three groups, since the tagger and the word lists know more of some than of others."""
BIAS = Cue("a name in the gazetteer")

_NEGLIGIBLE = 0.002
_ELSEWHERE = (
    cues.CLUE_ELSEWHERE,
    cues.PLACE_ELSEWHERE,
    cues.PERSON_ELSEWHERE,
    cues.ORGANIZATION_ELSEWHERE,
    cues.NO_NAME_ELSEWHERE,
)

Use = tuple[Match, Reading]


@dataclass(frozen=True)
class Weights:
    """Logarithms of odds ratios, by reason."""

    with_tagger: Mapping[str, float]
    without_tagger: Mapping[str, float]
    """For where the tagger has no say: a demonym, or a name within a longer one."""


class Evidence:
    """All that bears on one use of a name. A name that is `vouched` for is also weighed without the tagger."""

    __slots__ = ("_nested", "_odds", "_vouched", "_weights", "cues", "read", "reading")

    def __init__(self, match: Match, reading: Reading, shared: list[Cue], vouched: bool, weights: Weights) -> None:
        self.cues = match.cues + shared
        self.reading = reading
        self.read = _cues_of(reading)
        self._vouched, self._weights = vouched, weights
        # A country that stands for its government or its team is still a mention.
        nested = reading.in_organization + reading.in_place + reading.organization * is_country(match.name)
        self._nested = 1 if match.name.is_demonym else min(1, nested)
        self._odds = _sum(weights.with_tagger, self.cues + self.read), _sum(weights.without_tagger, self.cues)

    def chance(self, company: Cue | None = None) -> float:
        """That it means a place."""
        alone, nested = self._chances(company)
        return alone + self._nested * (nested * max(0, 1 - self.reading.person - self.reading.in_person) - alone)

    def weighed(self, company: Cue | None) -> list[tuple[float, str]]:
        """What each cue adds to the odds in the model that counts most here, the most damning first."""
        table, given = self._weights.with_tagger, self.cues + self.read
        if self._nested > 1 / 2:
            table, given = self._weights.without_tagger, self.cues
        given = [*given, company] if company else given
        return sorted([(table.get(cue.reason, 0) * cue.amount, cue.reason) for cue in given if cue is not BIAS])

    def _chances(self, company: Cue | None) -> tuple[float, float]:
        read, unread = self._odds
        if company:
            read += self._weights.with_tagger.get(company.reason, 0) * company.amount
            unread += self._weights.without_tagger.get(company.reason, 0) * company.amount
        alone, nested = 1 / (1 + math.exp(-read)), 1 / (1 + math.exp(-unread))
        return max(alone, nested * (1 - self.reading.in_person) * self._vouched), nested


@cache
def shipped(group: str) -> Weights:
    return Weights(**json.loads(WEIGHTS.read_bytes())[group])


def is_country(name: Name) -> bool:
    return name.senses[0].entry.kind in ("Country", "Continent")


def is_vouched_for(uses: Sequence[Use]) -> bool:
    """Whether a name is a country's, or a plain clue marks any of its uses as a place."""
    return is_country(uses[0][0].name) or any(not cues.PLAIN_CLUES.isdisjoint(match.cues) for match, _ in uses)


def gather(uses: Sequence[Use], home: frozenset[str], vouched: bool, weights: Weights) -> Iterator[Evidence]:
    """The evidence for each use of one name. What the other uses show holds in part for it."""
    shared = _cues_of_senses(uses[0][0].name, home)
    if len(uses) == 1:
        yield Evidence(*uses[0], shared, vouched, weights)
        return
    signs = [_signs(*use) for use in uses]
    totals = list(map(sum, zip(*signs, strict=True)))
    for use, own in zip(uses, signs, strict=True):
        # Each further use adds less than the one before, up to an amount of 1.
        others = zip(_ELSEWHERE, totals, own, strict=True)
        elsewhere = [Cue(cue.reason, n / (n + 1)) for cue, total, part in others if (n := total - part) > _NEGLIGIBLE]
        yield Evidence(*use, shared + elsewhere, vouched, weights)


@lru_cache(maxsize=1 << 15)
def _cues_of_senses(name: Name, home: frozenset[str]) -> list[Cue]:
    fame = math.log(sum(sense.weight for sense in name.senses))
    facts = {
        BIAS: True,
        cues.COUNTRY: is_country(name),
        cues.AT_HOME: name.senses[0].entry.country in home,
        cues.FOREIGN: name.is_foreign,
        cues.INFLECTED: name.is_inflected,
        cues.LARGE.times(fame): fame > 0,
        cues.SMALL.times(-fame): fame < 0,
    }
    return [cue for cue, holds in facts.items() if holds]


def _signs(match: Match, reading: Reading) -> tuple[float, ...]:
    """What a use shows of its name, in the order of `_ELSEWHERE`."""
    is_clued = not cues.PLAIN_CLUES.isdisjoint(match.cues)
    no_name = 0 if match.name.is_demonym else max(0, 1 - sum(reading))
    return is_clued, reading.place, reading.person + reading.in_person, reading.organization, no_name


def _cues_of(reading: Reading) -> list[Cue]:
    """The first is the logarithm of the tagger's odds for a place, given that the name stands by itself."""
    against = max(0, 1 - reading.place - reading.in_place - reading.in_organization)
    odds = math.log((reading.place + _NEGLIGIBLE) / (against + _NEGLIGIBLE))
    return [(cues.READ_AS_PLACE if odds > 0 else cues.NOT_READ_AS_PLACE).times(abs(odds))]


def _sum(weights: Mapping[str, float], given: Sequence[Cue]) -> float:
    return sum([weights.get(reason, 0) * amount for reason, amount in given])
