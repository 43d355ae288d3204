"""Removing, checking, copying and compacting."""

import os
from collections.abc import Iterable
from pathlib import Path

from kb.api.handle import Handle, listed
from kb.results.progress import Progress


class Maintaining(Handle):
    """Removing, checking, copying and compacting."""

    def remove(
        self, *urls: str, sites: Iterable[str] = (), graphs: Iterable[str] = (), progress: Progress | None = None
    ) -> int:
        """Remove documents, by URL or by site, with their captures and all that was mined from them.

        A site is a host name, and takes in its subdomains. `graphs` names miners or rules whose results all go.
        Returns the number of documents removed. Their text stays in the store's files until `compact`.
        """
        from ingest.crawl import forget
        from kb.maintenance.removal import graphs_to_remove, remove, remove_graph, urls_to_remove

        with self._writing() as store:
            doomed = urls_to_remove(store, urls, listed(sites))
            for miner in graphs_to_remove(store, listed(graphs)):
                remove_graph(store, miner)
            if self._folder("crawl").exists():
                forget(self._folder("crawl"), doomed)
            return remove(store, doomed, progress)

    def check(self) -> list[str]:
        """Read the whole store, and return a line for each kind of damage. A sound store gives none."""
        from kb.maintenance.checking import problems
        from kb.store.folder import DamagedError

        try:
            with self._reading() as store:
                return problems(store)
        except DamagedError as error:
            return [str(error)]

    def backup(self, target: str | os.PathLike[str]) -> None:
        """Copy the newest commit to a new folder, even during a write. The copy is a store: use it, or copy it back."""
        from kb.maintenance.backup import copy_store

        copy_store(self._local("back up"), Path(target))

    def compact(self) -> None:
        """Rewrite the store's files. Afterwards none of them holds anything that was removed or replaced."""
        from kb.maintenance.compaction import compact

        compact(self._local("compact"))
