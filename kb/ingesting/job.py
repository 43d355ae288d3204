"""Parsing one capture: as a worker's job in an ingest, or with no store for `kb.describe`."""

from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

import pyoxigraph

from ingest import parser
from ingest.capture import Capture
from ingest.converters.registry import Given
from ingest.limits import Limits

if TYPE_CHECKING:
    import rdflib


class Parsed(NamedTuple):
    nquads: bytes
    digest: str
    flaws: tuple[str, ...]
    """Why a document that is described all the same has no content."""
    textless_type: str | None
    """The media type of a document with neither text nor claims."""


@dataclass(frozen=True)
class ParseJob:
    limits: Limits
    lean: bool
    converters: Given = ()

    def __call__(self, capture: Capture) -> Parsed:
        parsed = parser.parse(capture, limits=self.limits, lean=self.lean, converters=self.converters)
        document = parsed.document
        digest = sha256(parsed.nquads).hexdigest()[:32]
        if document.text or document.claims:
            return Parsed(parsed.nquads, digest, (), None)
        return Parsed(parsed.nquads, digest, document.problems, parsed.media_type)


def describe(
    data: bytes | str, url: str, *, content_type: str | None = None, limits: Limits | None = None
) -> "rdflib.Graph":
    """All that the parser finds in a document, with the RDF that the document asserts itself. It needs no store.

    `content_type` is the HTTP header, if there was one. Raises `kb.DocumentError` if the document cannot be read.
    It runs in this process, so the limit of time does not apply.
    """
    from kb.export.rdf import to_rdflib

    if isinstance(data, str):
        data, content_type = data.encode("utf-8", "replace"), f"{(content_type or '').partition(';')[0]}; charset=utf-8"
    capture = Capture(url, data, headers={"content-type": content_type} if content_type else {})
    nquads = parser.parse(capture, limits=limits or Limits()).nquads
    return to_rdflib(quad.triple for quad in pyoxigraph.parse(nquads, pyoxigraph.RdfFormat.N_QUADS))
