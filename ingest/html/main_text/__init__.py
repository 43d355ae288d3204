"""Finds a page's main text: boosted trees score each block, and the blocks with the best expected F1 are kept."""

import json
from functools import cache
from importlib.resources import files

import numpy as np

from ingest.dom import Tree
from ingest.html.layout import Block, Box, Layout
from ingest.html.main_text.features import Measures
from ingest.html.main_text.outline import Array, outline_of
from ingest.html.main_text.page_kind import IS_THREAD, page_kind
from ingest.html.main_text.trees import UNIT, Forest
from ingest.html.meta import Meta

_MOST_BLOCKS = 100_000  # the features take about 2 kB a block, and a longer page is all data anyway
# These were chosen by the training script's cross-validation.
_ALIKE = 0.3  # the part of a block's score that is the mean of the blocks alike, which closes holes in a text
_SPREAD = 4.0  # in log odds: no unlikely block is kept this far below the best, as beside a short story
_SENTENCE = 80  # characters
_LONGEST_SUMMARY = 2  # blocks
_UNLIKELY = -1.5  # in log odds
_LENIENCE = 0.2  # in log odds: the fit weighs short texts most, and so underrates the blocks of long ones


def main_blocks(tree: Tree, layout: Layout, headline: Box | None, meta: Meta, url: str) -> list[Block]:
    """The blocks of the main text, in order."""
    if not 1 < len(layout.blocks) <= _MOST_BLOCKS:
        return outline_of(layout, headline, is_thread=False).blocks
    measures = measure(tree, layout, headline, meta, url)
    if measures is None:
        return []
    kept = choose(measures, model().scores(measures.features()))
    return [measures.outline.blocks[index] for index in np.flatnonzero(kept).tolist()]


@cache
def model() -> Forest:
    """The trees that `python -m ingest.html.main_text.training` fitted."""
    return Forest(**json.loads(files(__name__).joinpath("model.json").read_bytes()))


def measure(tree: Tree, layout: Layout, headline: Box | None, meta: Meta, url: str) -> Measures | None:
    """The measures of a page's blocks, or None if it has none outside its menus."""
    kind = page_kind(tree, meta, url)
    outline = outline_of(layout, headline, bool(kind[IS_THREAD]))
    return Measures(layout, outline, headline, kind) if outline.blocks else None


def choose(measures: Measures, scores: Array) -> Array:
    """Whether to keep each block: those likelier than not, and the next best while the expected F1 rises."""
    size = measures.size
    alike = measures.among_alike(scores * size) / measures.among_alike(size)
    log_odds = ((1 - _ALIKE) * scores + _ALIKE * alike) / UNIT
    odds = _exp(log_odds + _LENIENCE)
    order = np.argsort(-log_odds, kind="stable")
    right = (size * odds / (1 + odds))[order].cumsum()
    expected_f1 = 2 * right / (size[order].cumsum() + right[-1])
    least = max(log_odds[order[expected_f1.argmax()]], log_odds.max() - _SPREAD)
    kept: Array = log_odds >= min(0, least)
    kept |= _summary(measures, kept, log_odds)
    return kept


def _summary(measures: Measures, kept: Array, log_odds: Array) -> Array:
    """The sentences between the headline and the body, which only some of the labelled sets count as main text."""
    after = measures.index > (measures.top if measures.headline else len(kept))
    before_body = (kept & after & (measures.size >= _SENTENCE)).cumsum() == 0
    found: Array = after & before_body & (measures.size - 3 * measures.linked >= _SENTENCE) & (log_odds > _UNLIKELY)
    return found if found.sum() <= _LONGEST_SUMMARY else np.zeros_like(found)


def _exp(values: Array) -> Array:
    """Nearly `np.exp`, whose last digits differ between processors."""
    powers = 1 + values / 256
    for _ in range(8):
        powers *= powers
    return powers
