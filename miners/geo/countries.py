"""The countries that a page may be about, and the features by which the model chooses one of them or none."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log, log1p
from typing import Self

from miners.geo import genre
from miners.geo.clues import find_clues
from miners.geo.facts import Mention, PageFacts
from miners.geo.graph import Places, Ranking, country_of, country_with_code
from miners.geo.model import Feature, Features
from miners.geo.references import PARAGRAPH
from miners.places.hints import domain_country
from ontology.values import IRI

FEATURES = {
    "leads": Feature("+", "it has the most rank"),
    "weight": Feature("+", "its share of the rank, times the weight of all mentions"),
    "repeated": Feature("+", "it is named more than once"),
    "density": Feature("+", "the density of its mentions"),
    "headline": Feature("+", "it is in the headline"),
    "town_repeated": Feature("+", "one of its towns is named again and again"),
    "early": Feature("+", "it is named early"),
    "opening": Feature("+", "it is named in the title or the first sentence"),
    "itself": Feature("+", "the country itself is named"),
    "first": Feature("+", "it is the first to be named"),
    "only_demonyms": Feature("-", "it is named only by demonyms"),
    "only_nature": Feature("-", "only its islands, rivers and mountains are named, which lend their names to things"),
    "lone_name": Feature("-", "one name is all that it has, in a text on products, computing or instructions"),
    "site_name": Feature("any", "it is in the site's name"),
    "rivals": Feature("-", "the rank that lies elsewhere"),
    "not_a_country": Feature("-", "it is no country"),
    "clues": Feature("+", "words that point to it"),
    "text_clues": Feature("+", "words that point to it, in plain text"),
    "domain": Feature("+", "the site's domain is its own"),
    "other_domain": Feature("-", "the site's domain is another country's"),
    "variety": Feature("+", "the page is in its variety of the language"),
    "address": Feature("+", "the page's declared address lies in it"),
    "footer": Feature("+", "the footer, where a site gives its address, names one of its places again"),
    "home_affairs": Feature("+", "words of public affairs, on a site of its domain"),
    **genre.FEATURES,
}

_FOOTER = 1000
_SENTENCE_END = re.compile(r"\w{3}[.!?]\s|[。！？]")


@dataclass(frozen=True)
class Pointers:
    """What points to a country without being a mention."""

    clues: Sequence[Mention]
    domain: IRI | None

    @classmethod
    def of(cls, page: PageFacts) -> Self:
        return cls(find_clues(page), country_with_code(domain_country(page.url)))

    @property
    def countries(self) -> set[IRI]:
        return {country for country in (self.domain, *(clue.place for clue in self.clues)) if country}


def candidates(
    page: PageFacts, pointers: Pointers, ranking: Ranking, places: Places, lead: float
) -> dict[IRI, Features]:
    """Each country or sea that is ranked or pointed to, and each continent in which no country stands out."""
    ranked = {country_of(place, places) for place in ranking.places}
    ranked -= {places[place].parent for place in ranked if _dominates_its_continent(place, ranking, lead)}
    leader = max(
        sorted(ranked), key=lambda place: (places[place].kind == "Country", ranking.shares[place]), default=None
    )
    kind = genre.genre(page)
    clues = Counter(clue.place for clue in pointers.clues)
    varieties = set(
        map(country_with_code, re.findall(r"[-_](\w+)", f"{page.language} {page.declared_language}".upper()))
    )
    addresses = _declared_countries(page, places)
    found: dict[IRI, Features] = {}
    for country in sorted(ranked | pointers.countries):
        found[country] = {
            **kind,
            **(_named(country, page, ranking, kind.get("practical", 0)) if country in ranked else {}),
            "leads": country == leader,
            "rivals": log1p((1 - ranking.shares.get(country, 0)) * sum(ranking.weights.values())),
            "not_a_country": places[country].kind != "Country",
            "clues": log1p(clues[country]),
            "text_clues": log1p(clues[country]) * page.is_plain_text,
            "domain": country == pointers.domain,
            "other_domain": pointers.domain not in (None, country),
            "variety": country in varieties,
            "address": country in addresses,
            "home_affairs": kind.get("civic", 0) * (country == pointers.domain),
        }
    return found


def _dominates_its_continent(country: IRI, ranking: Ranking, lead: float) -> bool:
    continent = ranking.places[country].parent
    if continent is None or ranking.places[continent].kind != "Continent":
        return False
    return ranking.weights_within[country] > ranking.weights_within[continent] * lead


def _named(country: IRI, page: PageFacts, ranking: Ranking, practical: float) -> Features:
    references = ranking.references_within[country]
    footer = page.text[max(page.main[-1][1], len(page.text) - _FOOTER) :]
    of_towns = [one for one in references if ranking.places[one.mention.place].kind in ("Settlement", "District")]
    return {
        "town_repeated": log(max(Counter(one.mention.place for one in of_towns).values(), default=1)),
        "footer": any(page.text[one.mention.start : one.mention.end] in footer for one in references),
        "first": references[0] is ranking.references[0],
        "only_demonyms": all(one.mention.is_demonym for one in references),
        "only_nature": all(ranking.places[one.mention.place].kind == "NaturalFeature" for one in references),
        "lone_name": practical * (len({one.mention.place for one in references}) == 1),
        "repeated": len(references) > 1,
        "weight": log1p(ranking.shares[country] * sum(ranking.weights.values())),
        "density": log1p(4 * len(references) / (page.length / PARAGRAPH + 2)),
        "headline": any(reference.features["headline"] for reference in references),
        "site_name": any(reference.features["site_name"] for reference in references),
        "early": 1 / (1 + references[0].features["depth"]),
        "opening": not _SENTENCE_END.search(page.text, page.main[0][0], references[0].mention.start),
        "itself": any(one.mention.place == country and not one.mention.is_demonym for one in references),
    }


def _declared_countries(page: PageFacts, places: Places) -> set[IRI | None]:
    """The countries of the page's GeoTags and addresses: by ISO code, or by a name that the page also mentions."""
    parts = {part.strip() for declared in page.declared_places for part in declared.split(",")}
    codes = {country_with_code(declared.rpartition(", ")[2].partition("-")[0]) for declared in page.declared_places}
    named = {country_of(one.place, places) for one in page.mentions if page.text[one.start : one.end] in parts}
    return {*(named or codes)}
