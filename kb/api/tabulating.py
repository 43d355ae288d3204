"""Tables of documents, captures, links and places."""

from typing import TYPE_CHECKING, Unpack

from kb.api.outputs import Output, opened, suffix_of
from kb.api.selecting import Selecting
from kb.reading.selection import SelectionArguments
from kb.results.progress import Progress
from ontology.errors import Error

if TYPE_CHECKING:
    import pyarrow  # type: ignore[import-untyped,unused-ignore]

TABLE_FORMATS = ("table", "csv", "jsonl", "parquet", "geojson")
_SUFFIXES = {"": "table", "txt": "table", "ndjson": "jsonl", "pq": "parquet"}


class Tabulating(Selecting):
    """Tables of documents, captures, links and places."""

    def table(
        self, name: str, *, progress: Progress | None = None, **selection: Unpack[SelectionArguments]
    ) -> "pyarrow.Table":
        """A table of a selection, in memory as Arrow, for `.to_pandas()`, Polars or DuckDB."""
        from kb.export.arrow import to_arrow
        from kb.reading.datasets import dataset

        with self._reading() as store:
            return to_arrow(dataset(name, self._selected(store, selection, progress), progress))

    def export_table(
        self,
        output: Output,
        name: str,
        *,
        format: str | None = None,
        progress: Progress | None = None,
        **selection: Unpack[SelectionArguments],
    ) -> None:
        """Stream a table of a selection to a path or a binary file, as table, csv, jsonl, parquet or geojson.

        The format is by default the path's ending. In csv, text that would be a formula gets an apostrophe in front.
        """
        from kb.export.writers import write
        from kb.reading.datasets import dataset

        format = format or _SUFFIXES.get(suffix := suffix_of(output), suffix)
        if format not in TABLE_FORMATS:
            raise Error(f"a table cannot be written as {format!r}: the formats are {', '.join(TABLE_FORMATS)}")
        with self._reading() as store, opened(output) as file:
            write(dataset(name, self._selected(store, selection, progress), progress), file, format)

    def tables(self) -> dict[str, str]:
        """The SPARQL that defines each table, by name. Its opening comment describes the columns."""
        from queries import table_queries

        return dict(table_queries())
