"""Search and statistics."""

from typing import TYPE_CHECKING, Unpack

from kb.api.selecting import Selecting
from kb.reading.selection import Selection, SelectionArguments
from kb.results.progress import Progress

if TYPE_CHECKING:
    from kb.export.tables import Table
    from kb.results.search import SearchResults


class Searching(Selecting):
    """Search and statistics."""

    def search(
        self,
        words: str = "",
        *,
        limit: int = 10,
        offset: int = 0,
        copies: bool = False,
        counts: bool = False,
        progress: Progress | None = None,
        **selection: Unpack[SelectionArguments],
    ) -> "SearchResults":
        """Find the documents of a selection that have the words. With no words, the selection alone decides.

        Any text is valid as `words`; "quotes" make a phrase and -word excludes. `copies` lists each copy of a document
        as a hit of its own, and `counts` adds the numbers of hits by place, language, type, year, site, collection
        and month of capture. The index is first brought up to date with the store.

        A selection is any of `collection` and `site` (one or several), `place` (a name, code or IRI), `near` (a
        latitude and a longitude) with `km`, `language`, `media_type`, `year` (of issue), `captured` (a year, month,
        day or "FROM..UNTIL") and `matching` (words).
        """
        from kb.search.filters import Search
        from kb.search.retrieval import check_paging, find

        check_paging(limit, offset)
        search = Search(words, Selection.of(selection), copies)
        return self._index(progress).use(lambda index: find(index, search, limit=limit, offset=offset, counts=counts))

    def update_index(self, *, rebuild: bool = False, progress: Progress | None = None) -> int:
        """Bring the search index up to date now, or build it anew, and return the number of its entries."""
        return self._index(progress).use(lambda index: index.searcher.num_docs, rebuild=rebuild)

    def stats(
        self, *, heuristics: bool = False, progress: Progress | None = None, **selection: Unpack[SelectionArguments]
    ) -> "list[Table]":
        """Tables that characterise a selection of documents, or with `heuristics` those of the cues to a media type.

        Each has a `title`, `columns` and `rows`. It reads every selected document's text.
        """
        with self._reading() as store:
            selected = self._selected(store, selection, progress)
            if heuristics:
                from kb.stats.heuristics import tables

                return tables(selected)
            from kb.stats.characterisation import characterise

            return characterise(selected, progress or (lambda line: None))
