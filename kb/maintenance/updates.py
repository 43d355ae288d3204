"""Carrying out an update's operations, so that they read the whole store and write only to users' graphs."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, QuerySolution, QuerySolutions, Store, Triple

from kb.maintenance.operations import Operation
from kb.results.refusal import Refusal
from kb.store.base import Store as BaseStore
from kb.store.sparql import is_allowed, update_makes_requests
from kb.store.user_graphs import UserGraphs
from ontology.namespaces import PREFIXES, USER_GRAPH

_IRI = r"(?:<[^>]*>|[^\s<>{}]*:[^\s<>{}]*)"
_GRAPH = rf"(?:DEFAULT|(?:GRAPH\s*)??({_IRI}))"


def _form(pattern: str) -> re.Pattern[str]:
    """A pattern for an outline, in which a space stands for any white space or none."""
    return re.compile(pattern.replace(" ", r"\s*"), re.IGNORECASE)


_DATA = _form(r"(INSERT|DELETE) DATA \{\}")
_DELETE_WHERE = _form(r"DELETE WHERE \{\}")
_MODIFY = _form(rf"(?:WITH ({_IRI}) )?(DELETE \{{\}} )?(INSERT \{{\}} )?(USING[\s\S]*)?WHERE \{{\}}")
_USING = _form(rf"USING (NAMED)? ({_IRI})")
_LOAD = _form(rf"LOAD (SILENT)? ({_IRI})(?: INTO GRAPH ({_IRI}))?")
_CREATE = _form(rf"CREATE (SILENT)? GRAPH ({_IRI})")
_REMOVE = _form(rf"(CLEAR|DROP) (SILENT)? (?:(DEFAULT|NAMED|ALL)|GRAPH ({_IRI}))")
_TRANSFER = _form(rf"(ADD|MOVE|COPY) (SILENT)? {_GRAPH} TO {_GRAPH}")

NO_REQUESTS = (
    "SERVICE and LOAD are refused, unless a server was started with --allow-service for the host "
    "and the address is written as a full <IRI>; `kb load` reads a file"
)

Triples = dict[NamedNode, list[Triple]]


class Dataset(NamedTuple):
    """The graphs that a request names by parameters."""

    default: list[str]
    named: list[str]


@dataclass(frozen=True)
class Updater:
    """Applies the operations of one request."""

    store: BaseStore
    graphs: UserGraphs
    dataset: Dataset | None = None
    allowed_hosts: Collection[str] = ()
    """Those that LOAD may fetch from."""
    guard: Callable[[str], None] = lambda query: None

    def apply(self, operation: Operation) -> None:
        outline, blocks = operation.outline, operation.blocks

        def graph(iri: str | None) -> NamedNode:
            return operation.resolve(iri) if iri else NamedNode(USER_GRAPH)

        if form := _DATA.fullmatch(outline):
            change = self.graphs.add if form[1].upper() == "INSERT" else self.graphs.remove
            for name, triples in self._by_graph(_read(operation, f"INSERT DATA {blocks[0]}")).items():
                change(name, triples)
        elif _DELETE_WHERE.fullmatch(outline):
            self._modify(operation, delete=blocks[0])
        elif form := _MODIFY.fullmatch(outline):
            delete, insert = blocks[0] if form[2] else None, blocks[-2] if form[3] else None
            self._modify(operation, delete, insert, within=form[1], using=form[4])
        elif form := _LOAD.fullmatch(outline):
            self._load(graph(form[2]), graph(form[3]), silent=bool(form[1]))
        elif form := _CREATE.fullmatch(outline):
            self._create(graph(form[2]), silent=bool(form[1]))
        elif form := _REMOVE.fullmatch(outline):
            self._remove(form[1].upper(), (form[3] or "").upper(), graph(form[4]), silent=bool(form[2]))
        elif form := _TRANSFER.fullmatch(outline):
            self._transfer(form[1].upper(), graph(form[3]), graph(form[4]), silent=bool(form[2]))
        else:
            raise Refusal(400, "an operation of the update cannot be made out: put spaces around each < that compares")

    def _modify(
        self,
        operation: Operation,
        delete: str | None,
        insert: str | None = None,
        within: str | None = None,
        using: str | None = None,
    ) -> None:
        if self.dataset and (within or using):
            raise Refusal(400, "an update with USING or WITH cannot also have using-graph-uri or using-named-graph-uri")
        dataset = self.dataset
        if using:
            dataset = Dataset([], [])
            for is_named, iri in _USING.findall(using):
                (dataset.named if is_named else dataset.default).append(operation.resolve(iri).value)
        default, named = dataset or ([operation.resolve(within).value] if within else None, None)
        select = f"{operation.prologue}\nSELECT * {operation.blocks[-1]}"
        answer = self.store.query(
            select, default_graphs=default, named_graphs=named, base_iri=operation.base_iri, guard=self.guard
        )
        assert isinstance(answer, QuerySolutions)
        variables = [variable.value for variable in answer.variables]
        deleted, inserted = (_Template(operation, within, block or "{}", variables) for block in (delete, insert))
        solutions = list(answer)
        for template, change in ((deleted, self.graphs.remove), (inserted, self.graphs.add)):
            quads = (quad for solution in solutions for quad in template.instantiate(solution))
            for name, triples in self._by_graph(quads).items():
                change(name, triples)

    def _load(self, source: NamedNode, target: NamedNode, *, silent: bool) -> None:
        self.graphs.writable(target)
        if not is_allowed(source.value, self.allowed_hosts):
            raise Refusal(403, NO_REQUESTS)
        scratch = Store()
        try:
            scratch.update(f"LOAD {source}")
        except (OSError, SyntaxError, RuntimeError, ValueError) as error:
            if not silent:
                raise Refusal(502, f"{source} cannot be loaded: {error}") from None
        else:
            self.graphs.add(target, (quad.triple for quad in scratch))

    def _create(self, graph: NamedNode, *, silent: bool) -> None:
        if self.graphs.exists(self.graphs.writable(graph)) and not silent:
            raise Refusal(409, f"the graph {graph} exists already")
        self.graphs.create(graph)

    def _remove(self, verb: str, scope: str, graph: NamedNode, *, silent: bool) -> None:
        remove = self.graphs.clear if verb == "CLEAR" else self.graphs.drop
        if scope in ("ALL", "NAMED"):
            for name in self.graphs.all():
                if scope == "ALL" or name.value != USER_GRAPH:
                    remove(name)
        elif self._finds(self.graphs.writable(graph), silent=silent):
            remove(graph)

    def _transfer(self, verb: str, source: NamedNode, target: NamedNode, *, silent: bool) -> None:
        self.graphs.writable(target)
        if source == target or not self._finds(source, silent=silent):
            return
        if verb == "MOVE":
            self.graphs.writable(source)
        if verb != "ADD":
            self.graphs.clear(target)
        self.graphs.add(target, self.graphs.triples(source))
        if verb == "MOVE":
            self.graphs.drop(source)

    def _finds(self, graph: NamedNode, *, silent: bool) -> bool:
        exists = self.graphs.exists(graph)
        if not exists and not silent:
            raise Refusal(404, f"there is no graph {graph}: add SILENT to ignore that")
        return exists

    def _by_graph(self, quads: Iterable[Quad]) -> Triples:
        triples: Triples = defaultdict(list)
        for quad in quads:
            if not isinstance(quad.graph_name, BlankNode):
                triples[self.graphs.writable(quad.graph_name)].append(quad.triple)
        return triples


class _Template:
    """The block of a DELETE or INSERT, read by having Oxigraph fill it with an IRI that stands for each variable."""

    def __init__(self, operation: Operation, within: str | None, block: str, variables: list[str]) -> None:
        self._variables = {NamedNode(f"urn:variable:{BlankNode().value}"): name for name in variables}
        names, stand_ins = " ".join(f"?{name}" for name in variables), " ".join(map(str, self._variables))
        start = f"WITH {within}" if within else ""
        self._quads = _read(operation, f"{start} INSERT {block} WHERE {{ VALUES ({names}) {{ ({stand_ins}) }} }}")

    def instantiate(self, solution: QuerySolution) -> list[Quad]:
        """The quads for one solution, less those with an unbound variable or a term out of its place."""
        fresh: dict[BlankNode, BlankNode] = defaultdict(BlankNode)

        def fill(term: Any) -> Any:
            if isinstance(term, Triple):
                return Triple(*map(fill, term))
            if isinstance(term, BlankNode):
                return fresh[term]
            if isinstance(term, Literal) or term not in self._variables:
                return term
            if (value := solution[self._variables[term]]) is None:
                raise TypeError("unbound")
            return value

        quads = []
        for quad in self._quads:
            with suppress(TypeError):
                quads.append(Quad(*map(fill, (quad.subject, quad.predicate, quad.object, quad.graph_name))))
        return quads


def _read(operation: Operation, insertion: str) -> list[Quad]:
    """The quads that an INSERT puts in an empty store."""
    if update_makes_requests(operation.prologue, insertion):
        raise Refusal(403, NO_REQUESTS)
    scratch = Store()
    scratch.update(f"{operation.prologue}\n{insertion}", base_iri=operation.base_iri, prefixes=PREFIXES)
    return list(scratch)
