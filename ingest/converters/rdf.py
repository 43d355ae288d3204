"""RDF files."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document
from ingest.media_types import RDF_TEXT


class Rdf(StandardConverter):
    media_types = (*RDF_TEXT, "application/rdf+xml", "application/ld+json")

    def convert(self, content: Content) -> Document:
        from ingest.formats.rdf import read

        return read(content)
