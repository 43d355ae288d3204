"""A table as Arrow and Parquet."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from typing import IO, Any

import pyarrow as pa  # type: ignore[import-untyped,unused-ignore]
import pyarrow.parquet as pq  # type: ignore[import-untyped,unused-ignore]

from kb.export.writers import Dataset

_TYPES = {
    "string": pa.string(),
    "list": pa.list_(pa.string()),
    "integer": pa.int64(),
    "float": pa.float64(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "time": pa.timestamp("us", "UTC"),
    "local time": pa.timestamp("us"),
}
_PARSERS: dict[str, Callable[[Any], object]] = {
    "float": float,
    "date": lambda text: date.fromisoformat(text[: len("YYYY-MM-DD")]),
    "time": datetime.fromisoformat,
    "local time": datetime.fromisoformat,
}
_BATCH_CHARACTERS = 8_000_000
_BATCH_ROWS = 20_000
"""A batch, which is a row group in Parquet, ends at either limit. No more than one is in memory."""


def to_arrow(dataset: Dataset) -> pa.Table:
    return pa.Table.from_batches(_batches(dataset), _schema(dataset))


def write_parquet(dataset: Dataset, file: IO[bytes]) -> None:
    with pq.ParquetWriter(file, _schema(dataset), compression="zstd") as writer:
        for batch in _batches(dataset):
            writer.write_batch(batch)


def _schema(dataset: Dataset) -> pa.Schema:
    return pa.schema((name, _TYPES[kind]) for name, kind in dataset.columns.items())


def _batches(dataset: Dataset) -> Iterator[pa.RecordBatch]:
    rows, characters = [], 0
    for row in dataset.rows:
        rows.append(row)
        characters += sum(len(value) for value in row if isinstance(value, str))
        if characters >= _BATCH_CHARACTERS or len(rows) >= _BATCH_ROWS:
            yield _batch(dataset, rows)
            rows, characters = [], 0
    if rows:
        yield _batch(dataset, rows)


def _batch(dataset: Dataset, rows: Sequence[Sequence[Any]]) -> pa.RecordBatch:
    arrays = []
    for kind, values in zip(dataset.columns.values(), zip(*rows, strict=True), strict=True):
        if parse := _PARSERS.get(kind):
            values = tuple(None if value is None else parse(value) for value in values)
        arrays.append(pa.array(values, _TYPES[kind]))
    return pa.RecordBatch.from_arrays(arrays, schema=_schema(dataset))
