"""One search: its query, the ranking of its hits, and the collapsing of copies."""

from collections import Counter
from typing import Any, NamedTuple

from tantivy import DocAddress, Occur, Query, Searcher

from kb.reading.provenance import Origin, admitted_origin, url_of
from kb.results.search import Hit, SearchResults
from kb.search.facets import count
from kb.search.filters import HAS_COPIES, Matches, Search, with_words
from kb.search.index import OpenIndex
from kb.search.query_parser import MOST_WORDS, parse
from kb.search.record import StoredFields
from kb.search.schema import all_of, key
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


def find(index: OpenIndex, search: Search, *, limit: int = 0, offset: int = 0, counts: bool = False) -> SearchResults:
    check_paging(limit, offset)
    matches = Matches(index, search)
    parsed, criteria = matches.parsed, matches.criteria
    total, best = _best(matches, offset + limit)
    hits = tuple(_hit(matches, found) for found in best[offset : offset + limit])
    notes = criteria.notes
    if parsed.is_cut:
        notes.append(f"Only the first {MOST_WORDS} words were searched for.")
    # A version may have all of the words where no document does.
    if matches.is_partial and total:
        with_all = all_of(matches.query, with_words(index, search.words))
        if not index.searcher.search(with_all, 1).hits:
            notes.append("No document has all of the words. These have most of them.")
    facets = count(matches) if counts else None
    return SearchResults(total, hits, criteria.place, tuple(notes), facets, tuple(criteria.namesakes))


def all_hits(index: OpenIndex, search: Search) -> set[IRI]:
    """The document or version of every hit, on whichever page."""
    matches = Matches(index, search)
    _, best = _best(matches, index.searcher.num_docs)
    keys = set(index.searcher.fast_field_values("key", [found.address for found in best]))
    return {IRI(iri) for iri, _ in index.terms("iri", matches.query) if key(iri) in keys}


def matches(index: OpenIndex, text: str) -> set[IRI]:
    """The documents and versions that have all of the words, copies included."""
    if parse(text).is_cut:
        raise Error(f"a selection may have at most {MOST_WORDS} words to match")
    return {IRI(iri) for iri, _ in index.terms("iri", with_words(index, text))}


def _best(matches: Matches, most: int) -> tuple[int, list[_Ranked]]:
    order = {"weight_by_field": "weight"} if matches.parsed.wanted else {"order_by_field": "order"}
    return (_top if matches.search.copies else _collapsed)(matches.index.searcher, matches.query, most, order)


def _top(searcher: Searcher, query: Query, most: int, order: dict[str, Any]) -> tuple[int, list[_Ranked]]:
    """The number of matching documents, and the best of them."""
    result: Any = searcher.search(query, max(1, min(most, searcher.num_docs)), **order)
    return result.count, [_Ranked(*hit) for hit in result.hits]


def _collapsed(searcher: Searcher, query: Query, most: int, order: dict[str, Any]) -> tuple[int, list[_Ranked]]:
    """As `_top`, with each cluster of copies collapsed to its best hit, or in a tie to the original."""
    total, best = _top(searcher, Query.boolean_query([(Occur.Must, query), (Occur.MustNot, HAS_COPIES)]), most, order)
    hits = searcher.search(all_of(query, HAS_COPIES), max(1, searcher.num_docs), count=False, **order).hits
    addresses = [address for _, address in hits]
    clusters, orders = (searcher.fast_field_values(field, addresses) for field in ("cluster", "order"))
    sizes = Counter(clusters)
    rising = sorted(range(len(hits)), key=lambda at: (hits[at][0], orders[at]))
    leaders = {clusters[at]: at for at in rising}
    best += [_Ranked(*hits[at], sizes[cluster] - 1) for cluster, at in leaders.items()]
    return total + len(sizes), sorted(best, key=lambda found: -found.score)


def _hit(matches: Matches, found: _Ranked) -> Hit:
    index, parsed, search = matches.index, matches.parsed, matches.search
    record = StoredFields.at(index.searcher, found.address)
    origins = list(map(Origin._make, record.origins))
    origin = admitted_origin(origins, search.selection) or next(iter(origins), None)
    return Hit(
        url=url_of(record.url),
        title=record.title,
        snippet=snippet(record, parsed.wanted or parse(search.name).wanted),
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
