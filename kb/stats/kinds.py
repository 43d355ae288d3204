"""The broad kinds of document, which tell what people read from what a page is built of."""

from functools import cache

from ingest.media.names import TypeSet, folded

_KINDS = {
    "pages": "pages,application/xhtml+xml",
    "text documents": "documents",
    "feeds": "feeds",
    "images": "images",
    "scripts": "js",
    "style sheets": "css",
    "fonts": "fonts",
    "audio and video": "audio,video",
    "data": "rdf,json,xml,csv",
}
"""Each kind's media types, written as for `--type`."""


@cache
def kind_of(media_type: str) -> str:
    name = folded(media_type) or media_type
    return next((kind for kind, types in _KINDS.items() if name in TypeSet.parse([types])), "other")
