"""Results on standard output; progress and warnings on standard error."""

import codecs
import io
import logging
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, cast

import click

from kb.export.tables import Table, for_terminal, render
from kb.results.progress import Progress

_ERASE_LINE = "\r\x1b[K"
_SECONDS_BETWEEN_LINES = {True: 0.1, False: 5}
"""How often progress shows on a terminal, and in a log."""


def say(text: str) -> None:
    """Print a result, which may hold a page's text."""
    click.echo(for_terminal(text))


def warn(text: str) -> None:
    print((_ERASE_LINE if sys.stderr.isatty() else "") + for_terminal(text), file=sys.stderr, flush=True)


def show_table(columns: Sequence[str], rows: Iterable[Sequence[object]], format: str = "table") -> None:
    show_tables([Table("" if format == "table" else "rows", columns, list(rows))], format)


def show_tables(tables: Sequence[Table], format: str = "table") -> None:
    """Print tables as "table", "json" or "csv"."""
    binary_stdout().write(render(tables, format).encode())
    sys.stdout.flush()


def binary_stdout() -> IO[bytes]:
    """Standard output for data: exact in a pipe or a file, and with control characters spelt out on a terminal."""
    return cast(IO[bytes], _Screen()) if sys.stdout.isatty() else sys.stdout.buffer


@contextmanager
def progress() -> Iterator[Progress]:
    """A line that is rewritten in place on a terminal, and printed every few seconds anywhere else."""
    is_terminal = sys.stderr.isatty()
    due = time.monotonic() + (0 if is_terminal else 1)
    last_stage = ""

    def show(line: str) -> None:
        nonlocal due, last_stage
        stage = line.partition(":")[0] if ":" in line else ""
        is_news, last_stage = is_terminal and stage != last_stage, stage  # it may be the last line for minutes
        if is_news or time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES[is_terminal]
            line = for_terminal(line)
            fitted = _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1] if is_terminal else line + "\n"
            print(fitted, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if is_terminal:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)


class Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(f"warning: {' '.join(record.getMessage().split())}")


class _Screen(io.RawIOBase):
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def isatty(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        sys.stdout.write(for_terminal(self._decoder.decode(bytes(data)).replace("\r\n", "\n")))
        return len(data)
