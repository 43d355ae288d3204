"""Parsing one capture: as a worker's job in an ingest, or with no store for `kb.describe`."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

import pyoxigraph

from ingest import parser
from ingest.capture import Capture
from ingest.converters.registry import Given
from ingest.issue_dates import DATE_AFTER_CAPTURE
from ingest.limits import Limits
from kb.ingesting.mining import Mine
from kb.store.captures.records import text_digest
from kb.workers import Workers
from kb.workers.child import allow
from ontology.errors import DocumentError
from ontology.values import IRI

if TYPE_CHECKING:
    import rdflib

_MINING_SECONDS = 60
"""A document that takes longer is left to the miners' own run, which has its own limit."""


class Parsed(NamedTuple):
    nquads: bytes
    digest: str
    flaws: tuple[str, ...]
    """Why a document that is described all the same has no content, or why OCR did not finish it."""
    textless_type: str | None
    """The media type of a document with neither text nor claims."""
    version: str
    is_unread_scan: bool
    text_digest: str
    has_date_after_capture: bool
    mined: Mapping[str, bytes] | None = None
    """By miner, the results of those that ran in the same pass."""


@dataclass(frozen=True)
class ParseJob:
    limits: Limits
    lean: bool
    converters: Given = ()
    ocr: bool = False

    def __call__(self, capture: Capture) -> Parsed:
        parsed = parser.parse(capture, limits=self.limits, lean=self.lean, converters=self.converters, ocr=self.ocr)
        document = parsed.document
        digest = sha256(parsed.nquads).hexdigest()[:32]
        text = text_digest(document.text if document.main_text is None else document.main_text)
        is_late = DATE_AFTER_CAPTURE in document.problems
        result = Parsed(parsed.nquads, digest, (), None, parsed.version, document.ocr == "needed", text, is_late)
        if document.text or document.claims:
            return result._replace(flaws=tuple(flaw for flaw in document.problems if flaw.startswith("OCR")))
        return result._replace(flaws=document.problems, textless_type=parsed.media_type)


@dataclass(frozen=True)
class IngestJob:
    """Parses a capture, and mines it too if it comes with the URL that it is to describe."""

    parse: ParseJob
    mine: Mine | None = None

    def __call__(self, item: tuple[Capture, IRI | None]) -> Parsed:
        capture, url = item
        parsed = self.parse(capture)
        if not (self.mine and url):
            return parsed
        allow(_MINING_SECONDS)
        return parsed._replace(mined=self.mine(url, parsed.nquads))


class Parsing:
    """A capture in a worker's hands. If a miner may be what stopped the worker, the capture is parsed again alone."""

    def __init__(self, workers: Workers, job: IngestJob, capture: Capture, url: IRI | None) -> None:
        self._workers, self._job, self._capture, self._url = workers, job, capture, url
        self._future = self._submit(url)

    def _submit(self, url: IRI | None) -> Future[Parsed]:
        return self._workers.submit(self._job, (self._capture, url), self._job.parse.limits.seconds)

    def done(self) -> bool:
        return self._future.done()

    def result(self) -> Parsed:
        try:
            return self._future.result()
        except DocumentError as error:
            if not (self._url and error.cause in ("crashed", "too slow")):
                raise
        return self._submit(None).result()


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
