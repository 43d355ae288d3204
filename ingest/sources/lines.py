"""The lines of a file that may be of any size."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

SURROGATE = re.compile("[\ud800-\udfff]")


@contextmanager
def as_text(file: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """The file from its start, with LF for line ends and a surrogate for each byte that the encoding does not allow."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, "surrogateescape")
    try:
        yield text
    finally:
        if not file.closed:
            text.detach()


def read_lines(file: IO[bytes], encoding: str, longest: int) -> Iterator[str]:
    """Each line, cut off just past `longest`."""
    with as_text(file, encoding) as text:
        while line := text.readline(longest + 1):
            yield line.removeprefix("\ufeff")
            while line and not line.endswith("\n"):
                line = text.readline(1 << 20)
