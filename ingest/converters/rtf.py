"""Rich Text Format files."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Rtf(StandardConverter):
    media_types = ("application/rtf",)
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.rtf import read

        return read(content)
