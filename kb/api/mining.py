"""Running miners and rules."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kb.api.handle import Handle
from kb.results.progress import Progress
from kb.results.reports import MineReport, MinerStatus

if TYPE_CHECKING:
    from miners.base import Miner

Settings = Mapping[str, Mapping[str, Any]] | str | os.PathLike[str]
MINING_SECONDS = 300


class Mining(Handle):
    """Running miners and rules."""

    def mine(
        self,
        *miners: "str | type[Miner]",
        rules: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        settings: Settings | None = None,
        max_seconds: float = MINING_SECONDS,
        retry: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> list[MineReport]:
        """Run miners on the documents that are new or changed, each after those that it needs, and then the rules.

        A miner is a name or a subclass of `kb.Miner`. A rule is a CONSTRUCT file, which the store remembers under the
        file's name. With neither, the default miners and the remembered rules run. `settings` holds each miner's by
        its name, or is a TOML file that does. A document that takes a miner more than `max_seconds`, or on which it
        fails, is logged to the logger `kb`, recorded and skipped, in later runs too unless they `retry`. A whole rule
        has `max_seconds` too.
        """
        from kb.mining.catalogue import Catalogue
        from kb.mining.plan import Plan
        from kb.mining.rules import read_rules
        from kb.workers import open_workers

        catalogue = Catalogue(given_settings(settings), (miner for miner in miners if not isinstance(miner, str)))
        given = read_rules(map(Path, [rules] if isinstance(rules, str | os.PathLike) else rules), catalogue.names)
        names = [miner if isinstance(miner, str) else miner.name for miner in miners]
        with self._writing() as store, closing(open_workers(workers, scheduler)) as pool:
            return Plan(store, catalogue, pool, max_seconds, retry, progress).run(names, given)

    def miners(self, settings: Settings | None = None) -> list[MinerStatus]:
        """The installed miners and the store's rules, with what is pending.

        A miner's settings are those given, or else those with which it last ran.
        """
        from kb.mining.status import statuses

        with self._reading() as store:
            return statuses(store, given_settings(settings))

    def miner_sparql(self, name: str) -> dict[str, str]:
        """The queries and the template of an installed miner, or the text of a stored rule, each by its role."""
        from kb.mining.catalogue import Catalogue
        from kb.mining.status import sparql_of_miner, sparql_of_rule

        catalogue = Catalogue({})
        if name not in catalogue.names:
            with self._reading() as store:
                if found := sparql_of_rule(store, name):
                    return found
        return sparql_of_miner(catalogue.load(name))


def given_settings(settings: Settings | None) -> Mapping[str, Mapping[str, Any]]:
    from kb.mining.catalogue import read_settings

    return read_settings(Path(settings)) if isinstance(settings, str | os.PathLike) else settings or {}
