"""PageRank of pages and of sites, over the links that are there on merit."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import ClassVar

from ingest.urls import site
from miners.base import Augmenter, Reader
from miners.rank.pagerank import pagerank
from miners.shared.documents import all_documents
from ontology.rq import rq
from ontology.values import IRI, Row, node

DIGITS = 3
"""Ranks keep this many significant digits, so that a small change far upstream rewrites none."""

_ENDORSEMENTS = rq(__file__, "endorsements")
_STORED = rq(__file__, "last_ranks")


@dataclass(frozen=True, slots=True)
class Ranks:
    page: float
    site: float | None = None
    """Only the site's page whose IRI sorts first has it, so that a new rank for a large site is written once."""


class Rank(Augmenter):
    """Ranks pages and sites by PageRank, over the links that are there on merit."""

    name = "rank"
    needs = ("nepotism",)
    reads: ClassVar = {}
    writes = rq(__file__, "writes")

    _ranks: dict[IRI, Ranks] | None = None

    def affected(self, store: Reader, changed: Set[IRI]) -> Iterable[IRI]:
        self._ranks = self._rank_all(store)
        before = {row["doc"]: Ranks(row["page_rank"], row.get("site_rank")) for row in store.select(_STORED)}
        return [page for page, ranks in self._ranks.items() if before.get(page) != ranks]

    def prepare(self, store: Reader) -> None:
        if self._ranks is None:
            self._ranks = self._rank_all(store)

    def mine(self, document: IRI, evidence: object) -> Iterable[Row]:
        ranks = (self._ranks or {})[document]
        yield {"page_rank": ranks.page}
        if ranks.site is not None:
            name = site(document)
            yield {"ranked": node("site", name, ranks.site), "site": name, "site_rank": ranks.site}

    def _rank_all(self, store: Reader) -> dict[IRI, Ranks]:
        pages = {page: page for page in all_documents(store)}
        first_pages = {name: page for page in sorted(pages, reverse=True) if (name := site(page))}
        page_links, site_links = [], set()
        for row in store.select(_ENDORSEMENTS):
            source, destination = row["doc"], row["destination"]
            if source in pages and destination in pages:
                page_links.append((pages[source], pages[destination]))  # one copy of each IRI, however many links
            ends = site(source), site(destination)
            if ends[0] in first_pages and ends[1] in first_pages:
                site_links.add(ends)
        of_pages, of_sites = pagerank(page_links), pagerank(site_links)
        site_ranks = {page: _rounded(of_sites.get(name, 1)) for name, page in first_pages.items()}
        return {page: Ranks(_rounded(of_pages.get(page, 1)), site_ranks.get(page)) for page in pages}


def _rounded(rank: float) -> float:
    """Rounds twice, so that the iteration's last error cannot decide a tie such as 1.425."""
    return float(f"{float(f'{rank:.6g}'):.{DIGITS}g}")
