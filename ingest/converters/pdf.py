"""PDF files."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Pdf(StandardConverter):
    media_types = ("application/pdf",)
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.pdf import read

        return read(content)
