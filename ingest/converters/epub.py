"""EPUB books."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Epub(StandardConverter):
    media_types = ("application/epub+zip",)
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.epub import read

        return read(content)
