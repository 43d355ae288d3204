"""Where a method writes: to an open binary file, or to a path that holds the whole output or is left alone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ontology.errors import Error

Output = str | os.PathLike[str] | IO[bytes]


def suffix_of(output: Output) -> str:
    """A path's ending, in lower case and without its dot. An open file has none."""
    return Path(output).suffix[1:].lower() if isinstance(output, str | os.PathLike) else ""


@contextmanager
def opened(output: Output) -> Iterator[IO[bytes]]:
    if not isinstance(output, str | os.PathLike):
        yield output
        output.flush()
        return
    path = Path(output)
    is_special = path.exists() and not path.is_file()  # a pipe, or /dev/stdout
    partial = path if is_special else path.resolve().with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            yield file
        if not is_special:
            partial.replace(path.resolve())
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        if not is_special:
            partial.unlink(missing_ok=True)
