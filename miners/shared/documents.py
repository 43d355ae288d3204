"""Which URLs are documents, and which earlier versions they have."""

from collections.abc import Iterable, Set

from miners.base import Reader
from ontology.rq import rq
from ontology.values import IRI

FRAGMENTS = rq(__file__, "fragments")
_ALL = "SELECT ?doc { GRAPH graph:parser { ?doc a kb:Document } }"
_COUNT = "SELECT (COUNT(*) AS ?count) { { SELECT ?doc { GRAPH graph:parser { ?doc a %s } } LIMIT %d } }"
# With `a kb:Document` and over 1,000 values, Oxigraph would try every value on every document.
_STORED = "SELECT ?doc { VALUES ?doc {} GRAPH graph:parser { ?doc kb:digest ?digest } }"
_ALL_VERSIONS = "SELECT ?version { GRAPH graph:parser { ?version a kb:Version } }"
_VERSIONS = "SELECT ?version { VALUES ?doc {} GRAPH graph:parser { ?version dcterms:isVersionOf ?doc } }"


def all_documents(store: Reader) -> list[IRI]:
    return sorted(row["doc"] for row in store.select(_ALL))


def stored(store: Reader, urls: Iterable[IRI]) -> set[IRI]:
    """Those of the URLs that are documents."""
    return {row["doc"] for row in store.select(_STORED, doc=urls) if not is_version(row["doc"])}


def is_version(iri: str) -> bool:
    """Whether an IRI is a version's: a URL with a capture's time as its fragment. No document's has a fragment."""
    return "#" in iri


def all_versions(store: Reader) -> list[IRI]:
    return sorted(row["version"] for row in store.select(_ALL_VERSIONS))


def versions_of(store: Reader, urls: Iterable[IRI]) -> set[IRI]:
    return {row["version"] for row in store.select(_VERSIONS, doc=urls) if is_version(row["version"])}


def count_up_to(store: Reader, most: int, of_class: str = "kb:Document") -> int:
    """The number of documents, or `most` if there are more. It costs no more than that."""
    count: int = next(store.select(_COUNT % (of_class, most)))["count"]
    return count


def is_large_change(store: Reader, changed: Set[IRI]) -> bool:
    """Whether it is cheaper to mine every document again than to trace what the change affects."""
    return count_up_to(store, 2 * len(changed)) < 2 * len(changed)
