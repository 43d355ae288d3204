"""The captures behind documents and versions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kb.reading.selection import Selection
from kb.store.base import Store
from ontology.rq import rq
from ontology.values import IRI


class Origin(NamedTuple):
    """When a text was captured, and where its record is."""

    captured: str
    collection: str | None
    file: str | None
    offset: int | None


class Provenance(NamedTuple):
    """The captures of a document or a version."""

    origins: tuple[Origin, ...] = ()
    """Those that hold its text: the one that it was read from, then the others, newest first."""
    own: tuple[tuple[str, str], ...] = ()
    """The day and the collection of each that it stands for. A document stands for all that no version does."""
    of_versions: tuple[tuple[str, str], ...] = ()
    """The same for the other captures of a document's URL."""


def url_of(iri: str) -> IRI:
    """The URL of a document, or of a version."""
    return IRI(iri.partition("#")[0])


def admitted_origin(origins: Sequence[Origin], selection: Selection) -> Origin | None:
    return next((origin for origin in origins if selection.admits(origin.captured, origin.collection)), None)


def read_provenance(store: Store, documents: Iterable[IRI]) -> dict[IRI, Provenance]:
    documents = list(documents)
    sources = {row["doc"]: row for row in store.select(rq(__file__, "sparql/sources"), doc=documents)}
    by_url = defaultdict(list)
    for row in store.select(rq(__file__, "sparql/captures"), url=set(map(url_of, documents))):
        by_url[row["url"]].append(row)
    found = {}
    for doc in documents:
        source, captures = sources.get(doc, {}), by_url[url_of(doc)]
        own = [row for row in captures if row.get("version", row["url"]) == doc]
        same = [
            row
            for row in own
            if "version" in row or row["capture"] == source.get("capture") or row["digest"] == source.get("digest")
        ]
        same.sort(key=lambda row: (row["capture"] == source.get("capture"), row["time"], row["capture"]), reverse=True)
        others = [row for row in captures if "version" in row and row["url"] == doc]
        found[doc] = Provenance(
            tuple(Origin(row["time"], row.get("collection"), row.get("file"), row.get("offset")) for row in same),
            *(tuple(sorted({(r["time"][:10], r.get("collection", "")) for r in rows})) for rows in (own, others)),
        )
    return found
