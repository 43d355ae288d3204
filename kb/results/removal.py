"""What a removal would take."""

from dataclasses import dataclass

from ontology.values import IRI


@dataclass(frozen=True)
class Removal:
    """What removing a selection would take from a store."""

    documents: tuple[IRI, ...]
    """Those that go, with their versions."""
    kept: tuple[IRI, ...]
    """The documents that lose some captures, and keep others."""
    captures: int
    """How many go in all."""
    urls: tuple[IRI, ...]
    """The URLs that lose every capture: the documents that go, and redirects and errors."""
    single_captures: tuple[IRI, ...]
    """The captures that go from URLs which keep others."""
