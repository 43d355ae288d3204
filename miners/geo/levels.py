"""The features by which the model chooses between a country and the ranked places within it."""

from collections import defaultdict
from math import log, log1p

from miners.geo.graph import Ranking, country_of, lineage
from miners.geo.model import Feature, Features
from ontology.values import IRI

FEATURES = {
    "country": Feature("any", "it is the country"),
    "region": Feature("any", "it is a region"),
    "share": Feature("+", "its share of the country's rank"),
    "itself": Feature("+", "the share of the country's references that name it itself"),
    "one_part": Feature("-", "the share of its references that one of its parts holds"),
    "parts": Feature("+", "the number of its parts that are named"),
    "first": Feature("+", "it is the first of the country's places to be named"),
    "first_town": Feature("+", "it is the first town to be named"),
    "town_confidence": Feature("+", "the confidence of a town's surest mention"),
    "town_size": Feature("any", "a town's population"),
    "town_weight": Feature("+", "the weight of a town's own mentions"),
    "early": Feature("+", "it is below the country, and named early"),
    "only_demonyms": Feature("-", "it is below the country, and named only by demonyms"),
    "primate": Feature("-", "a town's share of the country's people, as of a capital"),
    "qualified": Feature("+", "a town's region is named too"),
    "national": Feature("+", "it is the country, and there are words of national politics and leagues"),
    "local": Feature("-", "it is the country, and there are words of local government"),
    "region_weight": Feature("+", "the weight of a region's own mentions"),
    "plain_text": Feature("any", "it is the country, of a plain text"),
    "weekday": Feature("-", "it is the country, and a day of the week is named"),
    "visiting": Feature("-", "it is the country, and there are words of travel and events"),
    "one_of_many": Feature("+", "it is the country, and others are named too"),
}
WIDE = ("Continent", "Country", "Region")
"""Any other kind of place counts as a town."""

_PRIMATE = 0.1
"""The share of a country's people at which the feature `primate` is full."""


def levels(country: IRI, ranking: Ranking, genre: Features, margin: float) -> dict[IRI, Features]:
    """The country and the places to which a descent from it can lead, with their features."""
    places, within = ranking.places, ranking.weights_within
    if country not in places or places[country].kind == "Continent":
        return {country: {}}
    inside = [place for place in places if country_of(place, places) == country]
    parts, own = defaultdict(list), defaultdict(list)
    for place in sorted(inside, key=within.__getitem__, reverse=True):
        parts[places[place].parent].append(within[place])
    for reference in ranking.references_within.get(country, ()):
        own[reference.mention.place].append(reference)
    first = next(iter(own), None)
    first_town = next((place for place in own if places[place].kind not in WIDE), None)
    found: dict[IRI, Features] = {}
    headlined = {above for place in own if own[place][0].features["headline"] for above in lineage(place, places)}
    lost = {
        place
        for place in inside
        if place != country
        and place not in headlined
        and within[place] < margin * sum(parts[places[place].parent][2:3])
    }
    for place in (place for place in inside if lost.isdisjoint(lineage(place, places))):
        kind, weight = places[place].kind, ranking.weights.get(place, 0)
        regions = (above for above in lineage(place, places) if places[above].kind == "Region")
        features: dict[str, float] = {
            "share": log(ranking.shares[place] / ranking.shares[country]),
            "itself": weight / within[country],
            "one_part": max(parts[place], default=0) / within[place],
            "parts": log1p(len(parts[place])),
            "first": place == first,
        }
        if place == country:
            features |= {
                name: genre.get(name, 0) for name in ("plain_text", "weekday", "visiting", "national", "local")
            }
            features |= {"country": 1, "one_of_many": 1 - within[country] / sum(ranking.weights.values())}
        elif kind in WIDE:
            features |= {"region": 1, "region_weight": log1p(weight)}
        else:
            features |= {
                "first_town": place == first_town,
                # Where links give the weights, a weight is itself a confidence.
                "town_confidence": max((one.mention.confidence for one in own[place]), default=min(1, weight)),
                "town_weight": log1p(weight),
                "primate": min(1, places[place].population / max(1, _PRIMATE * places[country].population)),
                "qualified": any(region in ranking.weights for region in regions),
                "town_size": log1p(places[place].population / 100_000),
            }
        if place != country and own[place]:
            features["early"] = 1 / (1 + own[place][0].features["depth"])
            features["only_demonyms"] = all(one.mention.is_demonym for one in own[place])
        found[place] = features
    return found
