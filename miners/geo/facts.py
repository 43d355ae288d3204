"""What the miner knows of one page."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ingest.markup import Markup, Span
from ontology.values import IRI

_TITLE_SEPARATOR = re.compile(r"\s[-–—|·»]\s")
_SHORTEST_HEADLINE = 20


@dataclass(frozen=True, order=True, slots=True)
class Mention:
    start: int
    end: int
    place: IRI
    confidence: float
    is_demonym: bool = False
    clue: str = ""
    """For a word that names no place, what it is instead, such as "a currency"."""


@dataclass(frozen=True)
class PageFacts:
    """A document's text and mentions, and what it says of itself."""

    text: str = ""
    markup: Markup = field(default_factory=Markup)
    mentions: tuple[Mention, ...] = ()
    """In the order of the text."""
    title: str = ""
    language: str = ""
    url: str = ""
    is_plain_text: bool = False
    declared_language: str = ""
    declared_places: tuple[str, ...] = ()
    types: frozenset[str] = frozenset()
    """The schema.org types that it claims, such as "NewsArticle"."""

    @cached_property
    def main(self) -> Sequence[Span]:
        return self.markup.main or ((0, len(self.text)),)

    @cached_property
    def length(self) -> int:
        """Of the main text."""
        return sum(end - start for start, end in self.main)

    @cached_property
    def headline(self) -> Span:
        """The title without the names of the site and its section, which would place every page of a local paper."""
        start, end = self.markup.title[0] if self.markup.title else (0, 0)
        if self.title and (found := self.text.find(self.title, start, end)) >= 0:
            start, end = found, found + len(self.title)
        separator = _TITLE_SEPARATOR.search(self.text, start + _SHORTEST_HEADLINE, end)
        return start, separator.start() if separator else end

    @property
    def primary_language(self) -> str:
        return self.language.partition("-")[0]


def within(offset: int, spans: Sequence[Span]) -> bool:
    after = bisect_right(spans, offset, key=lambda span: span[0])
    return after > 0 and offset < spans[after - 1][1]
