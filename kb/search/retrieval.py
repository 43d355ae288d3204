"""One search: its query, the ranking of its hits, and the collapsing of copies."""

from collections import Counter
from typing import Any, NamedTuple

from tantivy import DocAddress, Occur, Query, Searcher

from kb.reading.criteria import interpret
from kb.reading.provenance import Origin, admitted_origin, url_of
from kb.reading.selection import Selection
from kb.results.search import Hit, SearchResults
from kb.search.facets import count
from kb.search.filters import by_capture, by_content, with_words
from kb.search.index import OpenIndex
from kb.search.query_parser import MOST_WORDS, ParsedQuery, QueryBuilder, parse
from kb.search.record import StoredFields
from kb.search.schema import all_of
from kb.search.snippets import snippet
from miners.shared.documents import is_version
from ontology.errors import Error
from ontology.values import IRI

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
    index: OpenIndex, text: str, selection: Selection, *, limit: int, offset: int, copies: bool, counts: bool
) -> SearchResults:
    parsed, criteria = parse(text), interpret(selection, index)
    words, is_partial = _words(index, parsed) if text.strip() else (Query.all_query(), False)
    clauses = [(Occur.Must, words), *by_content(index, selection, criteria)]
    query = Query.boolean_query([*clauses, *by_capture(index, selection)])
    order = {"weight_by_field": "weight"} if parsed.wanted else {"order_by_field": "order"}
    total, best = (_top if copies else _collapsed)(index.searcher, query, offset + limit, order)
    hits = tuple(_hit(index, found, parsed, selection) for found in best[offset : offset + limit])
    notes = criteria.notes
    if parsed.is_cut:
        notes.append(f"Only the first {MOST_WORDS} words were searched for.")
    # A version may have all of the words where no document does.
    if is_partial and total and not index.searcher.search(all_of(query, with_words(index, text)), 1).hits:
        notes.append("No document has all of the words. These have most of them.")
    facets = None
    if counts:
        in_time = query if selection.days else Query.boolean_query(clauses)
        facets = count(index, selection, query, in_time, copies=copies)
    return SearchResults(total, hits, criteria.place, tuple(notes), facets, tuple(criteria.namesakes))


def matches(index: OpenIndex, text: str) -> set[IRI]:
    """The documents and versions that have all of the words, copies included."""
    if parse(text).is_cut:
        raise Error(f"a selection may have at most {MOST_WORDS} words to match")
    return {IRI(iri) for iri, hits in index.searcher.terms_with_prefix("iri", "", with_words(index, text)) if hits}


def _words(index: OpenIndex, parsed: ParsedQuery) -> tuple[Query, bool]:
    """The query for the words, and whether it settles for most of them.

    That depends on all documents and not on those selected, or a filter would bring in hits.
    """
    builder = QueryBuilder(parsed, index.values("stemming"))
    every = Query.boolean_query([(Occur.Must, builder.with_all()), *builder.exclusions()])
    if most := builder.with_most():
        current = Query.boolean_query([(Occur.Must, every), *by_capture(index, Selection())])
        if not index.searcher.search(current, 1, count=False).hits:
            return Query.boolean_query([(Occur.Must, most), *builder.exclusions()]), True
    return every, False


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


def _hit(index: OpenIndex, found: _Ranked, parsed: ParsedQuery, selection: Selection) -> Hit:
    record = StoredFields.at(index.searcher, found.address)
    origins = list(map(Origin._make, record.origins))
    origin = admitted_origin(origins, selection) or next(iter(origins), None)
    return Hit(
        url=url_of(record.url),
        title=record.title,
        snippet=snippet(record, parsed.wanted),
        score=round(found.score, 4) if parsed.wanted else 0.0,
        language=record.language,
        media_type=record.media_type,
        site=record.site,
        issued=record.issued,
        scope=index.places[record.scope] if record.scope else None,
        copies=found.copies,
        version=record.url if is_version(record.url) else None,
        **(origin._asdict() if origin else {}),
    )
