"""A URL over time: its captures, the text of one, what changed between two, and what an exported archive holds."""

from dataclasses import dataclass, field
from datetime import datetime
from difflib import unified_diff


@dataclass(frozen=True)
class CaptureInfo:
    """What a URL gave at one time."""

    iri: str
    url: str
    time: datetime
    kind: str
    """One of content, revisit, redirect and error."""
    status: int | None
    served_type: str | None
    location: str | None
    """Where a redirect led."""
    collection: str | None
    archive: str | None
    offset: int | None
    problem: str | None
    """Why it gave no page, or only part of one."""
    has_page: bool
    """Whether it has content, its own or its original's."""
    is_source: bool
    """Whether the URL's document is described from it."""
    changed: bool | None
    """Whether its main text differs from that of the page before it. None for the first, or if that is not known."""
    version: str | None
    """The IRI of the earlier version that has its main text."""

    def __str__(self) -> str:
        return f"{self.url} {self.time:%Y-%m-%dT%H:%M:%SZ}" + (f" ({self.collection})" if self.collection else "")


@dataclass(frozen=True)
class Snapshot:
    """A page as one capture has it."""

    capture: CaptureInfo
    title: str | None
    text: str
    """The main text, or all the text of a page in which none was found."""

    @property
    def lines(self) -> list[str]:
        """The lines of the text that are not blank, with white space squeezed."""
        return [" ".join(words) for line in self.text.splitlines() if (words := line.split())]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Diff:
    """What changed in a page's text. It is false if nothing did, and as a string it is a unified diff."""

    before: Snapshot
    after: Snapshot

    def __bool__(self) -> bool:
        return self.before.text.split() != self.after.text.split()

    @property
    def lines(self) -> list[str]:
        """Each starts with `-` if it went, `+` if it came, a space if it stayed, or `@@` where a passage starts."""
        return list(unified_diff(self.before.lines, self.after.lines, n=1, lineterm=""))[2:] if self else []

    def __str__(self) -> str:
        return "\n".join([f"--- {self.before.capture}", f"+++ {self.after.capture}", *self.lines]) if self else ""


@dataclass(frozen=True)
class WarcReport:
    """What an exported archive holds."""

    records: int
    documents: int
    missing: dict[str, str] = field(default_factory=dict, hash=False)
    """The documents that have no record in it, each with the reason."""
    left_out: int = 0
    """The captures of other URLs that have none."""

    def __str__(self) -> str:
        counts = {"documents with no record": len(self.missing), "other captures left out": self.left_out}
        others = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
        return f"{self.records:,} records, {self.documents:,} documents{others}"
