"""A linear-chain conditional random field over hashed features, with weights of one byte."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from miners.names.features import ANY_LANGUAGE, Features, Mark, called_organizations, features
from miners.names.tags import KINDS, ORGANIZATION, Tag
from miners.names.tokens import LONGEST, Flags, Numbers, Tokens
from miners.names.words import WordClasses

DATA = Path(__file__).parent / "data"
DESCRIPTION = DATA / "tagger.json"
"""It holds a checksum of the arrays, so it changes whenever the model does."""
SINGLE, BEGIN, INSIDE, END = range(4)
"""A token's position in a name. Its label is 4 * kind + position, or `OUTSIDE`."""
OUTSIDE = 4 * len(KINDS)
ALIKE = {"nb": "no", "nn": "no", "sr": "hr", "bs": "hr"}
"""Languages that share their weights, since short texts in them cannot be told apart."""

_LEAST_CHANCE = 0.4
"""F1 is highest when names are kept down to about half of it (Lipton, Elkan and Naryanaswamy, 2014)."""

Chances = NDArray[np.float64]


class Reading(NamedTuple):
    """What the tagger makes of the words of a mark, as the chance of each case."""

    place: float
    person: float
    organization: float
    in_place: float
    """That they are only a part of a place's name. The next two are alike."""
    in_person: float
    in_organization: float


class Tagger:
    def __init__(self, folder: Path = DATA) -> None:
        model = json.loads((folder / DESCRIPTION.name).read_bytes())
        self.languages: list[str] = model["languages"]
        self._unit: float = model["unit"]
        self._transitions: Chances = np.exp(model["transitions"]) * allowed_transitions()
        self._checks = np.asarray(np.load(folder / "checks.npy", mmap_mode="r"))
        self._weights = np.asarray(np.load(folder / "weights.npy", mmap_mode="r"))
        self._classes = WordClasses(folder)

    def model_for(self, language: str | None) -> str:
        """The language whose weights serve this one, or `ANY_LANGUAGE` if it has none."""
        code = (language or "").partition("-")[0].lower()
        return ALIKE.get(code, code) if ALIKE.get(code, code) in self.languages else ANY_LANGUAGE

    def tag(
        self, text: str, stretches: Sequence[tuple[int, str | None]], marks: Sequence[Mark] = ()
    ) -> tuple[list[Tag], list[Reading]]:
        """A text's names, and a reading of each mark. A stretch is an offset and the language from there on."""
        tags: list[Tag] = []
        readings: list[Reading] = []
        starts = [mark.start for mark in marks]
        for (first, language), (last, _) in pairwise([*stretches, (len(text), None)]):
            for start, end in _pieces(text, first, last):
                own = marks[bisect_left(starts, start) : bisect_left(starts, end)]
                own = [Mark(m.start - start, m.end - start, m.kind, m.clue) for m in own] if start else own
                tokens = Tokens(text[start:end])
                chances = np.zeros((len(tokens) + 1, len(KINDS), 4))
                if len(tokens):
                    found = features(tokens, own, self.model_for(language), self._classes)
                    chances[found.tokens] = self.chances(found)
                _follow_type_clues(chances, tokens)
                tags += _names(chances, tokens.starts + start, tokens.ends + start)
                readings += _read(chances, tokens, own)
        return tags, readings

    def chances(self, found: Features) -> Chances:
        """For each token, kind of name and position in it, the probability."""
        rows, checks = place_of(found.keys, len(self._checks))
        rows *= self._checks.take(rows) == checks
        scores = np.zeros((len(found.tokens), OUTSIDE + 1))
        scores[:, :OUTSIDE] = self._weights.take(rows, axis=0).sum(axis=0, dtype=np.int16) * self._unit
        by_label = marginals(np.exp(scores), found.opens, self._transitions)
        return by_label[:, :OUTSIDE].reshape(-1, len(KINDS), 4)


@cache
def shipped() -> Tagger:
    """The tagger that comes with the package."""
    return Tagger()


