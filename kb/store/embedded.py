"""The embedded store: Oxigraph on disk, with one writer and readers on snapshots."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad

from kb.store import checksums, folder
from kb.store.base import Answer, Batch, Store
from kb.store.loading import load
from kb.store.merges import MergeWatch
from kb.store.merging import names_several_graphs, over_merge
from kb.store.mistakes import explain_syntax_error
from kb.store.planning import with_lookups
from kb.store.sparql import check_limits, names_dataset
from kb.store.spool import Chunk, Spool
from kb.store.user_graphs import UserGraphs
from kb.workers import cores
from ontology.errors import QueryError, StoreError
from ontology.namespaces import CORE_GRAPHS, KB, PREFIXES, RUNS_GRAPH, USER_GRAPH

_MINER_KIND = NamedNode(KB + "minerKind")
_WORTH_MERGING = 3_000_000_000
"""The bytes of a store whose six indexes each pass 512 MB."""


class EmbeddedStore(Store):
    """What a reader and a writer share."""

    oxigraph: pyoxigraph.Store

    def __init__(self, path: Path) -> None:
        self.path = path
        self.location = str(path.absolute())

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
        guard(sparql)
        dataset: dict[str, Any] = {}
        needs_merge = len(default_graphs or ()) > 1
        if default_graphs is not None or named_graphs is not None:
            dataset["default_graph"] = _nodes(default_graphs or ())
            dataset["named_graphs"] = None if named_graphs is None else _nodes(named_graphs)
        elif names_dataset(sparql):  # Oxigraph lets either option override a query's FROM
            needs_merge = names_several_graphs(sparql)
        else:
            union = [*self._union(), *_nodes(more_graphs)]
            dataset = {"use_default_graph_as_union": True} if claims else {"default_graph": union}
            needs_merge = claims or bool(more_graphs) or self._may_repeat_facts()
        if needs_merge and (merged := over_merge(sparql, lateral=True)) != sparql:
            guard(sparql := merged)
        elif (hinted := with_lookups(sparql)) != sparql:
            guard(hinted)
            with suppress(QueryError):  # a mistake is reported at its place in the user's own text
                return self._evaluate(hinted, base_iri=base_iri, **dataset)
        return self._evaluate(sparql, base_iri=base_iri, **dataset)

    def _union(self) -> list[NamedNode]:
        return [
            graph for graph in _nodes((*self.own_graphs(), USER_GRAPH)) if self.oxigraph.contains_named_graph(graph)
        ]

    def _may_repeat_facts(self) -> bool:
        """Our own graphs share no triple, but a rule or a user may write any."""
        rules = self.oxigraph.quads_for_pattern(None, _MINER_KIND, Literal("rule"), NamedNode(RUNS_GRAPH))
        return self.has_graph(USER_GRAPH) or next(rules, None) is not None

    def _evaluate(self, sparql: str, **options: Any) -> Answer:
        # Oxigraph parses each prefix's IRI, which for all of them takes as long as a lookup.
        prefixes = {name: iri for name, iri in PREFIXES.items() if f"{name}:" in sparql}
        try:
            return self.oxigraph.query(sparql, prefixes=prefixes, **options)
        except SyntaxError as error:
            raise QueryError(f"the query is not valid SPARQL: {explain_syntax_error(sparql, error)}") from None
        except (OSError, RuntimeError, ValueError) as error:
            raise QueryError(f"the query failed: {error}") from None

    def graphs(self) -> Iterator[str]:
        for graph in self.oxigraph.named_graphs():
            if isinstance(graph, NamedNode) and next(self.oxigraph.quads_for_pattern(None, None, None, graph), None):
                yield graph.value

    def own_graphs(self) -> list[str]:
        mined = self.oxigraph.quads_for_pattern(None, _MINER_KIND, None, NamedNode(RUNS_GRAPH))
        return [*CORE_GRAPHS, *sorted({quad.subject.value for quad in mined if isinstance(quad.subject, NamedNode)})]

    def quads(self, graph: str, subject: str | None = None) -> Iterator[Quad]:
        return self.oxigraph.quads_for_pattern(NamedNode(subject) if subject else None, None, None, NamedNode(graph))

    def has_graph(self, graph: str) -> bool:
        return self.oxigraph.contains_named_graph(NamedNode(graph))

    def has_users_graph(self, url: str) -> bool:
        return self.has_graph(url) and next(self.quads(url), None) is not None

    def referenced(self, graph: str, targets: Iterable[str], besides: Set[str]) -> set[str]:
        """Stops at a target's first reference, so that a link on every page of a site costs no more than others."""
        name, ignored = NamedNode(graph), set(_nodes(besides))
        find = self.oxigraph.quads_for_pattern
        return {t for t in targets if any(q.subject not in ignored for q in find(None, None, NamedNode(t), name))}

    def _delete(self, batch: Batch) -> None:
        for graph in _nodes(batch.dropped_graphs):
            if self.oxigraph.contains_named_graph(graph):
                self.oxigraph.remove_graph(graph)
        patterns = [(graph, f"<{predicate}>", subjects) for (graph, predicate), subjects in batch.removed_marks.items()]
        patterns += [
            (graph, "?p", subjects)
            for graph, subjects in (*batch.removed_nodes.items(), *batch.removed_subjects.items())
        ]
        for name, predicate, subjects in patterns:
            if subjects:
                quad = f"GRAPH {NamedNode(name)} {{ ?s {predicate} ?o }}"
                values = " ".join(map(str, _nodes(subjects)))
                self.oxigraph.update(f"DELETE {{ {quad} }} WHERE {{ VALUES ?s {{ {values} }} {quad} }}")


