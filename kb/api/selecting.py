"""The selection, for the methods that take one."""

from typing import TYPE_CHECKING

from kb.api.handle import Handle
from kb.reading.selection import Selection, SelectionArguments
from kb.results.progress import Progress

if TYPE_CHECKING:
    from kb.reading.selected import Selected
    from kb.search.syncing import SyncedIndex
    from kb.store.base import Store


class Selecting(Handle):
    """Finds what a selection takes. Only one with words needs the search index."""

    def _index(self, progress: Progress | None) -> "SyncedIndex":
        from kb.search.syncing import SyncedIndex

        return SyncedIndex(self._location, self._folder("search"), progress)

    def _selected(self, store: "Store", arguments: SelectionArguments, progress: Progress | None = None) -> "Selected":
        from kb.reading.selected import Selected

        selection = Selection.of(arguments)
        if not selection.matching:
            return Selected(store, selection)
        from kb.search.retrieval import matches

        return Selected(store, selection, self._index(progress).use(lambda index: matches(index, selection.matching)))
