"""How many of a site's pages carry a link. Counting stops at the threshold, so a large site costs no more."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import islice, repeat

from ingest.urls import site
from miners.base import Reader
from miners.shared.links import Link
from ontology.namespaces import NODE
from ontology.values import IRI, to_term

_PAGES = "SELECT ?doc { VALUES ?site {} GRAPH graph:parser { ?doc kb:site ?site } }"
_CARRIERS = "SELECT ?doc { VALUES ?link {} GRAPH graph:parser { ?doc %s ?link } }"
_PAGES_AND_LINK = """
SELECT ?doc ?carries { VALUES ?site {} GRAPH graph:parser { ?doc kb:site ?site }
    BIND(EXISTS { GRAPH graph:parser { ?doc %s %s } } AS ?carries) }"""
_HEAD_START = 20
"""Most links are on fewer pages than this, and need no second query."""


@dataclass(frozen=True, order=True)
class Tally:
    """The statement that at least `pages` pages of a site carry a link, given as its node or as its target."""

    site: str
    link: IRI
    pages: int

    def carriers(self, store: Reader, besides: Set[IRI] = frozenset()) -> Iterator[IRI]:
        """The site's pages that carry the link, streamed.

        The link may be on a million other sites, or the site may have a million other pages. So the link's pages
        and the site's are read in step, until either list ends.
        """
        predicate = "kb:link" if self.link.startswith(NODE) else "dcterms:references"

        def by_site() -> Iterator[IRI | None]:
            yield from repeat(None, _HEAD_START)
            rows = store.select(_PAGES_AND_LINK % (predicate, to_term(self.link)), site=[self.site])
            yield from (row["doc"] if row["carries"] else None for row in rows)

        by_link = (row["doc"] for row in store.select(_CARRIERS % predicate, link=[self.link]))
        seen = set()
        for pages in zip(by_link, by_site(), strict=False):
            for page in pages:
                if page and page not in seen and page not in besides and site(page) == self.site:
                    seen.add(page)
                    yield page


class Tallies:
    """Checks and caches tallies, by the links that were already read where those are enough."""

    def __init__(self, store: Reader, at_hand: Iterable[Link] = ()) -> None:
        self._store = store
        self._carriers: defaultdict[tuple[str, IRI], set[IRI]] = defaultdict(set)
        for link in at_hand:
            self._carriers[site(link.source), link.node or link.target].add(link.source)
        self._checked: dict[Tally, bool] = {}
        self._large_enough: dict[tuple[str, int], bool] = {}

    def holds(self, tally: Tally) -> bool:
        if tally.site and len(self._carriers.get((tally.site, tally.link), ())) >= tally.pages:
            return True
        if tally not in self._checked:
            self._checked[tally] = self.is_possible(tally) and _reaches(tally.carriers(self._store), tally.pages)
        return self._checked[tally]

    def is_possible(self, tally: Tally) -> bool:
        """Whether the site has that many pages at all."""
        key = tally.site, tally.pages
        if key not in self._large_enough:
            self._large_enough[key] = _reaches(self._store.select(_PAGES, site=[tally.site]), tally.pages)
        return self._large_enough[key]


def _reaches(items: Iterator[object], count: int) -> bool:
    return len(list(islice(items, count))) == count
