"""Results on standard output; progress and warnings on standard error."""

import codecs
import io
import logging
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, cast

import click

from kb.cli._bar import Bar, stage_of
from kb.export.tables import Table, for_terminal, render
from kb.results.progress import Progress

_ERASE_LINE = "\r\x1b[K"
_USUAL_COLUMNS = 80
_SECONDS_BETWEEN_BARS = 0.1
_SECONDS_TO_FIRST_LINE = 10
_MOST_SECONDS_BETWEEN_LINES = 600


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
    """A bar that is redrawn in place on a terminal, and a line at ever longer intervals anywhere else."""
    is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    pause = _SECONDS_BETWEEN_BARS if is_terminal else _SECONDS_TO_FIRST_LINE
    due, last_stage, bar = time.monotonic() + pause, None, Bar()

    def show(line: str) -> None:
        nonlocal due, last_stage, pause
        bar.note(line, now := time.monotonic())
        is_news, last_stage = is_terminal and stage_of(line) != last_stage, stage_of(line)  # it may stay for minutes
        if not is_news and now < due:
            return
        text = " ".join(for_terminal(line).split())
        if is_terminal:
            columns = os.get_terminal_size(sys.stderr.fileno()).columns or _USUAL_COLUMNS
            text = _ERASE_LINE + bar.drawn(line, text, now, columns - 1)
        else:
            pause = min(2 * pause, _MOST_SECONDS_BETWEEN_LINES)
            text += f" ({figures})\n" if (figures := bar.figures(line, now)) else "\n"
        due = now + pause
        print(text, end="", file=sys.stderr, flush=True)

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
