"""The rows of a Parquet file."""

from collections.abc import Iterator
from typing import IO

from ingest.limits import Limits
from ingest.sources.tables import Record
from ontology.errors import DocumentError

MAGIC = b"PAR1\x15"
"""With the first byte of a page's header."""
_ROWS = 256
_MOST_GROWTH = 100
"""Rows that are stored together may grow so many times, or to the limit if that is more."""


def read(file: IO[bytes], limits: Limits) -> Iterator[Record]:
    """Each row, with the types of its cells. pandas' own index is no column."""
    import pyarrow
    import pyarrow.parquet

    number = 0
    try:
        allowed = _MOST_GROWTH * file.seek(0, 2)
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        sizes = (table.metadata.row_group(group).total_byte_size for group in range(table.num_row_groups))
        limits.check_decompressed(max((size for size in sizes if size > allowed), default=0))
        names = [name for name in table.schema_arrow.names if not name.startswith("__index_level_")]
        for batch in table.iter_batches(_ROWS, columns=names, use_threads=False):
            # Python's times end at microseconds.
            fields = [
                field.with_type(pyarrow.timestamp("us", field.type.tz))
                if pyarrow.types.is_timestamp(field.type)
                else field
                for field in batch.schema
            ]
            for cells in batch.cast(pyarrow.schema(fields), safe=False).to_pylist():
                number += 1
                yield f"row {number}", cells
    except DocumentError as error:
        yield f"row {number + 1}", error
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        yield f"row {number + 1}", DocumentError("corrupt", f"{error}; nothing after it is read")
