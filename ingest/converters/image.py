"""Photographs and other pictures."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Picture(StandardConverter):
    media_types = tuple(f"image/{name}" for name in ("jpeg", "png", "gif", "webp", "bmp", "tiff", "avif", "heic"))

    def convert(self, content: Content) -> Document:
        from ingest.formats.image import read

        return read(content)