def place_of(keys: NDArray[np.uint32], size: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Each feature's row in a table whose first row is empty, and the number that tells it from others of that row."""
    checks = keys // np.uint32(size - 1)
    return keys - checks * np.uint32(size - 1) + np.uint32(1), checks


def allowed_transitions() -> Flags:
    """Which label may follow which: a name that has begun goes on as the same kind."""
    kind, position = np.divmod(np.arange(OUTSIDE + 1), 4)
    is_open, goes_on = np.isin(position, (BEGIN, INSIDE)), np.isin(position, (INSIDE, END))
    return np.where(is_open[:, None], goes_on & (kind[:, None] == kind), ~goes_on)


def _follow_type_clues(chances: Chances, tokens: Tokens) -> None:
    """A name of one word after "the firm" is an organisation's, even if it is mostly a surname or a town's."""
    called = called_organizations(tokens)
    chances[called, :, SINGLE] = np.outer(chances[called, :, SINGLE].sum(axis=1), np.equal(KINDS, ORGANIZATION))


def _names(chances: Chances, starts: Numbers, ends: Numbers) -> list[Tag]:
    """Joins the tokens that are likely in a name, and gives each name its likeliest kind. The last row is empty."""
    by_position = chances.sum(axis=1)
    inside = by_position.sum(axis=1)
    is_named = inside > _LEAST_CHANCE
    goes_on = is_named & np.roll(is_named, -1) & (2 * (by_position[:, BEGIN] + by_position[:, INSIDE]) > inside)
    first, last = np.flatnonzero(is_named & ~np.roll(goes_on, 1)), np.flatnonzero(is_named & ~goes_on)
    exact = _exact(chances, first, last)
    columns = starts[first], ends[last], exact.argmax(axis=1), exact.max(axis=1), exact.sum(axis=1)
    return [
        Tag(start, end, KINDS[kind], confidence)
        for start, end, kind, confidence, whole in zip(*(column.tolist() for column in columns), strict=True)
        if whole > _LEAST_CHANCE * 0.75
    ]


def _exact(chances: Chances, first: Numbers, last: Numbers) -> Chances:
    """For each stretch of tokens and each kind, the chance that a name has these bounds, by the weaker bound."""
    bounded = np.minimum(chances[first, :, BEGIN], chances[last, :, END])
    return np.where((first == last)[:, None], chances[first, :, SINGLE], bounded)


def _read(chances: Chances, tokens: Tokens, marks: Sequence[Mark]) -> Iterator[Reading]:
    first = np.searchsorted(tokens.ends, [mark.start for mark in marks], "right")
    last = np.searchsorted(tokens.starts, [mark.end for mark in marks]) - 1
    exact = _exact(chances, first, last)
    within = np.maximum(chances[first].sum(axis=2), chances[last].sum(axis=2)) - exact
    return map(Reading._make, np.hstack((exact, within)).tolist())


def marginals(potentials: Chances, opens: Flags, transitions: Chances) -> Chances:
    """The forward-backward algorithm, on all segments at once. Outside a segment, every token is `OUTSIDE`."""
    firsts = np.flatnonzero(opens)
    lengths = np.diff(firsts, append=len(opens))
    order = np.argsort(-lengths, kind="stable")
    firsts, lengths = firsts[order], lengths[order]
    going = np.searchsorted(-lengths, -np.arange(lengths.max(initial=0))).tolist()
    chances = np.ones_like(potentials)
    for ends, direction, matrix in ((firsts, 1, transitions), (firsts + lengths - 1, -1, transitions.T)):
        message = np.broadcast_to(matrix[OUTSIDE], (len(firsts), len(matrix)))
        for step, count in enumerate(going):
            at = ends[:count] + direction * step
            chances[at] *= message[:count]
            message = (message[:count] * potentials[at]) @ matrix
            message /= message.sum(axis=1, keepdims=True)
    chances *= potentials
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Stretches that can be tokenised at once, cut at a line's end or a space where there is one."""
    while start < end:
        stop = end
        if end - start > LONGEST:
            cuts = (text.rfind(gap, start + LONGEST // 2, start + LONGEST) + 1 for gap in ("\n", ". ", " "))
            stop = next(filter(None, cuts), start + LONGEST)
        yield start, stop
        start = stop
