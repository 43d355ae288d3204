"""Rules: miners that are one CONSTRUCT, which the store remembers and runs over all that it holds."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyoxigraph
from pyoxigraph import QueryTriples, RdfFormat

from kb.commit.marks import Registration, registered_miners
from kb.commit.revision import Revision
from kb.commit.runs import Run
from kb.mining.catalogue import check_name
from kb.mining.order import in_order
from kb.mining.template import in_graph, stable_lines
from kb.reading.querying import evaluating, read_query_file
from kb.results.reports import MineReport
from kb.store import open_reader
from kb.store.base import Store
from kb.store.sparql import TOKEN, check_limits, makes_requests, names_dataset
from kb.workers import Workers
from ontology.errors import DocumentError, Error, QueryError
from ontology.namespaces import GRAPH

NO_TEXT = "the store does not have this rule's text: give it once more with `kb mine --rule FILE`"


@dataclass(frozen=True)
class Rule:
    name: str
    text: str
    """Empty for a rule that ran under a release which did not keep it."""
    is_stored: bool = False

    @property
    def graphs(self) -> list[str]:
        """The names of the `graph:` graphs that it mentions, whose miners and rules run before it."""
        code = TOKEN.sub(lambda token: "" if token.lastgroup == "comment" else token[0], self.text)
        return sorted(set(re.findall(r"\bgraph:(\w+(?:[.-]\w+)*)", code)) - {self.name})


def read_rules(paths: Iterable[Path], miners: Collection[str]) -> dict[str, Rule]:
    """The rules in the files, each named after its file."""
    rules: dict[str, Rule] = {}
    for path in dict.fromkeys(paths):
        name = re.sub(r"[^\w.-]+", "-", path.stem).strip("-.")
        check_name(name, str(path))
        if name in miners or name in rules:
            raise Error(f"{path} would write to graph:{name}, which a miner or another rule does: rename the file")
        rules[name] = Rule(name, read_query_file(path))
    return rules


def stored_rules(store: Store) -> dict[str, Rule]:
    """The rules that have run on this store and have not been removed."""
    return {
        name: Rule(name, settings.get("query", ""), is_stored=True)
        for name, (kind, settings) in sorted(registered_miners(store).items())
        if kind == "rule"
    }


def rules_in_order(names: Iterable[str], rules: Mapping[str, Rule]) -> list[Rule]:
    """The named rules, each after those whose graphs it mentions."""
    order = in_order(names, lambda name: [graph for graph in rules[name].graphs if graph in rules], "rules")
    return [rules[name] for name in order]


def run_rules(store: Store, rules: Sequence[Rule], workers: Workers, seconds: float) -> list[MineReport]:
    """Run the rules, and again while one changes what another may read through the default graph."""
    reports = {rule.name: MineReport(rule.name) for rule in rules}
    for _ in rules:  # a chain settles in this many rounds, and rules that feed each other might never
        latest = [_run_rule(store, rule, workers, seconds) for rule in rules if not reports[rule.name].failed]
        for report in (report for report in latest if report.changed or report.failed):
            reports[report.miner] = replace(report, changed=max(report.changed, reports[report.miner].changed))
        if not any(report.changed for report in latest[1:]):  # all the others saw what the first one changed
            break
    return list(reports.values())


def _run_rule(store: Store, rule: Rule, workers: Workers, seconds: float) -> MineReport:
    """A rule that fails keeps its results. That is an error if it was just given, and a recorded failure if stored."""
    revision, run = Revision(store), Run(rule.name)
    try:
        triples = workers.submit(_construct, (store.location, rule), seconds).result()
    except (QueryError, DocumentError) as error:
        if not rule.is_stored:
            raise QueryError(f"the rule {rule.name}: {error}") from None
        cause, detail = (error.cause, error.detail) if isinstance(error, DocumentError) else ("not run", str(error))
        run.fail(f"graph:{rule.name}", cause, detail)
        revision.commit(run, total=0)
        return MineReport(rule.name, failed=1, note=detail)
    graph = GRAPH + rule.name
    new = _by_subject(stable_lines(triples, graph))
    stored = pyoxigraph.serialize((quad.triple for quad in store.quads(graph)), format=RdfFormat.N_TRIPLES)
    old = _by_subject(stable_lines(stored or b"", graph))
    changed = {subject for subject in old.keys() | new.keys() if old.get(subject) != new.get(subject)}
    revision.register(rule.name, Registration("rule", {"query": rule.text}))
    revision.batch.removed_subjects[graph] |= changed
    revision.kept.update(new)
    revision.add_results(in_graph((line for subject in changed for line in new.get(subject, ())), graph))
    revision.commit(run, total=len(changed))
    return MineReport(rule.name, mined=len(new) if changed else 0, changed=len(changed))


def _construct(task: tuple[str, Rule]) -> bytes:
    """A rule's results as N-Triples. It runs in a worker, because only the end of its process stops a query."""
    location, rule = task
    if rule.is_stored and not rule.text:
        raise QueryError(NO_TEXT)
    check_limits(rule.text)
    if makes_requests(rule.text):
        raise QueryError("a rule may not use SERVICE, since every later `kb mine` would make its requests")
    with open_reader(location) as store, evaluating():
        others = [graph for graph in store.own_graphs() if graph != GRAPH + rule.name]  # or it would feed on itself
        answer = store.query(rule.text, default_graphs=None if names_dataset(rule.text) else others)
        if not isinstance(answer, QueryTriples):
            raise QueryError("it must be a CONSTRUCT query")
        return answer.serialize(format=RdfFormat.N_TRIPLES) or b""


def _by_subject(lines: Iterable[bytes]) -> dict[str, list[bytes]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line[1 : line.index(b">")].decode()].append(line)
    return grouped
