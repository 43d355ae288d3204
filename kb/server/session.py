"""The jobs, as a worker does them."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from pyoxigraph import NamedNode

from kb.maintenance.operations import operations
from kb.maintenance.updates import NO_REQUESTS, Dataset, Updater
from kb.results.refusal import Refusal
from kb.server.jobs import DropGraph, Head, Job, Output, Query, ReadGraph, Task, Update, WriteGraph
from kb.server.negotiation import GRAPH_FORMATS, negotiate
from kb.server.results import send_answer, send_task, send_triples
from kb.server.uploads import uploaded_triples
from kb.store import open_reader, open_writer
from kb.store.base import Store
from kb.store.sparql import makes_requests
from kb.store.user_graphs import UserGraphs
from ontology.namespaces import USER_GRAPH


class Session:
    """Keeps the newest snapshot open between jobs. It holds the writer's lock only for the length of a write."""

    def __init__(self, location: str, allowed_hosts: Collection[str]) -> None:
        self._location = location
        self._allowed_hosts = allowed_hosts
        self._reader: Store | None = None

    def reader(self) -> Store:
        self.release_if_stale()
        if self._reader is None:
            self._reader = open_reader(self._location)
        return self._reader

    def release_if_stale(self) -> None:
        if self._reader and self._reader.is_stale():
            self._reader.close()
            self._reader = None

    def run(self, job: Job, output: Output) -> None:
        match job:
            case Query():
                default, named = _checked(job.dataset) or (None, None)
                answer = self.reader().query(
                    job.text,
                    claims=job.claims,
                    default_graphs=default,
                    named_graphs=named,
                    base_iri=job.base_iri,
                    guard=self._no_requests,
                )
                send_answer(answer, job.accept, output, for_spreadsheets=job.for_spreadsheets)
            case Task():
                send_task(job, self.reader(), output)
            case ReadGraph():
                self._read_graph(job, output)
            case Update():
                output.start(Head(self._update(job)))
            case WriteGraph():
                output.start(Head(self._write_graph(job)))
            case DropGraph():
                output.start(Head(self._drop_graph(job)))

    def _no_requests(self, query: str) -> None:
        if makes_requests(query, self._allowed_hosts):
            raise Refusal(403, NO_REQUESTS)

    def _read_graph(self, job: ReadGraph, output: Output) -> None:
        store = self.reader()
        _require(store, graph_name(job.graph))
        if job.headers_only:
            output.start(Head(200, negotiate(job.accept, GRAPH_FORMATS)[0]))
        else:
            send_triples((quad.triple for quad in store.quads(job.graph)), job.accept, output)

    def _update(self, job: Update) -> int:
        pending = operations(job.text, job.base_iri)
        with self._writing() as (store, graphs):
            updater = Updater(store, graphs, _checked(job.dataset), self._allowed_hosts, self._no_requests)
            for operation in pending:
                updater.apply(operation)
        return 204

    def _write_graph(self, job: WriteGraph) -> int:
        graph = graph_name(job.graph)
        triples = uploaded_triples(job.content_type, job.body, job.base_iri)
        with self._writing() as (_, graphs):
            existed = graphs.exists(graph)
            if job.replace:
                graphs.clear(graph)
            graphs.add(graph, triples)
        return 204 if existed else 201

    def _drop_graph(self, job: DropGraph) -> int:
        with self._writing() as (store, graphs):
            graph = graphs.writable(graph_name(job.graph))
            _require(store, graph)
            graphs.drop(graph)
        return 204

    @contextmanager
    def _writing(self) -> Iterator[tuple[Store, UserGraphs]]:
        with open_writer(self._location) as store, store.transaction() as graphs:
            yield store, graphs


def graph_name(iri: str) -> NamedNode:
    """The graph that a request names."""
    try:
        return NamedNode(iri)
    except ValueError as error:
        raise Refusal(400, f"the graph {iri!r} is not an absolute IRI: {error}") from None


def _checked(dataset: Dataset | None) -> Dataset | None:
    for iri in (*dataset.default, *dataset.named) if dataset else ():
        graph_name(iri)
    return dataset


def _require(store: Store, graph: NamedNode) -> None:
    if graph.value != USER_GRAPH and not store.has_graph(graph.value):
        raise Refusal(404, f"there is no graph {graph}")
