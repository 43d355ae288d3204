"""A PDF's metadata: its XMP, its information dictionary and its language."""

import ctypes
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from ingest.converters.base import Content
from ingest.formats.metadata import Metadata, xmp

_DATE = re.compile(r"(?:D:)?(\d{8})(?:(\d{4}(?:\d\d)?)(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?")
_XML_STREAM = re.compile(rb"/Subtype\s*/XML\b.{0,300}?stream\r?\n?(.*?)(?:endstream|\Z)", re.DOTALL)
_LONGEST_XMP = 1 << 22


def read_properties(pdf: pdfium.PdfDocument, content: Content) -> Metadata:
    return _xmp(content) | _information(pdf) | Metadata(language=utf16(partial(raw.FPDFCatalog_GetLanguage, pdf)))


def utf16(fill: Callable[[object, int], int]) -> str:
    """A string from a PDFium function that, given no buffer, says how many bytes it needs."""
    buffer = (ctypes.c_ushort * (fill(None, 0) // 2 + 1))()
    fill(buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _information(pdf: pdfium.PdfDocument) -> Metadata:
    def entry(key: bytes) -> str:
        return utf16(partial(raw.FPDF_GetMetaText, pdf, key))

    issued = ""
    if date := _DATE.match(entry(b"CreationDate").strip()):
        day, time, *zone = date.groups("")
        issued = f"{day}T{time}{''.join(zone)}" if time else day
    return Metadata(entry(b"Title"), [entry(b"Author")], issued, entry(b"Subject"), [entry(b"Keywords")])


def _xmp(content: Content) -> Metadata:
    """The last XMP packet that describes a PDF and not a picture in it, found in the bytes as PDFium reads none."""
    found = b""
    for stream in _XML_STREAM.finditer(content.body):
        packet = stream[1]
        with suppress(zlib.error):
            packet = zlib.decompressobj().decompress(packet, _LONGEST_XMP)
        is_pdf = b"application/pdf" in packet or b"ns.adobe.com/pdf" in packet
        if is_pdf and not re.search(rb'format(?:>|=")(?!application/pdf)\w', packet):
            found = packet
    return xmp(found, content.limits)
