"""Mail messages, and pages saved as MHTML."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document
from ingest.media_types import MAIL, MHTML


class Mail(StandardConverter):
    media_types = (MAIL, MHTML)

    def convert(self, content: Content) -> Document:
        from ingest.formats.mail import read

        return read(content)
