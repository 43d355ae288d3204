"""EPUB (https://www.w3.org/TR/epub-33/): the chapters in reading order, each read as HTML."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from ingest.converters.base import Content
from ingest.document import Document
from ingest.dom import with_end_tags
from ingest.formats import xml
from ingest.formats.metadata import DC, Metadata, dublin_core
from ingest.formats.package import Package
from ingest.formats.writer import Writer
from ingest.html import read_fragment
from ontology.errors import DocumentError

_NO_BASE = "about:blank"  # links between chapters lead nowhere outside the book


def read(content: Content) -> Document:
    package = Package(content)
    rootfile = package.xml("META-INF/container.xml").find(".//{*}rootfile")
    if rootfile is None:
        raise DocumentError("corrupt", "META-INF/container.xml names no package document")
    path = rootfile.get("full-path", "")
    book = package.xml(path)
    locked = package.optional_xml("META-INF/encryption.xml").iterfind(".//{*}CipherReference")
    encrypted = {unquote(reference.get("URI", "")) for reference in locked}
    writer = Writer(content.url)
    for chapter in _chapters(book, posixpath.dirname(path)):
        if chapter in encrypted or chapter not in package.names:
            package.problems.append("encrypted" if chapter in encrypted else "missing chapter")
            continue
        data = package.read(chapter)
        text = xml.source(data)
        package.problems += xml.encoding_problems(data, text)
        page = with_end_tags(text, "b", "i", "span", "div", "p")
        writer.include(read_fragment(page, _NO_BASE, limits=content.limits))
    return writer.document(_metadata(book), *dict.fromkeys(package.problems))


def _chapters(book: Element, folder: str) -> list[str]:
    pages = (
        item for item in book.iterfind("{*}manifest/{*}item") if not item.get("media-type", "").startswith("image")
    )
    hrefs = {item.get("id"): unquote(item.get("href", "")) for item in pages}
    spine = (reference.get("idref") for reference in book.iterfind("{*}spine/{*}itemref"))
    return list(dict.fromkeys(posixpath.normpath(posixpath.join(folder, hrefs[id_])) for id_ in spine if id_ in hrefs))


def _metadata(book: Element) -> Metadata:
    """The book's Dublin Core, with the date of publication where EPUB 2 gives several dates."""
    dates = [date for date in book.iter(DC + "date") if "modification" not in date.attrib.values()]
    dates.sort(key=lambda date: "publication" not in date.attrib.values())
    return replace(dublin_core(book), issued=xml.text(dates[0]) if dates else "")
