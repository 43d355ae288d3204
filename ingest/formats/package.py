"""A document that is a ZIP file of parts, as in Office, OpenDocument and EPUB."""

import zlib
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ingest.converters.base import Content
from ingest.formats import xml
from ontology.errors import DocumentError

_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Package:
    """The parts of a ZIP package, whose declared sizes must be within the limit and are never read past."""

    def __init__(self, content: Content) -> None:
        self.problems: list[str] = []
        self._limits = content.limits
        try:
            self._zip = ZipFile(BytesIO(content.body))
        except _ZIP_ERRORS as error:
            raise DocumentError("corrupt", f"a damaged or truncated ZIP package: {error}") from error
        parts = self._zip.infolist()
        self._limits.check_decompressed(sum(part.file_size for part in parts))
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise DocumentError("corrupt", "a part is compressed by a method that the format does not allow")
        self.names = dict.fromkeys(self._zip.namelist()).keys()

    def read(self, name: str) -> bytes:
        if name not in self.names:
            raise DocumentError("corrupt", f"the part {name} is missing")
        try:
            with self._zip.open(name) as part:
                return part.read(self._zip.getinfo(name).file_size + 1)
        except _ZIP_ERRORS as error:
            raise DocumentError("corrupt", f"the part {name} is damaged: {error}") from error

    def xml(self, name: str) -> Element:
        root, problems = xml.parse(self.read(name), self._limits)
        self.problems += problems
        return root

    def optional_xml(self, name: str) -> Element:
        """A part's root element, or an empty element if there is no such part."""
        return self.xml(name) if name in self.names and self._zip.getinfo(name).file_size else Element("")
