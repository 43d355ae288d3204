"""The Robots Exclusion Protocol, https://www.rfc-editor.org/rfc/rfc9309, with `Crawl-delay` and `Sitemap`.

Protego would obey a group for `web` as if it were ours, miss one for `webcat-kb/1.0`, and open a folder whose
`index.html` is allowed.
"""

import re
import time
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote, unquote

from ingest.encoding import decode

ROBOTS_SIZE = 512 * 1024
"""Section 2.5 asks that at least 500 KiB be read."""
_LIFE = 24 * 60 * 60

# What authors plainly meant counts too: a missing colon, `User agent`, `Dissallow`.
_LINE = re.compile(r"\s*+(user[- ]?agent|allow|dis+al+ow|crawl[- ]?delay|sitemap)(?:\s*+:|\s|$)([^#]*)", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]*\.?[0-9]+")
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_QUERY_ESCAPE = re.compile(r"%3A|%2F")


def product_token(user_agent: str) -> str:
    """The name in a user agent, by which robots.txt and robots META address a crawler."""
    return re.split(r"[\s/;()]", user_agent.rpartition("compatible;")[2].strip(), maxsplit=1)[0].lower()


class _Rule(NamedTuple):
    """Of those that match, the greatest decides: the longest, and of two as long, the one that allows."""

    length: int
    allows: bool
    pieces: list[str]
    """What stands between its wildcards. The last must end the path."""

    @classmethod
    def parse(cls, pattern: str, *, allows: bool) -> "_Rule":
        text = _normal(pattern.removesuffix("$"))
        is_anchored = pattern.endswith("$")
        return cls(len(text) + is_anchored, allows, text.split("*") + [""] * (not is_anchored))

    def matches(self, path: str) -> bool:
        """Each piece takes its first place, so no pattern costs more than one pass."""
        if not path.startswith(self.pieces[0]):
            return False
        at = len(self.pieces[0])
        for piece in self.pieces[1:-1]:
            if (found := path.find(piece, at)) < 0:
                return False
            at = found + len(piece)
        return path.endswith(self.pieces[-1], at) if len(self.pieces) > 1 else at == len(path)


@dataclass
class _Group:
    rules: list[_Rule] = field(default_factory=list)
    delay: float = 0


class Robots:
    """The rules of one origin for one crawler."""

    def __init__(self, body: bytes, token: str) -> None:
        lines = re.split(r"[\r\n]+", decode(body[:ROBOTS_SIZE], "utf-8"))
        if len(body) >= ROBOTS_SIZE:  # half of a rule would say something else
            lines.pop()
        records = [(match[1].lower(), match[2].strip()) for match in map(_LINE.match, lines) if match]
        group = _group(records, token) or _group(records, "*") or _Group()
        self.delay = group.delay
        self.sitemaps = [value for key, value in records if key == "sitemap" and value]
        self._rules = sorted(group.rules, reverse=True)
        self._expiry = time.monotonic() + _LIFE

    @property
    def is_stale(self) -> bool:
        return time.monotonic() > self._expiry

    def allows(self, url: str) -> bool:
        """Of a canonical URL."""
        path = _normal("/" + url.split("/", 3)[3]).replace("*", "%2A")
        return path == "/robots.txt" or next((rule.allows for rule in self._rules if rule.matches(path)), True)


def _group(records: list[tuple[str, str]], token: str) -> _Group | None:
    """All the groups that name a crawler, as one. Only a rule ends a list of names (section 2.2.4)."""
    group, is_named, is_ours, has_rules = _Group(), False, False, False
    for key, value in records:
        if key.startswith("user"):
            is_ours = (is_ours and not has_rules) or token in (product_token(value), value.lower().rstrip("*"))
            is_named, has_rules = is_named or is_ours, False
        elif key.startswith("crawl"):
            if is_ours and (number := _NUMBER.match(value)):
                group.delay = max(group.delay, float(number[0]))
        elif key != "sitemap":
            has_rules = True
            if is_ours and value:
                group.rules.append(_Rule.parse(value, allows=key == "allow"))
    return group if is_named else None


def _normal(text: str) -> str:
    """One spelling of a path and query (section 2.2.2). An escaped `/` is a `/` only in the query."""
    text = _ESCAPE.sub(lambda escape: _unreserved(escape[0]), quote(text, safe="%*/:?@!&()+,;="))
    path, mark, query = text.partition("?")
    return path + mark + _QUERY_ESCAPE.sub(lambda escape: unquote(escape[0]), query)


def _unreserved(escape: str) -> str:
    return quote(bytes.fromhex(escape[1:]), safe="")
