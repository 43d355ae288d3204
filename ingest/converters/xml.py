"""XML of any vocabulary that has no converter of its own."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Xml(StandardConverter):
    media_types = ("application/xml", "application/vnd.google-earth.kml+xml", "image/svg+xml")

    def convert(self, content: Content) -> Document:
        from ingest.formats.xml_text import read

        return read(content)
