"""What a converter finds in a document, before any of it is RDF."""

from dataclasses import KW_ONLY, dataclass
from datetime import date
from typing import Literal

from pyoxigraph import Triple

from ingest.markup import Markup


@dataclass(frozen=True)
class Link:
    """A hyperlink."""

    target: str
    """A canonical URL without fragment, valid as an IRI."""
    text: str = ""
    _: KW_ONLY
    position: str = "a@href"
    rel: str = ""
    in_main: bool = True


@dataclass(frozen=True)
class Image:
    """An image that a document shows."""

    url: str
    """A canonical URL."""
    alt_text: str = ""


@dataclass(frozen=True, kw_only=True)
class Document:
    """A converter's result. Every field is optional."""

    text: str = ""
    """All visible text."""
    main_text: str | None = None
    """Without menus, footers and comments. None means that all of the text is main text."""
    markup: Markup | None = None
    title: str | None = None
    authors: tuple[str, ...] = ()
    issued: date | None = None
    """A `datetime` where a time is given."""
    description: str | None = None
    keywords: tuple[str, ...] = ()
    declared_language: str | None = None
    links: tuple[Link, ...] = ()
    images: tuple[Image, ...] = ()
    scripts: tuple[str, ...] = ()
    style_sheets: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    """The URLs of inline frames, video, audio and objects."""
    declared_places: tuple[str, ...] = ()
    """In the forms that the vocabulary gives for `kb:declaredPlace`."""
    properties: tuple[tuple[str, object], ...] = ()
    """Any other metadata: a predicate's IRI, and a value that `ontology.values.to_term` takes."""
    claims: tuple[Triple, ...] = ()
    """The RDF that the document asserts itself."""
    problems: tuple[str, ...] = ()
    """What was wrong with a document that could still be described, such as "no text layer"."""
    ocr: Literal["needed", "possible", "used"] | None = None
    """OCR is needed for a scan that was not read, and possible for any other picture, which may show text."""
