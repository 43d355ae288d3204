"""Search and statistics."""

from typing import TYPE_CHECKING

from kb.api.handle import Handle
from kb.results.progress import Progress

if TYPE_CHECKING:
    from kb.export.tables import Table
    from kb.results.search import SearchResults


class Searching(Handle):
    """Search and statistics."""

    def search(
        self,
        words: str = "",
        *,
        place: str | None = None,
        near: tuple[float, float] | None = None,
        km: float | None = None,
        language: str | None = None,
        media_type: str | None = None,
        site: str | None = None,
        year: int | None = None,
        limit: int = 10,
        offset: int = 0,
        copies: bool = False,
        counts: bool = False,
        progress: Progress | None = None,
    ) -> "SearchResults":
        """Find the documents that have the words and pass the filters. With no words, the filters alone decide.

        Any text is valid as `words`; "quotes" make a phrase and -word excludes. `place` is a name, code or IRI, and
        takes in every place within it. `near` is a latitude and a longitude, and `km` the distance from it (50 unless
        given). `copies` lists each copy of a document as a hit of its own, and `counts` adds the numbers of matching
        documents by place, language, type, year and site. The index is first brought up to date with the store.
        """
        from kb.search.filters import Filters
        from kb.search.retrieval import check_paging, find
        from kb.search.syncing import SyncedIndex

        check_paging(limit, offset)
        filters = Filters(place, near, km, language, media_type, site, year)
        return SyncedIndex(self._location, self._folder("search"), progress).use(
            lambda index: find(index, words, filters, limit=limit, offset=offset, copies=copies, counts=counts)
        )

    def update_index(self, *, rebuild: bool = False, progress: Progress | None = None) -> int:
        """Bring the search index up to date now, or build it anew, and return the number of its documents."""
        from kb.search.syncing import SyncedIndex

        synced = SyncedIndex(self._location, self._folder("search"), progress)
        return synced.use(lambda index: index.searcher.num_docs, rebuild=rebuild)

    def stats(self, *, heuristics: bool = False, progress: Progress | None = None) -> "list[Table]":
        """Tables that characterise the collection, or with `heuristics` those of the cues to a media type.

        Each has a `title`, `columns` and `rows`. It reads every document's text.
        """
        with self._reading() as store:
            if heuristics:
                from kb.stats.heuristics import tables

                return tables(store)
            from kb.stats.characterisation import characterise

            return characterise(store, progress or (lambda line: None))
