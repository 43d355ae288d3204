"""The interface of a converter. Installed ones are found in the entry point group `webcat_kb.converters`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import ClassVar

from ingest.document import Document
from ingest.limits import Limits


@dataclass(frozen=True)
class Content:
    """What a converter is given."""

    body: bytes
    url: str
    """The document's IRI, against which its links are resolved."""
    media_type: str
    _: KW_ONLY
    charset: str | None = None
    """The encoding that the server or the source declared."""
    limits: Limits = field(default_factory=Limits)
    verbatim: bool = False
    """The source held text, not bytes, as JSON Lines does. The body is then that text in UTF-8."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """HTTP headers, by lower-case name."""
    ocr: bool = False
    """The user wants the text in scans and pictures to be read."""
    captured: datetime | None = None
    """When these bytes were first captured, if the source says. The parser drops a later `issued`."""

    def text(self) -> str:
        """The body as text. Unless it is verbatim, it is decoded as a browser would, and its lines end in LF."""
        if self.verbatim:
            return self.body.decode("utf-8", "replace")
        from ingest.encoding import decode

        return decode(self.body, self.charset).replace("\r\n", "\n").replace("\r", "\n")


class Converter(ABC):
    """Reads documents of some media types. It is made once in each process, with no arguments."""

    media_types: ClassVar[tuple[str, ...]] = ()
    """In lower case, without parameters. A type that the bytes do not tell is matched with the Content-Type."""
    version: ClassVar[str] = "1"
    """Change it when the results change: an ingest then parses its input again."""
    priority: ClassVar[int] = 0
    """Of the converters that could read a document, the one with the highest priority does."""
    trusts_header: ClassVar[bool] = True
    """If False, a Content-Type that names one of its types is ignored where the bytes do not show that type."""

    def recognize(self, content: Content) -> str | None:
        """The media type of content that this converter knows better than `content.media_type` says, or None.

        Override it for a format that the parser cannot tell by itself. It is asked about every document.
        """
        return None

    @abstractmethod
    def convert(self, content: Content) -> Document:
        """What the document holds. Raises `DocumentError` if it cannot be read."""


class StandardConverter(Converter):
    """A converter for types that the sniffer can tell by their bytes, which gives way to any other for those types."""

    priority = -1
    trusts_header = False
