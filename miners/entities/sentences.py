"""Tells a page's running text from its cells and labels, where a bare number or an unsure name is seldom a mention."""

import re
from bisect import bisect_right
from operator import itemgetter

from ingest.markup import Markup, Span
from miners.entities.entity import Entity
from miners.names.tags import Tag

_SURE = 0.65
"""The tagger learned from sentences, and is too bold outside them."""
_LONGEST_LABEL = 200
_SENTENCE_END = re.compile(r"""[^\W\d]{2}[.!?](?!\w)|[.!?]["”»)]?\s*$|[。！？।؟]""")


def is_stray(found: Tag | Entity, text: str, markup: Markup) -> bool:
    """Whether it is such a name or number, in a short block that is no heading and holds no sentence."""
    if not markup.ends or not _needs_a_sentence(found) or opens_within(found, markup.heading):
        return False
    block = bisect_right(markup.ends, found.start)
    start, end = markup.ends[block - 1] if block else 0, markup.ends[block] if block < len(markup.ends) else len(text)
    return end - start <= _LONGEST_LABEL and not _SENTENCE_END.search(text, start, end)


def opens_within(found: Tag | Entity, spans: tuple[Span, ...]) -> bool:
    index = bisect_right(spans, found.start, key=itemgetter(0)) - 1
    return index >= 0 and found.start < spans[index][1]


def _needs_a_sentence(found: Tag | Entity) -> bool:
    if isinstance(found, Tag):
        return found.confidence < _SURE
    return found.kind == "Value" and not (found.details["currency"] or found.details["unit"])
