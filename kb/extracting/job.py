"""What a worker does with one source: it reads it, has its captures described, and writes its shard."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ingest.capture import Capture, Unreadable
from ingest.sources import files, is_url, read_all
from ingest.sources.reading import Reading
from ingest.urls import canonical, printable
from kb.extracting.options import Options
from kb.extracting.pages import Output, Page, PageJob
from kb.extracting.shard import Shard
from kb.workers.child import allow
from kb.workers.local import LocalWorkers
from ontology.errors import DocumentError, Error
from ontology.values import IRI, digest

STALL_SECONDS = 6 * 3600
"""A source fails if it gives no batch for this long, which leaves time to download it."""
_BATCH_CAPTURES = 32
_BATCH_BYTES = 8_000_000


class Done(NamedTuple):
    counts: dict[str, int]
    """The fields of an `ExtractReport`."""
    failures: Path
    is_new: bool


@dataclass(frozen=True)
class ShardJob:
    options: Options
    run: str
    """Tells this run's word of progress from what killed runs left."""

    @cached_property
    def _pages(self) -> tuple[LocalWorkers, PageJob]:
        """A process of its own for the pages, so that one which hangs or crashes does not end the shard."""
        return LocalWorkers(1), PageJob(self.options)

    def __call__(self, source: str | None) -> Done | None:
        """Write a source's shard. None ends the pages' process, whose CPU time only then counts as the command's."""
        if source is not None:
            return self._shard(source)
        self.idle()
        return None

    def idle(self) -> None:
        """End the pages' process, as a cluster's worker outlives the run."""
        if pages := vars(self).pop("_pages", None):
            pages[0].close()

    def _shard(self, source: str) -> Done:
        """Raises `DocumentError` if the source cannot be read, and `Error` if the folder cannot be written."""
        shard = Shard(source, self.options)
        terms = {"source": printable(source), "state": self._state(source), "settings": self._settings()}
        try:
            old = self._finished(shard, terms)
            counts = old["counts"] if old else self._write(source, shard, terms)
            shard.sweep()
        except OSError as error:
            if not (old := self._finished(shard, terms)):  # another run may have finished it, and swept ours away
                raise Error(f"cannot write to {self.options.folder}: {error.strerror or error}") from None
            counts = old["counts"]
        return Done(counts, shard.failures, is_new=old is None)

    def _settings(self) -> str:
        given = sorted((miner, *pair) for miner, values in self.options.settings.items() for pair in values.items())
        return digest(*given, *(f"{one.__name__} {one.version}" for one in self.options.converters))

    def _state(self, source: str) -> str:
        """Changes when a file does. A URL is taken to keep its content."""
        state = ""
        for path, status in () if is_url(source) else files.statuses(Path(source), self.options.folder):
            state = digest(state, ascii(path.name), status.st_size, status.st_mtime_ns)
        return state

    def _finished(self, shard: Shard, terms: dict[str, str]) -> dict[str, Any] | None:
        """A shard's report, unless another try could give another shard. Its source may have been deleted since."""
        try:
            report = shard.report()
        except OSError:
            return None
        if not report or any(value and report.get(name) != value for name, value in terms.items()):
            return None
        return None if report["counts"].get("failed") and report["limits"] != asdict(self.options.limits) else report

    def _write(self, source: str, shard: Shard, terms: dict[str, str]) -> dict[str, int]:
        counts: Counter[str] = Counter()
        first_failure: Unreadable | None = None

        def counted(outputs: Iterable[Output]) -> Iterator[Output]:
            nonlocal first_failure
            for output in outputs:
                allow(STALL_SECONDS)
                counts.update(output.counts, failed=len(output.failures))
                first_failure = first_failure or next(iter(output.failures), None)
                shard.tell(self.run, counts["documents"], reading.meter.share())
                yield output

        with closing(Reading(self.options.limits, self.options.folder)) as reading, shard.working():
            try:
                captures = read_all([source], reading)
                reading.meter.total = files.total_size([source], self.options.folder)
            except Error as error:
                raise DocumentError("unreadable", str(error)) from None
            shard.write(counted(self._outputs(_whole(source, captures), reading)))
            if first_failure and counts.total() == counts["failed"]:
                raise DocumentError(first_failure.cause, first_failure.detail)
            counts["left_out"] = reading.skipped.total()
            shard.publish({**terms, "limits": asdict(self.options.limits), "counts": +counts})
        return +counts

    def _outputs(self, captures: Iterable[Capture | Unreadable], reading: Reading) -> Iterator[Output]:
        now, size = datetime.now(UTC), 0
        pages: list[Page] = []
        for capture in captures:
            if isinstance(capture, Unreadable):
                yield Output(failures=[capture])
            elif (url := canonical(capture.url)) is None:
                yield Output(failures=[Unreadable(printable(capture.url)[:500], "invalid URL", "it is not absolute")])
            else:
                time = (capture.date or now).astimezone(UTC)
                version = f"{url}#{time.isoformat().replace('+00:00', 'Z')}"
                number = reading.addresses.count(version) if capture.kind == "content" else 1
                pages.append(Page(capture, IRI(url), time, IRI(f"{version}-{number}" if number > 1 else version)))
                size += len(capture.body)
            if len(pages) >= _BATCH_CAPTURES or size >= _BATCH_BYTES:
                yield from self._described(pages)
                pages, size = [], 0
        if pages:
            yield from self._described(pages)

    def _described(self, pages: Sequence[Page]) -> Iterator[Output]:
        """If a batch takes its process down, its pages are tried one by one."""
        workers, job = self._pages
        try:
            yield workers.submit(job, pages, self.options.limits.seconds + 60).result()
        except DocumentError as error:
            if len(pages) > 1:
                for page in pages:
                    yield from self._described([page])
            else:
                detail = "raise --max-seconds to wait for it" if error.cause == "too slow" else error.detail
                yield Output(failures=[Unreadable(pages[0].url, error.cause, detail)])


def _whole(source: str, captures: Iterable[Capture | Unreadable]) -> Iterator[Capture | Unreadable]:
    """Raises `DocumentError` if a fetch or a disk fails, as the next run may get all of the source."""
    for capture in captures:
        if isinstance(capture, Unreadable):
            is_of_fetch = is_url(source) and not {" ", "#"} & set(capture.where)  # a record has a position too
            if is_of_fetch or (capture.where, capture.cause) == (source, "unreadable"):
                raise DocumentError(capture.cause, capture.detail)
        elif is_url(source) and capture.archive is None:
            if capture.kind == "error":
                raise DocumentError("HTTP error", f"status {capture.status}")
            if capture.kind == "redirect":
                continue
        yield capture
