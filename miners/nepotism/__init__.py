"""Nepotistic links (Davison, 2000): those that are there for reasons other than merit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice

from ingest.urls import site
from miners.base import Augmenter, Reader
from miners.nepotism.tallies import Tallies, Tally
from miners.nepotism.verdicts import (
    SAME_SITE,
    LinkFacts,
    is_to_front_page,
    read_facts,
    repetition,
    return_links,
    verdict_on,
)
from miners.shared.documents import is_large_change
from miners.shared.links import Link, front_pages, notable_links, redirected_pages, resting_on
from ontology.rq import rq
from ontology.values import IRI, Row, node

_TALLIES = rq(__file__, "last_tallies")


class Nepotism(Augmenter):
    """Finds the links that are there for reasons other than merit, and gives each its reason."""

    name = "nepotism"
    version = "2"
    writes = rq(__file__, "writes")

    def affected(self, store: Reader, changed: Set[IRI]) -> Iterable[IRI] | None:
        if is_large_change(store, changed):
            return None
        rerouted = redirected_pages(store, changed)
        links = notable_links(store, {*changed, *rerouted})
        return {
            *rerouted,
            *resting_on(store, self.name, changed),
            *(page for page, _ in return_links(store, links)),
            *_gaining_a_tally(store, changed, [link for link in links if link.source in changed]),
            *resting_on(store, self.name, _broken_tallies(store, changed)),
        }

    def read(self, store: Reader, documents: Sequence[IRI]) -> Mapping[IRI, list[LinkFacts]]:
        """Each page's links, followed through redirects, with what other pages show about each."""
        found = defaultdict(list)
        for facts in read_facts(store, notable_links(store, documents)):
            found[facts.link.source].append(facts)
        return dict(found)

    def mine(self, document: IRI, evidence: list[LinkFacts]) -> Iterator[Row]:
        by_reason = defaultdict(list)
        for verdict in map(verdict_on, evidence):
            link, reason, tally = verdict.link, verdict.reason, verdict.tally
            if reason and reason != SAME_SITE and link.node:
                by_reason[reason].append(link.node)
            elif not reason and link.destination != document:
                yield {"destination": link.destination}
            yield from ({"url": url} for url in (*link.route[:-1], *verdict.answer))
            if tally:
                name = node("tally", tally.site, tally.link, tally.pages)
                yield {"tally": name, "site": tally.site, "tallied": str(tally.link), "pages": tally.pages}
        for reason, links in by_reason.items():
            name = node("verdict", reason, *sorted(links))
            yield {"verdict": name, "reason": reason}
            yield from ({"verdict": name, "link": link} for link in links)


def _gaining_a_tally(store: Reader, changed: Set[IRI], links: list[Link]) -> Iterator[IRI]:
    """The pages whose verdicts may change because the changed pages bring a tally up to its count.

    A tally that the unchanged pages reach by themselves held before, so one more page of a site affects no other.
    """
    tallies = Tallies(store)
    # A link within a site may be redirected to another one, so only its whole route says that it stays.
    leaving = [link for link in links if site(link.source) != site(link.destination)]
    for tally in filter(tallies.is_possible, set(map(repetition, leaving))):
        carriers = list(islice(tally.carriers(store, besides=changed), tally.pages))
        if len(carriers) < tally.pages:
            yield from carriers
    for tally in {Tally(site(link.source), link.target, 1) for link in filter(is_to_front_page, links)}:
        if not any(tally.carriers(store, besides=changed)):
            for front_page in front_pages(tally.site):
                yield from Tally(site(tally.link), front_page, 1).carriers(store)


def _broken_tallies(store: Reader, changed: Set[IRI]) -> list[IRI]:
    """The recorded tallies of the changed sites that hold no longer."""
    tallies = Tallies(store)
    rows = list(store.select(_TALLIES, site=set(map(site, changed))))
    return [row["tally"] for row in rows if not tallies.holds(Tally(row["site"], IRI(row["link"]), row["pages"]))]
