"""The one interface through which the product reads and writes a store, embedded or remote."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from pyoxigraph import NamedNode, Quad, QueryBoolean, QuerySolutions, QueryTriples

from kb.store.spool import Chunk
from kb.store.user_graphs import UserGraphs
from ontology.errors import QueryError, StoreError
from ontology.namespaces import OWN, USER_GRAPH
from ontology.values import IRI, Row, fill, from_term

FORMAT_VERSION = 2

Answer = QuerySolutions | QueryBoolean | QueryTriples

_PAGES = "SELECT ?url { VALUES ?url {} GRAPH graph:parser { ?url kb:digest ?digest } }"
_REFERRERS = "SELECT ?target ?subject { VALUES ?target {} GRAPH ?graph { ?subject ?p ?target } }"


@dataclass
class Batch:
    """Changes that are committed together.

    A store without transactions applies the fields in this order. The quads that mark a piece of work as done are
    removed first and added last, so that work cut short is done again.
    """

    removed_marks: defaultdict[tuple[str, str], set[str]] = field(default_factory=lambda: defaultdict(set))
    """By graph and predicate, the subjects that lose their values of that predicate."""
    dropped_graphs: set[str] = field(default_factory=set)
    removed_nodes: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By graph, the nodes and places that lose all their triples because their last reference goes."""
    removed_subjects: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By graph, the subjects that lose all their triples."""
    added: list[Chunk] = field(default_factory=list)
    """N-Quads, one a line, whose blank nodes keep their labels."""
    marks: list[bytes] = field(default_factory=list)
    """The N-Quads that mark work as done."""

    def __bool__(self) -> bool:
        deletions = (*self.removed_marks.values(), *self.removed_nodes.values(), *self.removed_subjects.values())
        return bool(self.dropped_graphs) or any(deletions) or any(self.added) or any(self.marks)


def on_graph(query: str, graph: str) -> str:
    """The query with `?graph` spelt out. With a second VALUES block in its place, Oxigraph would scan the store."""
    return query.replace("?graph", str(NamedNode(graph)))


def rows(solutions: QuerySolutions) -> Iterator[Row]:
    """Solutions as Python values by variable name, without the variables that are unbound."""
    names = [variable.value for variable in solutions.variables]
    for solution in solutions:
        yield {name: from_term(term) for name, term in zip(names, solution, strict=True) if term is not None}


class Store(ABC):
    """An open store. A reader sees one committed state for as long as it is open, and a writer its own commits."""

    location: str
    """The folder or URL, from which another process can open a reader."""

    @abstractmethod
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
        """Run any query, with the usual prefixes declared.

        One that names no dataset sees the merge of the `graph:` graphs, of `more_graphs`, and with `claims` of
        the pages' graphs. A dataset given here takes the place of the query's own, as in the SPARQL Protocol. `guard`
        sees each text before it runs, a rewritten one too, and may raise.
        """

    def select(self, query: str, /, **values: Iterable[object]) -> Iterator[Row]:
        """The rows of a SELECT as Python values. `doc=[...]` fills the query's empty block `VALUES ?doc {}`."""
        answer = self.query(fill(query, values) if values else query)
        if not isinstance(answer, QuerySolutions):
            raise QueryError("a SELECT query was expected")
        return rows(answer)

    @abstractmethod
    def graphs(self) -> Iterator[str]:
        """The IRI of every named graph that holds anything."""

    @abstractmethod
    def own_graphs(self) -> list[str]:
        """The IRIs of the `graph:` graphs: the core ones, and each that has a `kb:minerKind` in `graph:runs`."""

    def user_graphs(self) -> list[str]:
        """The IRIs of the named graphs that are neither ours nor a page's."""
        others = {graph for graph in self.graphs() if not graph.lower().startswith(OWN)} - {USER_GRAPH}
        return sorted(others - {row["url"] for row in self.select(_PAGES, url=map(IRI, others))})

    def referenced(self, graph: str, targets: Iterable[str], besides: Set[str]) -> set[str]:
        """The targets that are the object of a triple in the graph whose subject is not in `besides`."""
        rows = self.select(on_graph(_REFERRERS, graph), target=map(IRI, targets))
        return {row["target"] for row in rows if row["subject"] not in besides}

    @abstractmethod
    def quads(self, graph: str, subject: str | None = None) -> Iterator[Quad]:
        """The quads of a graph, or of one subject in it, streamed."""

    def has_graph(self, graph: str) -> bool:
        """Whether a named graph exists. Only some stores keep an empty one."""
        return next(self.quads(graph), None) is not None

    def is_stale(self) -> bool:
        """Whether there is a newer commit than the one that this reader sees."""
        return False

    def has_users_graph(self, url: str) -> bool:
        """Whether a URL that is no document yet names a graph that holds anything. A server is not asked."""
        return False

    def damaged_files(self) -> list[Path]:
        """The store's files that are not as they were committed. A server looks after its own."""
        return []

    def size(self) -> int:
        """The bytes that the last commit takes on this machine's disk."""
        return 0

    def spool(self, nquads: bytes) -> Chunk:
        """Keep quads for the next commit and no longer, on disk if this store gains from large commits."""
        return nquads

    @abstractmethod
    def commit(self, batch: Batch) -> None:
        """Apply a batch and make it visible to readers. Only a writer may."""

    def transaction(self) -> AbstractContextManager[UserGraphs]:
        """Changes to users' graphs, which this writer's queries see at once, committed if the block ends well."""
        raise StoreError(f"cannot update the store at {self.location} from here: send the update to its server")

    def settle(self) -> None:  # noqa: B027
        """Wait until what was committed is as quick to read as it will get."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the store."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
