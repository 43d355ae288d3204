"""What a user has corrected."""

from dataclasses import dataclass

NO_PLACE = "none"
"""Stands for no place in a table of corrections."""


@dataclass(frozen=True)
class Correction:
    """A document's scope, or else a name that is not a place."""

    url: str | None = None
    place: str | None = None
    """The IRI of the place that the document is about, or None for no place."""
    label: str | None = None
    """The place's name and where it lies."""
    not_a_place: str | None = None
