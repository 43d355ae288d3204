"""The store's interface, on a server."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from pyoxigraph import BlankNode, NamedNode, Quad

from kb.store.base import Answer, Batch, Store, on_graph
from kb.store.merging import names_several_graphs, over_merge
from kb.store.remote.answers import answer, keywords, solutions
from kb.store.remote.endpoint import Parameters
from kb.store.remote.journal import DROP_JOURNAL, has_journal, read_journal, write_journal
from kb.store.remote.json_results import Terms
from kb.store.remote.lease import Lease
from kb.store.remote.server import Server
from kb.store.remote.updates import in_groups, updates
from kb.store.sparql import check_limits, names_dataset
from miners.shared.documents import all_documents
from ontology.errors import QueryError, StoreError
from ontology.namespaces import CORE_GRAPHS, USER_GRAPH
from ontology.values import IRI, Row, fill, from_term

_MINED = "SELECT ?graph { GRAPH graph:runs { ?graph kb:minerKind ?kind } }"
_REPEATING = f"""SELECT ?s {{ {{ GRAPH graph:runs {{ ?s kb:minerKind "rule" }} }}
    UNION {{ GRAPH <{USER_GRAPH}> {{ ?s ?p ?o }} }} }} LIMIT 1"""
"""Our own graphs share no triple, but a rule or a user may write any."""
_ANY = "SELECT ?s { GRAPH ?graph { ?s ?p ?o } } LIMIT 1"
_FILLED = "SELECT DISTINCT ?graph { VALUES ?graph {} GRAPH ?graph { ?s ?p ?o } }"
_SUBJECTS = "SELECT DISTINCT ?s { GRAPH ?graph { ?s ?p ?o } }"
_TRIPLES = "SELECT ?s ?p ?o { VALUES ?s {} GRAPH ?graph { ?s ?p ?o } }"
_ALL_TRIPLES = "SELECT ?s ?p ?o { GRAPH ?graph { ?s ?p ?o } }"

_FIRST_BLOCK = re.compile(r"VALUES\s+\?(\w+)\s*\{\s*\}")
_ACROSS_ROWS = {"LIMIT", "OFFSET", "ORDER", "GROUP", "COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT"}
_GRAPH_NAME = re.compile(r'(?<![?$:])\b(?i:GRAPH)\b(?!:|\s*graph:)\s*(?:<(\w[-+.\w]*:[^\s<>"]*)>)?')
"""Where a query names a graph other than as `graph:NAME`, and the IRI if it is written in full."""


class RemoteStore(Store):
    """It has no snapshots, so a reader sees a commit arrive."""

    def __init__(self, url: str, *, writable: bool) -> None:
        self.location = url
        self._server = Server(url)
        self._lease = Lease(Server(url)) if writable else None  # its thread needs a client of its own
        if self._lease:
            self._server.before_update = self._lease.confirm
            try:
                self._finish_earlier_commit()
            except BaseException:
                self.close()
                raise

    def _finish_earlier_commit(self) -> None:
        if has_journal(self._server):
            try:
                self._apply(updates(read_journal(self._server), guarded=self._server.alters_terms))
            except StoreError as error:
                raise StoreError(
                    f"cannot finish an earlier commit: {error} (to give it up, send the server `{DROP_JOURNAL}`)"
                ) from None

    def query(
        self,
        sparql: str,
        *,
        claims: bool = False,
        more_graphs: Sequence[str] = (),
        default_graphs: Sequence[str] | None = None,
        named_graphs: Sequence[str] | None = None,
        base_iri: str | None = None,
        guard: Callable[[str], None] = lambda text: None,
    ) -> Answer:
        check_limits(sparql)
        guard(sparql := f"BASE {NamedNode(base_iri)} {sparql}" if base_iri else sparql)
        dataset = self._dataset(sparql, claims, default_graphs, named_graphs)
        if dataset and default_graphs is None:
            dataset += [("default-graph-uri", iri) for iri in more_graphs]
        if default_graphs is not None:
            needs_merge = len(default_graphs) > 1
        else:
            needs_merge = (
                claims or bool(more_graphs) or any(self.select(_REPEATING)) if dataset else names_several_graphs(sparql)
            )
        if needs_merge:
            guard(sparql := over_merge(sparql, lateral=False))
        return answer(self._server, sparql, dataset, self._server.restored)

    def _dataset(
        self, query: str, claims: bool = False, default: Sequence[str] | None = None, named: Sequence[str] | None = None
    ) -> Parameters:
        """The protocol cannot say "all named graphs" beside a default graph, so pages' graphs are listed if need be."""
        if default is None and names_dataset(query):
            return []
        own = [*self.own_graphs(), USER_GRAPH]
        has_graph = "GRAPH" in keywords(query)
        written = _GRAPH_NAME.findall(query) if has_graph else []
        pages = self._page_graphs() if claims or "" in written else []
        if default is None:
            default = own + pages if claims else own
        if named is None:
            named = list(dict.fromkeys(filter(None, own + pages + written if has_graph else ())))
        return [("default-graph-uri", iri) for iri in default] + [("named-graph-uri", iri) for iri in named]

    def select(self, query: str, /, **values: Iterable[object]) -> Iterator[Row]:
        return (
            {name: from_term(term) for name, term in zip(names, row, strict=True) if term is not None}
            for names, row in self._select(query, {name: list(given) for name, given in values.items()})
        )

    def _select(self, query: str, values: dict[str, list[object]]) -> Iterator[tuple[list[str], Terms]]:
        words = keywords(query)
        if words[:1] != ["SELECT"]:
            raise QueryError("a SELECT query was expected")
        dataset = [] if "GRAPH" in words else self._dataset(query)
        seen: set[Terms] = set()
        for text in _in_parts(query, words, values):
            names, rows = solutions(self._server, text, dataset)
            for row in rows:
                if words[1:2] == ["DISTINCT"] and values:
                    if row in seen:
                        continue
                    seen.add(row)
                yield names, tuple(map(self._server.restored, row))

    def graphs(self) -> Iterator[str]:
        """Only the knowledge base's graphs: a server has others, such as Virtuoso's about itself."""
        own = (graph for graph in (*self.own_graphs(), USER_GRAPH) if any(self.select(on_graph(_ANY, graph))))
        return chain(own, self._page_graphs())

    def _page_graphs(self) -> list[str]:
        return [row["graph"] for row in self.select(_FILLED, graph=all_documents(self))]

    def own_graphs(self) -> list[str]:
        return [*CORE_GRAPHS, *sorted({row["graph"] for row in self.select(_MINED)})]

    def quads(self, graph: str, subject: str | None = None) -> Iterator[Quad]:
        """Subject by subject, since a server that caps results would sort the whole graph for each page of it."""
        subjects: list[object] = [IRI(subject)] if subject else []
        if not subject:
            subjects += (term for (term,) in solutions(self._server, on_graph(_SUBJECTS, graph), [])[1])
        if any(isinstance(term, BlankNode) for term in subjects):  # another client's, which no query can name
            rows = self._select(on_graph(_ALL_TRIPLES, graph), {})
        else:
            rows = self._select(on_graph(_TRIPLES, graph), {"s": subjects})
        name = NamedNode(graph)
        return (Quad(s, p, o, name) for _, (s, p, o) in rows)

    def commit(self, batch: Batch) -> None:
        if not self._lease:
            raise StoreError("the store was opened for reading")
        requests = updates(batch, guarded=self._server.alters_terms)
        first = list(islice(requests, 2))
        if len(first) == 1:
            self._server.update(first[0])
        elif first:
            write_journal(self._server, batch)
            self._apply(chain(first, requests))

    def _apply(self, requests: Iterable[str]) -> None:
        for request in chain(requests, [DROP_JOURNAL]):
            self._server.update(request)

    def close(self) -> None:
        lease, self._lease = self._lease, None
        if lease:
            lease.release()


def _in_parts(query: str, words: list[str], values: dict[str, list[object]]) -> Iterator[str]:
    """The query with its values, as several with some of its first block's each, if their rows add up to its own."""
    block = _FIRST_BLOCK.search(query)
    name = block[1] if block else ""
    is_grouped = re.search(rf"GROUP BY \?{name}\s*\Z", query) and words.count("SELECT") == 1
    if name not in values or (_ACROSS_ROWS.intersection(words) and not is_grouped):
        yield fill(query, values)
    else:
        for some in in_groups(values[name]):
            yield fill(query, {**values, name: some})
