"""Removing, checking, copying and compacting."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from kb.api.handle import listed
from kb.api.selecting import Selecting
from kb.reading.selection import Selection, SelectionArguments
from kb.results.progress import Progress
from ontology.errors import Error

if TYPE_CHECKING:
    from kb.results.removal import Removal
    from kb.store.base import Store
    from ontology.values import IRI


class Maintaining(Selecting):
    """Removing, checking, copying and compacting."""

    def remove(
        self,
        *urls: str,
        sites: Iterable[str] = (),
        graphs: Iterable[str] = (),
        confirm: "Callable[[Removal], bool] | None" = None,
        progress: Progress | None = None,
        **selection: Unpack[SelectionArguments],
    ) -> int:
        """Remove documents, by URL, site or selection, with their captures and all that was mined from them.

        A site is a host name, and takes in its subdomains. `graphs` names miners or rules whose results all go.
        A selection by collection or time of capture takes only those captures, and a document that has others stays.
        `confirm` is shown what a selection of more than sites would remove, and nothing goes unless it returns True.
        Returns the number of documents removed. Their text stays in the store's files until `compact`.
        """
        from kb.maintenance.removal import front_page, graphs_to_remove, remove_graph, urls_to_remove

        if site := selection.get("site"):
            selection["site"] = listed(site)
        if collection := selection.get("collection"):
            selection["collection"] = listed(collection)
        _refuse_blanks(selection)
        hosts = [*listed(sites), *(selection.get("site") or ())]
        if Selection.of({**selection, "site": None}):
            if urls or listed(graphs):
                raise Error("nothing was removed: give URLs and graphs, or a selection, but not both")
            selection["site"] = list(map(front_page, hosts))
            return self._remove_selection(selection, confirm, progress)
        with self._writing() as store:
            doomed = urls_to_remove(store, urls, hosts)
            for miner in graphs_to_remove(store, listed(graphs)):
                remove_graph(store, miner)
            return self._remove_urls(store, doomed, progress)

    def _remove_selection(
        self, selection: SelectionArguments, confirm: "Callable[[Removal], bool] | None", progress: Progress | None
    ) -> int:
        from kb.ingesting.options import Options
        from kb.ingesting.runner import Ingestion
        from kb.maintenance.removal import plan_removal
        from miners.shared.documents import all_documents

        with self._writing() as store:
            plan = plan_removal(self._selected(store, selection, progress))
            if not plan.captures or (confirm and not confirm(plan)):
                return 0
            count = self._remove_urls(store, plan.urls, progress)
            if plan.single_captures:
                Ingestion(store, Options(workers=1)).remove_captures(plan.single_captures)
                count += len(set(plan.kept).difference(all_documents(store)))
            return count

    def _remove_urls(self, store: "Store", urls: "Sequence[IRI]", progress: Progress | None) -> int:
        from ingest.crawl import forget
        from kb.maintenance.removal import remove

        if self._folder("crawl").exists():
            forget(self._folder("crawl"), urls)
        return remove(store, urls, progress)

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


def _refuse_blanks(selection: SelectionArguments) -> None:
    """An empty value, as an unset shell variable gives, is no condition, and so would widen what goes."""
    for name, value in selection.items():
        values = value if isinstance(value, list | tuple | set) else [value]
        if not values or not all(str(one).strip() for one in values):
            raise Error(f"nothing was removed: the selection's {name} is empty")
