"""What the finders of names, times and values return."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Entity:
    kind: str
    """`Organization`, `Person`, `Time` or `Value`."""
    start: int
    end: int
    details: Mapping[str, object] = field(default_factory=dict)
    """Values for the miner's template, by variable name."""


@dataclass(frozen=True, order=True)
class PlaceName:
    """A mention that the miner `places` found."""

    start: int
    end: int
    place: str | None
    """None for a place that the gazetteer lacks."""
