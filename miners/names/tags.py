"""A name that the tagger found, and the short form in which a document's names are stored."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

KINDS = PLACE, PERSON, ORGANIZATION = "Place", "Person", "Organization"
_LETTERS = {PERSON: "p", ORGANIZATION: "o"}
_BY_LETTER = {letter: kind for kind, letter in _LETTERS.items()}


class Tag(NamedTuple):
    start: int
    end: int
    kind: str
    confidence: float
    """The chance that just these words are a name of this kind."""


def encode(tags: Iterable[Tag]) -> str:
    """People and organisations as the value of `kb:taggedNames`."""
    return " ".join(f"{_LETTERS[tag.kind]}{tag.start},{tag.end},{round(100 * tag.confidence)}" for tag in tags)


def decode(text: str) -> Iterator[Tag]:
    for item in text.split():
        start, end, percent = map(int, item[1:].split(","))
        yield Tag(start, end, _BY_LETTER[item[0]], percent / 100)
