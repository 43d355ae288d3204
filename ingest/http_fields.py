"""HTTP header fields that several readers need: repeated fields, `Link`, `X-Robots-Tag` and our `User-Agent`."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version

_LISTS = frozenset(
    {"content-encoding", "content-language", "link", "transfer-encoding", "x-robots-tag", "warc-concurrent-to"}
)
_LINK = re.compile(r'<([^<>]*+)>((?:[^",<]|"[^"]*+")*+)')
_PARAMETER = re.compile(r';\s*+(\w++)\s*+=\s*+(?:"([^"]*+)"|([^\s;]*+))')
_CRAWLER = re.compile(r"(?!max-|unavailable_after)([\w.*-]++)\s*+:\s*+(.*)", re.DOTALL)


def default_user_agent() -> str:
    return f"webcat-kb/{version('webcat-kb')}"


def combined(fields: Iterable[tuple[str, str]]) -> dict[str, str]:
    """One value for each lower-case name. A repeated field is joined if it is a list; of any other, the last counts."""
    headers: dict[str, str] = {}
    lists: dict[str, dict[str, None]] = {}
    for name, value in fields:
        if name in _LISTS and value:
            lists.setdefault(name, {})[value] = None
        headers[name] = value
    for name, values in lists.items():
        # The name of a crawler holds to the end of its own field only, so the next one starts with every crawler.
        headers[name] = (", *:, " if name == "x-robots-tag" else ", ").join(values)
    return headers


def link_values(field: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The target and the parameters of each link in a `Link` field (RFC 8288)."""
    for target, text in _LINK.findall(field):
        yield target, {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(text)}


def robots_directives(value: str, crawler: str = "") -> Iterator[tuple[str, str]]:
    """Each directive of an `X-Robots-Tag` field or a robots META tag, after the crawler that it is for, if only one.

    After `otherbot:`, the rest is for that crawler.
    """
    for part in value.lower().replace(";", ",").split(","):
        directive = part.strip()
        if match := _CRAWLER.fullmatch(directive):
            crawler, directive = match[1].strip("*"), match[2]
        for word in [directive] if ":" in directive else directive.split():
            yield crawler, word
