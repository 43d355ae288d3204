"""The command's part of an extraction: it hands out the sources, and adds up what the workers report."""

import logging
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from itertools import islice
from uuid import uuid4

from ingest.urls import printable
from kb.extracting.job import STALL_SECONDS, Done, ShardJob
from kb.extracting.options import Options
from kb.extracting.shard import PARTIAL, under_way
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

    def run(self, named: Iterable[str], root: str | None, count: int | None, scheduler: str | None) -> ExtractReport:
        sources: dict[str, None] = {}
        for source in named:
            try:
                sources |= dict.fromkeys(expand(source, root, self._job.options.limits))
            except Error as error:
                self._fail(source, error)
        with closing(open_workers(count, scheduler)) as workers:
            self._hand_out(list(sources), workers)
            wait(
                [workers.submit(self._job, None, STALL_SECONDS) for _ in range(min(workers.count, len(sources)))],
                _SECONDS_TO_END,
            )
        with suppress(OSError):
            (self._job.options.folder / PARTIAL).rmdir()
        return ExtractReport(bad_sources=self._bad, **self._counts)

    def _hand_out(self, sources: list[str], workers: Workers) -> None:
        waiting, ended, next_look = iter(sources), 0, 0.0
        running: dict[Future[Done | None], str] = {}
        while ended < len(sources):
            for source in islice(waiting, workers.count + _WAITING_SOURCES - len(running)):
                running[workers.submit(self._job, source, STALL_SECONDS)] = source
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                self._accept(running.pop(future), future)
                ended += 1
            if self._progress and (time.monotonic() >= next_look or not running):
                self._progress(self._step(ended, len(sources)))
                next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def _accept(self, source: str, future: Future[Done | None]) -> None:
        try:
            done = future.result()
        except DocumentError as error:
            self._fail(source, error)
            return
        assert done
        self._counts.update({**done.counts, "written": 1} if done.is_new else {"finished_before": 1})
        if failed := done.counts.get("failed"):
            _log.warning("%s: %s failed; %s has the causes", printable(source), f"{failed:,}", done.failures)

    def _fail(self, source: str, error: Error) -> None:
        self._bad[printable(source)] = str(error)
        _log.warning("no shard for %s: %s", printable(source), error)

    def _step(self, ended: int, total: int) -> Step:
        begun = list(under_way(self._job.options.folder, self._job.run))
        documents = self._counts["documents"] + sum(count for count, _ in begun)
        earlier = self._counts["finished_before"]  # they took no time, so they would spoil the rate
        done = ended - earlier + sum(share for _, share in begun)
        line = f"extracting: {ended:,} of {total:,} sources, {documents:,} documents"
        return Step(line, done, total - earlier, items=documents)
