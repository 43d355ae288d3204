"""Fits every number of model.json to labelled pages. `benchmarks/scope.py` supplies them, and prints the figures.

Each of the three linear models is a conditional logit (McFadden, 1974): one option out of several is chosen, with a
chance that is the softmax of their scores. A label may accept several options.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from miners.geo import Evidence, countries, levels, references
from miners.geo.choice import Choice, decide, descend, rank_mentions
from miners.geo.graph import Ranking
from miners.geo.model import Feature, Features, Model, log_odds, score
from ontology.values import IRI

PENALTY = 2.0
"""Of the sum of the squared coefficients, halved, against the log-likelihood of pages that each weigh 1."""
GRAPHS = ((0.3, 0.2), (0.5, 0.2), (0.7, 0.2), (0.5, 1.0))
LEADS = (0.1, 0.2, 0.3)
MARGINS = (1.25, 1.5, 2.0)
"""The values that are tried: of `damping` with `weak_edge`, of `lead` and of `margin`."""
PAGES_KEPT = 0.95
TEXTS_KEPT = 0.993
"""The thresholds let through these shares of the documents about a place whose leading country is right."""
PAGE_TOWN_COST = 8.0
TEXT_TOWN_COST = 2.5
"""How much worse it is to miss the town of a page, or of a plain text, than to give a town for its country. A search by
country finds the document either way, and a search by town only if it has its town."""

_BOUNDS = {"+": (0, None), "-": (None, 0), "any": (None, None)}


@dataclass(frozen=True, eq=False)
class Example:
    """A labelled document."""

    evidence: Evidence
    fold: int
    weight: float
    accepts: Callable[[IRI | None], bool]
    """Whether a place lies in a right country, or whether it is right to have no scope."""
    best_levels: Callable[[Sequence[IRI]], Sequence[IRI]]
    """Of some places, those in the right country at the right level, if the label tells."""


class Ranked(NamedTuple):
    example: Example
    ranking: Ranking
    candidates: Mapping[IRI, Features]

    def choice(self, model: Model) -> Choice:
        return decide(self.example.evidence.page, self.ranking, self.candidates, model, descend)


class Trial(NamedTuple):
    model: Model
    loss: float
    ranked: Sequence[Ranked]


class Question(NamedTuple):
    options: Sequence[Features]
    is_right: Sequence[bool]
    weight: float


def fit(examples: Sequence[Example]) -> tuple[Model, dict[Example, Choice]]:
    """The model, and each example's scope by country and level models that were fitted without its fold."""
    weighing = Model(mention=_fit(references.FEATURES, (q for one in examples for q in _mention_questions(one)))[0])
    trials = (_try(replace(weighing, damping=damping, weak_edge=weak), examples) for damping, weak in GRAPHS)
    best = min(trials, key=attrgetter("loss"))
    rankings = {one.example: one.ranking for one in best.ranked}
    trials = (_described(replace(best.model, lead=lead), rankings) for lead in LEADS)
    model, _, ranked = min(trials, key=attrgetter("loss"))
    descents = (_fit_choices(replace(model, margin=margin), ranked)[0] for margin in MARGINS)
    model = max(descents, key=lambda trial: _right_levels(trial, ranked))
    folds = {example.fold for example in examples}
    without = {fold: _fit_choices(model, [one for one in ranked if one.example.fold != fold])[0] for fold in folds}
    eager = {
        one.example: one.choice(replace(without[one.example.fold], page_threshold=0, text_threshold=0))
        for one in ranked
    }
    texts = {example: choice for example, choice in eager.items() if example.evidence.page.is_plain_text}
    pages = {example: choice for example, choice in eager.items() if example not in texts}
    model = replace(model, page_threshold=_threshold(pages, PAGES_KEPT), text_threshold=_threshold(texts, TEXTS_KEPT))
    model = _calibrated(model, pages)
    return model, {
        one.example: one.choice(
            replace(model, country=without[one.example.fold].country, level=without[one.example.fold].level)
        )
        for one in ranked
    }


def _try(model: Model, examples: Sequence[Example]) -> Trial:
    """What these constants of PageRank lead to."""
    rankings = {one: rank_mentions(one.evidence.page, one.evidence.places, model) for one in examples}
    return _described(model, rankings)


