"""Which URLs are documents, and which earlier versions they have."""

from collections.abc import Iterable, Set

from miners.base import Reader
from ontology.values import IRI

_ALL = "SELECT ?doc { GRAPH graph:parser { ?doc a kb:Document } }"
_COUNT = "SELECT (COUNT(*) AS ?count) { GRAPH graph:parser { ?doc a kb:Document } }"
# With `a kb:Document` and over 1,000 values, Oxigraph would try every value on every document.
_STORED = "SELECT ?doc { VALUES ?doc {} GRAPH graph:parser { ?doc kb:digest ?digest } }"
_ALL_VERSIONS = "SELECT ?version { GRAPH graph:parser { ?version a kb:Version } }"
_VERSIONS = "SELECT ?version { VALUES ?doc {} GRAPH graph:parser { ?version dcterms:isVersionOf ?doc } }"
_LARGE_SHARE = 0.5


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


def is_large_change(store: Reader, changed: Set[IRI]) -> bool:
    """Whether it is cheaper to mine every document again than to trace what the change affects."""
    documents: int = next(store.select(_COUNT))["count"]
    return len(changed) > _LARGE_SHARE * documents
