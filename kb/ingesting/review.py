"""What an ingest settles last, when all of its captures are in the store: revisits, and mistakes of earlier ingests."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ingest.urls import without_credentials
from kb.ingesting.history import History, Record, read_records
from kb.store.base import Store
from ontology.values import IRI

_SPELT = "SELECT * { VALUES ?spelling {} GRAPH graph:parser { ?url kb:sourceUrl ?spelling } }"


class Choice(NamedTuple):
    """A capture that might describe its URL, and the captures whose archives hold its bytes."""

    record: Record
    originals: list[Record]


def choices(history: History, originals: Mapping[IRI, list[Record]]) -> list[Choice]:
    """The revisits that rank as high as a URL's description, and content that was wrongly passed over, best first."""
    records = [record for record in history.records.values() if not record.is_void]
    found = [
        Choice(record._replace(digest=copies[0].digest, flaw=copies[0].flaw, original=copies[0].iri), copies)
        for record in records
        if (copies := originals.get(record.iri))
    ]
    if history.description:
        source = history.description.source
        # A revisit that does not name its original is of the capture before it, which may have come only now.
        is_stale = any(one.iri == source.iri and one.rank != source.rank for one, _ in found)
        is_doubtful = is_stale or len(records) < len(history.records)
        found += [
            Choice(record, [record])
            for record in records
            if record.kind == "content" and record.iri != source.iri and (is_doubtful or record.grade > source.grade)
        ]
        found = [choice for choice in found if is_stale or choice.record.rank >= source.rank]
    return sorted(found, key=lambda choice: (choice.record.rank, choice.record.iri), reverse=True)


def lacks_original(history: History, originals: Mapping[IRI, list[Record]]) -> bool:
    """Whether a revisit that is newer than a URL's description has no original in the store."""
    source = history.description.source if history.description else None
    return any(
        originals.get(record.iri) == [] and (source is None or record.time > source.time)
        for record in history.records.values()
    )


def named_with_credentials(store: Store, spellings: Iterable[str]) -> list[IRI]:
    """The documents that version 1 of the parser named with a password, and that are now all there without it."""
    old = {row["url"] for row in store.select(_SPELT, spelling=spellings)}
    renamed = {url: IRI(without_credentials(url)) for url in old if without_credentials(url) != url}
    records = read_records(store, {*renamed, *renamed.values()})
    digests = {url: {record.digest for record in some} for url, some in records.items()}
    return sorted(url for url, new in renamed.items() if digests[url] <= digests.get(new, set()))
