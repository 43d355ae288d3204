"""Hits as a table, for CSV."""

from collections.abc import Iterable
from operator import attrgetter

from kb.export.tables import Table
from kb.results.search import Hit

_COLUMNS = ("url", "title", "score", "language", "type", "issued", "scope", "copies", "snippet")
_CAPTURE = ("captured", "collection", "file", "offset")


def table_of(hits: Iterable[Hit]) -> Table:
    return Table("Hits", (*_COLUMNS, *_CAPTURE), [(*_row(hit), *attrgetter(*_CAPTURE)(hit)) for hit in hits])


def _row(hit: Hit) -> tuple[object, ...]:
    scope = hit.scope.name if hit.scope else None
    return hit.url, hit.title, hit.score, hit.language, hit.media_type, hit.issued, scope, hit.copies, hit.snippet.text
