"""How much each mention says about the place that a page is about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import log1p
from typing import NamedTuple

from miners.geo.facts import Mention, PageFacts, within
from miners.geo.model import Feature, Features, Model, log_odds, logistic, score
from ontology.values import IRI

FEATURES = {
    "base": Feature("any", "any mention"),
    "confidence": Feature("+", "the log odds that the words name this place"),
    "headline": Feature("+", "in the headline"),
    "site_name": Feature("any", "in the title, beside the headline"),
    "heading": Feature("+", "in a heading"),
    "emphasis": Feature("any", "in bold or italic"),
    "depth": Feature("-", "far down the main text"),
    "length": Feature("-", "in a long text"),
    "demonym": Feature("-", "a demonym"),
    "qualifier": Feature("-", 'it follows another name, as in "Porto, Portugal" or in a list'),
}
PARAGRAPH = 250
"""The characters that are the unit of depth and length."""

Weights = Mapping[IRI, float]

_JOINERS = (", ", " (", "-", "/", " - ")


class Reference(NamedTuple):
    """A mention in the title or the main text. Any other weighs nothing."""

    mention: Mention
    features: Features
    weight: float
    """The chance, by this mention alone, that the page is about its place's country."""


def weigh(page: PageFacts, model: Model) -> Iterator[Reference]:
    for before, mention in zip((None, *page.mentions), page.mentions, strict=False):
        if within(mention.start, page.markup.title) or within(mention.start, page.main):
            features = _features(mention, before, page)
            yield Reference(mention, features, logistic(score(model.mention, features)))


def _features(mention: Mention, before: Mention | None, page: PageFacts) -> Features:
    at, markup = mention.start, page.markup
    in_title, in_headline = within(at, markup.title), within(at, [page.headline])
    return {
        "base": 1,
        "confidence": log_odds(mention.confidence),
        "headline": in_headline,
        "site_name": in_title and not in_headline,
        "heading": within(at, markup.heading),
        "emphasis": within(at, markup.bold) or within(at, markup.italic),
        "depth": 0 if in_title else log1p((at - page.main[0][0]) / PARAGRAPH),
        "length": log1p(page.length / PARAGRAPH),
        "demonym": mention.is_demonym,
        "qualifier": before is not None and page.text[before.end : at] in _JOINERS,
    }


def added(weights: Iterable[tuple[IRI, float]]) -> Weights:
    sums: defaultdict[IRI, float] = defaultdict(float)
    for place, weight in weights:
        sums[place] += weight
    return {place: total for place, total in sorted(sums.items()) if total}


def scaled(weights: Weights, total: float) -> Weights:
    whole = sum(weights.values())
    return {place: weight * total / whole for place, weight in weights.items()}
