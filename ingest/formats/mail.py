"""Mail messages, and pages saved as MHTML (https://www.rfc-editor.org/rfc/rfc2557)."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from email.errors import CloseBoundaryNotFoundDefect, HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.utils import getaddresses
from typing import cast

from ingest.converters.base import Content
from ingest.converters.html import Html
from ingest.converters.text import Text
from ingest.document import Document
from ingest.encoding import decode
from ingest.formats.metadata import Metadata
from ingest.markup import Markup
from ingest.media_types import MHTML
from ingest.urls import canonical, printable
from ontology.errors import DocumentError
from ontology.namespaces import KB
from ontology.values import IRI

_WITH_PARAMETERS = re.compile(rb"^content-(?:type|disposition):[^\n]*+(?:\n[ \t][^\n]*+)*+", re.I | re.M)
_MOST_PARTS = 10_000
_LONGEST_FIELD = 4000
"""Characters of a header field that is read."""


@dataclass
class Parts:
    """A message's parts by their role. Of the alternative forms of a body, only one is among them."""

    body: list[Message] = field(default_factory=list)
    attached: list[Message] = field(default_factory=list)
    embedded: list[Message] = field(default_factory=list)
    """The pictures, style sheets and frames that a body shows, and signatures."""


def parse(data: bytes) -> Message:
    """Raises `DocumentError` for a message of too many parts, or whose parameters would take too long to read."""
    if len(re.findall(rb"\n--[^\n]*+\n[\w-]++:", data)) > _MOST_PARTS:
        raise DocumentError("too large", f"a message of more than {_MOST_PARTS:,} parts")
    if any(len(found[0]) > _LONGEST_FIELD for found in _WITH_PARAMETERS.finditer(data)):
        raise DocumentError("too large", f"a Content-Type or Content-Disposition of over {_LONGEST_FIELD:,} bytes")
    return BytesParser().parsebytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())


def parts_of(message: Message) -> Parts:
    parts = Parts()
    _sort(message, parts, is_whole=True)
    return parts


def _sort(part: Message, parts: Parts, *, is_whole: bool = False) -> None:
    kind = part.get_content_type()
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        children = cast(list[Message], part.get_payload())
        if kind == "multipart/related" and children:
            start = part.get_param("start")
            root = next((child for child in children if start and child["content-id"] == start), children[0])
            for child in children:
                if child is not root:
                    (parts.attached if child.get_content_disposition() == "attachment" else parts.embedded).append(
                        child
                    )
            children = [root]
        elif kind == "multipart/alternative":
            forms = [parts_of(child) for child in children]
            for form in forms:
                parts.attached += form.attached
                parts.embedded += form.embedded
            bodies = [form.body for form in forms if any(bytes_of(each).strip() for each in form.body)]
            parts.body += bodies[-1] if bodies else []  # the last is the richest
            return
        for child in children:
            _sort(child, parts)
    elif kind.endswith("-signature"):
        parts.embedded.append(part)
    elif kind in ("text/plain", "text/html", "application/xhtml+xml") or kind.startswith("multipart/"):
        is_attached = part.get_content_disposition() == "attachment" or (
            part.get_filename() and parts.body and not is_whole
        )
        (parts.attached if is_attached else parts.body).append(part)
    else:
        parts.attached.append(part)


def bytes_of(part: Message) -> bytes:
    """A part's content, with its transfer encoding undone."""
    if part.is_multipart():
        with suppress(ValueError, LookupError, HeaderParseError):
            return b"\n".join(inner.as_bytes() for inner in cast(list[Message], part.get_payload()))
        raise DocumentError("corrupt", "an attached message cannot be read")
    return cast(bytes, part.get_payload(decode=True) or b"")


def type_of(part: Message) -> str:
    charset = part.get_content_charset()
    return part.get_content_type() + (f"; charset={charset}" if charset else "")


def name_of(part: Message) -> str:
    return _words(part.get_filename() or "") or ("message.eml" if part.is_multipart() else "attachment")


def read(content: Content) -> Document:
    """A saved page as the page, and a message as its subject and body."""
    message = parse(content.body)
    parts = parts_of(message)
    if content.media_type == MHTML and parts.body:
        root = parts.body[0]
        location = canonical(printable(_field(root, "content-location").replace(" ", ""))) or ""
        is_web = location.startswith(("http://", "https://"))
        document = _body(root, replace(content, url=location) if is_web else content)
        if is_web and all(name != KB + "canonical" for name, _ in document.properties):
            document = replace(document, properties=(*document.properties, (KB + "canonical", IRI(location))))
        document = replace(document, title=document.title or _words(_field(message, "subject")) or None)
    else:
        document = _message(message, parts, content)
    is_cut = any(isinstance(fault, CloseBoundaryNotFoundDefect) for part in message.walk() for fault in part.defects)
    return replace(document, problems=(*document.problems, "truncated")) if is_cut else document


def _message(message: Message, parts: Parts, content: Content) -> Document:
    """All of a message is main text."""
    subject = _words(_field(message, "subject"))
    bodies = [_body(part, content) for part in parts.body]
    text, ends = subject, [len(subject)] if subject else []
    for body in bodies:
        if body.text.strip():
            text += "\n\n" if text else ""
            ends += [len(text) + end for end in (body.markup.ends if body.markup else ())]
            text += body.text
    senders = getaddresses([_field(message, "from")])
    about = Metadata(issued=_field(message, "date"), language=_field(message, "content-language")).document()
    return replace(
        about,
        text=text,
        markup=Markup(title=((0, len(subject)),) if subject else (), ends=tuple(ends)),
        title=subject or None,
        authors=tuple(filter(None, (_words(name) or address for name, address in senders))),
        links=tuple(link for body in bodies for link in body.links),
        images=tuple(image for body in bodies for image in body.images if not image.url.startswith("cid:")),
        properties=tuple((KB + "attachment", name_of(part)) for part in parts.attached),
    )


def _body(part: Message, content: Content) -> Document:
    is_html = "html" in part.get_content_type()
    media_type = "text/html" if is_html else "text/plain"
    charset = None if part.get_content_charset() == "us-ascii" else part.get_content_charset()  # often untrue
    inner = replace(content, body=bytes_of(part), media_type=media_type, charset=charset, headers={})
    return (Html() if is_html else Text()).convert(inner)


def _field(message: Message, name: str) -> str:
    """A header field on one line, whose encoded words are still encoded."""
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")[:_LONGEST_FIELD]
    return " ".join((value if value.isascii() else decode(value.encode("ascii", "surrogateescape"))).split())


def _words(text: str) -> str:
    """A text with its encoded words (RFC 2047) decoded."""
    text = text[:_LONGEST_FIELD]
    if text.isascii():
        with suppress(HeaderParseError):
            pieces = decode_header(text)
            text = "".join(piece if isinstance(piece, str) else decode(piece, charset) for piece, charset in pieces)
    return " ".join(text.split())