class EmbeddedReader(EmbeddedStore):
    """One snapshot, which the writer leaves in place for as long as it is open."""

    snapshot: Path | None
    _lock: folder.Lock | None

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with _failing_as(f"cannot open the store at {path}"):
            folder.check_version(path)
            self.snapshot, self._lock = folder.hold_newest(path) or (None, None)
            self.oxigraph = _read_only(self.snapshot) if self.snapshot else pyoxigraph.Store()
            self._default_graphs = super()._union()

    def _union(self) -> list[NamedNode]:
        return self._default_graphs

    def is_stale(self) -> bool:
        return folder.newest_number(self.location) != (int(self.snapshot.name) if self.snapshot else 0)

    def damaged_files(self) -> list[Path]:
        return checksums.damaged_files(self.snapshot) if self.snapshot else []

    def commit(self, batch: Batch) -> None:
        raise StoreError("the store was opened for reading")

    def close(self) -> None:
        self.oxigraph = pyoxigraph.Store()
        if self._lock:
            self._lock.release()


class EmbeddedWriter(EmbeddedStore):
    """Works on a private copy of the newest snapshot. What it has not published when it closes is gone."""

    def __init__(self, path: Path, *, create: bool) -> None:
        super().__init__(path)
        self._spool: Spool | None = None
        self._merges: MergeWatch | None = None
        with _failing_as(f"cannot open the store at {path} for writing"):
            self._lock = folder.lock_for_writing(path, create=create)
            try:
                snapshot = folder.base_for_writing(path)
                folder.drop_work(path)
                self._start_from(snapshot)
            except BaseException:
                self._lock.release()  # first, so that closing deletes no older snapshot
                self.close()
                raise

    def _start_from(self, snapshot: Path | None) -> None:
        self._work = Path(mkdtemp(prefix="work-", dir=self.path))
        if snapshot:
            folder.link_copy(snapshot, self._work)
        self.oxigraph = pyoxigraph.Store(self._work)

    def size(self) -> int:
        snapshot = folder.newest(self.path)
        return _bytes_in(snapshot) if snapshot else 0

    def spool(self, nquads: bytes) -> Chunk:
        with self._writing():
            self._spool = self._spool or Spool(self._work)
            return self._spool.add(nquads)

    def commit(self, batch: Batch) -> None:
        if not batch:
            return
        was_merging = self._stop_watching()
        with self._writing():
            self._delete(batch)
            # In a new store, a single set of files goes straight to the last level.
            rounds = load(self.oxigraph, [*batch.added, *batch.marks], cores() if folder.newest(self.path) else 1)
        self._drop_spool()
        self.publish()
        if was_merging or rounds > 1:
            self._merges = MergeWatch(self._work, self._publish_merged)

    @contextmanager
    def transaction(self) -> Iterator[UserGraphs]:
        self._stop_watching()
        yield UserGraphs(self.oxigraph)
        self.publish()

    def _publish_merged(self) -> None:
        """A large load leaves many files, through all of which a reader must look until they are merged."""
        with suppress(StoreError):  # the last snapshot holds the same quads
            self.publish()

    def settle(self) -> None:
        if self._merges:
            self._merges.wait()

    def _stop_watching(self) -> bool:
        """Whether merges were still awaited."""
        merges, self._merges = self._merges, None
        return merges is not None and merges.cancel()

    def _drop_spool(self) -> None:
        if self._spool:
            self._spool.close()
        self._spool = None

    def publish(self, *, only_if_smaller: bool = False) -> None:
        """Commit the private copy as it stands."""
        with self._writing():
            snapshot = self.path / "work-snapshot"
            shutil.rmtree(snapshot, ignore_errors=True)  # left by an attempt that failed
            self.oxigraph.backup(snapshot)
            if not only_if_smaller or _bytes_in(snapshot) < self.size():
                folder.publish(self.path, snapshot)

    def rewrite(self) -> None:
        """Copy every quad into new files. Nothing else erases text: Oxigraph keeps each string that it has seen."""
        self._stop_watching()
        size_before, old, old_work = self.size(), self.oxigraph, self._work
        with self._writing():
            self._start_from(None)
            self.oxigraph.bulk_extend(old)
        del old
        shutil.rmtree(old_work)
        self.publish()
        # The loader writes a set of compressed files for each million quads, and the sets repeat each other's strings.
        # Merging them ends that, but leaves an index of under 512 MB uncompressed. So the smaller of the two stays.
        if self.size() > min(size_before, _WORTH_MERGING):
            with self._writing():
                self.oxigraph.optimize()
            self.publish(only_if_smaller=True)

    def _writing(self) -> AbstractContextManager[None]:
        return _failing_as(f"cannot write to the store at {self.path}", "; all that was committed before is safe")

    def close(self) -> None:
        self._stop_watching()
        self._drop_spool()
        self.oxigraph = pyoxigraph.Store()  # Oxigraph closes a database when the last reference to it goes
        if self._lock.release.alive:
            try:
                folder.drop_old_snapshots(self.path)
                folder.drop_work(self.path)
            finally:
                self._lock.release()


def _read_only(snapshot: Path) -> pyoxigraph.Store:
    try:
        return pyoxigraph.Store.read_only(str(snapshot))
    except (OSError, RuntimeError):
        folder.require_whole(snapshot, checksums.damaged_files(snapshot))
        raise


def _bytes_in(snapshot: Path) -> int:
    return sum(file.stat().st_size for file in snapshot.iterdir())


def _nodes(iris: Iterable[str]) -> list[NamedNode]:
    return [NamedNode(iri) for iri in iris]


@contextmanager
def _failing_as(what: str, comfort: str = "") -> Iterator[None]:
    """Oxigraph raises OSError where the disk fails and RuntimeError where a file is corrupt."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        raise StoreError(f"{what}: {error}{comfort}") from None
