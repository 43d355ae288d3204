"""HTML and XHTML pages."""

from ingest.converters.base import Content, StandardConverter
from ingest.document import Document


class Html(StandardConverter):
    """Web pages, however broken."""

    media_types = ("text/html",)

    def convert(self, content: Content) -> Document:
        from ingest.html import read_html

        is_wide = content.body.count(0, 0, 64) > 16  # a browser takes UTF-16 only with a byte-order mark
        data = content.text() if content.verbatim or is_wide else content.body
        return read_html(
            data,
            content.url,
            charset=content.charset,
            limits=content.limits,
            headers=content.headers,
            captured=content.captured,
        )
