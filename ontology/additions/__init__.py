"""Reads a user's own places from a GeoNames dump or from Turtle."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from ontology.additions.dump import read_dump
from ontology.additions.stated import Stated, complete
from ontology.additions.turtle import read_turtle
from ontology.errors import Error
from ontology.place import Place

MOST_PLACES = 2_500_000
"""In one file. GeoNames' largest country, the United States, has fewer."""


def read_places(path: Path, known: Callable[[str], Place | None]) -> list[Place]:
    """The file's places, each after its ancestors. `known` gives a place that the ontology already has."""
    try:
        stated = list(islice(_statements(path), MOST_PLACES + 1))
        if len(stated) > MOST_PLACES:
            raise Error(f"it holds more than {MOST_PLACES:,} places: add one country at a time")
        if not stated:
            raise Error("it holds no place: give a GeoNames dump, or Turtle in which each place has a gn:name")
        return complete(stated, known)
    except UnicodeError:
        raise Error(f"cannot read places from {path}: it is not UTF-8 text; save it as UTF-8") from None
    except (Error, OSError, EOFError, SyntaxError, zipfile.BadZipFile, zlib.error) as error:
        raise Error(f"cannot read places from {path}: {getattr(error, 'strerror', None) or error}") from None


def _statements(path: Path) -> Iterator[Stated]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if not name.endswith("/") and not Path(name).name.lower().startswith(("readme", ".")):
                    yield from _read(archive.open(name), Path(name), path)
    elif path.suffix.lower() == ".gz":
        with gzip.open(path) as stream:
            yield from _read(stream, path.with_suffix(""), path)  # type: ignore[arg-type]
    else:
        yield from _read(path.open("rb"), path, path)


def _read(stream: IO[bytes], name: Path, path: Path) -> Iterator[Stated]:
    with io.TextIOWrapper(stream, encoding="utf-8-sig") as text:
        if name.suffix.lower() in (".ttl", ".nt", ".n3", ".turtle"):
            yield from read_turtle(text.read(), path.resolve().as_uri())
        else:
            yield from read_dump(text, MOST_PLACES + 1)
