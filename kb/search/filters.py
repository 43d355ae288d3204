"""A selection as queries on the index."""

from tantivy import Occur, Query

from kb.reading.criteria import Criteria
from kb.reading.selection import Selection
from kb.search.index import OpenIndex
from kb.search.query_parser import QueryBuilder, parse
from kb.search.schema import having

Clause = tuple[Occur, Query]


def by_content(index: OpenIndex, selection: Selection, criteria: Criteria) -> list[Clause]:
    """All of a selection but its collections and days."""
    queries = [having(field, values) for field, values in criteria.accepted.items()]
    if selection.sites:
        queries.append(having("domain", selection.sites))
    if selection.matching:
        queries.append(Query.const_score_query(with_words(index, selection.matching), 0))
    return [(Occur.Must, query) for query in queries]


def by_capture(index: OpenIndex, selection: Selection) -> list[Clause]:
    """A selection's collections and days. Without days, it reaches no version."""
    if selection.days:
        admitted = (label for label in index.values("capture") if selection.admits(*label.split(" ", 1)))
        return [(Occur.Must, having("capture", admitted))]
    in_collections = [(Occur.Must, having("collection", selection.collections))] if selection.collections else []
    return [*in_collections, (Occur.MustNot, having("kind", ["version"]))]


def with_words(index: OpenIndex, text: str) -> Query:
    """The documents and versions that have all the words of a search, and none that it excludes."""
    parsed = parse(text)
    builder = QueryBuilder(parsed, index.values("stemming"))
    return Query.boolean_query([(Occur.Must, builder.with_all()), *builder.exclusions()])
