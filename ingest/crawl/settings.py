"""What a crawl is asked to do, and its limits."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ingest.http_fields import default_user_agent
from ingest.limits import Limits
from ingest.media.names import TypeSet
from ingest.urls import canonical, printable, typed_url
from ontology.errors import Error
from ontology.values import digest

DEFAULT_WANT = ("pages", "documents", "feeds", "rdf")
_CREDENTIALS = re.compile(r"(?:\w+:[/\\]*)?[^/?#\\]*@")
_HOST_FIRST = re.compile(r"(?:[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+|localhost)(?:[/?#]|$)")


def seed_url(text: str) -> str:
    """A seed as a canonical URL. Raises `Error` for one that cannot be crawled."""
    text = text.strip()
    if _CREDENTIALS.match(text):
        raise Error("A seed cannot hold a user name or password: a crawl sends none. `kb ingest URL` does.")
    shown = printable(text)
    if _HOST_FIRST.match(text):
        raise Error(f"{shown} has no scheme. Write https://{shown} or http://{shown}")
    url = canonical(text)
    if url is None or not url.startswith(("http://", "https://")):
        raise Error(f"{shown} is not an http or https URL. To read files, use `kb ingest`.")
    return url


def site_url(name: str) -> str:
    """A site that the user names, as a canonical URL on it."""
    url = typed_url(name)
    if url is None or not url.startswith(("http://", "https://")) or "*" in name:
        advice = "Give a domain such as example.org, which includes its subdomains."
        raise Error(f"{printable(name)!r} is not a site. {advice}")
    return url


@dataclass(frozen=True)
class Settings:
    """`KnowledgeBase.crawl` says what each field means."""

    seeds: tuple[str, ...]
    wanted: TypeSet = field(default_factory=lambda: TypeSet.parse(DEFAULT_WANT))
    sites: frozenset[str] = frozenset()
    any_site: bool = False
    warc: Path | None = None
    user_agent: str = field(default_factory=default_user_agent)
    delay: float = 1
    max_pages: int = 100_000
    max_depth: int = 100
    max_redirects: int = 10
    max_time: float | None = None
    timeout: float = 120
    limits: Limits = field(default_factory=Limits)
    restart: bool = False
    parser_version: str = ""
    """What another version or mode of the parser described is fetched in full again."""
    signed: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What to request for each seed. A seed's signature or token is only here, so that it is never recorded."""

    def __post_init__(self) -> None:
        if not self.seeds:
            raise Error("Give at least one URL to start from.")
        if not (self.user_agent.strip() and self.user_agent.isascii() and self.user_agent.isprintable()):
            raise Error("The user agent must be one line of ASCII, such as 'mybot/1.0 (+https://example.org/bot)'.")
        if self.warc and (self.warc.is_dir() or not self.warc.parent.is_dir()):
            raise Error(f"Cannot write {self.warc}. Give --warc a file in a folder that exists.")
        for name in ("delay", "max_depth", "max_redirects"):
            if not 0 <= getattr(self, name) < math.inf:
                raise Error(f"{name.replace('_', '-')} must be a number from 0 up, not {getattr(self, name)}.")
        for name, value in (("max-pages", self.max_pages), ("max-time", self.max_time), ("timeout", self.timeout)):
            if value is not None and not 0 < value < math.inf:
                raise Error(f"{name} must be a number above 0, not {value}.")

    @property
    def identity(self) -> str:
        """The same for two runs of one crawl, of which the second resumes the first. Pace and budget may differ."""
        reach = sorted(self.seeds), sorted(self.sites), self.any_site, self.max_depth, self.max_redirects
        return digest(*reach, sorted(self.wanted.patterns), self.warc)
