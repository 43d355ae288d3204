"""Turns a page's labels, which are its whole main text or snippets of it, into a label and a weight for each block."""

import html
import re
import unicodedata
from collections import defaultdict
from typing import Any

import numpy as np

from ingest.html.main_text.outline import Array

_RUN = 3  # fewer words in a row may match by chance
_MOST_PLACES = 20
_SNIPPET_WEIGHT = 0.06  # against 1 for a page's whole main text
_WORDS_ADDED = 3  # to each block's weight, so that short blocks are learned too


def words(text: str) -> list[str]:
    """A text's words, as they are compared with the labels."""
    return re.findall(r"\w+", unicodedata.normalize("NFKC", html.unescape(text)).casefold())


def label(lines: list[str], gold: dict[str, Any]) -> tuple[Array, Array]:
    """The share of each block that is main text, and the block's weight, which is 0 where nothing is known."""
    shares, weights = np.zeros(len(lines)), np.zeros(len(lines))
    if gold.get("text"):
        blocks = [words(line) for line in lines]
        sizes, wanted = np.array([len(block) for block in blocks]), len(words(gold["text"]))
        found = _aligned(blocks, gold["text"])
        if found.sum() > wanted / 2:  # else the label is of text that the page does not show
            shares = found / sizes.clip(1)
            weights = (sizes + _WORDS_ADDED) * (sizes > 0) / (found.sum() + sizes.sum() / 10)
    flat = [" ".join(line.split()) for line in lines]
    for key, share in (("must_not_contain", 0), ("must_contain", 1)):
        for snippet in (" ".join(snippet.split()) for snippet in gold.get(key, ())):
            holders = [index for index, line in enumerate(flat) if snippet in line]
            if share and len(holders) > 1:
                holders = [index for index in holders if shares[index] > 0.5]
            for index in holders:
                added = _SNIPPET_WEIGHT / len(holders)
                shares[index] = (shares[index] * weights[index] + share * added) / (weights[index] + added)
                weights[index] += added
    return shares, weights


def _aligned(blocks: list[list[str]], text: str) -> Array:
    """How many of each block's words are in the text, by greedy string tiling: the longest common runs go first."""
    page, wanted = [word for block in blocks for word in block], words(text)
    places = defaultdict(list)
    for at in range(len(wanted) - _RUN + 1):
        places[tuple(wanted[at : at + _RUN])].append(at)
    runs = []
    for start in range(len(page)):
        for at in places.get(tuple(page[start : start + _RUN]), ())[:_MOST_PLACES]:
            if not (start and at and page[start - 1] == wanted[at - 1]):
                size = _RUN
                while start + size < len(page) and at + size < len(wanted) and page[start + size] == wanted[at + size]:
                    size += 1
                runs.append((-size, start, at))
    matched, used = np.zeros(len(page), bool), np.zeros(len(wanted), bool)
    for minus_size, start, at in sorted(runs):
        on_page, in_text = slice(start, start - minus_size), slice(at, at - minus_size)
        free = ~(matched[on_page] | used[in_text])
        if free.sum() >= _RUN:
            matched[on_page] |= free
            used[in_text] |= free
    edges = np.cumsum([0, *map(len, blocks)])
    found: Array = np.diff(np.concatenate(([0], matched.cumsum()))[edges])

    # A block too short for a run counts if it is a line of the text that no run took, nearest to the others first.
    left: defaultdict[tuple[str, ...], int] = defaultdict(int)
    at = 0
    for line in map(words, text.splitlines()):
        left[tuple(line)] += not used[at : at + len(line)].any()
        at += len(line)
    taken = np.flatnonzero(found)
    short = [index for index, block in enumerate(blocks) if block and not found[index] and left.get(tuple(block))]
    for index in sorted(short, key=lambda index: abs(taken - index).min(initial=len(blocks))):
        if left[tuple(blocks[index])]:
            left[tuple(blocks[index])] -= 1
            found[index] = len(blocks[index])
    return found
