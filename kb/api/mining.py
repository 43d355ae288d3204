"""Running miners and rules."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb.api.handle import Handle
from kb.progress import Progress
from kb.results.reports import MineReport, MinerStatus

if TYPE_CHECKING:
    from miners.base import Miner

Settings = Mapping[str, Mapping[str, Any]] | str | os.PathLike[str]


class Mining(Handle):
    """Running miners and rules."""

    def mine(
        self,
        *miners: "str | type[Miner]",
        rules: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        settings: Settings | None = None,
        max_seconds: float = 300,
        retry: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> list[MineReport]:
        """Run miners on the documents that are new or changed, each after those that it needs, and then the rules.

        A miner is a name or a subclass of `kb.Miner`; a rule is a CONSTRUCT file. With neither, the default miners
        run. `settings` holds each miner's by its name, or is a TOML file that does. A document that takes a miner
        more than `max_seconds`, or on which it fails, is logged to the logger `kb`, recorded and skipped, in later runs
        too unless they `retry`.
        """
        from kb.mining.catalogue import DEFAULT_MINERS, Catalogue
        from kb.mining.pending import find_backlog
        from kb.mining.rules import read_rules, run_rule
        from kb.mining.runner import MinerRun
        from kb.mining.status import warn_of_lapsed_settings
        from kb.workers import open_workers
        from miners.shared.documents import all_documents

        given = _read(settings)
        catalogue = Catalogue(given, (miner for miner in miners if not isinstance(miner, str)))
        files = [rules] if isinstance(rules, str | os.PathLike) else rules
        ordered_rules = read_rules(map(Path, files), catalogue.names)
        names = [miner if isinstance(miner, str) else miner.name for miner in miners]
        names += (name for rule in ordered_rules for name in sorted(rule.graphs) if name in catalogue.names)
        plan = [
            catalogue.create(name) for name in catalogue.in_order(names if miners or ordered_rules else DEFAULT_MINERS)
        ]
        reports = []
        with self._writing() as store, closing(open_workers(workers, scheduler)) as pool:
            documents = all_documents(store)
            warn_of_lapsed_settings(store, plan, given)
            for miner in plan:
                backlog = find_backlog(store, miner, catalogue.needs_of(miner.name), documents, retry=retry)
                reports.append(MinerRun(store, miner, pool, max_seconds, progress).run(backlog))
            reports += (run_rule(store, rule) for rule in ordered_rules)
        return reports

    def miners(self, settings: Settings | None = None) -> list[MinerStatus]:
        """The installed miners and the store's rules, with what is pending.

        A miner's settings are those given, or else those with which it last ran.
        """
        from kb.mining.status import statuses

        with self._reading() as store:
            return statuses(store, _read(settings))


def _read(settings: Settings | None) -> Mapping[str, Mapping[str, Any]]:
    from kb.mining.catalogue import read_settings

    return read_settings(Path(settings)) if isinstance(settings, str | os.PathLike) else settings or {}
