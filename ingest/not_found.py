"""Soft 404s: pages that say "not found" though their status says that all is well."""

import html
import re
import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files

from ingest.capture import Capture

_LARGEST = 1_000_000
_MOST_TEXT = 600
"""Characters outside menus and links. A page with more has something to say, whatever its title."""
_HEADINGS = tuple(
    re.compile(rb"<%s(?:\s[^<>]{0,300})?>(.{0,400}?)</%s" % (tag, tag), re.I | re.S) for tag in (b"title", b"h1")
)
_TAG = re.compile(r"<[^<>]*>")
_SEPARATOR = re.compile(r"\s[-–—/]+\s|[|:·•»«]")
_WORD = re.compile(r"[^\W_]+")
_AROUND_TEXT = "head, script, style, noscript, nav, header, footer, aside, select, a[href]"


def judged(capture: Capture) -> Capture:
    """The capture as an error if it is a soft 404, and with a flaw if it is a response with no body."""
    if capture.kind != "content" or not (capture.status or capture.payload_digest):
        return capture
    if not capture.body or capture.body.isspace():
        return replace(capture, flaw=capture.flaw or "empty")
    if not capture.is_extracted and is_not_found(capture.body, capture.headers.get("content-type", "")):
        return replace(capture, kind="error", flaw='a "not found" page')
    return capture


def is_not_found(body: bytes, content_type: str) -> bool:
    """Whether a page's title or first heading says only that it was not found, and it has little other text."""
    if len(body) > _LARGEST or (content_type and "html" not in content_type.lower()):
        return False
    headings = [match[1] for pattern in _HEADINGS if (match := pattern.search(body))]
    if not any(_says_not_found(one.decode(codec, "replace")) for one in headings for codec in ("utf-8", "cp1252")):
        return False
    from ingest.dom import parse

    tree = parse(body)
    shown = [
        element.text
        for tag in ("title", "h1:not([hidden], [hidden] *)")
        if (element := tree.select_one(tag)) is not None
    ]
    for element in tree.select(_AROUND_TEXT):
        element.extract()
    text = " ".join(tree.root.text.split()) if tree.root is not None else ""
    return len(text) <= _MOST_TEXT and any(map(_says_not_found, shown))


def _says_not_found(heading: str) -> bool:
    text = html.unescape(_TAG.sub(" ", heading)).lower()
    parts = (" ".join(_WORD.findall(part)) + " " for part in _SEPARATOR.split(text))
    return _WORD.findall(text) == ["404"] or any(map(_phrases().fullmatch, parts))


@cache
def _phrases() -> re.Pattern[str]:
    table = tomllib.loads(files("ingest").joinpath("not_found.toml").read_text(encoding="utf-8"))
    filler = "|".join(table.pop("fillers"))
    phrases = "|".join(phrase for language in table.values() for phrase in language)
    return re.compile(f"(?:(?:{filler}) )*(?:{phrases}) (?:(?:{filler}) )*")
