"""Flash movies."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Flash(StandardConverter):
    media_types = ("application/x-shockwave-flash",)
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.flash import read

        return read(content)
