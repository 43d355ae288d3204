"""Reads what office-oxide misses in binary Office files: links on pictures and shapes, and non-ASCII properties."""

import re
from collections.abc import Iterator
from io import BytesIO

import olefile

from ingest.formats.code_pages import decode
from ingest.formats.metadata import Metadata
from ontology.errors import DocumentError

# What comes before a URL's length and its UTF-16 text: a URLMoniker [MS-OSHARED], or a TargetAtom [MS-PPT].
_LINK = re.compile(
    rb"(?:\xe0\xc9\xea\x79\xf9\xba\xce\x11\x8c\x82\x00\xaa\x00\x4b\xa9\x0b|\x10\x00\xba\x0f)(..)\0\0(?=[hf]\0t\0)",
    re.DOTALL,
)
_LONGEST_LINK = 4200
_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _SUBJECT, _AUTHOR, _KEYWORDS, _COMMENTS = range(1, 7)
_UTF_16 = 1200


def read(body: bytes) -> tuple[Metadata, list[str]]:
    """The file's properties, and the URLs that it links to."""
    try:
        with olefile.OleFileIO(BytesIO(body)) as storage:
            paths = [path for path in storage.listdir() if len(path) == 1]
            if sum(map(storage.get_size, paths)) > len(body):
                raise ValueError("its streams are longer than the file")
            links = [link for path in paths for link in _links(storage.openstream(path).read())]
            return _metadata(storage.getproperties(_SUMMARY) if storage.exists(_SUMMARY) else {}), links
    except Exception as error:  # olefile lets many kinds through
        raise DocumentError("corrupt", f"a damaged or truncated Office file: {error}") from error


def _links(stream: bytes) -> Iterator[str]:
    for link in _LINK.finditer(stream):
        url = stream[link.end() : link.end() + min(int.from_bytes(link[1], "little"), _LONGEST_LINK)]
        yield url.decode("utf-16-le", "replace").partition("\0")[0]


def _metadata(properties: dict[int, object]) -> Metadata:
    number = properties.get(_CODE_PAGE)
    code_page = number & 0xFFFF if isinstance(number, int) else 1252

    def text(key: int) -> str:
        value = properties.get(key)
        # olefile drops the zero bytes of UTF-16, which office-oxide reads well.
        return decode(value, code_page) if isinstance(value, bytes) and code_page != _UTF_16 else ""

    def listed(key: int) -> list[str]:
        return [text(key)] if text(key) else []

    return Metadata(text(_TITLE), listed(_AUTHOR), "", text(_COMMENTS) or text(_SUBJECT), listed(_KEYWORDS))
