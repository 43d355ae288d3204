"""The media type of some bytes. A header or a name only settles what the bytes leave open."""

import re
from io import BytesIO
from urllib.parse import urlsplit

from ingest import sniff_text
from ingest.media_types import BINARY, ENCRYPTED_OFFICE, OFFICE_PARTS, OLE_STREAMS, SIGNATURES, by_extension, fold

_HEAD = 8192
# The "binary data bytes" of https://mimesniff.spec.whatwg.org/#terminology
_BINARY_BYTE = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_SIGNATURE = re.compile(b"|".join(b"(%s)" % signature for signature in SIGNATURES), re.DOTALL)
_PDF = re.compile(rb"%PDF-\d\.\d[^\n\r]{0,40}+\s++(?:%|\d+ \d+ obj)")
_PACKAGE_TYPE = re.compile(rb"mimetype.{0,64}?(application/(?:epub\+zip|vnd\.[a-z.-]+))", re.DOTALL)


def media_type(body: bytes, *, header: str | None = None, url: str = "") -> str:
    """The type of a body, or of its first few thousand bytes, in lower case and without parameters.

    `header` is the Content-Type that it was served with.
    """
    head = body[:_HEAD]
    if not head:
        return "application/x-empty"
    hints = [hint for hint in (fold(header or ""), by_extension(urlsplit(url).path)) if hint]
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_type(body, hints)
    if head.startswith(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"):
        return _ole_type(body, hints)
    if signature := _SIGNATURE.match(head):
        return list(SIGNATURES.values())[(signature.lastindex or 1) - 1]
    if message := sniff_text.message_type(head.decode("utf-8-sig", "replace"), hints):
        return message
    if b"\0" in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16 or UTF-32, if it is text
        from ingest.encoding import decode

        text = decode(head)
        if not _is_binary(text.encode()):
            return sniff_text.media_type(text, hints)
    if _PDF.search(head, 0, 1024) and b"<html" not in head[:1024].lower():  # readers allow junk before the header
        return "application/pdf"
    text_type = sniff_text.media_type(head.decode("utf-8-sig", "replace"), hints)
    is_page = text_type == "text/html" and head.lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"<")
    return text_type if is_page or not _is_binary(head) else _rare_type(body)


def _is_binary(head: bytes) -> bool:
    """Real text has a stray control character now and then. Compressed data has one in ten."""
    return len(_BINARY_BYTE.findall(head)) > 1 + len(head) // 100 or not head.strip(b"\0")


def _zip_type(body: bytes, hints: list[str]) -> str:
    import zipfile

    if declared := _PACKAGE_TYPE.match(body, 30):
        return declared[1].decode()
    try:
        with zipfile.ZipFile(BytesIO(body)) as package:
            names = package.namelist()
            is_office = "[content_types].xml" in map(str.lower, names)
            if "mimetype" in names:
                with package.open("mimetype") as file:
                    if declared := _PACKAGE_TYPE.match(b"mimetype" + file.read(200)):
                        return declared[1].decode()
    except Exception:  # only the start of a package, or a damaged one: its entries' own headers still name them
        names = [name.decode() for name in re.findall(rb"PK\x03\x04.{26}([\w/.\[\]-]+)", body[:1_000_000], re.DOTALL)]
        is_office = any(".xml" in name or ".rels" in name for name in names)
        if names and names[0].startswith("[Content_Types].xml"):
            names += [part for part, media_type in OFFICE_PARTS.items() if media_type in hints]
    for part, media_type in OFFICE_PARTS.items():
        if is_office and any(name.startswith(part) for name in names):
            return media_type
    if "datapackage.json" in names and any(name.startswith("archive/") for name in names):
        return "application/wacz"
    return "application/epub+zip" if "META-INF/container.xml" in names else "application/zip"


def _ole_type(body: bytes, hints: list[str]) -> str:
    import olefile

    try:
        with olefile.OleFileIO(BytesIO(body)) as storage:
            streams = {path[0].lower() for path in storage.listdir() if len(path) == 1}
    except Exception:  # the directory comes late in the file, and may be cut off
        streams = set()
    for stream, media_type in OLE_STREAMS.items():
        if stream in streams:
            return media_type
    if "encryptedpackage" in streams:
        return ENCRYPTED_OFFICE
    return next((hint for hint in hints if not streams and hint in OLE_STREAMS.values()), "application/x-ole-storage")


def _rare_type(body: bytes) -> str:
    import puremagic

    try:
        matches = puremagic.magic_string(body)
    except puremagic.PureError:
        return BINARY
    # A signature of a byte or two matches by chance, and the types of text have been ruled out.
    types = (fold(match.mime_type) for match in matches if len(match.byte_match.strip(b"\0")) > 2)
    return next((found for found in types if found and not found.startswith("text/")), BINARY)
