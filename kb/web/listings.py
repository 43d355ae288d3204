"""The lists on a document's page, each cut to a length that a browser can show."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from pyoxigraph import NamedNode

from kb.store.base import Store, on_graph
from kb.web.destinations import destinations
from miners.nepotism.verdicts import SAME_SITE
from miners.shared.links import routes, same_site
from ontology.namespaces import CORE_GRAPHS, GRAPH, KB, NODE, PARSER_GRAPH, RDF
from ontology.rq import rq
from ontology.values import IRI, Row, fill, from_term

MOST_LINKS = MOST_CLAIMS = 500
MOST_OTHERS = FEW_LINKS = 50

_TITLES = "SELECT * { GRAPH graph:parser { VALUES ?page {} ?page dcterms:title ?title } }"
_LINKS = "SELECT ?node { GRAPH graph:parser { VALUES ?doc {} ?doc kb:link ?node } }"
_IN_MAIN = "SELECT ?node { GRAPH graph:parser { VALUES ?node {} ?node kb:inMainContent true } }"
_ABOUT_LINKS = "SELECT ?node ?property ?value { GRAPH graph:parser { VALUES ?node {} ?node ?property ?value } }"
_JUDGED = "SELECT ?link {{ VALUES ?link {{}} FILTER EXISTS {{ GRAPH graph:nepotism {{ {} kb:verdictOn ?link }} }} }}"
_GRAPHS_WITHOUT_FACTS = {*CORE_GRAPHS, *(GRAPH + name for name in ("places", "entities", "nepotism", "terms"))} - {
    PARSER_GRAPH
}


@dataclass(frozen=True)
class Listing:
    """The first rows of a query."""

    rows: list[Any]
    rest: str | None
    """The query that gives all of them, if there are more."""

    @classmethod
    def of(cls, store: Store, query: str, most: int, **values: Iterable[object]) -> Self:
        query = fill(query, values)
        rows = list(store.select(f"{query}\nLIMIT {most + 1}"))
        return cls(rows[:most], query if rows[most:] else None)


def titled(store: Store, pages: Listing) -> Listing:
    """The listing with the `title` of each row's `page`, or None."""
    rows = store.select(_TITLES, page={row["page"] for row in pages.rows})
    titles = {row["page"]: row["title"] for row in rows}
    return Listing([row | {"title": titles.get(row["page"])} for row in pages.rows], pages.rest)


def facts(store: Store, document: IRI) -> dict[str, list[Any]]:
    """By property, the plain values that the parser and any miner gave the document."""
    found: dict[str, list[Any]] = {}
    for graph in set(store.own_graphs()) - _GRAPHS_WITHOUT_FACTS:
        for row in store.select(on_graph(rq(__file__, "sparql/facts"), graph), doc=[document]):
            if not (isinstance(row["value"], IRI) and row["value"].startswith(NODE)):
                found.setdefault(row["property"], []).append(row["value"])
    order = sorted(found, key=lambda name: (isinstance(found[name][0], IRI), name.startswith(KB), name))
    return {name: sorted(found[name], key=str) for name in order}


def nodes(rows: Iterable[Row]) -> dict[IRI, Row]:
    """Group rows of ?node ?property ?value by node, under the properties' local names."""
    found: dict[IRI, Row] = {}
    for row in rows:
        found.setdefault(row["node"], {})[row["property"].rpartition("#")[2]] = row["value"]
    return found


def links(store: Store, document: IRI, *, with_menus: bool) -> tuple[Listing, int]:
    """A document's links, and the number of links outside the main text that were left out.

    Each has the `reason` for which it is nepotistic, and the fields of its target's `Destination`.
    """
    listed = Listing.of(store, _LINKS, MOST_LINKS, doc=[document])
    shown = [row["node"] for row in listed.rows]
    if len(shown) > FEW_LINKS and not with_menus:
        shown = [row["node"] for row in store.select(_IN_MAIN, node=shown)]
    found = nodes(store.select(_ABOUT_LINKS, node=shown))
    reasons = {
        row["link"]: verdict["reason"]
        for verdict in store.select(rq(__file__, "sparql/verdicts"), doc=[document])
        for row in store.select(_JUDGED.format(NamedNode(verdict["verdict"])), link=shown)
    }
    route = routes(store, {link["target"] for link in found.values()})
    reasons = {
        node: SAME_SITE for node, link in found.items() if same_site(document, route[link["target"]][-1])
    } | reasons
    ends = destinations(store, route)
    rows = [link | {"reason": reasons.get(node), **ends[link["target"]]._asdict()} for node, link in found.items()]
    rows.sort(key=lambda row: (not row["document"], not row["outcome"], row["target"], row["anchorText"]))
    rest = listed.rest and fill(rq(__file__, "sparql/links"), {"doc": [document]})
    return Listing(rows, rest), len(listed.rows) - len(shown)


def incoming(store: Store, document: IRI) -> Listing:
    return titled(store, Listing.of(store, rq(__file__, "sparql/incoming"), MOST_OTHERS, doc=[document]))


def copies(store: Store, document: IRI, first: IRI) -> Listing:
    """The other documents of the cluster whose first document is given."""
    found = Listing.of(store, rq(__file__, "sparql/copies"), MOST_OTHERS, first=[first])
    return titled(store, Listing([r for r in ({"page": first}, *found.rows) if r["page"] != document], found.rest))


def failures(store: Store, url: IRI) -> list[Row]:
    return list(store.select(rq(__file__, "sparql/failures"), url=[url]))


def claims(store: Store, document: IRI) -> Listing:
    """Each subject with its properties and values. A value that is itself a subject comes with its number."""
    quads = list(islice(store.quads(document), MOST_CLAIMS + 1))
    subjects: dict[Any, list[tuple[str, Any]]] = {}
    for quad in sorted(quads[:MOST_CLAIMS], key=lambda q: (str(q.subject), q.predicate.value != RDF + "type", str(q))):
        subjects.setdefault(quad.subject, []).append((quad.predicate.value, quad.object))
    numbers: dict[Any, int] = {subject: number for number, subject in enumerate(subjects, 1)}
    rows = [
        {
            "iri": subject.value if isinstance(subject, NamedNode) else None,
            "values": [(name, from_term(term), numbers.get(term)) for name, term in values],
        }
        for subject, values in subjects.items()
    ]
    return Listing(rows, f"SELECT * {{ GRAPH {NamedNode(document)} {{ ?s ?p ?o }} }}" if quads[MOST_CLAIMS:] else None)


def entity_names(store: Store, entities: Iterable[str]) -> dict[str, str]:
    """The name of each that is a person or an organisation, as it is written."""
    rows = store.select(rq(__file__, "sparql/entity-names"), entity=map(IRI, entities))
    return {row["entity"]: row["name"] for row in rows}
