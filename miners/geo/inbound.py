"""The references that links pass on to the pages that they lead to."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from heapq import nsmallest
from typing import Self

from ingest.urls import site
from miners.base import Reader
from miners.geo.choice import Basis, Choice
from miners.geo.facts import PageFacts
from miners.geo.references import Weights, added, scaled
from miners.nepotism.tallies import Tally
from miners.nepotism.verdicts import judge
from miners.shared.documents import stored
from miners.shared.links import front_pages, linked_pages, links_between, routes, routes_to, same_site
from ontology.rq import rq
from ontology.values import IRI, digest

MAX_HOPS = 3
SITES = 20
PAGES_OF_A_SITE = 5
"""Of the pages that link to one page, so many are read: a fixed sample, by the hashes of their names."""
SHORT_TEXT = 1000
"""A page that has more characters of main text, and no scope by them, is not placed by one site's bare links."""

_SOURCES = rq(__file__, "linking_pages")
_NOT_RELAYING = 'SELECT ?doc { VALUES ?doc {} GRAPH graph:geo { ?doc kb:scopeBasis "text" } }'


@dataclass(frozen=True, slots=True)
class Offer:
    """What a page has for its links to pass on."""

    weights: Weights
    """Its own scope with its confidence, if its text or a correction gives it one."""
    names: tuple[tuple[str, IRI, float], ...]
    """The names that it mentions, and so that its anchor texts may hold, each with its place and confidence."""
    relays: bool
    """Whether it passes on what it receives, for want of a scope of its own."""
    length: int

    @classmethod
    def of(cls, page: PageFacts, choice: Choice) -> Self:
        names = {page.text[m.start : m.end]: (m.place, m.confidence) for m in page.mentions}
        return cls(
            {choice.scope: choice.confidence} if choice.scope and is_settled(choice) else {},
            tuple((name, *meaning) for name, meaning in names.items()),
            not is_settled(choice),
            page.length,
        )


def is_settled(choice: Choice) -> bool:
    """Whether a page needs nothing from links."""
    return choice.basis in (Basis.CORRECTION, Basis.POSITION, Basis.TEXT)


OfferReader = Callable[[Reader, Collection[IRI]], Mapping[IRI, Offer]]


@dataclass(frozen=True)
class Passed:
    """What one link passes on."""

    source: IRI
    anchor_text: str
    weights: Weights
    """One vote at most, in all."""
    is_named: bool
    """Whether the anchor text names the places."""


@dataclass(frozen=True)
class Inbound:
    """What the links to one page pass on."""

    links: tuple[Passed, ...] = ()
    rests_on: frozenset[IRI] = frozenset()
    """The pages and redirected URLs whose change could take any of it away, or add to it."""

    @property
    def weights(self) -> Weights:
        return added(item for link in self.links for item in link.weights.items())

    def votes(self, length: int) -> Weights:
        """The weights, if they are enough to place a page whose main text is so long."""
        sites = {site(link.source) for link in self.links}
        is_enough = length <= SHORT_TEXT or len(sites) > 1 or any(link.is_named for link in self.links)
        return self.weights if is_enough else {}


def passed_on(
    store: Reader,
    pages: Collection[IRI],
    hops: int,
    read_offers: OfferReader,
    needs_links: Callable[[IRI], bool] = lambda _: True,
) -> dict[IRI, Inbound]:
    """What is passed on to each page that others link to and that needs it, from at most `hops` links away."""
    if hops < 1 or not pages:
        return {}
    ways_in = routes_to(store, pages)
    targets = _targets(store, ways_in)
    samples = {page: _sample(sources) for page, sources in targets.items() if needs_links(page)}
    if not samples:
        return {}
    pairs = {(source, url) for page, sample in samples.items() for source in sample for url in targets[page][source]}
    anchors: defaultdict[tuple[IRI, IRI], list[str]] = defaultdict(list)
    tallies: defaultdict[IRI, set[Tally]] = defaultdict(set)
    for verdict in judge(store, links_between(store, pairs)):
        if not verdict.reason:
            anchors[verdict.link.source, verdict.link.destination].append(verdict.link.text)
        elif verdict.tally:
            tallies[verdict.link.destination].add(verdict.tally)
    offers = read_offers(store, {source for source, _ in anchors})
    relayed = passed_on(store, [source for source, offer in offers.items() if offer.relays], hops - 1, read_offers)
    ways_back = routes_to(store, {source for source, _ in pairs})

    def passed_to(page: IRI) -> Iterator[Passed]:
        for source in samples[page]:
            if texts := sorted(anchors.get((source, page), ())):
                text, named = _anchor_places(texts, offers[source])
                received = relayed.get(source, Inbound()).votes(offers[source].length)
                if weights := named or offers[source].weights or _relay(received):
                    yield Passed(source, text, weights, bool(named))

    def resting(page: IRI) -> Iterator[IRI]:
        yield from (url for route in ways_in[page] for url in route)
        for tally in tallies[page]:
            yield from nsmallest(tally.pages, tally.carriers(store))
        for source in samples[page]:
            yield source
            yield from (url for route in ways_back[source] for url in route)  # they may make the link an exchange
            if (source, page) in anchors:
                yield from relayed.get(source, Inbound()).rests_on

    return {page: Inbound(tuple(passed_to(page)), frozenset(resting(page)) - {page}) for page in samples}


def reached(store: Reader, changed: Set[IRI], hops: int) -> set[IRI]:
    """The documents to which a change may bring new references, or at which it may make or break an exchange."""
    fronts = {front for name in set(map(site, changed)) for front in front_pages(name)}
    frontier = {*changed, *(url for route in routes(store, {*changed, *fronts}).values() for url in route)}
    found = frontier = stored(store, frontier)
    for _ in range(hops):
        linked = linked_pages(store, frontier) - found
        found = found | linked
        frontier = linked - {row["doc"] for row in store.select(_NOT_RELAYING, doc=linked)}
    return found


def _targets(store: Reader, ways_in: Mapping[IRI, list[tuple[IRI, ...]]]) -> dict[IRI, dict[IRI, list[IRI]]]:
    """By page, the pages on other sites that link to it, each with the URLs by which it does."""
    leads_to = {route[0]: page for page, found in ways_in.items() for route in found}
    targets: dict[IRI, dict[IRI, list[IRI]]] = {}
    for row in store.select(_SOURCES, url=leads_to):
        source, page = row["source"], leads_to[row["url"]]
        if source != page and not same_site(source, page) and not _are_files(source, page):
            targets.setdefault(page, {}).setdefault(source, []).append(row["url"])
    return targets


def _are_files(*urls: str) -> bool:
    """Local files that link to each other were saved together, and so count as one site."""
    return all(url.startswith("file:") for url in urls)


def _sample(sources: Iterable[IRI]) -> list[IRI]:
    by_site = defaultdict(list)
    for source in sorted(sources, key=digest):
        by_site[site(source) or source].append(source)
    return sorted(source for name in sorted(by_site, key=digest)[:SITES] for source in by_site[name][:PAGES_OF_A_SITE])


def _anchor_places(texts: list[str], source: Offer) -> tuple[str, Weights]:
    """The first anchor text that names places, and those places. They are among the mentions of the link's page."""
    for text in texts:
        found = [
            (place, confidence)
            for name, place, confidence in source.names
            if name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
        ]
        if found:
            return text, scaled(added(found), max(confidence for _, confidence in found))
    return texts[0], {}


def _relay(votes: Weights) -> Weights:
    """As much as the confidence that these votes give."""
    total = sum(votes.values())
    return scaled(votes, total / (total + 1))
