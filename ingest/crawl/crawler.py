"""A crawl: a worker for each host takes the frontier's likeliest URL, and the store reads what is kept."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator

from ingest.capture import Unreadable
from ingest.crawl.client import open_client
from ingest.crawl.fetcher import Fetcher, Outcome
from ingest.crawl.frontier import Frontier, State, Visit
from ingest.crawl.keeping import Keeper
from ingest.crawl.links import SEED, SITEMAP, Lead
from ingest.crawl.manners import Host
from ingest.crawl.robots import Robots
from ingest.crawl.scope import AddressGuard, Scope
from ingest.crawl.settings import Settings
from ingest.crawl.strategy import Strategy
from ingest.urls import canonical
from ontology.errors import DocumentError

_TICK = 0.25
"""Seconds between looks at the clock, at a request to stop, and at the tally."""


class Crawler:
    """The fetching side of one run. All of it runs on one event loop, and no transaction spans an `await`."""

    def __init__(
        self,
        database: sqlite3.Connection,
        settings: Settings,
        strategy: Strategy,
        keeper: Keeper,
        notify: Callable[[Unreadable | None], None],
    ) -> None:
        """`notify` is told of each failure, and given None whenever the spool has grown."""
        self._database = database
        self._settings = settings
        self._strategy = strategy
        self._keeper = keeper
        self._notify = notify
        self._scope = Scope(settings)
        self._hosts: dict[str, Host] = {}
        self._workers: dict[str, asyncio.Task[None]] = {}
        self._resting: set[str] = set()
        """Hosts that have stopped answering. Their URLs wait for the next run."""
        with database:
            self.frontier = Frontier(database, settings, strategy, keeper)

    async def run(self, is_stopped: Callable[[], bool]) -> bool:
        """Crawl until nothing is left, which returns True, or until a limit, an outage or `is_stopped`."""
        async with open_client(self._settings, AddressGuard(self._settings.seeds)) as client:
            self._fetcher = Fetcher(client, self._settings, self._strategy)
            try:
                while self._start_workers():
                    if self.frontier.is_spent or is_stopped():
                        return False
                    await asyncio.wait(self._workers.values(), timeout=_TICK, return_when=asyncio.FIRST_EXCEPTION)
                return not self._resting
            finally:
                for worker in self._workers.values():
                    worker.cancel()
                await asyncio.gather(*self._workers.values(), return_exceptions=True)

    def _start_workers(self) -> bool:
        """Returns whether there is work left."""
        for name, worker in list(self._workers.items()):
            if worker.done():
                self._workers.pop(name).result()
        woken = self.frontier.woken_hosts
        with self._database:
            names = {name for name in woken - self._workers.keys() - self._resting if self.frontier.next(name)}
            woken.intersection_update(self._workers)
            if not names and not self._workers:
                self.frontier.reconsider()
                names = woken - self._resting
        self._workers |= {name: asyncio.create_task(self._work(name)) for name in names}
        return bool(self._workers)

    async def _work(self, name: str) -> None:
        host = self._hosts.setdefault(name, Host(self._settings.delay))
        while not self.frontier.is_spent:
            with self._database:
                visit = self.frontier.next(name)
            if visit is None:
                return
            if host.is_closed(visit.lead.origin) and visit.lead.origin in self.frontier.known_origins:
                self._resting.add(name)
                return
            outcome = Outcome(State.UNREACHED) if host.is_closed(visit.lead.origin) else await self._try(host, visit)
            if not self.frontier.is_spent:  # other hosts may have used up the limit meanwhile
                self._record(visit, outcome)
            await asyncio.sleep(0)  # a visit that sends no request lets no other task run
        self.frontier.woken_hosts.add(name)

    async def _try(self, host: Host, visit: Visit) -> Outcome:
        """A visit, with its failure reported."""
        try:
            outcome = await self._visit(host, visit.lead)
        except DocumentError as error:
            outcome = Outcome(State.UNREACHED)
            self._notify(Unreadable(visit.lead.url, error.cause, error.detail))
        except sqlite3.Error:
            raise
        except Exception as error:  # or one response would stop the crawl, and stop it again each time it resumed
            outcome = Outcome(State.FAILED)
            self._notify(Unreadable(visit.lead.url, "crashed", f"{type(error).__name__}: {error}"))
        if host.given_up:
            self._notify(Unreadable(visit.lead.origin, "host given up", host.given_up))
        return outcome

    async def _visit(self, host: Host, lead: Lead) -> Outcome:
        robots = host.robots.get(lead.origin)
        if robots is None or robots.is_stale:
            robots = await self._read_robots(host, lead)
        if host.given_up:  # for its Crawl-delay
            return Outcome(State.UNREACHED)
        if not robots.allows(lead.url):
            if lead.position == SEED:
                self._notify(Unreadable(lead.url, "disallowed", "the site's robots.txt forbids it"))
            return Outcome(State.DISALLOWED)
        copy = None if lead.is_sitemap else self._keeper.current_copy_of(lead.url)
        if copy and not self._strategy.has_use_for(lead, copy.media_type):
            copy = None
        return await self._fetcher.visit(host, lead, copy)

    async def _read_robots(self, host: Host, lead: Lead) -> Robots:
        host.robots[lead.origin] = None  # and so it stays, if the file is unreachable
        host.robots[lead.origin] = robots = await self._fetcher.robots(host, lead.origin)
        host.obey(robots)
        if lead.position == SEED and self._settings.max_depth:
            urls = filter(None, (canonical(url, lead.origin) for url in robots.sitemaps or ["/sitemap.xml"]))
            with self._database:
                self.frontier.offer(Visit(Lead(url, SITEMAP), 0) for url in urls)
        return robots

    def _record(self, visit: Visit, outcome: Outcome) -> None:
        """All that follows from a visit is one transaction, so a resumed crawl decides as an undisturbed one."""
        with self._database:
            if outcome.exchange:
                self._keeper.keep(outcome.exchange)
            if outcome.copy:
                self._keeper.remember(visit.lead.url, outcome.copy)
            self.frontier.settle(visit, outcome.state, outcome.size, outcome.header, outcome.media_type)
            if outcome.state == State.REDIRECTED:
                self._keeper.forget(visit.lead.url)
                self.frontier.offer(self._redirected(visit, outcome.leads))
            else:
                self.frontier.offer(Visit(lead, visit.depth + 1) for lead in outcome.leads)
        self._keeper.flush()
        self._notify(None)

    def _redirected(self, visit: Visit, targets: list[Lead]) -> Iterator[Visit]:
        url, most = visit.lead.url, self._settings.max_redirects
        for target in targets:
            if visit.redirects >= most:
                self._notify(Unreadable(url, "bad redirect", f"more than {most} in a row; raise --max-redirects"))
                continue
            if target.position == SEED and target not in self._scope:
                advice = "To follow it to another site, start from there or add --site"
                self._notify(Unreadable(url, "bad redirect", f"it leads off the site, to {target.url}. {advice}"))
            yield Visit(target, visit.depth, visit.redirects + 1)
