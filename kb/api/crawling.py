"""The crawler."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.handle import Handle, listed
from kb.results.progress import Progress, Step
from kb.results.reports import CrawlReport, IngestReport

if TYPE_CHECKING:
    from ingest.capture import Capture, Unreadable
    from ingest.crawl.run import Run
    from ingest.limits import Limits


class Crawling(Handle):
    """The crawler."""

    def crawl(
        self,
        *seeds: str,
        want: str | Iterable[str] = (),
        warc: str | os.PathLike[str] | None = None,
        sites: str | Iterable[str] = (),
        any_site: bool = False,
        user_agent: str | None = None,
        delay: float = 1,
        max_pages: int = 100_000,
        max_depth: int = 100,
        max_redirects: int = 10,
        max_time: float | None = None,
        timeout: float = 120,
        restart: bool = False,
        collection: str | None = None,
        lean: bool = False,
        limits: "Limits | None" = None,
        workers: int | None = None,
        progress: Progress | None = None,
    ) -> CrawlReport:
        """Crawl from the seeds for the media types wanted, and ingest what is fetched. A crawl cut short resumes.

        `want` takes types, patterns (`image/*`), extensions and short names (`rdf`, `feeds`); by default pages and
        documents. The crawl stays on the seeds' sites and `sites`, unless `any_site`. `delay` is the seconds between
        requests to one host, `timeout` those for one response, and `max_time` those for this run. `max_depth` counts
        links from a seed. `warc` names an archive that responses are added to. `restart` begins an unfinished crawl
        anew.
        """
        from ingest import parser
        from ingest.crawl.run import start
        from ingest.crawl.settings import DEFAULT_WANT, Settings, seed_url, site_url
        from ingest.http_fields import default_user_agent
        from ingest.limits import Limits
        from ingest.media.names import TypeSet
        from ingest.urls import printable
        from kb.ingesting.options import Options
        from kb.ingesting.runner import Ingestion

        signed = {printable(url): url for url in map(seed_url, seeds)}
        settings = Settings(
            seeds=tuple(signed),
            signed=signed,
            wanted=TypeSet.parse(listed(want) or DEFAULT_WANT),
            sites=frozenset(map(site_url, listed(sites))),
            any_site=any_site,
            warc=None if warc is None else Path(warc).resolve(),
            user_agent=default_user_agent() if user_agent is None else user_agent,
            delay=delay,
            max_pages=max_pages,
            max_depth=max_depth,
            max_redirects=max_redirects,
            max_time=max_time,
            timeout=timeout,
            limits=limits or Limits(),
            restart=restart,
            parser_version=parser.version(lean),
        )
        options = Options(collection=collection, lean=lean, limits=settings.limits, workers=workers)
        with self._writing(create=True) as store, start(self._folder("crawl"), settings) as run:
            ingested = Ingestion(store, options).run(_shown(run, progress), run.release)
        return _report(run, ingested)


def _shown(run: "Run", progress: Progress | None) -> Iterator["Capture | Unreadable | None"]:
    for capture in run.captures():
        if progress:
            report = _report(run, IngestReport())
            progress(Step(f"crawling: {report}", report.wanted + report.followed))
        yield capture


def _report(run: "Run", ingested: IngestReport) -> CrawlReport:
    from ingest.crawl.frontier import State

    tally = run.tally
    reasons = (State.DROPPED, State.OFF_SITE, State.TOO_DEEP, State.DISALLOWED, State.NOT_INDEXED)
    return CrawlReport(
        wanted=tally.counts[State.WANTED],
        followed=tally.counts[State.FOLLOWED],
        bytes=tally.bytes,
        skipped={"unwanted": tally.skipped} | {reason.value: tally.counts[reason] for reason in reasons},
        failed=tally.counts[State.FAILED] + tally.counts[State.UNREACHED],
        waiting=tally.counts[State.WAITING] - tally.skipped,
        is_finished=run.is_finished,
        ingested=ingested,
    )
