"""A file's own properties, and the Dublin Core in which OpenDocument, EPUB and XMP write them."""

import re
import tomllib
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from email.utils import parsedate_to_datetime
from importlib.resources import files
from xml.etree.ElementTree import Element

from ingest.document import Document
from ingest.formats import xml
from ingest.html import rules
from ingest.html.titles import is_placeholder
from ingest.html.written_dates import UNSET_DATES
from ingest.limits import Limits
from ontology.errors import DocumentError

DC = "{http://purl.org/dc/elements/1.1/}"
_XMP = "{http://ns.adobe.com/xap/1.0/}"
_PDF = "{http://ns.adobe.com/pdf/1.3/}"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_PLACEHOLDERS = tomllib.loads(files("ingest.formats").joinpath("placeholders.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Metadata:
    """Properties as the file spells them, each empty if it has none or only a program's placeholder."""

    title: str = ""
    authors: Sequence[str] = ()
    issued: str = ""
    description: str = ""
    keywords: Sequence[str] = ()
    language: str = ""

    def __post_init__(self) -> None:
        real = {
            "title": "" if _is_default(self.title) or is_placeholder(_tidy(self.title)) else self.title,
            "authors": [name for name in self.authors if not _is_default(name, rules.phrases("placeholder_authors"))],
            "description": "" if _is_default(self.description) else self.description,
            "keywords": [keywords for keywords in self.keywords if not _is_default(keywords)],
        }
        for name, value in real.items():
            object.__setattr__(self, name, value)

    def __or__(self, other: "Metadata") -> "Metadata":
        """These properties, with the other's where they are empty."""
        return Metadata(**{each.name: getattr(self, each.name) or getattr(other, each.name) for each in fields(self)})

    def document(self) -> Document:
        return Document(
            title=_tidy(self.title) or None,
            authors=_items(self.authors, ";"),  # a comma is no separator here: "Reis, Ana"
            issued=_date(self.issued.strip()),
            description=_tidy(self.description) or None,
            keywords=_items(self.keywords, "[;,]"),
            declared_language=_tidy(self.language) or None,
        )


def dublin_core(parent: Element) -> Metadata:
    """The Dublin Core elements anywhere under an element."""
    return Metadata(
        title=_first(parent, DC + "title"),
        authors=_values(parent, DC + "creator"),
        issued=_first(parent, DC + "date"),
        description=_first(parent, DC + "description"),
        keywords=_values(parent, DC + "subject"),
        language=_first(parent, DC + "language"),
    )


def xmp(packet: bytes, limits: Limits) -> Metadata:
    """The properties in an XMP packet. A damaged packet has none."""
    try:
        root, _ = xml.parse(packet, limits)
    except DocumentError:
        return Metadata()
    created = Metadata(issued=_first(root, _XMP + "CreateDate"))
    return created | dublin_core(root) | Metadata(keywords=_values(root, _PDF + "Keywords"))


def _values(parent: Element, name: str) -> list[str]:
    """A property's values, whether given as an attribute, an element, or an element that holds a list."""
    values = [description.get(name, "") for description in parent.iter(_RDF + "Description")]
    for element in parent.iter(name):
        values += map(xml.text, list(element.iter(_RDF + "li")) or [element])
    return [value for value in values if value]


def _first(parent: Element, name: str) -> str:
    return next(iter(_values(parent, name)), "")


def _is_default(value: str, others: Container[str] = ()) -> bool:
    bare = _tidy(value).lower().strip("()[]<> ")
    return not bare or bare in _PLACEHOLDERS["values"] or bare in others


def _tidy(text: str) -> str:
    return " ".join(re.sub("[\x00-\x1f\ufeff]", " ", text).split())


def _items(lists: Iterable[str], separator: str) -> tuple[str, ...]:
    items = (_tidy(item) for listed in lists for item in re.split(separator, listed))
    return tuple(dict.fromkeys(filter(None, items)))


def _date(text: str) -> date | None:
    """An ISO 8601 or RFC 822 date. A year or a month alone is no date."""
    if " 0001 " in text:  # unset, but RFC 822 would read the year as 2001
        return None
    for read in (date.fromisoformat, datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError, IndexError):
            found = read(text)
            day = date(found.year, found.month, found.day)
            if day in UNSET_DATES or found in _PLACEHOLDERS["times"]:
                return None
            offset = found.utcoffset() if isinstance(found, datetime) else None
            return found if abs(offset or timedelta()) <= timedelta(hours=14) else day
    return None
