"""The lists on a document's page, each cut to a length that a browser can show."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from pyoxigraph import NamedNode

from kb.store.base import Store, on_graph
from ontology.namespaces import CORE_GRAPHS, GRAPH, KB, NODE, PARSER_GRAPH, RDF
from ontology.values import IRI, Row, fill, from_term

MOST_LINKS = MOST_CLAIMS = 500
MOST_OTHERS = FEW_LINKS = 50

_TITLES = "SELECT * { GRAPH graph:parser { VALUES ?page {} ?page dcterms:title ?title } }"
_HELD = "SELECT ?page { GRAPH graph:parser { VALUES ?page {} FILTER EXISTS { ?page ?property ?value } } }"
_FACTS = """SELECT ?property ?value {{ GRAPH ?graph {{ VALUES ?doc {{}}
    ?doc ?property ?value FILTER(?property NOT IN ({})) }} }}"""
_LINKS = "SELECT ?node { GRAPH graph:parser { VALUES ?doc {} ?doc kb:link ?node } }"
_IN_MAIN = "SELECT ?node { GRAPH graph:parser { VALUES ?node {} ?node kb:inMainContent true } }"
_ABOUT_LINKS = "SELECT ?node ?property ?value { GRAPH graph:parser { VALUES ?node {} ?node ?property ?value } }"
_ALL_LINKS = """\
SELECT ?target ?text {
  GRAPH graph:parser {
    VALUES ?doc {}
    ?doc kb:link ?link . ?link kb:target ?target ; kb:anchorText ?text
  }
}"""
_VERDICTS = """SELECT ?verdict ?reason { VALUES ?doc {} GRAPH graph:nepotism {
    ?doc kb:nepotisticLink ?verdict . ?verdict kb:reason ?reason } }"""
_JUDGED = "SELECT ?link {{ VALUES ?link {{}} FILTER EXISTS {{ GRAPH graph:nepotism {{ {} kb:verdictOn ?link }} }} }}"
_INCOMING = """\
SELECT DISTINCT ?page {
  GRAPH graph:parser {
    VALUES ?doc {}
    ?url kb:redirectsTo* ?doc . ?page dcterms:references ?url
  }
  FILTER(?page != ?doc)
}"""
_COPIES = """\
SELECT ?page {
  GRAPH graph:duplicates {
    VALUES ?first {}
    ?page kb:duplicateOf ?first
  }
}"""
_CAPTURES = """\
SELECT * {
  GRAPH graph:captures {
    VALUES ?url {}
    ?capture kb:captureOf ?url ; kb:capturedAt ?time ; kb:captureKind ?kind
    OPTIONAL { ?capture kb:httpStatus ?status } OPTIONAL { ?capture kb:servedType ?type }
    OPTIONAL { ?capture kb:collection ?collection }
    OPTIONAL { ?capture kb:archive ?archive } OPTIONAL { ?capture kb:archiveOffset ?offset }
  }
}
ORDER BY DESC(?time)"""
_FAILURES = """SELECT * { GRAPH graph:runs { VALUES ?url {}
    ?failure kb:failedOn ?url ; kb:cause ?cause OPTIONAL { ?failure kb:detail ?detail } } }"""
_NO_FACTS = (
    "rdf:type, dcterms:references, dcterms:spatial, kb:text, kb:mainText, kb:markup, kb:link, kb:image, kb:script, "
    "kb:styleSheet, kb:scopeConfidence, kb:scopeFrom, kb:restsOn, kb:fingerprint, kb:comparedIn"
)
"""Shown elsewhere on the page, or the miners' bookkeeping."""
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
    """Gives each row the `title` of its `page`, or None."""
    rows = store.select(_TITLES, page={row["page"] for row in pages.rows})
    titles = {row["page"]: row["title"] for row in rows}
    return Listing([row | {"title": titles.get(row["page"])} for row in pages.rows], pages.rest)


def facts(store: Store, document: IRI) -> dict[str, list[Any]]:
    """By property, the plain values that the parser and any miner gave the document."""
    found: dict[str, list[Any]] = {}
    for graph in set(store.own_graphs()) - _GRAPHS_WITHOUT_FACTS:
        for row in store.select(on_graph(_FACTS.format(_NO_FACTS), graph), doc=[document]):
            if not (isinstance(row["value"], IRI) and row["value"].startswith(NODE)):
                found.setdefault(row["property"], []).append(row["value"])
    order = sorted(found, key=lambda name: (isinstance(found[name][0], IRI), name.startswith(KB), name))
    return {name: sorted(found[name], key=str) for name in order}


def nodes(rows: Iterable[Row]) -> dict[IRI, Row]:
    """Each ?node's values by the local names of their properties. One look-up for all of them is the quickest."""
    found: dict[IRI, Row] = {}
    for row in rows:
        found.setdefault(row["node"], {})[row["property"].rpartition("#")[2]] = row["value"]
    return found


def links(store: Store, document: IRI, *, with_menus: bool) -> tuple[Listing, int]:
    """The links, and the number outside the main text that were left out: most of a page's links are its menus.

    Each has the `reason` for which it is nepotistic, and whether its target is `held` as a document or a redirect.
    """
    listed = Listing.of(store, _LINKS, MOST_LINKS, doc=[document])
    shown = [row["node"] for row in listed.rows]
    if len(shown) > FEW_LINKS and not with_menus:
        shown = [row["node"] for row in store.select(_IN_MAIN, node=shown)]
    found = nodes(store.select(_ABOUT_LINKS, node=shown))
    held = {row["page"] for row in store.select(_HELD, page={link["target"] for link in found.values()})}
    reasons = {
        row["link"]: verdict["reason"]
        for verdict in store.select(_VERDICTS, doc=[document])
        for row in store.select(_JUDGED.format(NamedNode(verdict["verdict"])), link=shown)
    }
    rows = [link | {"reason": reasons.get(node), "held": link["target"] in held} for node, link in found.items()]
    rows.sort(key=lambda row: (not row["held"], row["target"], row["anchorText"]))
    return Listing(rows, listed.rest and fill(_ALL_LINKS, {"doc": [document]})), len(listed.rows) - len(shown)


def incoming(store: Store, document: IRI) -> Listing:
    return titled(store, Listing.of(store, _INCOMING, MOST_OTHERS, doc=[document]))


def copies(store: Store, document: IRI, first: IRI) -> Listing:
    """The other documents of the cluster whose first document is given."""
    found = Listing.of(store, _COPIES, MOST_OTHERS, first=[first])
    return titled(store, Listing([r for r in ({"page": first}, *found.rows) if r["page"] != document], found.rest))


def captures(store: Store, url: IRI) -> Listing:
    return Listing.of(store, _CAPTURES, MOST_OTHERS, url=[url])


def failures(store: Store, url: IRI) -> list[Row]:
    return list(store.select(_FAILURES, url=[url]))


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
