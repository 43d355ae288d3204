"""PageRank of pages and of sites, over the links that are there on merit.

One link can change any rank downstream of it, so the whole graph is ranked in each run. Only the changed pages'
endorsements are read again, and only the ranks that differ are written.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import ClassVar, NamedTuple

import numpy as np

from ingest.urls import site
from miners.base import Augmenter, Reader, by_document
from miners.rank import edges
from miners.rank.pagerank import pagerank
from miners.shared.documents import all_documents, count_up_to, stored
from ontology.rq import rq
from ontology.values import IRI, Row, node

DIGITS = 3
"""Ranks keep this many significant digits, so that a small change far upstream rewrites none."""
_PAGES_AT_ONCE = 1000


class Ranks(NamedTuple):
    page: float
    site: float | None
    """Only the site's page whose IRI sorts first has it, so that a new rank for a large site is written once."""
    keys: str


class Rank(Augmenter):
    """Ranks pages and sites by PageRank, over the links that are there on merit."""

    name = "rank"
    version = "2"
    needs = ("nepotism",)
    reads: ClassVar = {}
    writes = rq(__file__, "writes")

    _ranks: dict[IRI, Ranks] | None = None
    """Of the pages that this run mines."""

    def affected(self, store: Reader, changed: Set[IRI]) -> Iterable[IRI]:
        of_sites = {row["doc"]: row["site_rank"] for row in store.select(rq(__file__, "last_site_ranks"))}
        before = {
            row["doc"]: Ranks(row["page_rank"], of_sites.get(row["doc"]), row.get("keys", ""))
            for row in store.select(rq(__file__, "last_ranks"))
            if row["doc"] not in changed
        }
        unread = stored(store, changed)
        if count_up_to(store, (count := len(before) + len(unread)) + 1) > count:  # an earlier run failed on some
            unread = set(all_documents(store)) - before.keys()
        keys = {page: ranks.keys for page, ranks in before.items()} | _read_keys(store, sorted(unread))
        self._ranks = {page: ranks for page, ranks in _rank_all(keys) if before.get(page) != ranks}
        return self._ranks.keys()

    def prepare(self, store: Reader) -> None:
        if self._ranks is None:
            self._ranks = dict(_rank_all(_read_keys(store, all_documents(store))))

    def mine(self, document: IRI, evidence: object) -> Iterable[Row]:
        ranks = (self._ranks or {})[document]
        yield {"page_rank": ranks.page, "keys": ranks.keys or None}
        if ranks.site is not None:
            name = site(document)
            yield {"ranked": node("site", name, ranks.site), "site": name, "site_rank": ranks.site}


def _read_keys(store: Reader, pages: Sequence[IRI]) -> dict[IRI, str]:
    keys = dict.fromkeys(pages, "")
    for start in range(0, len(pages), _PAGES_AT_ONCE):
        found = by_document(store.select(rq(__file__, "endorsements"), doc=pages[start : start + _PAGES_AT_ONCE]))
        keys |= {page: edges.packed(row["destination"] for row in rows) for page, rows in found.items()}
    return keys


def _rank_all(keys: Mapping[IRI, str]) -> Iterator[tuple[IRI, Ranks]]:
    pages = sorted(keys)
    homes = list(map(site, pages))
    sites = {name: number for number, name in enumerate(sorted(set(homes) - {""}))}
    sources, page_keys, site_keys = edges.unpacked(keys[page] for page in pages)
    targets = edges.numbers(page_keys, pages)
    of_pages = pagerank(sources[targets >= 0], targets[targets >= 0], len(pages))
    sources = np.fromiter((sites.get(name, -1) for name in homes), np.int64)[sources]
    targets = edges.numbers(site_keys, list(sites))
    between = (sources >= 0) & (targets >= 0)
    of_sites = dict(zip(sites, map(_rounded, pagerank(sources[between], targets[between], len(sites))), strict=True))
    for page, home, rank in zip(pages, homes, of_pages, strict=True):
        yield page, Ranks(_rounded(rank), of_sites.pop(home, None), keys[page])


def _rounded(rank: float) -> float:
    """Rounds twice, so that the iteration's last error cannot decide a tie such as 1.425."""
    return float(f"{float(f'{rank:.6g}'):.{DIGITS}g}")
