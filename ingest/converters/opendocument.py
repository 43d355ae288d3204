"""OpenDocument files."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class OpenDocument(StandardConverter):
    media_types = tuple(
        f"application/vnd.oasis.opendocument.{kind}{variant}"
        for kind in ("text", "spreadsheet", "presentation", "graphics")
        for variant in ("", "-template")
    )
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.opendocument import read

        return read(content)
