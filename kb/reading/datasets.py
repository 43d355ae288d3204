"""The tables of `queries/tables`, read for a selection a batch at a time.

A query's opening comment gives each column a name and a type, and may say how to combine it: `sum`, `min`, `max` or
`vote`. The other columns are then the key of a group, and the largest groups come first. A column of the type `site` is
given a URL, whose site SPARQL cannot tell. If a table has a `list`, the solutions about one `?doc` make one row.
Rows with no ORDER BY are sorted by their cells, which takes Python less time than Oxigraph.
"""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from ingest.urls import site
from kb.export.writers import Dataset
from kb.reading.kept_columns import kept_cells, kept_columns
from kb.reading.parameters import warn_if_unmined
from kb.reading.selected import Selected
from kb.results.progress import Progress, Step
from kb.store.batching import batches
from ontology.errors import Error
from ontology.values import IRI, Row
from queries import table_queries

_COLUMN = re.compile(r"^#   (\w+) +(\w+)(?: (sum|min|max|vote)\b)?", re.MULTILINE)
_COMBINE: dict[str, Callable[[Any, Any], Any]] = {"sum": operator.add, "min": min, "max": max}
_CONVERT: dict[str, Callable[[Any], Any]] = {
    "site": lambda url: site(url) or None,
    "boolean": bool,  # Virtuoso gives 0 and 1
}
_DOCUMENTS_AT_ONCE = 100


def columns_of(name: str) -> dict[str, str]:
    """The type of each column that a table declares."""
    return {column: "string" if kind == "site" else kind for column, kind, _ in _COLUMN.findall(table_queries()[name])}


def dataset(name: str, selected: Selected, progress: Progress | None = None) -> Dataset:
    """A table, whose rows are read from the store as they are asked for."""
    if name not in (queries := table_queries()):
        hint = "".join(f" (did you mean {close}?)" for close in get_close_matches(name, queries, n=1))
        raise Error(f"no table is called {name!r}{hint}; they are: {', '.join(queries)}")
    query = queries[name]
    declared = _COLUMN.findall(query)
    types = {column: kind for column, kind, _ in declared}
    if name != "documents":  # which is of use with no miner
        warn_if_unmined(query, selected.store)
    if name != "captures":
        selected.warn_of_other_texts()
    kept = kept_columns(selected, taken=types) if name == "documents" else {}
    rows = _read(query, types, selected, kept, progress or (lambda line: None))
    columns = columns_of(name) | dict(kept.values())
    values: Iterator[Sequence[Any]] = (list(map(row.get, columns)) for row in rows)
    if any(how for _, _, how in declared):
        values = _grouped(values, [how for _, _, how in declared])
    return Dataset(columns, values)


def _read(
    query: str, types: Mapping[str, str], selected: Selected, kept: Mapping[str, tuple[str, str]], progress: Progress
) -> Iterator[Row]:
    variable, iris = selected.subjects(query)
    lists = [column for column, kind in types.items() if kind == "list"]
    converted = [(column, _CONVERT[kind]) for column, kind in types.items() if kind in _CONVERT]
    origins = selected.origins if variable == "doc" and "offset" in types else {}
    is_unordered = "ORDER BY" not in query and not any(how for _, _, how in _COLUMN.findall(query))
    for number, some in enumerate(batches(iris, _DOCUMENTS_AT_ONCE)):
        progress(
            Step(f"reading: {number * _DOCUMENTS_AT_ONCE:,} of {len(iris):,}", number * _DOCUMENTS_AT_ONCE, len(iris))
        )
        rows: Iterable[Row] = selected.store.select(query, **{variable: some})
        if lists:
            rows = _merged([*rows, *kept_cells(selected.store, some, kept)], some, lists)
        elif is_unordered:
            rows = sorted(rows, key=lambda row: [str(row.get(column)) for column in types])
        for row in rows:
            row |= {column: convert(row[column]) for column, convert in converted if column in row}
            if origins and (origin := origins.get(row["doc"])):
                row.update(origin._asdict())
            yield row


def _merged(solutions: Iterable[Row], documents: Sequence[IRI], lists: Sequence[str]) -> Iterator[Row]:
    rows: dict[IRI, Row] = {doc: {column: [] for column in lists} for doc in documents}
    for solution in solutions:
        row = rows[solution["doc"]]
        for column in lists:
            if column in solution:
                row[column].append(solution.pop(column))
        row.update(solution)
    return (row | {column: sorted(row[column]) for column in lists} for row in rows.values())


def _grouped(rows: Iterable[Sequence[Any]], how: Sequence[str]) -> Iterator[Sequence[Any]]:
    """A column marked `vote` keeps the value with the highest sum in the next column, and that keeps this sum."""
    keys = [at for at, name in enumerate(how) if not name]
    combined = [(at, _COMBINE[name]) for at, name in enumerate(how) if name in _COMBINE]
    votes: defaultdict[tuple[tuple[Any, ...], int], Counter[Any]] = defaultdict(Counter)
    voted = [at for at, name in enumerate(how) if name == "vote"]
    groups: dict[tuple[Any, ...], list[Any]] = {}
    for row in rows:
        key = tuple(row[at] for at in keys)
        for at in voted:
            if row[at] is not None:
                votes[key, at][row[at]] += row[at + 1]
        if (group := groups.get(key)) is None:
            groups[key] = list(row)
            continue
        for at, combine in combined:
            group[at] = combine(group[at], row[at])
    for (key, at), counts in votes.items():
        groups[key][at : at + 2] = min(counts.items(), key=lambda item: (-item[1], item[0]))
    sums = [at for at, name in enumerate(how) if name == "sum"]
    yield from sorted(groups.values(), key=lambda row: ([-row[at] for at in sums], [str(row[at]) for at in keys]))
