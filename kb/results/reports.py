"""What an ingest, an extraction, a crawl and a miner report."""

from collections import Counter
from dataclasses import asdict, dataclass, field


@dataclass(frozen=True)
class IngestReport:
    """What became of the captures in an ingest's sources."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    """Already described from the same content, or from a newer capture."""
    failed: int = 0
    redirects: int = 0
    revisits: int = 0
    errors: int = 0
    """Captures of an HTTP error."""
    out_of_period: int = 0
    skipped: dict[str, int] = field(default_factory=dict, hash=False)
    """What was not read, by kind: hidden files, links to folders, rows without text and the like."""
    without_text: dict[str, int] = field(default_factory=dict, hash=False)
    """The documents that were parsed and gave neither text nor claims, by media type."""
    scans: int = 0
    """The documents that were parsed and have scanned pages which OCR has not read."""
    versions: int = 0
    """The earlier versions that are new."""
    passed_over: int = 0
    """The earlier captures that have a main text of their own, and no version."""
    mined: "tuple[MineReport, ...]" = ()
    """What each miner and rule did, if the ingest was to mine."""

    @property
    def documents(self) -> int:
        """The captures that hold a document which could be read."""
        return self.added + self.replaced + self.unchanged

    def __str__(self) -> str:
        names = {"errors": "HTTP errors", "out_of_period": "outside the period", "without_text": "without text"}
        names["scans"] = "with scanned pages that only --ocr reads"
        names |= {"versions": "earlier versions", "passed_over": "earlier texts passed over"}
        return ", ".join(
            _counted(count, names.get(name, name))
            for position, (name, count) in enumerate(asdict(self).items())
            if (count or position < 4) and name != "mined"
        )


def _counted(count: int | dict[str, int], name: str) -> str:
    """A count with its name, and with its kinds where it has any, the commonest first."""
    if isinstance(count, int):
        return f"{count:,} {name}"
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in Counter(count).most_common() if number)
    return f"{sum(count.values()):,} {name}" + (f" ({kinds})" if kinds else "")


@dataclass(frozen=True)
class ExtractReport:
    """What became of an extraction's sources, and of the captures in the shards that it wrote."""

    written: int = 0
    """Shards."""
    finished_before: int = 0
    """Shards that an earlier run wrote."""
    bad_sources: dict[str, str] = field(default_factory=dict, hash=False)
    """Why each source that has no shard could not be read."""
    documents: int = 0
    failed: int = 0
    """Captures that could not be read, and those on which a miner failed."""
    redirects: int = 0
    revisits: int = 0
    errors: int = 0
    """Captures of an HTTP error."""
    left_out: int = 0
    """Hidden files, rows without text and the like."""

    def __str__(self) -> str:
        names = {"errors": "HTTP errors", "written": "shard written" if self.written == 1 else "shards written"}
        names["bad_sources"] = "bad source" if len(self.bad_sources) == 1 else "bad sources"
        return ", ".join(
            _counted(count, names.get(name, name.replace("_", " ")))
            for name, count in (asdict(self) | {"bad_sources": len(self.bad_sources)}).items()
            if count or name in ("written", "documents", "failed")
        )


@dataclass(frozen=True)
class CrawlReport:
    """What became of a crawl's URLs, over all the runs that it took."""

    wanted: int
    """Files of the types wanted, fetched or found unchanged."""
    followed: int
    """Pages and feeds that were fetched only for their links."""
    bytes: int
    skipped: dict[str, int]
    """By reason: unwanted, dropped, off site, too deep, disallowed or not indexed."""
    failed: int
    waiting: int
    is_finished: bool
    """False if it stopped at `max_pages` or `max_time`, or if a host stopped answering."""
    ingested: IngestReport = field(default_factory=IngestReport)
    """In this run."""

    def __str__(self) -> str:
        size = f"{self.bytes / 1e6:,.1f} MB" if self.bytes >= 10**6 else f"{self.bytes / 1e3:,.1f} kB"
        counts = {"followed": self.followed, "failed": self.failed, "waiting": self.waiting}
        others = "".join(f"{count:,} {name}, " for name, count in counts.items() if count)
        return f"{self.wanted:,} wanted, {size}, {others}{_counted(self.skipped, 'skipped')}"


@dataclass(frozen=True)
class MineReport:
    """What one miner or rule did."""

    miner: str
    mined: int = 0
    """Documents that it worked on; for a rule, the subjects that it wrote about."""
    changed: int = 0
    """Those whose results are new or different."""
    failed: int = 0
    note: str | None = None
    """What the miner had to say about its run."""

    def __str__(self) -> str:
        counts = f"{self.mined:,} mined, {self.changed:,} changed, {self.failed:,} failed"
        return f"{self.miner}: {counts if self.mined or self.changed else 'nothing to do'}" + (
            f" ({self.note})" if self.note else ""
        )


@dataclass(frozen=True)
class MinerStatus:
    """A miner that is installed or has written to the store."""

    name: str
    version: str
    needs: tuple[str, ...]
    default: bool
    """Whether `kb mine` runs it when no miner is named."""
    pending: int | None
    """Documents that it has yet to mine, or None where that cannot be known."""
    settings: dict[str, str | int | float | bool]
    description: str