def _described(model: Model, rankings: Mapping[Example, Ranking]) -> Trial:
    ranked = []
    for example, ranking in rankings.items():
        of = example.evidence
        candidates = countries.candidates(of.page, of.pointers, ranking, of.places, model.lead)
        ranked.append(Ranked(example, ranking, candidates))
    return Trial(*_fit_choices(model, ranked), ranked)


def _fit_choices(model: Model, ranked: Sequence[Ranked]) -> tuple[Model, float]:
    country, country_loss = _fit(countries.FEATURES, map(_country_question, ranked))
    level, level_loss = _fit(levels.FEATURES, (question for one in ranked for question in _level_questions(one, model)))
    return replace(model, country=country, level=level), country_loss + level_loss


def _mention_questions(example: Example) -> Iterable[Question]:
    found = list(references.weigh(example.evidence.page, Model()))
    for mention, features, _ in found:
        is_right = example.accepts(mention.place)
        if not (is_right and example.accepts(None)):
            yield Question([features, {}], [is_right, not is_right], example.weight / sqrt(len(found)))


def _country_question(ranked: Ranked) -> Question:
    example, _, candidates = ranked
    return Question(
        [*candidates.values(), {}], [*map(example.accepts, candidates), example.accepts(None)], example.weight
    )


def _level_questions(ranked: Ranked, model: Model) -> Iterable[Question]:
    example, ranking, candidates = ranked
    town_cost = TEXT_TOWN_COST if example.evidence.page.is_plain_text else PAGE_TOWN_COST
    for country in filter(example.accepts, sorted(candidates.keys() & ranking.places.keys())):
        options = levels.levels(country, ranking, candidates[country], model.margin)
        best = example.best_levels(list(ranking.places))
        is_town = any(ranking.places[place].kind not in levels.WIDE for place in best)
        cost = town_cost if is_town else 1
        yield Question(list(options.values()), [place in best for place in options], cost * example.weight)


def _right_levels(model: Model, ranked: Sequence[Ranked]) -> float:
    questions = (question for one in ranked for question in _level_questions(one, model))
    return sum(
        weight * is_right[int(np.argmax([score(model.level, option) for option in options]))]
        for options, is_right, weight in questions
    )


def _threshold(choices: Mapping[Example, Choice], kept: float) -> float:
    right = {e: c for e, c in choices.items() if c.scope and e.accepts(c.scope) and not e.accepts(None)}
    chances, weights = [sum(choice.chances.values()) for choice in right.values()], [one.weight for one in right]
    return round(float(np.quantile(chances, 1 - kept, weights=weights, method="inverted_cdf")), 2)


def _calibrated(model: Model, choices: Mapping[Example, Choice]) -> Model:
    """With the scaling under which the confidence of the scopes that are given is the share that is right."""
    questions = []
    for example, choice in choices.items():
        if choice.scope and sum(choice.chances.values()) >= model.page_threshold:
            features = {"slope": log_odds(max(choice.chances.values())), "intercept": 1}
            is_right = example.accepts(choice.scope)
            questions.append(Question([features, {}], [is_right, not is_right], example.weight))
    scaling, _ = _fit({"slope": Feature("+", ""), "intercept": Feature("any", "")}, questions, penalty=0.1)
    return replace(model, slope=scaling["slope"], intercept=scaling["intercept"])


def _fit(
    features: Mapping[str, Feature], questions: Iterable[Question], penalty: float = PENALTY
) -> tuple[Features, float]:
    """The coefficients under which the right options are likeliest, and the loss that remains."""
    telling = [question for question in questions if any(question.is_right) and not all(question.is_right)]
    values = np.array([[option.get(name, 0) for name in features] for one in telling for option in one.options], float)
    is_right = np.concatenate([question.is_right for question in telling])
    weights = np.array([question.weight for question in telling])
    owner = np.repeat(np.arange(len(telling)), [len(question.options) for question in telling])

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(values @ coefficients, -60, 60))
        of_all, of_right = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
        errors = weights[owner] * odds * (1 / of_all[owner] - is_right / of_right[owner])
        total = weights @ np.log(of_all / of_right) + penalty / 2 * coefficients @ coefficients
        return total, values.T @ errors + penalty * coefficients

    bounds = [_BOUNDS[feature.sign] for feature in features.values()]
    found = minimize(loss, np.zeros(len(features)), jac=True, method="L-BFGS-B", bounds=bounds)
    return {name: round(float(value), 2) + 0.0 for name, value in zip(features, found.x, strict=True)}, float(found.fun)
