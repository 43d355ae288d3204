"""A name, and the places that it may mean."""

from dataclasses import dataclass
from typing import NamedTuple

from ontology.gazetteer import Entry


class Sense(NamedTuple):
    """A place that a name may mean."""

    entry: Entry
    weight: float
    """The prior: how often texts mean this place by the name, all else being equal."""


@dataclass(frozen=True, eq=False)
class Name:
    key: str
    senses: tuple[Sense, ...]
    """The likeliest first."""
    is_demonym: bool = False
    is_listed: bool = False
    """Whether the language's rules give it."""
    has_full_stop: bool = False
    is_inflected: bool = False
    """Whether it was found by taking off an ending or a prefix."""
    is_foreign: bool = False
    """Whether its likeliest place has it only as an alias in Latin letters, or in another language."""
