"""What the store has at the end of a link."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kb.store.base import Store
from miners.shared.documents import stored
from ontology.rq import rq
from ontology.values import IRI, Row

_FAILED = "SELECT DISTINCT ?url { VALUES ?url {} GRAPH graph:runs { ?failure kb:failedOn ?url } }"


class Destination(NamedTuple):
    document: IRI | None = None
    """The document at the URL, or else the first that its redirects lead to."""
    outcome: str | None = None
    """If there is none but the URL was met, what came of it. The URL's page then has its record."""


def destinations(store: Store, routes: Mapping[IRI, Sequence[IRI]]) -> dict[IRI, Destination]:
    urls = {url for route in routes.values() for url in route}
    documents = stored(store, urls)
    outcomes = {row["url"]: "failed" for row in store.select(_FAILED, url=urls - documents)}
    outcomes |= {
        row["url"]: _outcome(row) for row in store.select(rq(__file__, "sparql/outcomes"), url=urls - documents)
    }

    def of(route: Sequence[IRI]) -> Destination:
        if document := next((url for url in route if url in documents), None):
            return Destination(document)
        if len(route) == 1:
            return Destination(outcome=outcomes.get(route[0]))
        if route[-1] in route[:-1]:
            return Destination(outcome="redirects in a circle")
        last = outcomes.get(route[-1])
        return Destination(outcome=f"redirected, then {last}" if last else "redirects out of the store")

    return {url: of(route) for url, route in routes.items()}


def _outcome(capture: Row) -> str:
    if capture["kind"] == "error":
        return f"captured as {capture.get('flaw') or capture.get('status', 'an error')}"
    return "captured, but not readable" if capture["kind"] == "content" else f"captured only as a {capture['kind']}"
