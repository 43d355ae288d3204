"""One visit: robots.txt is asked, the response is judged as it arrives, and its links are read."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from ingest.crawl import links
from ingest.crawl.client import FIRST_BYTES, Client, Response
from ingest.crawl.frontier import State
from ingest.crawl.keeping import Copy
from ingest.crawl.links import Lead
from ingest.crawl.manners import Host
from ingest.crawl.robots import ROBOTS_SIZE, Robots, product_token
from ingest.crawl.scope import is_web_url
from ingest.crawl.settings import Settings
from ingest.crawl.strategy import Strategy
from ingest.crawl.warc import Exchange
from ingest.limits import Limits
from ingest.media.names import FEEDS, HTML, folded
from ingest.sources.responses import decode_body, kind_of
from ingest.urls import canonical
from ontology.errors import DocumentError

_ROBOTS_REDIRECTS = 5
_PROBE = {"Range": f"bytes=0-{FIRST_BYTES - 1}", "Accept-Encoding": "identity"}
_SNIFFED_BYTES = 8192


@dataclass(frozen=True)
class Outcome:
    """What a visit came to."""

    state: State
    size: int = 0
    """Bytes of body that were received."""
    header: str | None = None
    media_type: str | None = None
    leads: list[Lead] = field(default_factory=list)
    exchange: Exchange | None = None
    """What is to be ingested and archived."""
    copy: Copy | None = None


class Fetcher:
    def __init__(self, client: Client, settings: Settings, strategy: Strategy) -> None:
        self._client = client
        self._strategy = strategy
        self._limits = settings.limits
        self._token = product_token(settings.user_agent)

    async def robots(self, host: Host, origin: str) -> Robots:
        """Raises `DocumentError` where the file is unreachable, for which RFC 9309 disallows the whole origin."""
        url = origin + "/robots.txt"
        for _ in range(_ROBOTS_REDIRECTS + 1):
            response = await self._client.get(host, url, {}, lambda _: ROBOTS_SIZE)
            if _is_unavailable(response.status):
                raise DocumentError("disallowed", f"{url} answers {response.status}, so nothing there may be fetched")
            kind = kind_of(response.status, response.headers)
            if kind == "content":
                return Robots(decode_body(bytes(response.body), response.headers, Limits()), self._token)
            url = (canonical(response.headers["location"], url) or "") if kind == "redirect" else ""
            if not is_web_url(url):
                break
        return Robots(b"", self._token)

    async def visit(self, host: Host, lead: Lead, copy: Copy | None) -> Outcome:
        """Raises `DocumentError` if there is no response, or one past a limit."""
        reading = partial(self._reading, lead)
        if copy is None and self._strategy.is_doubtful(lead):
            response = await self._client.get(host, lead.url, _PROBE, reading)
            if response.status == 206 and self._rejects(lead, response):
                return self._dropped(lead, response)
            if response.status in (206, 416):  # the second: the file is empty
                response = await self._client.get(host, lead.url, {}, reading)
        else:
            response = await self._client.get(host, lead.url, copy.conditions if copy else {}, reading)
        if response.status == 304 and copy:
            revisit = Exchange(lead.url, response.date, response.request, response.head, revisits=copy.date)
            state = self._state(lead, copy.media_type)
            return Outcome(state, 0, copy.header, copy.media_type, copy.leads, revisit)
        kind, size = kind_of(response.status, response.headers), len(response.body)
        if kind == "content":
            return self._content(lead, response)
        exchange = None if lead.is_sitemap or kind == "revisit" else _exchange(response)
        if kind != "redirect":
            state = State.UNREACHED if _is_unavailable(response.status) else State.FAILED
            return Outcome(State.SITEMAP if lead.is_sitemap else state, size, exchange=exchange)
        target = canonical(response.headers["location"], lead.url)
        return Outcome(State.REDIRECTED, size, leads=[lead._replace(url=target)] if target else [], exchange=exchange)

    def _reading(self, lead: Lead, response: Response) -> int:
        if self._rejects(lead, response):
            return 0
        if not response.body:
            return FIRST_BYTES
        return 0 if response.length > self._limits.size else self._limits.size + 1

    def _rejects(self, lead: Lead, response: Response) -> bool:
        header = response.headers.get("content-type")
        if not response.body:
            return self._strategy.rejects_header(lead, header)
        start = _start(response)
        return len(start) >= min(len(response.body), FIRST_BYTES) and self._strategy.rejects_start(lead, header, start)

    def _dropped(self, lead: Lead, response: Response) -> Outcome:
        header, size = response.headers.get("content-type"), len(response.body)
        media_type = self._strategy.true_type(lead, header, _start(response)) if size else folded(header)
        return Outcome(State.DROPPED, size, header, media_type)

    def _content(self, lead: Lead, response: Response) -> Outcome:
        header, size = response.headers.get("content-type"), len(response.body)
        if not response.is_whole and self._rejects(lead, response):
            return self._dropped(lead, response)
        self._limits.check_size(max(size, response.length))
        body = decode_body(bytes(response.body), response.headers, self._limits)
        if lead.is_sitemap:
            return Outcome(State.SITEMAP, size, leads=self._sitemap_leads(body, lead.url))
        media_type = self._strategy.true_type(lead, header, body)
        if not self._strategy.has_use_for(lead, media_type):
            return Outcome(State.DROPPED, size, header, media_type)
        page = self._read(lead, response, body, media_type)
        directives = page.directives | links.directives_for(response.headers.get("x-robots-tag", ""), self._token)
        leads = page.leads + links.header_leads(response.headers.get("link", ""), lead.url)
        if directives & {"nofollow", "none"}:
            leads = []
        copy = Copy(response.date, header, media_type, leads)
        if directives & {"noindex", "none"}:
            return Outcome(State.NOT_INDEXED, size, header, media_type, leads, copy=copy)
        copy = copy._replace(etag=_validator(response, "etag"), modified=_validator(response, "last-modified"))
        return Outcome(self._state(lead, media_type), size, header, media_type, leads, _exchange(response), copy)

    def _state(self, lead: Lead, media_type: str) -> State:
        return State.WANTED if self._strategy.wants(lead, media_type) else State.FOLLOWED

    def _read(self, lead: Lead, response: Response, body: bytes, media_type: str) -> links.Outlinks:
        if media_type == HTML:
            return links.read_page(body, response.charset, lead.url, self._token)
        may_be_sitemap = lead.position == links.SEED and media_type in ("application/xml", "application/gzip")
        return links.Outlinks(
            self._sitemap_leads(body, lead.url) if media_type in FEEDS or may_be_sitemap else [], set()
        )

    def _sitemap_leads(self, body: bytes, url: str) -> list[Lead]:
        """Of a feed too, which may stand for a sitemap."""
        with suppress(DocumentError):
            body = decode_body(body, {"content-encoding": "gzip"}, self._limits)  # leaves any other body as it is
        return links.xml_leads(body, url, self._limits) if b"<" in body[:FIRST_BYTES] else links.text_leads(body, url)


def _is_unavailable(status: int) -> bool:
    return status >= 500 or status == 429


def _start(response: Response) -> bytes:
    """The first bytes, decoded. A coding that cannot be undone in part gives none."""
    try:
        return decode_body(bytes(response.body[:_SNIFFED_BYTES]), response.headers, Limits())
    except DocumentError:
        return b""


def _validator(response: Response, name: str) -> str | None:
    """Only what can be sent back as it came."""
    value = response.headers.get(name)
    return value if value and value.isascii() and value.isprintable() else None


def _exchange(response: Response) -> Exchange:
    body = bytes(response.body)
    return Exchange(response.url, response.date, response.request, response.head, body, not response.is_whole)
