"""One part of a document's text, as lines with their mentions highlighted."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ingest.markup import Markup, Span
from kb.store.base import Store, on_graph
from kb.web.listings import nodes
from kb.web.rendering import label_of
from ontology.namespaces import GRAPH, KB
from ontology.rq import rq
from ontology.values import IRI, Row

PART = 40_000
"""Code points of text on one page."""

_LINE = re.compile(r"[^\n]+")


@dataclass(frozen=True)
class Highlight:
    start: int
    end: int
    kind: str
    """Such as "place" or "person"."""
    meaning: str = ""
    place: str | None = None
    entity: str | None = None
    """The node of a person or an organisation."""
    is_likely: bool = True


@dataclass(frozen=True)
class Line:
    pieces: list[tuple[str, Highlight | None]]
    is_heading: bool
    is_main: bool


@dataclass(frozen=True)
class Passage:
    """Runs of lines, each with whether it is main content."""

    runs: list[tuple[bool, list[Line]]]
    marks: list[Highlight]
    part: int
    parts: int
    length: int
    """The length of the whole text."""


def passage(store: Store, document: IRI, part: int) -> Passage:
    """One part of a document's text, numbered from 1; a number out of range gives the nearest part."""
    found = next(store.select(rq(__file__, "sparql/text"), doc=[document]), {})
    text, markup = found.get("text", ""), Markup.decode(found.get("markup", ""))
    parts = max(1, -(-len(text) // PART))
    part = min(max(part, 1), parts)
    start, end = (_cut(text, number * PART) for number in (part - 1, part))
    mentions = rq(__file__, "sparql/mentions").replace("?first", str(start)).replace("?last", str(end))
    queries = (on_graph(mentions, GRAPH + miner) for miner in ("entities", "places"))
    marks = [_mark(row) for query in queries for row in nodes(store.select(query, doc=[document])).values()]
    runs = groupby(lines(text, (start, end), markup, marks), key=lambda line: line.is_main)
    return Passage([(is_main, list(run)) for is_main, run in runs], marks, part, parts, len(text))


def _cut(text: str, offset: int) -> int:
    """Where a part ends: after a line that ends near the offset, or else after a word."""
    if not 0 < offset < len(text):
        return min(offset, len(text))
    near = offset - PART // 10
    return text.rfind("\n", near, offset) + 1 or text.rfind(" ", near, offset) + 1 or offset


def _mark(row: Row) -> Highlight:
    kind = row["type"].removeprefix(KB).removesuffix("Mention").lower().replace("organization", "organisation")
    place, entity = (row.get("taIdentRef"), None) if kind in ("place", "demonym") else (None, row.get("taIdentRef"))
    values = (str(row[name]) for name in ("time", "amount", "currency", "unit") if name in row)
    meaning, is_likely = label_of(place) if place else " ".join(values), row.get("taConfidence", 1) >= 0.5
    return Highlight(row["beginIndex"], row["endIndex"], kind, meaning, place, entity, is_likely)


def lines(text: str, window: Span, markup: Markup, marks: Sequence[Highlight]) -> Iterator[Line]:
    """The lines of a window of text, split at mentions; of two that overlap, the shorter shows, if it is likely."""
    first, last = window
    owners: list[Highlight | None] = [None] * (last - first)
    for mark in sorted(marks, key=lambda mark: (mark.is_likely, mark.start - mark.end)):
        start, end = max(mark.start, first), min(mark.end, last)
        if start < end:
            owners[start - first : end - first] = [mark] * (end - start)
    for line in _LINE.finditer(text, first, last):
        pieces, position = [], line.start()
        for owner, run in groupby(owners[position - first : line.end() - first]):
            length = len(list(run))
            pieces.append((text[position : position + length], owner))
            position += length
        is_main = not markup.main or _touches(markup.main, line.span())
        yield Line(pieces, _touches(markup.heading, line.span()), is_main)


def _touches(spans: Sequence[Span], span: Span) -> bool:
    index = bisect_right(spans, span[0], key=lambda other: other[1])
    return index < len(spans) and spans[index][0] < span[1]
