"""A search as queries on the index."""

from dataclasses import dataclass, field

from tantivy import Occur, Query

from kb.reading.criteria import Criteria, interpret
from kb.reading.selection import Selection
from kb.search.index import OpenIndex
from kb.search.query_parser import ParsedQuery, QueryBuilder, parse
from kb.search.schema import all_of, any_of, having
from ontology.namespaces import NODE

Clause = tuple[Occur, Query]

HAS_COPIES = Query.const_score_query(Query.exists_query("cluster"), 0)


@dataclass(frozen=True)
class Search:
    """Which documents are wanted."""

    words: str = ""
    selection: Selection = field(default_factory=Selection)
    copies: bool = False
    """Whether each copy of a document is a hit of its own."""
    scope: str = ""
    """The IRI of their very scope, with nothing that lies in it."""
    mentions: str = ""
    """The IRI of an entity that they name, or of a place that they name and are not about."""
    name: str = ""
    """What snippets show if there are no words."""


class Matches:
    """The documents of an index that a search takes."""

    def __init__(self, index: OpenIndex, search: Search) -> None:
        self.index, self.search = index, search
        self.parsed, self.criteria = parse(search.words), interpret(search.selection, index)
        words, self.is_partial = _words(index, self.parsed) if search.words.strip() else (Query.all_query(), False)
        self._clauses = [(Occur.Must, words), *_by_content(index, search, self.criteria)]
        self.at_any_time = Query.boolean_query(self._clauses)
        """Versions too, whatever their captures."""
        self.query = self._captured(search.selection)

    def count(self, selection: Selection | None = None) -> int:
        """The number of hits, or what it would be with the collections and days of another selection."""
        query, searcher = self.query if selection is None else self._captured(selection), self.index.searcher
        hits = searcher.search(query, 1).count  # type: ignore[attr-defined]
        if self.search.copies:
            return int(hits)
        copies = searcher.search(all_of(query, HAS_COPIES), max(1, hits), count=False).hits
        return int(hits) - len(copies) + len(set(searcher.fast_field_values("cluster", [at for _, at in copies])))

    def _captured(self, selection: Selection) -> Query:
        return Query.boolean_query([*self._clauses, *_by_capture(self.index, selection)])


def with_words(index: OpenIndex, text: str) -> Query:
    """The documents and versions that have all the words of a search, and none that it excludes."""
    builder = QueryBuilder(parse(text), index.values("stemming"))
    return Query.boolean_query([(Occur.Must, builder.with_all()), *builder.exclusions()])


def _words(index: OpenIndex, parsed: ParsedQuery) -> tuple[Query, bool]:
    """The query for the words, and whether it settles for most of them.

    That depends on all documents and not on those selected, or a filter would bring in hits.
    """
    builder = QueryBuilder(parsed, index.values("stemming"))
    every = Query.boolean_query([(Occur.Must, builder.with_all()), *builder.exclusions()])
    if most := builder.with_most():
        current = Query.boolean_query([(Occur.Must, every), *_by_capture(index, Selection())])
        if not index.searcher.search(current, 1, count=False).hits:
            return Query.boolean_query([(Occur.Must, most), *builder.exclusions()]), True
    return every, False


def _by_content(index: OpenIndex, search: Search, criteria: Criteria) -> list[Clause]:
    """All of a search but its words, collections and days."""
    selection = search.selection
    queries = [having(name, values) for name, values in criteria.accepted.items()]
    if selection.sites:
        queries.append(having("domain", selection.sites))
    if selection.matching:
        queries.append(Query.const_score_query(with_words(index, selection.matching), 0))
    if search.scope:
        queries.append(having("scope", [search.scope]))
    if search.mentions:
        queries.append(_mentioning(index, search.mentions))
    return [(Occur.Must, query) for query in queries]


def _mentioning(index: OpenIndex, iri: str) -> Query:
    if iri.startswith(NODE) or not (areas := index.areas(iri)):
        return having("mention", [iri])
    area = areas[0]
    names_it = any_of(having("mention_within", [area.place.iri]), having("mention", area.around))
    is_about_it = having("scope", area.among(index.values("scope"), index.places))
    return Query.boolean_query([(Occur.Must, names_it), (Occur.MustNot, is_about_it)])


def _by_capture(index: OpenIndex, selection: Selection) -> list[Clause]:
    """A selection's collections and days. Without days, it reaches no version."""
    if selection.days:
        admitted = (label for label in index.values("capture") if selection.admits(*label.split(" ", 1)))
        return [(Occur.Must, having("capture", admitted))]
    in_collections = [(Occur.Must, having("collection", selection.collections))] if selection.collections else []
    return [*in_collections, (Occur.MustNot, having("kind", ["version"]))]
