"""The stretches of a mixed text that are in different languages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ingest.markup import Span
from miners.language import common_words
from miners.language.methods import Method, clean, has_letters, identify, other_language, without_names
from miners.language.variety import portuguese_variety

LEAST_LENGTH = 60
"""A shorter block, such as an item of a menu, cannot begin a fragment."""
LONGEST_TEXT = 3_000_000
"""Fragments are sought in so many characters, about those of "War and Peace". A longer document is marked."""
_SAMPLE = 1000
_GLANCE = 150
"""So much of each sentence is read to see whether it may be in another language."""
_COMMON_SHARE = 0.4
"""A sentence with more of its words among the commonest of the document's language is taken to be in it."""
_LEAST_BYTES = 30
_LINE_END = re.compile(r"\n")
_SENTENCE_END = re.compile(r"[.!?][\"”»]?\s+|[。！？]")


@dataclass(frozen=True)
class Fragment:
    start: int
    end: int
    language: str


def find_fragments(text: str, block_ends: Sequence[int], language: str, method: Method) -> list[Fragment]:
    """The runs of blocks or sentences in each language, or nothing where all are in the document's `language`."""
    own = language.partition("-")[0]
    text = text[:LONGEST_TEXT]
    ends = [end for end in block_ends if end < len(text)] if block_ends else [m.end() for m in _LINE_END.finditer(text)]
    blocks = [(a, b) for a, b in pairwise((0, *ends, len(text))) if b - a >= LEAST_LENGTH]
    runs: list[Fragment] = []
    for block in blocks:
        for start, end, tag in _pieces(text, block, own, method):
            if runs and runs[-1].language == tag:
                runs[-1] = Fragment(runs[-1].start, end, tag)
            else:
                runs.append(Fragment(start, end, tag))
    if all(run.language == own for run in runs):
        return []
    return [_finished(text, run, language) for run in runs]


def _pieces(text: str, block: Span, own: str, method: Method) -> Iterator[tuple[int, int, str]]:
    """A block's sentences, the short ones joined, each with its language."""
    start, end = block
    cuts = [start]
    for match in _SENTENCE_END.finditer(text, start, end):
        if min(match.end() - cuts[-1], end - match.end()) >= LEAST_LENGTH:
            cuts.append(match.end())
    for a, b in pairwise((*cuts, end)):
        yield a, b, _language(text[a : min(b, a + _SAMPLE)], own, method)


@lru_cache(4096)  # a site repeats its notices on every page
def _language(sentence: str, own: str, method: Method) -> str:
    """The document's own, unless py3langid and the method agree on another."""
    words = without_names(clean(sentence))
    opening = set(words[:_GLANCE].lower().split())
    is_plain = len(opening & common_words.ranks(own).keys()) > _COMMON_SHARE * len(opening)
    if is_plain or not has_letters(words, _LEAST_BYTES):
        return own
    other = other_language(words[:_GLANCE], own)
    tag = other and identify([(words, 1)], method, own)
    return other if other and tag and tag.partition("-")[0] == other else own


def _finished(text: str, run: Fragment, language: str) -> Fragment:
    """The run without the space at its edges, and with the full tag of its language."""
    stretch = text[run.start : run.end]
    start = run.end - len(stretch.lstrip())
    tag = run.language
    if tag == "pt":
        tag = language if language.startswith("pt") else portuguese_variety(stretch)
    return Fragment(start, start + len(stretch.strip()), tag)
