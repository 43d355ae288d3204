"""The command's part of an extraction: it hands out the sources, and adds up what the workers report."""

import logging
import time
from collections import Counter
from collections.abc import Collection, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from uuid import uuid4

from ingest.sources import is_url
from ingest.sources.files import total_size
from ingest.urls import printable
from kb.extracting.job import STALL_SECONDS, Done, ShardJob
from kb.extracting.options import Options
from kb.extracting.shard import PARTIAL, name_of, under_way
from kb.extracting.sources import expand
from kb.results.progress import Progress, Step
from kb.results.reports import ExtractReport
from kb.workers import Workers, open_workers
from ontology.errors import DocumentError, Error

_log = logging.getLogger("kb")

_WAITING_SOURCES = 500
"""Beyond those being worked on, for workers that join a cluster later."""
_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_TO_END = 5


class Extraction:
    """One run over some sources."""

    def __init__(self, options: Options, progress: Progress | None) -> None:
        self._job = ShardJob(options, uuid4().hex)
        self._progress = progress
        self._counts: Counter[str] = Counter()
        self._bad: dict[str, str] = {}
        self._sizes: dict[str, int] = {}
        """Of each source, for the bar. Those finished before get 0, since they take no time."""
        self._ended_size = 0

    def run(self, named: Iterable[str], root: str | None, count: int | None, scheduler: str | None) -> ExtractReport:
        sources: dict[str, None] = {}
        for source in named:
            try:
                sources |= dict.fromkeys(expand(source, root, self._job.options.limits))
            except Error as error:
                self._fail(source, error)
        self._sizes = _sizes(sources, self._job.options.folder)
        with closing(open_workers(count, scheduler)) as workers:
            self._hand_out(sorted(sources, key=self._sizes.__getitem__, reverse=True), workers)
            wait(
                [workers.submit(self._job, None, STALL_SECONDS) for _ in range(min(workers.count, len(sources)))],
                _SECONDS_TO_END,
            )
        with suppress(OSError):
            (self._job.options.folder / PARTIAL).rmdir()
        return ExtractReport(bad_sources=self._bad, **self._counts)

    def _hand_out(self, sources: list[str], workers: Workers) -> None:
        """The largest should come first, so that no worker is left alone with one at the end."""
        waiting, ended, next_look = iter(sources), 0, 0.0
        running: dict[Future[Done | None], str] = {}
        while ended < len(sources):
            for source in islice(waiting, workers.count + _WAITING_SOURCES - len(running)):
                running[workers.submit(self._job, source, STALL_SECONDS)] = source
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                self._accept(source := running.pop(future), future)
                self._ended_size += self._sizes[source]
                ended += 1
            if self._progress and (time.monotonic() >= next_look or not running):
                self._progress(self._step(ended, running.values()))
                next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def _accept(self, source: str, future: Future[Done | None]) -> None:
        try:
            done = future.result()
        except DocumentError as error:
            self._fail(source, error)
            return
        assert done
        self._counts.update({**done.counts, "written": 1} if done.is_new else {"finished_before": 1})
        self._sizes[source] *= done.is_new
        if failed := done.counts.get("failed"):
            _log.warning("%s: %s failed; %s has the causes", printable(source), f"{failed:,}", done.failures)

    def _fail(self, source: str, error: Error) -> None:
        self._bad[printable(source)] = str(error)
        _log.warning("no shard for %s: %s", printable(source), error)

    def _step(self, ended: int, running: Iterable[str]) -> Step:
        found = under_way(self._job.options.folder, self._job.run)
        begun = {source: found[name] for source in running if (name := name_of(source)) in found}
        documents = self._counts["documents"] + sum(count for count, _ in begun.values())
        done = self._ended_size + sum(share * self._sizes[source] for source, (_, share) in begun.items())
        line = f"extracting: {ended:,} of {len(self._sizes):,} sources, {documents:,} documents"
        return Step(line, done, sum(self._sizes.values()), items=documents)


def _sizes(sources: Collection[str], output: Path) -> dict[str, int]:
    """Each source's bytes. If some are URLs, or the files are all out of the command's sight, each counts as 1."""
    sizes = {} if any(map(is_url, sources)) else {source: total_size([source], output) or 0 for source in sources}
    return sizes if any(sizes.values()) else dict.fromkeys(sources, 1)
