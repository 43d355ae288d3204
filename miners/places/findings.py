"""What the miner makes of a text."""

from dataclasses import dataclass
from typing import NamedTuple

from miners.names.tags import Tag


class Rival(NamedTuple):
    """A place of the same name that a mention was not linked to."""

    place: str
    probability: float
    reason: str


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    is_demonym: bool
    place: str | None
    """None for a place that the ontology lacks."""
    confidence: float
    """The chance that the words name a place, and this one."""
    reasons: tuple[str, ...]
    rivals: tuple[Rival, ...]


class Rejection(NamedTuple):
    """Words that are a place's name in the gazetteer, but not here."""

    start: int
    end: int
    text: str
    reason: str


@dataclass(frozen=True)
class Findings:
    """All are in the order of the text."""

    mentions: tuple[Mention, ...]
    rejections: tuple[Rejection, ...]
    names: tuple[Tag, ...] = ()
    """The people and organisations, which the miner `entities` takes up."""
