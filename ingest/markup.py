"""Markup runs: which stretches of a text are title, heading, bold, italic or main content, and where blocks end."""

from dataclasses import dataclass, fields
from itertools import accumulate, chain, pairwise
from typing import Any

from ontology.errors import Error

Span = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Markup:
    """Half-open spans of code points. Each kind's spans are in order and do not overlap."""

    title: tuple[Span, ...] = ()
    heading: tuple[Span, ...] = ()
    bold: tuple[Span, ...] = ()
    italic: tuple[Span, ...] = ()
    main: tuple[Span, ...] = ()
    """Empty where no main content is told apart: all of the text then counts as main."""
    ends: tuple[int, ...] = ()
    """The offsets at which a block ends."""

    def encode(self) -> str:
        """The value of `kb:markup`: each kind's initial, then its offsets, each as a distance from the one before."""
        parts = []
        for kind in fields(self):
            if values := getattr(self, kind.name):
                offsets = values if kind.name == "ends" else chain.from_iterable(values)
                parts.append(kind.name[0] + ",".join([str(b - a) for a, b in pairwise(chain((0,), offsets))]))
        return " ".join(parts)

    @classmethod
    def decode(cls, literal: str) -> "Markup":
        """The runs that `encode` wrote. Raises `Error` for any other string."""
        kinds = {kind.name[0]: kind.name for kind in fields(cls)}
        runs: dict[str, Any] = {}
        try:
            for part in literal.split():
                kind, edges = kinds[part[0]], tuple(accumulate(map(int, part[1:].split(","))))
                runs[kind] = edges if kind == "ends" else tuple(zip(edges[::2], edges[1::2], strict=True))
        except (KeyError, ValueError):
            advice = "Give a kb.Markup, or a document's kb:markup, such as 't0,7 e7,20'."
            raise Error(f"{part[:40]!r} is not markup. {advice}") from None
        return cls(**runs)
