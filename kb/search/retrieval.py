"""One search: its query, the ranking of its hits, and the collapsing of copies."""

from collections import Counter
from typing import Any, NamedTuple

from tantivy import DocAddress, Occur, Query, Searcher

from kb.results.search import Hit, SearchResults
from kb.search.facets import count
from kb.search.filters import Filters, filter_queries
from kb.search.index import OpenIndex
from kb.search.query_parser import MOST_WORDS, ParsedQuery, QueryBuilder, parse
from kb.search.record import StoredFields
from kb.search.schema import all_of
from kb.search.snippets import snippet
from ontology.errors import Error

MOST_HITS = 1000


class _Ranked(NamedTuple):
    score: float
    """The BM25 score, or in a search without words the value of the field `order`."""
    address: DocAddress
    copies: int = 0


def check_paging(limit: int, offset: int) -> None:
    if not 0 <= limit <= MOST_HITS:
        raise Error(f"a search gives from 0 to {MOST_HITS:,} hits at a time, not {limit}: ask for more with an offset")
    if offset < 0:
        raise Error(f"the offset counts the hits to skip, so it cannot be {offset}")


def find(
    index: OpenIndex, text: str, filters: Filters, *, limit: int, offset: int, copies: bool, counts: bool
) -> SearchResults:
    parsed, chosen = parse(text), filter_queries(index, filters)
    builder, notes = QueryBuilder(parsed, index.values("stemming")), chosen.notes
    conditions = [*((Occur.Must, query) for query in chosen.queries), *builder.exclusions()]
    if parsed.is_cut:
        notes.append(f"Only the first {MOST_WORDS} words were searched for.")

    def ranked(words: Query) -> tuple[Query, int, list[_Ranked]]:
        query = Query.boolean_query([(Occur.Must, words), *conditions])
        order = {"weight_by_field": "weight"} if parsed.wanted else {"order_by_field": "order"}
        return query, *(_top if copies else _collapsed)(index.searcher, query, offset + limit, order)

    if parsed.wanted:
        query, total, best = ranked(builder.with_all())
        if not total and (most := builder.with_most()):
            query, total, best = ranked(most)
            notes += ["No document has all of the words. These have most of them."] if total else []
    else:
        # Text without a word, such as "???", was meant to find something, and finds nothing.
        query, total, best = ranked(Query.empty_query() if text.strip() and not parsed.excluded else Query.all_query())
    hits = tuple(_hit(index, found, parsed) for found in best[offset : offset + limit])
    return SearchResults(total, hits, chosen.place, tuple(notes), count(index, query) if counts else None)


def _top(searcher: Searcher, query: Query, most: int, order: dict[str, Any]) -> tuple[int, list[_Ranked]]:
    """The number of matching documents, and the best of them."""
    result: Any = searcher.search(query, max(1, min(most, searcher.num_docs)), **order)
    return result.count, [_Ranked(*hit) for hit in result.hits]


def _collapsed(searcher: Searcher, query: Query, most: int, order: dict[str, Any]) -> tuple[int, list[_Ranked]]:
    """As `_top`, with each cluster of copies collapsed to its best hit, or in a tie to the original."""
    has_copies = Query.const_score_query(Query.exists_query("cluster"), 0)
    total, best = _top(searcher, Query.boolean_query([(Occur.Must, query), (Occur.MustNot, has_copies)]), most, order)
    hits = searcher.search(all_of(query, has_copies), max(1, searcher.num_docs), count=False, **order).hits
    addresses = [address for _, address in hits]
    clusters, orders = (searcher.fast_field_values(field, addresses) for field in ("cluster", "order"))
    sizes = Counter(clusters)
    rising = sorted(range(len(hits)), key=lambda at: (hits[at][0], orders[at]))
    leaders = {clusters[at]: at for at in rising}
    best += [_Ranked(*hits[at], sizes[cluster] - 1) for cluster, at in leaders.items()]
    return total + len(sizes), sorted(best, key=lambda found: -found.score)


def _hit(index: OpenIndex, found: _Ranked, parsed: ParsedQuery) -> Hit:
    record = StoredFields.at(index.searcher, found.address)
    return Hit(
        url=record.url,
        title=record.title,
        snippet=snippet(record, parsed.wanted),
        score=round(found.score, 4) if parsed.wanted else 0.0,
        language=record.language,
        media_type=record.media_type,
        site=record.site,
        issued=record.issued,
        scope=index.places[record.scope] if record.scope else None,
        copies=found.copies,
    )
