"""The reasons for a document's geographic scope."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RankedPlace:
    """A place in a document's PageRank."""

    place: str
    label: str
    """Its name and where it lies, such as "Paris, Texas, United States"."""
    kind: str
    depth: int
    """The number of its ancestors."""
    weight: float
    """Of the references to it."""
    rank: float
    share: float
    """Its rank together with that of all within it."""


@dataclass(frozen=True)
class RejectedPlace:
    """A place of the same name that a mention was not linked to."""

    place: str
    label: str
    probability: float
    reason: str


@dataclass(frozen=True)
class WeighedMention:
    """A place's name, a demonym, or a word that points to a country, in the document's `kb:text`."""

    start: int
    end: int
    text: str
    place: str
    """Empty for a place that the gazetteer lacks."""
    label: str
    confidence: float
    weight: float
    """What it adds to its place. Where that is nothing, the first of the reasons says why."""
    reasons: tuple[str, ...]
    rivals: tuple[RejectedPlace, ...]


@dataclass(frozen=True)
class RejectedName:
    """A place's name that does not stand for a place here."""

    start: int
    end: int
    text: str
    reason: str


@dataclass(frozen=True)
class IncomingLink:
    """A link that passes references on to the document."""

    source: str
    anchor_text: str
    labels: tuple[str, ...]
    """Of the places that it passes on, the heaviest first."""


@dataclass(frozen=True)
class Candidate:
    """A country, or a sea or continent, that the document may be about."""

    place: str
    label: str
    points: float
    """The log odds of its being about this place rather than none."""
    reasons: tuple[tuple[str, float], ...]
    """Each with the points that it adds, the highest first."""


@dataclass(frozen=True)
class Explanation:
    """Why a document has its scope, or has none."""

    url: str
    summary: str
    scope: RankedPlace | None
    confidence: float | None
    runners_up: tuple[RankedPlace, ...]
    ranks: tuple[RankedPlace, ...]
    """As a tree: each place is followed by those within it, the largest share first."""
    mentions: tuple[WeighedMention, ...]
    rejected: tuple[RejectedName, ...]
    links: tuple[IncomingLink, ...]
    basis: str | None
    """What decided: "correction", "position", "text", "links" or "clues"."""
    candidates: tuple[Candidate, ...]
    """The likeliest first."""
