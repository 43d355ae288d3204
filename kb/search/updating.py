"""Making an index agree with a store, by indexing only what differs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tantivy import DocAddress, Index, Query, Searcher

from kb.results.progress import Progress, Step
from kb.search.anchors import incoming
from kb.search.entries import entries, targets
from kb.search.record import StoredFields
from kb.search.schema import key, short_key
from kb.search.survey import Facts, survey
from kb.store.base import Store
from kb.store.batching import batches
from ontology.place import Place
from ontology.values import IRI

_BATCH = 100
_WRITER_BYTES = 128_000_000


class _Indexed(NamedTuple):
    """An entry of the index, with digests of the data that it was built from."""

    address: DocAddress
    description: int
    facts: int
    anchors: int


def update(index: Index, store: Store, progress: Progress) -> dict[str, Place]:
    """Index what differs, in one commit. Returns the places that the index refers to."""
    progress("comparing the search index with the store")
    found, searcher = survey(store), index.searcher()
    indexed, keys = _indexed(searcher), {doc: key(doc) for doc in found.documents}
    gone = indexed.keys() - set(keys.values())
    outdated = {
        doc
        for doc, facts in found.documents.items()
        if keys[doc] not in indexed or indexed[keys[doc]].facts != key(*facts)
    }
    rewritten = [
        doc
        for doc in outdated
        if keys[doc] not in indexed or indexed[keys[doc]].description != key(found.documents[doc].description)
    ]
    former = [indexed[number] for number in (*gone, *map(keys.__getitem__, rewritten)) if number in indexed]
    candidates = sorted(outdated | _linked(store, searcher, found.documents, rewritten, former))
    if not (candidates or gone):
        return found.places
    writer = index.writer(_WRITER_BYTES, num_threads=1)
    try:
        for number in gone:
            writer.delete_documents_by_term("key", number)
        for count, batch in enumerate(batches(candidates, _BATCH)):
            progress(
                Step(f"indexing: {count * _BATCH:,} of {len(candidates):,} documents", count * _BATCH, len(candidates))
            )
            anchors = incoming(store, {doc: found.documents[doc] for doc in batch})
            stale = [doc for doc in batch if doc in outdated or indexed[keys[doc]].anchors != key(*anchors[doc])]
            for number in indexed.keys() & {keys[doc] for doc in stale}:
                writer.delete_documents_by_term("key", number)
            for entry in entries(store, {doc: found.documents[doc] for doc in stale}, anchors):
                writer.add_document(entry)
        writer.commit()
    finally:
        writer.wait_merging_threads()  # which lets go of tantivy's lock, and drops all that is not committed
    return found.places


def _indexed(searcher: Searcher) -> dict[int, _Indexed]:
    hits = searcher.search(Query.all_query(), max(1, searcher.num_docs), count=False, order_by_field="key").hits
    addresses = [address for _, address in hits]
    columns = [searcher.fast_field_values(f"{name}_digest", addresses) for name in _Indexed._fields[1:]]
    return {hit[0]: _Indexed._make((hit[1], *digests)) for hit, *digests in zip(hits, *columns, strict=True)}


def _linked(
    store: Store, searcher: Searcher, documents: Mapping[IRI, Facts], new: Sequence[IRI], former: Sequence[_Indexed]
) -> set[IRI]:
    """The documents whose anchor texts may have changed: those that new descriptions link to, or former ones did."""
    if 2 * (len(new) + len(former)) > len(documents):
        return set(documents)
    linked = {number for indexed in former for number in StoredFields.at(searcher, indexed.address).targets}
    for batch in batches(new, _BATCH):
        linked.update(*targets(store, batch).values())
    return {
        doc
        for doc, facts in documents.items()
        if linked and not linked.isdisjoint(map(short_key, (doc, *facts.aliases)))
    }
