"""Every URL that a crawl has met: which is next on each host, and what became of the others."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from zlib import crc32

from ingest.crawl.keeping import Keeper
from ingest.crawl.links import SEED, Lead
from ingest.crawl.scope import Scope, is_trap
from ingest.crawl.settings import Settings
from ingest.crawl.strategy import PAGE, SKIP, Strategy
from ingest.urls import split_url
from ontology.values import digest

_RECENT_LEADS = 200_000
"""So many are held in memory, since most links of a page were on the last one too."""
_FEWEST_SITEMAPS = 100
_VISIT = "url, position, hint, depth, redirects, is_sample"
_WAITING = "crawl = ? AND state = 'waiting'"


class State(StrEnum):
    WAITING = "waiting"
    """With the rank `SKIP`, it waits only for its family to prove useful after all."""
    WANTED = "wanted"
    FOLLOWED = "followed"
    """A page or feed that is not itself wanted."""
    SITEMAP = "sitemap"
    REDIRECTED = "redirected"
    DROPPED = "dropped"
    FAILED = "failed"
    UNREACHED = "unreached"
    """It failed in a way that may pass, so a resumed crawl tries it again."""
    DISALLOWED = "disallowed"
    NOT_INDEXED = "not indexed"
    OFF_SITE = "off site"
    TOO_DEEP = "too deep"


FETCHED = (State.WANTED, State.FOLLOWED, State.NOT_INDEXED)


@dataclass(frozen=True)
class Visit:
    """A lead, and how the crawl came to it."""

    lead: Lead
    depth: int
    redirects: int = 0
    is_sample: bool = False
    """Whether it is tried although its family is skipped."""


def _visit(url: str, position: str, hint: str, depth: int, redirects: int, is_sample: int) -> Visit:
    return Visit(Lead(url, position, hint), depth, redirects, bool(is_sample))


class Frontier:
    """One crawl's URLs. It writes within its caller's transaction."""

    def __init__(self, database: sqlite3.Connection, settings: Settings, strategy: Strategy, keeper: Keeper) -> None:
        """Resume the crawl with these settings, or begin it."""
        self._database = database
        self._settings = settings
        self._strategy = strategy
        self._keeper = keeper
        self._scope = Scope(settings)
        self._recent: dict[Lead, int] = {}
        self.woken_hosts: set[str] = set()
        """Those that have been given work since the caller last emptied this set."""
        self.counts: Counter[State] = Counter()
        self.bytes = 0
        self.known_origins: set[str] = set()
        """Those from which a file has come."""
        self._tried: Counter[str] = Counter()
        self._id = self._open()
        self._recall()
        self.offer(Visit(Lead(seed, SEED), 0) for seed in settings.seeds)

    def _open(self) -> int:
        identity = (self._settings.identity,)
        self._database.execute("INSERT OR IGNORE INTO crawls VALUES (NULL, ?, 0)", identity)
        query = "SELECT id, is_running FROM crawls WHERE identity = ?"
        crawl, was_cut_short = self._database.execute(query, identity).fetchone()
        retry = f"UPDATE frontier SET state = '{State.WAITING}' WHERE crawl = ? AND state = '{State.UNREACHED}'"
        self._database.execute(retry, (crawl,))
        query = "SELECT state, count(*) FROM frontier WHERE crawl = ? GROUP BY state"
        self.counts.update({State(state): count for state, count in self._database.execute(query, (crawl,))})
        # If it ended at this very limit, to run it again is to repeat it.
        if self._settings.restart or (self.is_spent and not was_cut_short):
            self._database.execute("DELETE FROM frontier WHERE crawl = ?", (crawl,))
            self.counts.clear()
        self._database.execute("UPDATE crawls SET is_running = 1 WHERE id = ?", (crawl,))
        return int(crawl)

    def _recall(self) -> None:
        query = (
            "SELECT host, family, state, size, header, media_type, url, position, hint FROM frontier WHERE crawl = ?"
        )
        for host, family, state, size, header, media_type, *lead in self._database.execute(query, (self._id,)):
            self.bytes += size
            if state == State.WAITING:
                self.woken_hosts.add(host)
            else:
                self._tried[family] += 1
            if media_type:
                self._learn(Lead(*lead), header, media_type)

    @property
    def is_spent(self) -> bool:
        """Whether the limit on pages is reached. Sitemaps are counted apart, lest they use it up."""
        fetched = sum(self.counts[state] for state in FETCHED)
        most = self._settings.max_pages
        return fetched >= most or self.counts[State.SITEMAP] >= max(most, _FEWEST_SITEMAPS)

    def skipped(self) -> int:
        """How many of the waiting URLs will not be requested, as things stand."""
        query = f"SELECT count(*) FROM frontier INDEXED BY families WHERE {_WAITING} AND rank = {SKIP}"
        return int(self._database.execute(query, (self._id,)).fetchone()[0])

    def offer(self, visits: Iterable[Visit]) -> None:
        """Add the URLs that are new, and improve the lot of those that were met in a worse place."""
        pending = list(visits)
        for visit in pending:
            if self._recent.get(visit.lead, visit.depth + 1) > visit.depth:
                self._recent[visit.lead] = visit.depth
                pending += self._offer(visit)
        if len(self._recent) > _RECENT_LEADS:
            self._recent.clear()

    def _offer(self, visit: Visit) -> list[Visit]:
        """Returns the visits that have come nearer to the seeds with it."""
        lead, key = visit.lead, (self._id, visit.lead.url)
        query = f"SELECT state, rank, {_VISIT} FROM frontier WHERE crawl = ? AND url = ?"
        row = self._database.execute(query, key).fetchone()
        if row is None:
            self._put(visit)
            return []
        state, rank, known = State(row[0]), row[1], _visit(*row[2:])
        depth = min(visit.depth, known.depth)
        is_open = state in (State.WAITING, State.TOO_DEEP)
        is_pressed = lead.is_pressing and not known.lead.is_pressing and (is_open or state == State.DROPPED)
        is_better = is_pressed or (is_open and not known.lead.is_pressing and self._strategy.rank(lead) > rank)
        if is_better or (is_open and depth < known.depth):
            self.counts[state] -= 1
            self._put(Visit(lead if is_better else known.lead, depth, visit.redirects))
        elif depth < known.depth:
            # Since the likeliest come first, a page may be fetched before its shortest path is known.
            self._database.execute("UPDATE frontier SET depth = ? WHERE crawl = ? AND url = ?", (depth, *key))
            if state in FETCHED and (copy := self._keeper.copy_of(lead.url)):
                return [Visit(onward, depth + 1) for onward in copy.leads]
        return []

    def _put(self, visit: Visit) -> None:
        lead, family, rank = visit.lead, None, SKIP
        host, path, query = split_url(lead.url)
        if lead not in self._scope:
            state = State.OFF_SITE
        elif visit.depth > self._settings.max_depth or (lead.position != SEED and is_trap(lead.url)):
            state = State.TOO_DEEP
        else:
            state, family, rank = State.WAITING, self._family(lead), self._strategy.rank(lead)
            self.woken_hosts.add(host)
        # Equals are taken in a shuffled order, so that a family's first files are a fair sample of it.
        row = self._id, *lead, visit.depth, visit.redirects, host, family, rank, crc32((path + query).encode()), state
        self._database.execute("REPLACE INTO frontier VALUES (?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, NULL, NULL, 0)", row)
        self.counts[state] += 1

    def _family(self, lead: Lead) -> str:
        """URLs under one key always have one rank."""
        return digest(self._strategy.family(lead), lead.is_referral, lead.is_sitemap, lead.position == SEED)

    def next(self, host: str) -> Visit | None:
        """The host's likeliest URL. It stays waiting until it is settled."""
        query = f"""SELECT rank, family, {_VISIT} FROM frontier INDEXED BY turns
            WHERE {_WAITING} AND host = ? AND rank > {SKIP} ORDER BY rank DESC, depth, shuffle LIMIT 1"""
        while row := self._database.execute(query, (self._id, host)).fetchone():
            visit = _visit(*row[2:])
            if visit.is_sample or self._strategy.rank(visit.lead) >= row[0]:
                return visit
            self._rerank(visit.lead, row[1])  # its neighbours have since proved to be of less use
        return None

    def settle(
        self, visit: Visit, state: State, size: int = 0, header: str | None = None, media_type: str | None = None
    ) -> None:
        """Record what became of a visit, and learn from its true type."""
        update = "UPDATE frontier SET state = ?, size = ?, header = ?, media_type = ? WHERE crawl = ? AND url = ?"
        self._database.execute(update, (state, size, header, media_type, self._id, visit.lead.url))
        self.counts[State.WAITING] -= 1
        self.counts[state] += 1
        self.bytes += size
        family = self._family(visit.lead)
        self._tried[family] += 1
        if media_type:
            self._learn(visit.lead, header, media_type)
            self._rerank(visit.lead, family)

    def _learn(self, lead: Lead, header: str | None, media_type: str) -> None:
        self.known_origins.add(lead.origin)
        self._strategy.learn(lead, header, media_type)

    def _rerank(self, lead: Lead, family: str) -> int:
        """Bring a family's rank up to date, and return it."""
        rank = self._strategy.rank(lead)
        for comparison in "<>":  # unlike `!=`, each is a range of the index, so rows that stay cost nothing
            where = f"{_WAITING} AND family = ? AND rank {comparison} ? AND NOT is_sample"
            update = f"UPDATE frontier INDEXED BY families SET rank = ? WHERE {where}"
            self._database.execute(update, (rank, self._id, family, rank))
        return rank

    def reconsider(self) -> None:
        """With nothing else left: wake the skipped families that now look useful, and sample the others."""
        query = f"""SELECT family, host, count(*), min(url), position, hint FROM frontier INDEXED BY families
            WHERE {_WAITING} AND rank = {SKIP} GROUP BY family"""
        sample = f"""UPDATE frontier SET rank = {PAGE}, is_sample = 1 WHERE crawl = ? AND url IN (
            SELECT url FROM frontier INDEXED BY families WHERE {_WAITING} AND family = ? ORDER BY shuffle LIMIT ?)"""
        for family, host, skipped, *fields in self._database.execute(query, (self._id,)).fetchall():
            lead = Lead(*fields)
            if self._rerank(lead, family) > SKIP:
                self.woken_hosts.add(host)
            elif (due := self._strategy.samples_due(lead, skipped, self._tried[family])) > 0:
                self._database.execute(sample, (self._id, self._id, family, due))
                self.woken_hosts.add(host)


def end_run(database: sqlite3.Connection, settings: Settings, *, is_finished: bool) -> None:
    """Note that a run was not cut short. A finished crawl is forgotten, so that the next run begins anew."""
    identity = (settings.identity,)
    with database:
        database.execute("UPDATE crawls SET is_running = 0 WHERE identity = ?", identity)
        if is_finished:
            database.execute("DELETE FROM frontier WHERE crawl = (SELECT id FROM crawls WHERE identity = ?)", identity)
            database.execute("DELETE FROM crawls WHERE identity = ?", identity)
