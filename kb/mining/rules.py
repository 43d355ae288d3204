"""Rules: miners that are one CONSTRUCT file. A rule is run over the whole store, and the differences are committed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pyoxigraph
from pyoxigraph import QueryTriples, RdfFormat

from kb.marks import Registration
from kb.mining.catalogue import check_name
from kb.mining.template import in_graph, stable_lines
from kb.querying import read_query_file
from kb.results.reports import MineReport
from kb.revision import Revision
from kb.runs import Run
from kb.sparql import check_limits, names_dataset
from kb.store.base import Store
from ontology.errors import Error, QueryError
from ontology.namespaces import GRAPH


@dataclass(frozen=True)
class Rule:
    name: str
    text: str

    @property
    def graphs(self) -> set[str]:
        """The names of the `graph:` graphs that it mentions, whose miners run before it."""
        return set(re.findall(r"\bgraph:(\w+(?:[.-]\w+)*)", self.text)) - {self.name}


def read_rules(paths: Iterable[Path], miners: Collection[str]) -> list[Rule]:
    """The rules in the files, each after those whose graphs it mentions."""
    rules: dict[str, Rule] = {}
    for path in dict.fromkeys(paths):
        name = re.sub(r"[^\w.-]+", "-", path.stem).strip("-.")
        check_name(name, str(path))
        if name in miners or name in rules:
            raise Error(f"{path} would write to graph:{name}, which a miner or another rule does: rename the file")
        rules[name] = Rule(name, read_query_file(path))
    try:
        order = TopologicalSorter({name: sorted(rule.graphs & rules.keys()) for name, rule in rules.items()})
        return [rules[name] for name in order.static_order()]
    except CycleError as error:
        raise Error(f"rules need each other in a cycle: {' -> '.join(error.args[1])}") from None


def run_rule(store: Store, rule: Rule) -> MineReport:
    graph = GRAPH + rule.name
    try:
        check_limits(rule.text)
        others = [other for other in store.own_graphs() if other != graph]  # a rule must not feed on its own results
        answer = store.query(rule.text, default_graphs=None if names_dataset(rule.text) else others)
        if not isinstance(answer, QueryTriples):
            raise Error(f"the rule {rule.name} must be a CONSTRUCT query")
        new = _by_subject(stable_lines(answer.serialize(format=RdfFormat.N_TRIPLES) or b"", graph))
    except (QueryError, OSError, RuntimeError) as error:
        raise QueryError(f"the rule {rule.name}: {error}") from None
    stored = pyoxigraph.serialize((quad.triple for quad in store.quads(graph)), format=RdfFormat.N_TRIPLES)
    old = _by_subject(stable_lines(stored or b"", graph))
    changed = {subject for subject in old.keys() | new.keys() if old.get(subject) != new.get(subject)}
    revision = Revision(store)
    revision.register(rule.name, Registration("rule", {}))
    revision.batch.forgotten[graph] |= changed
    revision.kept.update(new)
    revision.add_results(in_graph((line for subject in changed for line in new.get(subject, ())), graph))
    revision.commit(Run(rule.name), total=len(changed))
    return MineReport(rule.name, mined=len(new) if changed else 0, changed=len(changed))


def _by_subject(lines: Iterable[bytes]) -> dict[str, list[bytes]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line[1 : line.index(b">")].decode()].append(line)
    return grouped
