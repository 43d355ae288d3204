"""A table's row as a capture, and how its cells join the description of its text."""

import json
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ingest.capture import Capture
from ingest.document import Document
from ontology.namespaces import KB, OWN, RDF


class Json(str):
    """A cell that holds a list or an object, as JSON text."""

    __slots__ = ()


@dataclass(frozen=True, kw_only=True)
class Row(Capture):
    """A text or page with cells beside it. They are no part of its digest, so it is parsed whenever it is read."""

    title: str | None = None
    authors: tuple[str, ...] = ()
    issued: date | None = None
    language: str | None = None
    columns: tuple[tuple[str, object], ...] = ()
    """The other cells, with their headings."""
    problems: tuple[str, ...] = ()

    def added_to(self, document: Document) -> Document:
        """The document with what the row says, which outranks what its text says."""
        markup = document.markup
        if markup and self.media_type == "text/plain" and self.title not in (None, document.title):
            markup = replace(markup, title=())
        cells = [(column_iri(heading), _value(cell)) for heading, cell in self.columns if cell not in (None, "")]
        if self.columns:
            cells.append((KB + "columns", json.dumps([heading for heading, _ in self.columns], ensure_ascii=False)))
        return replace(
            document,
            markup=markup,
            title=self.title or document.title,
            authors=self.authors or document.authors,
            issued=self.issued or document.issued,
            declared_language=self.language or document.declared_language,
            properties=(*document.properties, *cells),
            problems=(*document.problems, *self.problems),
        )


def column_iri(heading: str) -> str:
    """The predicate under which a column's cells are stored."""
    return f"{OWN}column:{quote(heading, safe='', errors='replace')}"


def _value(cell: object) -> object:
    if isinstance(cell, float):
        return Literal(cell)
    if isinstance(cell, Json):
        return Literal(str(cell), datatype=NamedNode(RDF + "JSON"))
    if isinstance(cell, int) and not -(2**63) <= cell < 2**63:  # the store's integers have 64 bits
        return str(cell)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    return cell if isinstance(cell, str | int | Decimal | date) else str(cell)
