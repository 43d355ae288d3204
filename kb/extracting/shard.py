"""A shard's files. They are written in a hidden folder and then moved, the report last, so each appears whole."""

import json
import os
import pickle
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import uuid4

from zlib_ng import zlib_ng

from ingest.urls import printable
from kb.extracting.options import Options
from kb.extracting.pages import Output
from ontology.values import digest

PARTIAL = ".partial"
_FILES = {"parquet": {"links": ".parquet", "documents": ".parquet"}, "nquads": {"nquads": ".nq.gz"}}
"""By format, the folder and the ending of each file."""
_GZIP = 16 + zlib_ng.MAX_WBITS
_GZIP_LEVEL = 3


@lru_cache(4096)
def name_of(source: str) -> str:
    """The name of a source's shard: the start of its file's, and a hash of its whole path."""
    shown = printable(source)
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", shown.partition("?")[0].rstrip("/").rpartition("/")[2].partition(".")[0])
    return f"{stem.strip('_-')[:100] or 'source'}-{digest(shown)[:12]}"


class Shard:
    """The output of one source in one format."""

    def __init__(self, source: str, options: Options) -> None:
        name = name_of(source)
        folder, self._format = options.folder, options.format
        self._files = {kind: folder / kind / (name + ending) for kind, ending in _FILES[self._format].items()}
        self._report = folder / "reports" / f"{name}.{self._format}.json"
        self.failures = folder / "failures" / f"{name}.{self._format}.jsonl"
        self._prefix = f"{name}.{self._format}."
        self._work = folder / PARTIAL / (self._prefix + uuid4().hex)

    def report(self) -> dict[str, Any] | None:
        """Its report, if it is finished."""
        with suppress(FileNotFoundError, ValueError):
            if all(path.exists() for path in self._files.values()):
                return dict(json.loads(self._report.read_bytes()))
        return None

    @contextmanager
    def working(self) -> Iterator[None]:
        self._work.mkdir(parents=True)
        try:
            yield
        finally:
            shutil.rmtree(self._work, ignore_errors=True)

    def tell(self, run: str, captures: int, share: float) -> None:
        """Leave word of the progress, for a command that can see the folder."""
        (self._work / "next").write_text(json.dumps([captures, share]))
        (self._work / "next").replace(self._work / run)

    def write(self, outputs: Iterable[Output]) -> None:
        with self._open("failures") as failures:
            outputs = _listing_failures(outputs, failures)
            if self._format == "parquet":
                self._write_tables(outputs)
            else:
                self._write_quads(outputs)

    def publish(self, report: dict[str, Any]) -> None:
        with self._open("report") as file:
            file.write(json.dumps(report).encode() + b"\n")
        self._report.unlink(missing_ok=True)
        self.failures.unlink(missing_ok=True)
        failures = {"failures": self.failures} if (self._work / "failures").stat().st_size else {}
        moves = {**failures, **self._files, "report": self._report}
        for path in moves.values():
            path.parent.mkdir(exist_ok=True)
        for kind, path in moves.items():
            (self._work / kind).replace(path)

    def sweep(self) -> None:
        """Delete what killed workers left of a shard that is now finished."""
        for folder in self._work.parent.glob(self._prefix + "*"):
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _open(self, kind: str) -> Iterator[IO[bytes]]:
        with (self._work / kind).open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    def _write_tables(self, outputs: Iterable[Output]) -> None:
        """The links wait on disk while the documents are written."""
        from kb.export.writers import Dataset, write
        from kb.reading.datasets import columns_of

        def documents() -> Iterator[Sequence[Any]]:
            for output in outputs:
                pickle.dump(output.links, waiting)
                yield from output.documents

        def links() -> Iterator[Sequence[Any]]:
            waiting.seek(0)
            while waiting.peek(1):
                yield from pickle.load(waiting)

        with TemporaryFile(dir=self._work) as waiting:
            for table, rows in (("documents", documents()), ("links", links())):
                with self._open(table) as file:
                    write(Dataset(columns_of(table), rows), file, "parquet")

    def _write_quads(self, outputs: Iterable[Output]) -> None:
        written: set[str] = set()
        packer = zlib_ng.compressobj(_GZIP_LEVEL, wbits=_GZIP)
        with self._open("nquads") as file:
            for output in outputs:
                places = (nquads for place, nquads in output.places.items() if place not in written)
                file.write(packer.compress(b"".join([*output.nquads, *places])))
                written |= output.places.keys()
            file.write(packer.flush())


def _listing_failures(outputs: Iterable[Output], file: IO[bytes]) -> Iterator[Output]:
    for output in outputs:
        file.writelines(json.dumps(vars(failure)).encode() + b"\n" for failure in output.failures)
        yield output


def under_way(folder: Path, run: str) -> dict[str, tuple[int, float]]:
    """By the name of each shard that a run is writing, its captures so far and their share of its source."""
    latest: dict[str, tuple[int, float]] = {}
    with suppress(OSError):
        for path in (folder / PARTIAL).glob(f"*/{run}"):
            with suppress(OSError, ValueError):
                name = path.parent.name.partition(".")[0]
                latest[name] = max(tuple(json.loads(path.read_bytes())), latest.get(name, (0, 0)))
    return latest
