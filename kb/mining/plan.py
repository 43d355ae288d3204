"""Which miners and rules one `kb mine` runs, and in what order."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from kb.commit.marks import registered_miners
from kb.mining.catalogue import DEFAULT_MINERS, Catalogue
from kb.mining.pending import Ledger
from kb.mining.rules import Rule, rules_in_order, run_rules, stored_rules
from kb.mining.runner import MinerRun
from kb.mining.status import warn_of_lapsed_settings
from kb.results.progress import Progress
from kb.results.reports import MineReport
from kb.store.base import Store
from kb.workers import Workers, open_workers
from miners.base import Miner
from ontology.errors import Error


@dataclass
class Plan:
    store: Store
    catalogue: Catalogue
    workers: Workers
    seconds: float
    retry: bool
    progress: Progress | None

    def run(self, names: Sequence[str], given: Mapping[str, Rule]) -> list[MineReport]:
        """Run the named miners and rules and the given rules. With none, run the default miners and stored rules."""
        known = {**stored_rules(self.store), **given}
        of_rules = [name for name in names if name in known and name not in self.catalogue.names] + list(given)
        of_miners = [name for name in names if name not in of_rules]
        if not (names or given):
            of_miners, of_rules = list(DEFAULT_MINERS), list(known)
        rules = rules_in_order(of_rules, known)
        asked = of_miners + self._read_by(list(given.values()))
        miners = [self.catalogue.create(name) for name in self.catalogue.in_order(asked)]
        warn_of_lapsed_settings(self.store, miners, self.catalogue.settings)
        reports = {miner.name: self._run_miner(miner) for miner in miners}
        for name in self._read_by(rules):
            self._keep_current(name, reports)
        with closing(open_workers(1)) as local:  # those of a cluster cannot open the store
            workers = self.workers if self.workers.can_open_store else local
            return [*reports.values(), *run_rules(self.store, rules, workers, self.seconds)]

    def _read_by(self, rules: Sequence[Rule]) -> list[str]:
        return [name for rule in rules for name in rule.graphs if name in self.catalogue.names]

    def _keep_current(self, wanted: str, reports: dict[str, MineReport]) -> None:
        """Run a miner that only a stored rule asks for, with its last settings. If it cannot run, the rest go on."""
        last = {name: settings for name, (_, settings) in registered_miners(self.store).items()}
        try:
            for name in self.catalogue.in_order([wanted]):
                if name not in reports:
                    reports[name] = self._run_miner(self.catalogue.create(name, last.get(name)))
        except Error as error:
            logging.getLogger("kb").warning("a rule reads graph:%s, which is not up to date: %s", wanted, error)

    def _run_miner(self, miner: Miner) -> MineReport:
        ledger = Ledger.of(self.store, miner, self.catalogue.needs_of(miner.name))
        return MinerRun(ledger, self.workers, self.seconds, self.progress).run(ledger.backlog(retry=self.retry))
