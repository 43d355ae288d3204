"""The nodes and edges of the link graph, of pages or of sites, in a fixed order."""

from collections import Counter
from collections.abc import Iterator

from ingest.urls import site
from kb.store.base import Store
from miners.shared.documents import all_documents
from miners.shared.links import routes_from
from ontology.values import IRI, Row

Node = tuple[str, Row]
Edge = tuple[str, str, Row]

_PAGES_AT_ONCE = 200
_PAGES = "SELECT ?doc ?title { GRAPH graph:parser { ?doc a kb:Document OPTIONAL { ?doc dcterms:title ?title } } }"
_PAGE_RANKS = "SELECT ?name ?rank { GRAPH graph:rank { ?name kb:pageRank ?rank } }"
_SITE_RANKS = "SELECT ?name ?rank { GRAPH graph:rank { ?ranked kb:rankedSite ?name ; kb:siteRank ?rank } }"
_ENDORSED = "SELECT ?doc ?destination { VALUES ?doc {} GRAPH graph:nepotism { ?doc kb:endorses ?destination } }"


def nodes(store: Store, sites: bool) -> Iterator[Node]:
    titles = {str(row["doc"]): row.get("title") for row in store.select(_PAGES)}
    ranks = _ranks(store, _SITE_RANKS if sites else _PAGE_RANKS)
    found: Iterator[Node]
    if sites:
        sizes = Counter(filter(None, map(site, titles)))
        found = ((name, {"label": name, "pages": sizes[name]}) for name in sorted(sizes))
    else:
        found = ((page, {"label": titles[page] or page, "site": site(page)}) for page in sorted(titles))
    for name, attributes in found:
        yield name, attributes | ({"rank": ranks[name]} if name in ranks else {})


def edges(store: Store, sites: bool) -> Iterator[Edge]:
    pages = set(all_documents(store))
    if not sites:
        yield from (link for link in _links(store, pages) if link[1] in pages)
        return
    names = set(map(site, pages)) - {""}
    between: dict[tuple[str, str], Row] = {}
    for source, destination, link in _links(store, pages):
        ends = site(source), site(destination)
        if ends[0] != ends[1] and names.issuperset(ends):
            edge = between.setdefault(ends, {"links": 0})
            edge["links"] += 1
            if "merit" in link:
                edge["merit"] = max(link["merit"], edge.get("merit", 0))
    yield from ((*ends, between[ends]) for ends in sorted(between))


def _links(store: Store, pages: set[IRI]) -> Iterator[Edge]:
    """The pages' links with redirects followed, including those to URLs that are not stored."""
    ranked, ordered = _ranks(store, _PAGE_RANKS), sorted(pages)
    for start in range(0, len(ordered), _PAGES_AT_ONCE):
        batch = ordered[start : start + _PAGES_AT_ONCE]
        endorsed = {(row["doc"], row["destination"]) for row in store.select(_ENDORSED, doc=batch)}
        for page, destination in sorted({(page, route[-1]) for page, route in routes_from(store, batch)}):
            if page != destination:
                merit = {"merit": int((page, destination) in endorsed)} if page in ranked else {}
                yield str(page), str(destination), merit


def _ranks(store: Store, query: str) -> dict[str, float]:
    return {row["name"]: float(row["rank"]) for row in store.select(query)}
