"""The verdict on each link: the first reason other than merit that explains it."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from ingest.urls import site
from miners.base import Reader
from miners.nepotism.cues import has_rel, has_same_owner, is_advertising, is_share_button
from miners.nepotism.tallies import Tallies, Tally
from miners.shared.documents import stored
from miners.shared.links import Link, front_pages, present, routes_to, same_site
from ontology.rq import rq
from ontology.values import IRI

MENU_LINKS = 5
"""A page with this many links into its own site outside its main content is evidently set in a template."""
REPEATS_OUTSIDE_MAIN = 3
REPEATS_IN_MAIN = 8
"""The very same link on this many pages of a site is part of the site's template."""

SAME_SITE = "same site"
_TEMPLATE = "site-wide template"
_EXCHANGE = "link exchange"
_OUTSIDE_MAIN = rq(__file__, "links_outside_main")


@dataclass(frozen=True, slots=True)
class LinkFacts:
    """A link, with what the rest of the store shows about it."""

    link: Link
    returned_by: tuple[IRI, ...] = ()
    """The destination, if it links back, and the URLs that redirect its link."""
    front_page_link: Tally | None = None
    """For a link to a front page, that site's link back to this site's front page."""
    is_among_menus: bool = False
    """It lies outside the main content of a page that has menus."""
    repeated: Tally | None = None
    """The same link on enough of the site's pages."""


@dataclass(frozen=True, slots=True)
class Verdict:
    link: Link
    reason: str | None = None
    """None for a link that is there on merit."""
    tally: Tally | None = None
    """The count of a site's pages that the reason rests on."""
    answer: tuple[IRI, ...] = ()
    """The page that returns an exchanged link, and the URLs that redirect its link."""


def judge(store: Reader, links: Collection[Link]) -> Iterator[Verdict]:
    """The verdict on each link."""
    return map(verdict_on, read_facts(store, links))


def verdict_on(facts: LinkFacts) -> Verdict:
    """The first reason other than merit that explains a link."""
    link = facts.link
    if verdict := _by_cues(link):
        return verdict
    if facts.returned_by or facts.front_page_link:
        return Verdict(link, _EXCHANGE, facts.front_page_link, facts.returned_by)
    if facts.is_among_menus or facts.repeated:
        return Verdict(link, _TEMPLATE, facts.repeated)
    return Verdict(link, "rel=nofollow" if has_rel(link, "nofollow") else None)


def read_facts(store: Reader, links: Collection[Link]) -> Iterator[LinkFacts]:
    """For each link that leaves its site, the first fact that the store holds about it."""
    returned, tallies = return_links(store, links), Tallies(store, links)
    has_menus = cache(partial(_has_menus, store))
    for link in links:
        if same_site(link.source, link.destination):
            yield LinkFacts(link)
        elif route := returned.get((link.destination, link.source)):
            yield LinkFacts(link, returned_by=route)
        elif tally := next(filter(tallies.holds, _front_page_links(link)), None):
            yield LinkFacts(link, front_page_link=tally)
        elif not link.in_main and has_menus(link.source):
            yield LinkFacts(link, is_among_menus=True)
        else:
            yield LinkFacts(link, repeated=tally if tallies.holds(tally := repetition(link)) else None)


def return_links(store: Reader, links: Iterable[Link]) -> dict[tuple[IRI, IRI], tuple[IRI, ...]]:
    """By source and destination, the links from other sites that return any of these, as in `returned_by`."""
    ends = {
        (link.source, link.destination) for link in links if "" != site(link.source) != site(link.destination) != ""
    }
    pages = stored(store, {destination for _, destination in ends})
    ends = {(source, destination) for source, destination in ends if destination in pages}
    ways_back = routes_to(store, {source for source, _ in ends})
    possible = {(page, route[0]): route for source, page in ends for route in ways_back[source]}
    found = ((page, possible[page, target]) for page, target in sorted(present(store, possible)))
    return {(page, route[-1]): (page, *route[:-1]) for page, route in found}


def repetition(link: Link) -> Tally:
    """The tally which, if it holds, makes the link part of its site's template."""
    return Tally(site(link.source), link.node or link.target, REPEATS_IN_MAIN if link.in_main else REPEATS_OUTSIDE_MAIN)


def is_to_front_page(link: Link) -> bool:
    return link.target in front_pages(site(link.target)) and site(link.source) not in ("", site(link.target))


def _by_cues(link: Link) -> Verdict | None:
    if has_rel(link, "sponsored"):
        return Verdict(link, "rel=sponsored")
    if is_advertising(link):
        return Verdict(link, "advertising")
    if same_site(link.source, link.destination):
        return Verdict(link, SAME_SITE)
    if has_rel(link, "ugc"):
        return Verdict(link, "rel=ugc")
    if is_share_button(link):
        return Verdict(link, _TEMPLATE)
    return Verdict(link, "same owner") if has_same_owner(link) else None


def _front_page_links(link: Link) -> list[Tally]:
    """The ways in which the site whose front page this link leads to could link back to this site's front page."""
    fronts = front_pages(site(link.source)) if is_to_front_page(link) else ()
    return [Tally(site(link.target), front_page, 1) for front_page in fronts]


def _has_menus(store: Reader, page: IRI) -> bool:
    inward = (row for row in store.select(_OUTSIDE_MAIN, doc=[page]) if site(row["target"]) == site(page))
    return len(list(islice(inward, MENU_LINKS))) == MENU_LINKS
