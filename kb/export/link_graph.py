"""The nodes and edges of the link graph, of pages or of sites, in a fixed order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ingest.urls import site
from kb.store.base import Store
from kb.store.batching import batches
from miners.shared.documents import is_version, stored
from miners.shared.links import routes_from
from ontology.values import IRI, Row

Node = tuple[str, Row]
Edge = tuple[str, str, Row]

_PAGES_AT_ONCE = 200
_TITLES = "SELECT ?doc ?title { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:title ?title } }"
_PAGE_RANKS = "SELECT ?name ?rank { GRAPH graph:rank { ?name kb:pageRank ?rank } }"
_SITE_RANKS = "SELECT ?name ?rank { GRAPH graph:rank { ?ranked kb:rankedSite ?name ; kb:siteRank ?rank } }"
_ENDORSED = "SELECT ?doc ?destination { VALUES ?doc {} GRAPH graph:nepotism { ?doc kb:endorses ?destination } }"


@dataclass(frozen=True)
class LinkGraph:
    """The links between some pages, or between their sites. With `all_targets`, all their other links too."""

    store: Store
    pages: Sequence[IRI]
    sites: bool
    all_targets: bool

    def nodes(self) -> Iterator[Node]:
        ranks = _ranks(self.store, _SITE_RANKS if self.sites else _PAGE_RANKS)
        for name, attributes in self._site_nodes() if self.sites else self._page_nodes():
            yield name, attributes | ({"rank": ranks[name]} if name in ranks else {})

    def edges(self) -> Iterator[Edge]:
        if not self.sites:
            pages = set(self.pages)
            yield from (link for link in self._links() if self.all_targets or link[1] in pages)
            return
        names = set(map(site, self.pages))
        between: dict[tuple[str, str], Row] = {}
        for source, destination, link in self._links():
            ends = site(source), site(destination)
            if ends[0] != ends[1] and all(ends) and (self.all_targets or ends[1] in names):
                edge = between.setdefault(ends, {"links": 0})
                edge["links"] += 1
                if "merit" in link:
                    edge["merit"] = max(link["merit"], edge.get("merit", 0))
        yield from ((*ends, between[ends]) for ends in sorted(between))

    def _names(self, own: Iterable[str]) -> list[str]:
        return sorted({*own, *(target for _, target, _ in (self.edges() if self.all_targets else ()))})

    def _site_nodes(self) -> Iterator[Node]:
        sizes = Counter(filter(None, map(site, self.pages)))
        return ((name, {"label": name, "pages": sizes[name]}) for name in self._names(sizes))

    def _page_nodes(self) -> Iterator[Node]:
        for batch in batches(map(IRI, self._names(self.pages))):
            titles = {row["doc"]: row["title"] for row in self.store.select(_TITLES, doc=batch)}
            documents = stored(self.store, batch) if self.all_targets else None
            for page in batch:
                is_stored = {} if documents is None else {"stored": int(page in documents or is_version(page))}
                yield str(page), {"label": titles.get(page) or str(page), "site": site(page), **is_stored}

    def _links(self) -> Iterator[Edge]:
        """The pages' links with redirects followed, including those to URLs that are not stored."""
        ranked = _ranks(self.store, _PAGE_RANKS)
        for batch in batches(self.pages, _PAGES_AT_ONCE):
            endorsed = {(row["doc"], row["destination"]) for row in self.store.select(_ENDORSED, doc=batch)}
            for page, destination in sorted({(page, route[-1]) for page, route in routes_from(self.store, batch)}):
                if page != destination:
                    merit = {"merit": int((page, destination) in endorsed)} if page in ranked else {}
                    yield str(page), str(destination), merit


def _ranks(store: Store, query: str) -> dict[str, float]:
    return {row["name"]: float(row["rank"]) for row in store.select(query)}
