"""Detects the noise that a font with no character map, or a wrong code page, gives in place of text."""

import re
from collections import Counter
from dataclasses import replace
from unicodedata import category

from ingest.document import Document

_SAMPLE = 20_000
_SHORTEST = 20
_RULES_AND_LEADERS = re.compile(r"([-_.=*·…])\1+")


def is_garbage(text: str) -> bool:
    """Whether a third of the characters are ones that no writing has, or hardly any are letters or digits."""
    sample = _RULES_AND_LEADERS.sub("", "".join(text[:_SAMPLE].split()))
    if len(sample) < _SHORTEST:
        return False
    kinds = Counter(map(category, sample))
    unwritten = kinds["Cc"] + kinds["Co"] + kinds["Cn"] + sample.count("\ufffd")
    written = sum(count for kind, count in kinds.items() if kind[0] in "LMN")
    return unwritten > len(sample) / 3 or written < len(sample) * 0.45


def discard_text(document: Document) -> Document:
    """The document without its text and all that was taken from it."""
    return replace(
        document,
        text="",
        main_text=None,
        markup=None,
        title=None if document.title and document.text.startswith(document.title) else document.title,
        links=tuple(replace(link, text="") for link in document.links),
        problems=(*document.problems, "garbage output"),
    )
