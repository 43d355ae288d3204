"""RSS and Atom feeds."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Feed(StandardConverter):
    media_types = ("application/rss+xml", "application/atom+xml")
    version = "2"

    def convert(self, content: Content) -> Document:
        from ingest.formats.feed import read

        return read(content)
