"""The verdict on each link: the first reason other than merit that explains it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from ingest.urls import site
from miners.base import Reader
from miners.nepotism.cues import has_rel, has_same_owner, is_advertising, is_share_button
from miners.nepotism.tallies import Tallies, Tally
from miners.shared.documents import stored
from miners.shared.links import Link, front_pages, present, routes_to, same_site
from ontology.values import IRI

MENU_LINKS = 5
"""A page with this many links into its own site outside its main content is evidently set in a template."""
REPEATS_OUTSIDE_MAIN = 3
REPEATS_IN_MAIN = 8
"""The very same link on this many pages of a site is part of the site's template."""

_TEMPLATE = "site-wide template"
_EXCHANGE = "link exchange"
_OUTSIDE_MAIN = """
SELECT ?target { VALUES ?doc {} GRAPH graph:parser {
    ?doc kb:link ?node . ?node kb:target ?target
} FILTER NOT EXISTS { GRAPH graph:parser { ?node kb:inMainContent true } } }"""


@dataclass(frozen=True, slots=True)
class Verdict:
    link: Link
    reason: str | None = None
    """None for a link that is there on merit."""
    tally: Tally | None = None
    """What the reason assumes of a site's pages."""
    answer: tuple[IRI, ...] = ()
    """The page that returns an exchanged link, and the URLs that redirect its link."""


def judge(store: Reader, links: Collection[Link]) -> Iterator[Verdict]:
    """The verdict on each link."""
    returned, tallies = answers(store, links), Tallies(store, links)
    has_menus = cache(partial(_has_menus, store))
    for link in links:
        yield (
            _by_cues(link)
            or _as_exchange(link, returned.get((link.destination, link.source)), tallies)
            or _as_template(link, has_menus, tallies)
            or (Verdict(link, "rel=nofollow") if has_rel(link, "nofollow") else Verdict(link))
        )


def answers(store: Reader, links: Iterable[Link]) -> dict[tuple[IRI, IRI], tuple[IRI, ...]]:
    """By source and destination, the links from other sites that return any of these, as `Verdict.answer` has them."""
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
    """What would show that the link is part of its site's template."""
    return Tally(site(link.source), link.node or link.target, REPEATS_IN_MAIN if link.in_main else REPEATS_OUTSIDE_MAIN)


def is_to_front_page(link: Link) -> bool:
    return link.target in front_pages(site(link.target)) and site(link.source) not in ("", site(link.target))


def _by_cues(link: Link) -> Verdict | None:
    if has_rel(link, "sponsored"):
        return Verdict(link, "rel=sponsored")
    if is_advertising(link):
        return Verdict(link, "advertising")
    if same_site(link.source, link.destination):
        return Verdict(link, "same site")
    if has_rel(link, "ugc"):
        return Verdict(link, "rel=ugc")
    if is_share_button(link):
        return Verdict(link, _TEMPLATE)
    return Verdict(link, "same owner") if has_same_owner(link) else None


def _as_exchange(link: Link, answer: tuple[IRI, ...] | None, tallies: Tallies) -> Verdict | None:
    """Two pages link to each other, or two sites to each other's front pages."""
    if answer:
        return Verdict(link, _EXCHANGE, answer=answer)
    if is_to_front_page(link):
        for front_page in front_pages(site(link.source)):
            if tallies.holds(tally := Tally(site(link.target), front_page, 1)):
                return Verdict(link, _EXCHANGE, tally)
    return None


def _as_template(link: Link, has_menus: Callable[[IRI], bool], tallies: Tallies) -> Verdict | None:
    if not link.in_main and has_menus(link.source):
        return Verdict(link, _TEMPLATE)
    tally = repetition(link)
    return Verdict(link, _TEMPLATE, tally) if tallies.holds(tally) else None


def _has_menus(store: Reader, page: IRI) -> bool:
    inward = (row for row in store.select(_OUTSIDE_MAIN, doc=[page]) if site(row["target"]) == site(page))
    return len(list(islice(inward, MENU_LINKS))) == MENU_LINKS
