"""Turns labelled passages into the tagger's features, as the miner `places` would see them."""

import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from miners.names.features import ANY_LANGUAGE, Mark, features
from miners.names.tagger import ALIKE
from miners.names.tokens import Tokens
from miners.names.training.corpora import Passage, as_on_the_web, in_lower_case
from miners.names.training.crf import Examples, labels_of
from miners.names.words import WordClasses
from miners.places.finding import names_for
from miners.places.tagging import clued_matches, mark
from miners.places.text import Text

_AS_ANY_LANGUAGE = 0.12
"""The share of passages that are read a second time with no language, which fits the weights that carry over."""
_AS_ON_THE_WEB = 0.4
_IN_LOWER_CASE = {"en": 0.25, "es": 0.03}

Marked = tuple[Passage, list[Mark]]


def marked(passages: Sequence[Passage], chance: random.Random) -> Iterator[Marked]:
    """Each passage with the gazetteer's marks, and some of them again as headlines and menus or in lower case."""
    styles = [*passages]
    for original in passages:
        if chance.random() < _AS_ON_THE_WEB and original.text.lower() != original.text.upper():
            styles.append(as_on_the_web(original, chance))
        if chance.random() < _IN_LOWER_CASE.get(original.language, 0):
            styles.append(in_lower_case(original))
    for passage in styles:
        names = names_for(passage.language, None)
        matches = clued_matches(Text(passage.text, names.rules.short_forms), names)
        yield passage, [mark(match, names) for match in matches]


def examples(passages: Iterable[Marked], classes: WordClasses, chance: random.Random) -> Iterator[Examples]:
    for passage, marks in passages:
        tokens = Tokens(passage.text)
        labels = labels_of(tokens, passage.spans)
        own = ALIKE.get(passage.language, passage.language)
        for language in (own, ANY_LANGUAGE) if chance.random() < _AS_ANY_LANGUAGE else (own,):
            found = features(tokens, marks, language, classes)
            yield Examples(np.ascontiguousarray(found.keys.T), labels[found.tokens], found.opens)


def joined(parts: Iterable[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))
