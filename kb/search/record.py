"""A document's stored fields in the index, so that showing a hit needs no store."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from tantivy import DocAddress, Searcher

MOST_CHARACTERS = 500_000
"""The characters of each text that are stored for snippets; the whole text is still indexed."""


class StoredFields(NamedTuple):
    url: str
    title: str | None
    language: str | None
    stemming: str
    media_type: str
    site: str | None
    issued: str | None
    scope: str | None
    main: str
    description: str
    rest: str
    origins: Sequence[Sequence[Any]]
    """The fields of each `Origin` of its text."""
    targets: list[int]
    """The short keys of the URLs that it links to, whose anchor texts may change when it does."""

    def encode(self) -> bytes:
        return json.dumps(self, ensure_ascii=False).encode()

    @classmethod
    def at(cls, searcher: Searcher, address: DocAddress) -> "StoredFields":
        return cls(*json.loads(searcher.doc(address)["record"][0]))
