"""Word, Excel and PowerPoint files."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document
from ingest.media_types import DOC, DOCX, ENCRYPTED_OFFICE, PPT, PPTX, XLS, XLSX


class Office(StandardConverter):
    media_types = (DOC, XLS, PPT, DOCX, XLSX, PPTX, ENCRYPTED_OFFICE)
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.office import read

        return read(content)
