"""The index's fields."""

import zlib
from collections.abc import Iterable

import Stemmer  # type: ignore[import-not-found,unused-ignore]
import tantivy
from tantivy import Occur, Query

from ontology.values import digest

FORMAT = f"7, tantivy {tantivy.__version__}, Snowball {Stemmer.version()}"  # type: ignore[attr-defined]
"""An index of another format is built anew. The number goes up with any change to what is indexed."""

WEIGHTS = {"title": 2.0, "anchors": 1.0, "headings": 0.5, "about": 0.4, "bold": 0.15, "main": 1.0, "rest": 0.1}
"""The parts of a document, and what a match in each counts for. Each has a field of spellings and one of stems."""

FACETS = ("scope", "language", "type", "year", "site")
"""The fields by which hits are counted. A document has at most one value of each."""
_LABELS = (*FACETS, "iri", "kind", "stemming", "tag", "domain", "collection", "capture", "history", "copy")
_MENTIONS = ("mention", "mention_within", "entity")
_NUMBERS = ("key", "description_digest", "facts_digest", "anchors_digest", "cluster", "order", "size", "words")


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for part in WEIGHTS:
        builder.add_text_field(part, tokenizer_name="whitespace")
        builder.add_text_field(stems_of(part), tokenizer_name="whitespace", index_option="freq")
    for name in (*_LABELS, *_MENTIONS):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in _NUMBERS:
        builder.add_integer_field(name, indexed=name == "key", fast=True)
    builder.add_float_field("weight", fast=True)
    builder.add_bytes_field("record", stored=True)
    return builder.build()


def stems_of(part: str) -> str:
    return f"{part}_stems"


SCHEMA = _schema()


def key(*parts: object) -> int:
    """A hash that fits a field of the index."""
    return int(digest(*parts)[:16], 16) >> 1


def short_key(url: str) -> int:
    """A quick hash of a URL, for uses in which a collision only costs time."""
    return zlib.crc32(url.encode())


def having(field: str, values: Iterable[str]) -> Query:
    """A filter, with no score, for the documents that have one of these values."""
    return Query.const_score_query(Query.term_set_query(SCHEMA, field, list(values)), 0)


def all_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query) for query in queries])


def any_of(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])
