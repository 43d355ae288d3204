"""Links and redirects, as the augmenters read them from `graph:parser`."""

from collections.abc import Collection, Iterable, Mapping, Set
from dataclasses import dataclass

from ingest.urls import site
from miners.base import Reader
from miners.shared.documents import stored
from ontology.rq import rq
from ontology.values import IRI, Row

MAX_REDIRECTS = 20
"""As in browsers."""

_NODES = rq(__file__, "link_targets")
_LINKS = rq(__file__, "link_nodes")
_LINKS_TO = rq(__file__, "links_between")
_PRESENT = rq(__file__, "linked_pairs")
_TARGETS = "SELECT ?doc ?target { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:references ?target } }"
_REFERRERS = "SELECT DISTINCT ?doc { VALUES ?target {} GRAPH graph:parser { ?doc dcterms:references ?target } }"
_REDIRECTS_FROM = "SELECT ?url ?to { VALUES ?url {} GRAPH graph:parser { ?url kb:redirectsTo ?to } }"
_SOME_REDIRECTS = "SELECT ?url ?to { GRAPH graph:parser { ?url kb:redirectsTo ?to } } LIMIT %d"
_REDIRECTS_TO = "SELECT ?url { VALUES ?to {} GRAPH graph:parser { ?url kb:redirectsTo ?to } }"


@dataclass(frozen=True, slots=True)
class Link:
    """A hyperlink of one page."""

    source: IRI
    route: tuple[IRI, ...]
    """The target as the page gives it, then each URL that redirects lead on to."""
    node: IRI | None = None
    """None for a page that was ingested in lean mode, of whose links only the targets are known."""
    text: str = ""
    rel: str = ""
    in_main: bool = True

    @property
    def target(self) -> IRI:
        return self.route[0]

    @property
    def destination(self) -> IRI:
        return self.route[-1]


def same_site(url: str, other: str) -> bool:
    """Whether two URLs are on one site. Local files are on none."""
    return site(url) == site(other) != ""


def front_pages(name: str) -> list[IRI]:
    """The usual spellings of a site's front page."""
    hosts = [name, f"www.{name}"] if name[-1:].isalpha() else [name]
    return [IRI(f"{scheme}://{host}/") for scheme in ("https", "http") for host in hosts if name]


def notable_links(store: Reader, pages: Collection[IRI]) -> list[Link]:
    """The links of these pages that leave their site, are redirected or say that they are sponsored."""
    rows = list(store.select(_NODES, doc=pages))
    rows += store.select(_TARGETS, doc=set(pages) - {row["doc"] for row in rows})
    route = routes(store, {row["target"] for row in rows})
    rows = [row for row in rows if _is_notable(row, route[row["target"]])]
    nodes = {row["node"]: row for row in store.select(_LINKS, node={row["node"] for row in rows if "node" in row})}
    return _links([row | nodes.get(row.get("node"), {}) for row in rows], route)


def _is_notable(row: Row, route: tuple[IRI, ...]) -> bool:
    return len(route) > 1 or not same_site(row["doc"], route[0]) or "sponsored" in row.get("rel", "").lower()


def links_between(store: Reader, pairs: Set[tuple[IRI, IRI]]) -> list[Link]:
    """The links behind these pairs of a page and one of its targets, without reading the pages' other links."""
    found = store.select(_LINKS_TO, doc={page for page, _ in pairs}, target={target for _, target in pairs})
    rows = [row for row in found if (row["doc"], row["target"]) in pairs]
    lean = pairs - {(row["doc"], row["target"]) for row in rows}
    rows += ({"doc": page, "target": target} for page, target in lean)
    return _links(rows, routes(store, {row["target"] for row in rows}))


def _links(rows: list[Row], route: Mapping[IRI, tuple[IRI, ...]]) -> list[Link]:
    return [
        Link(row["doc"], route[row["target"]], row["node"], row["text"], row.get("rel", ""), "main" in row)
        if "node" in row
        else Link(row["doc"], route[row["target"]])
        for row in rows
    ]


def present(store: Reader, pairs: Iterable[tuple[IRI, IRI]]) -> set[tuple[IRI, IRI]]:
    """Those of the pairs of a page and a URL in which the page links to the URL."""
    return {(row["doc"], row["target"]) for row in store.select(_PRESENT, pair=map(" ".join, pairs))}


def routes_from(store: Reader, pages: Iterable[IRI]) -> list[tuple[IRI, tuple[IRI, ...]]]:
    """Each page with the route of each of its links."""
    rows = list(store.select(_TARGETS, doc=pages))
    route = routes(store, {row["target"] for row in rows})
    return [(row["doc"], route[row["target"]]) for row in rows]


def routes(store: Reader, urls: Collection[IRI]) -> dict[IRI, tuple[IRI, ...]]:
    """Each URL, followed by those that its redirects lead through."""
    # A store that has few redirects gives them all for less than it takes to ask about each URL.
    few = 1 + len(urls) // 8
    redirects = {row["url"]: row["to"] for row in store.select(_SOME_REDIRECTS % few)}
    frontier, asked = set(urls), set(urls)
    for _ in range(MAX_REDIRECTS if len(redirects) == few else 0):
        if not (found := {row["url"]: row["to"] for row in store.select(_REDIRECTS_FROM, url=frontier)}):
            break
        redirects |= found
        frontier = set(found.values()) - asked
        asked |= frontier
    return {url: _route(url, redirects) for url in urls}


def _route(url: IRI, redirects: Mapping[IRI, IRI]) -> tuple[IRI, ...]:
    route = [url]
    while route[-1] in redirects and len(route) <= MAX_REDIRECTS:
        route.append(redirects[route[-1]])
    return tuple(route)


def _with_aliases(store: Reader, urls: Iterable[IRI]) -> set[IRI]:
    """These URLs, and those from which redirects lead to them."""
    found = frontier = set(urls)
    for _ in range(MAX_REDIRECTS):
        if not (frontier := {row["url"] for row in store.select(_REDIRECTS_TO, to=frontier)} - found):
            break
        found = found | frontier
    return found


def routes_to(store: Reader, pages: Collection[IRI]) -> Mapping[IRI, list[tuple[IRI, ...]]]:
    """For each page, the routes that end at it: its own URL unless that redirects, and those that redirect to it."""
    found: dict[IRI, list[tuple[IRI, ...]]] = {page: [] for page in pages}
    for route in routes(store, _with_aliases(store, pages)).values():
        if route[-1] in found:
            found[route[-1]].append(route)
    return found


def redirected_pages(store: Reader, urls: Collection[IRI]) -> set[IRI]:
    """The pages that have a link which one of these URLs redirects."""
    moved = {row["url"] for row in store.select(_REDIRECTS_FROM, url=urls)}
    return {row["doc"] for row in store.select(_REFERRERS, target=_with_aliases(store, moved))}


def linked_pages(store: Reader, pages: Collection[IRI]) -> set[IRI]:
    """The documents that these pages link to, on other sites than their own."""
    return stored(store, {route[-1] for page, route in routes_from(store, pages) if not same_site(page, route[-1])})


def resting_on(store: Reader, miner: str, things: Iterable[IRI]) -> set[IRI]:
    """The documents whose results from a miner are recorded as resting on any of these."""
    query = f"SELECT DISTINCT ?doc {{ VALUES ?thing {{}} GRAPH graph:{miner} {{ ?doc kb:restsOn ?thing }} }}"
    return {row["doc"] for row in store.select(query, thing=things)}
