"""The parser: a capture's bytes are sniffed, converted and described as quads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256

from ingest import sniff
from ingest.capture import Capture
from ingest.converters import registry
from ingest.converters.base import Content, Converter
from ingest.converters.checks import checked
from ingest.document import Document
from ingest.garbage import discard_text, is_garbage
from ingest.issue_dates import DATE_AFTER_CAPTURE, is_after_capture
from ingest.limits import Limits
from ingest.quads import describe
from ingest.row import Row
from ingest.urls import canonical
from ontology.errors import DocumentError, Error
from ontology.namespaces import OWN

VERSION = "2"
WITH_OCR, WITHOUT_OCR = " ocr", " no-ocr"
"""What ends the version of a document that OCR has read, or could read."""
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_WRITTEN_REPLACEMENT = re.compile(rb"\xef\xbf\xbd|&#(?:x0*fffd|65533|0+;)", re.IGNORECASE)


@dataclass(frozen=True)
class Parsed:
    """One document's description."""

    document: Document
    nquads: bytes
    media_type: str
    version: str


@dataclass(frozen=True)
class Read:
    """A document that has not been described yet."""

    iri: str
    document: Document
    media_type: str
    version: str
    describe: Callable[[str, Document], bytes]
    """Gives the N-Quads of the document, or of a part of it, under any IRI."""


def parse(
    capture: Capture, *, limits: Limits, lean: bool = False, converters: registry.Given = (), ocr: bool = False
) -> Parsed:
    """Describes a capture's content. Raises `DocumentError` if it cannot be read."""
    found = read(capture, limits=limits, lean=lean, converters=converters, ocr=ocr)
    return Parsed(found.document, found.describe(found.iri, found.document), found.media_type, found.version)


def read(
    capture: Capture, *, limits: Limits, lean: bool = False, converters: registry.Given = (), ocr: bool = False
) -> Read:
    """All of `parse` but the writing of quads."""
    iri = canonical(capture.url)
    if iri is None or iri.lower().startswith(OWN):
        raise DocumentError("invalid URL", f"a document needs an absolute URL outside {OWN}")
    limits.check_size(len(capture.body))
    content = replace(_content(capture, iri, limits), ocr=ocr, captured=capture.date)
    media_type, document = _convert(content, converters)
    if document.issued and is_after_capture(document.issued, capture.date):
        document = replace(document, issued=None, problems=(*document.problems, DATE_AFTER_CAPTURE))
    if isinstance(capture, Row):
        document = capture.added_to(document)
    if problems := [
        problem for problem in _problems(capture, media_type, document) if problem not in document.problems
    ]:
        document = replace(document, problems=(*document.problems, *problems))
    ocr_mark = WITH_OCR if document.ocr == "used" else WITHOUT_OCR if document.ocr else ""
    parser_version = version(lean, converters) + ocr_mark
    described = partial(
        describe,
        source_url=capture.url,
        media_type=media_type,
        size=len(capture.body),
        digest=capture.digest,
        parser_version=parser_version,
        lean=lean,
    )
    return Read(iri, document, media_type, parser_version, described)


def version(lean: bool = False, given: registry.Given = ()) -> str:
    """The parser's version, a hash of the converters' versions, and the options. Input is parsed again if it moves."""
    converters = " ".join(f"{name}={converter.version}" for name, converter in registry.installed(given))
    return f"{VERSION}+{sha256(converters.encode()).hexdigest()[:8]}{' lean' if lean else ''}"


def current_versions(lean: bool = False, given: registry.Given = (), *, ocr: bool = False) -> set[str]:
    """The versions of the documents that an ingest with these options need not parse again."""
    return {version(lean, given) + mark for mark in ("", WITH_OCR, "" if ocr else WITHOUT_OCR)}


def _problems(capture: Capture, media_type: str, document: Document) -> Iterator[str]:
    """What is wrong with the bytes, whichever converter read them."""
    if capture.flaw == "truncated":
        yield "truncated"
    text = document.text.removesuffix("\ufffd") if capture.flaw else document.text  # a cut may split a character
    is_garbled = media_type.startswith("text/") and ("\ufffd" in text or "\ufffd" in (document.title or ""))
    if is_garbled and not _WRITTEN_REPLACEMENT.search(capture.body):
        yield "wrong encoding: bytes that the encoding does not allow became U+FFFD"


def _content(capture: Capture, iri: str, limits: Limits) -> Content:
    if capture.media_type:
        return Content(capture.body, iri, capture.media_type, charset="utf-8", limits=limits, verbatim=True)
    header = capture.headers.get("content-type")
    charset = match[1] if (match := _CHARSET.search(header or "")) else None
    media_type = sniff.media_type(capture.body, header=header, url=iri)
    return Content(capture.body, iri, media_type, charset=charset, limits=limits, headers=capture.headers)


def _convert(content: Content, given: registry.Given) -> tuple[str, Document]:
    registry.installed(given)  # a plug-in that cannot be loaded stops the ingest: it is no fault of this document
    try:
        converter, content = registry.choose(content, given)
        return content.media_type, _checked(converter, content) if converter else Document()
    except (Error, KeyboardInterrupt, SystemExit):
        raise
    except RecursionError as error:
        raise DocumentError("too deep", f"{content.media_type} is nested too deeply to be read") from error
    except BaseException as error:
        # A panic in a Rust library is not an Exception, and each library has its own class for it.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise DocumentError("converter crashed", f"{content.media_type}: {type(error).__name__}: {error}") from error


def _checked(converter: Converter, content: Content) -> Document:
    """A converter's result, checked, and without its text if that was extracted as garbage."""
    document = checked(converter.convert(content), content.url, type(converter).__name__)
    if not content.media_type.startswith("text/") and is_garbage(document.text):
        document = discard_text(document)
    return document
