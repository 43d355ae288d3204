"""Fits the weights by which the miner `places` decides whether a name of the gazetteer means a place."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from miners.names.tags import ORGANIZATION, PERSON, PLACE
from miners.names.training.corpora import Passage, Span
from miners.places import cues
from miners.places.cues import Cue
from miners.places.judging import linked
from miners.places.matching import Match
from miners.places.odds import BIAS, GROUPS, Weights, is_country
from miners.places.tagging import Tagged

_ROUNDS = 2
"""What a name's company says depends on the weights, so they are fitted again."""
_PENALTY = 1.0
_TAGGER_ALONE = Weights({cues.READ_AS_PLACE.reason: 1, cues.NOT_READ_AS_PLACE.reason: -1}, {})

Example = tuple[list[Cue], bool]


def fit(tagged: Sequence[tuple[Passage, Tagged]]) -> dict[str, Weights]:
    """The weights of each group of languages, from passages that the tagger was not fitted on."""
    fitted = {}
    for group in GROUPS:
        weights = _TAGGER_ALONE
        for _ in range(_ROUNDS):
            pairs = [pair for passage, t in tagged if t.group == group for pair in _examples(passage, t, weights)]
            weights = Weights(_regression(a for a, _ in pairs), _regression(n for _, n in pairs if n))
        fitted[group] = weights
    return fitted


def write(fitted: Mapping[str, Weights], path: Path) -> None:
    path.write_text(json.dumps({group: asdict(weights) for group, weights in fitted.items()}, indent=1) + "\n")


def _examples(passage: Passage, tagged: Tagged, weights: Weights) -> Iterator[tuple[Example, Example | None]]:
    """No set labels a name within a longer one, so its weights come from those that stand alone, without the tagger."""
    for group in linked(tagged, weights):
        for (match, _), evidence in zip(group.uses, group.evidence, strict=False):
            if match.name.is_demonym or not cues.VETOES.isdisjoint(match.cues):
                continue
            kind, is_whole = _label(match, passage.spans)
            if (kind in (PLACE, ORGANIZATION) and not is_whole) or (kind == ORGANIZATION and is_country(match.name)):
                continue
            shared = [*evidence.cues, *filter(None, [group.company])]
            # Within a longer name there is never an "in" before it, so the lack of one must not count against it.
            blind = [cue for cue in shared if cue != cues.LOCATIVE]
            yield ([*shared, *evidence.read], kind == PLACE), (blind, kind == PLACE) if kind != PERSON else None


def _label(match: Match, spans: Iterable[Span]) -> tuple[str | None, bool]:
    """The kind of name that a match lies in, and whether it is all of that name."""
    for start, end, kind in spans:
        if start < match.end and match.start < end:
            return kind, match.start <= start and end <= match.end + 1
    return None, False


def _regression(given: Iterable[Example]) -> dict[str, float]:
    examples = list(given)
    reasons = sorted({BIAS.reason, *(cue.reason for found, _ in examples for cue in found)})
    columns = {reason: column for column, reason in enumerate(reasons)}
    inputs = np.zeros((len(examples), len(reasons)))
    for row, (found, _) in zip(inputs, examples, strict=True):
        for reason, amount in found:
            row[columns[reason]] += amount
    truth = np.array([is_place for _, is_place in examples], float)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = inputs @ weights
        value = (np.logaddexp(0, odds) - truth * odds).sum() + _PENALTY * weights @ weights / 2
        return value, inputs.T @ (expit(odds) - truth) + _PENALTY * weights

    # A cue keeps its direction, so that no reason given for a place is ever one against it.
    bounds = [(None, None) if r == BIAS.reason else (0, None) if r in cues.IN_FAVOUR else (None, 0) for r in reasons]
    weights = minimize(loss, np.zeros(len(reasons)), jac=True, method="L-BFGS-B", bounds=bounds).x
    return {reason: round(float(weight), 2) for reason, weight in zip(reasons, weights, strict=True)}
