"""The fitted numbers of the miner, which `benchmarks/scope.py` writes to model.json."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

FILE = Path(__file__).with_name("model.json")

Features = Mapping[str, float]
"""The values of features by name, or the coefficients that multiply them. One that is left out is 0."""


class Feature(NamedTuple):
    """What a feature means, and the sign that its coefficient must have, if that is known beforehand."""

    sign: Literal["+", "-", "any"]
    meaning: str


@dataclass(frozen=True)
class Model:
    """Three linear models, the constants of PageRank, and the thresholds for having a scope."""

    mention: Features = field(default_factory=dict)
    country: Features = field(default_factory=dict)
    level: Features = field(default_factory=dict)
    damping: float = 0.5
    """Of PageRank: how much of a place's rank flows on along its edges."""
    weak_edge: float = 1.0
    """The weight of adjacent-to, and of part-of a continent. Any other part-of has 1, in both directions."""
    lead: float = 0.3
    """A continent is no candidate if one of its countries has more than this share of its references."""
    margin: float = 1.4
    """A part that is not in the headline must weigh this many times the third part of the same whole. So three towns
    that are named alike give their region, and three regions their country."""
    page_threshold: float = 0.5
    text_threshold: float = 0.5
    """The chance of being about some place from which a page, or a plain text, gets a scope."""
    slope: float = 1.0
    intercept: float = 0.0
    """Platt's scaling of a country's log odds, which undoes the caution of regularisation."""

    def calibrated(self, probability: float) -> float:
        return logistic(self.slope * log_odds(probability) + self.intercept)


@cache
def fitted() -> Model:
    """The model that comes with the package."""
    return Model(**json.loads(FILE.read_bytes()))


def score(coefficients: Features, features: Features) -> float:
    return sum(coefficients.get(name, 0.0) * value for name, value in features.items())


def softmax(scores: Sequence[float]) -> list[float]:
    highest = max(scores)
    odds = [math.exp(one - highest) for one in scores]
    total = sum(odds)
    return [one / total for one in odds]


def logistic(value: float) -> float:
    return (1 + math.tanh(value / 2)) / 2


def log_odds(probability: float) -> float:
    """Finite even at 0 and 1."""
    return math.log((probability + 0.001) / (1.001 - probability))
