"""From ranks to a scope: whether there is one, in which country, at which level, and how surely."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum

from miners.geo.countries import Pointers, candidates
from miners.geo.facts import PageFacts
from miners.geo.graph import Places, Ranking, country_of, lineage, rank
from miners.geo.levels import levels
from miners.geo.model import Features, Model, score, softmax
from miners.geo.references import Weights, added, weigh
from ontology.values import IRI

RUNNERS_UP = 3
SUREST = 0.99
"""Only a correction has a confidence of 1."""


class Basis(Enum):
    """What decides a scope, in order of precedence."""

    CORRECTION = "a correction"
    POSITION = "the position that the photograph records"
    TEXT = "the places that it names"
    LINKS = "the pages that link to it"
    CLUES = "clues to the country, such as a currency or the site's domain"


@dataclass(frozen=True)
class Choice:
    """A scope or the lack of one, with the figures behind it."""

    ranking: Ranking
    basis: Basis | None = None
    scope: IRI | None = None
    confidence: float = 0.0
    features: Mapping[IRI, Features] = field(default_factory=dict)
    chances: Weights = field(default_factory=dict)
    """For each country, by its `features`, the chance that the page is about it. The rest is that of no place."""


Method = Callable[[Ranking, IRI, Features, Model], IRI]
"""Finds the scope, given the leading country and its features."""


def descend(ranking: Ranking, country: IRI, features: Features, model: Model) -> IRI:
    """The likeliest of the country and the places within it."""
    found = levels(country, ranking, features, model.margin)
    return max(found, key=lambda place: score(model.level, found[place]))


def top_ranked(ranking: Ranking, country: IRI, features: Features, model: Model) -> IRI:
    """The paper's plain rule."""
    return max(ranking.ranks, key=ranking.ranks.__getitem__, default=country)


def most_frequent(ranking: Ranking, country: IRI, features: Features, model: Model) -> IRI:
    """The place with the most mentions that count, and of several the first."""
    counts = Counter(reference.mention.place for reference in ranking.references)
    return max(counts, key=counts.__getitem__, default=top_ranked(ranking, country, features, model))


METHODS: dict[str, Method] = {"descent": descend, "top": top_ranked, "frequent": most_frequent}


def rank_mentions(page: PageFacts, places: Places, model: Model) -> Ranking:
    references = list(weigh(page, model))
    return rank(added((one.mention.place, one.weight) for one in references), places, model, references)


def by_page(page: PageFacts, pointers: Pointers, places: Places, model: Model, method: Method = descend) -> Choice:
    """The scope that a page has by itself."""
    ranking = rank_mentions(page, places, model)
    return decide(page, ranking, candidates(page, pointers, ranking, places, model.lead), model, method)


def decide(page: PageFacts, ranking: Ranking, features: Mapping[IRI, Features], model: Model, method: Method) -> Choice:
    """The likeliest country's scope, if the page is likely enough to be about a place."""
    *of_countries, of_none = softmax([*(score(model.country, of) for of in features.values()), 0])
    chances = dict(zip(features, of_countries, strict=True))
    if not chances or 1 - of_none < threshold(page, model):
        return Choice(ranking, features=features, chances=chances)
    country = max(chances, key=chances.__getitem__)
    scope = method(ranking, country, features[country], model)
    basis, country = (
        (Basis.TEXT, country_of(scope, ranking.places)) if scope in ranking.places else (Basis.CLUES, scope)
    )
    return Choice(
        ranking, basis, scope, min(SUREST, round(model.calibrated(chances.get(country, 0)), 2)), features, chances
    )


def threshold(page: PageFacts, model: Model) -> float:
    return model.text_threshold if page.is_plain_text else model.page_threshold


def by_links(votes: Weights, places: Places, model: Model, method: Method = descend) -> Choice:
    """The scope that links give, if most of their weight lies in one country."""
    ranking = rank(votes, places, model)
    countries = added((country_of(place, places), weight) for place, weight in votes.items())
    country, total = max(countries, key=countries.__getitem__), sum(votes.values())
    if countries[country] <= total / 2:
        return Choice(ranking)
    # The page, which names no place of its own, counts as one vote against.
    confidence = min(SUREST, round(countries[country] / (total + 1), 2))
    return Choice(ranking, Basis.LINKS, method(ranking, country, {}, model), confidence)


def runners_up(choice: Choice) -> list[IRI]:
    """The other places referred to that rank highest, without those that only say where the scope lies."""
    ranking = choice.ranking
    if not choice.scope:
        return []
    above = lineage(choice.scope, ranking.places) if choice.scope in ranking.places else []
    others = ranking.weights.keys() - set(above)
    return sorted(others, key=lambda place: (-round(ranking.shares[place], 6), place))[:RUNNERS_UP]
