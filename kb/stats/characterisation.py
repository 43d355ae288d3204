"""The WebCAT paper's characterisation of a national web, for the documents of a store."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ingest.urls import site
from kb.export.tables import Table
from kb.results.progress import Progress
from kb.search.analysis import word_lists
from kb.search.survey import Facts, survey
from kb.stats.shares import percent, shares, top_level_domain
from kb.store.base import Store
from ontology.namespaces import DCTERMS, KB
from ontology.values import IRI

_FORMATS = "SELECT * { GRAPH graph:parser { ?doc dcterms:format ?format ; kb:size ?size } }"
_TEXTS = "SELECT ?text { GRAPH graph:parser { ?doc kb:text ?text } }"
_LINKS = "SELECT ?doc ?target { GRAPH graph:parser { ?doc dcterms:references ?target } }"
_HAVING = "SELECT (COUNT(DISTINCT ?doc) AS ?count) { VALUES ?property {} GRAPH graph:parser { ?doc ?property ?value } }"
_METADATA = {
    "title": IRI(DCTERMS + "title"),
    "description": IRI(DCTERMS + "description"),
    "keywords": IRI(KB + "keyword"),
    "author": IRI(DCTERMS + "creator"),
    "date": IRI(DCTERMS + "issued"),
}
_CAPTURES = (
    "SELECT ?kind (COUNT(*) AS ?count) { GRAPH graph:captures { ?capture kb:captureKind ?kind } } GROUP BY ?kind"
)
_FAILURES = """
SELECT ?stage ?cause (COUNT(*) AS ?count) { GRAPH graph:runs { ?failure kb:cause ?cause ; kb:stage ?stage } }
GROUP BY ?stage ?cause"""
_LINKS_BETWEEN_REPORTS = 10_000


@dataclass
class _Texts:
    size: int = 0
    words: int = 0
    letters: int = 0
    vocabulary: set[str] = field(default_factory=set)
    distinct_in_each: int = 0
    """The sum of each document's number of distinct words."""


def characterise(store: Store, progress: Progress) -> list[Table]:
    documents = survey(store).documents
    count = len(documents)
    formats, size = Counter[str](), 0
    for row in store.select(_FORMATS):
        formats[row["format"]] += 1
        size += row["size"]
    sites = Counter(filter(None, map(site, documents)))
    texts, (links, external) = _read_texts(store, count, progress), _count_links(store, progress)

    def each(total: int, of: int = count) -> float | None:
        return round(total / of, 1) if of else None

    totals = [
        ("documents", count, None),
        ("sites", len(sites), None),
        ("bytes downloaded", size, each(size)),
        ("bytes of text", texts.size, each(texts.size)),
        ("words", texts.words, each(texts.words)),
        ("distinct words", len(texts.vocabulary), each(texts.distinct_in_each)),
        ("links", links, each(links)),
        ("external links", external, each(external)),
    ]
    averages = [
        ("characters per word", each(texts.letters, texts.words)),
        ("documents per site", each(sites.total(), len(sites))),
    ]
    replicas = sum(facts.original not in (None, doc) for doc, facts in documents.items())
    having = [*_metadata(store), ("scope", sum(bool(facts.lineage) for facts in documents.values()))]
    domains = Counter(top_level_domain(urlsplit(doc).hostname or "") for doc in documents)
    captures = Counter({row["kind"]: row["count"] for row in store.select(_CAPTURES) if "kind" in row})
    failures = [(row["stage"], row["cause"], row["count"]) for row in store.select(_FAILURES) if "cause" in row]
    return [
        Table("Collection", ("measure", "total", "per document"), totals),
        Table("Averages", ("measure", "value"), averages),
        _of_documents("Formats", "format", formats),
        _of_documents("Languages", "language", Counter(facts.language or "(unknown)" for facts in documents.values())),
        Table("Metadata", ("has", "documents", "%"), [(name, n, percent(n, count)) for name, n in having]),
        _of_documents("Replicas", "kind", +Counter({"original": count - replicas, "replica": replicas})),
        _of_documents("Countries of scopes", "country", _countries(documents.values())),
        _of_documents("Top-level domains", "domain", domains),
        _of_documents("Sites", "site", sites),
        Table("Captures", ("kind", "captures", "%"), shares(captures)),
        Table("Failures", ("stage", "cause", "failures"), sorted(failures, key=lambda row: (-row[2], row))),
    ]


def _of_documents(title: str, column: str, counts: Counter[str]) -> Table:
    return Table(title, (column, "documents", "%"), shares(counts))


def _read_texts(store: Store, count: int, progress: Progress) -> _Texts:
    texts = _Texts()
    for done, row in enumerate(store.select(_TEXTS)):
        progress(f"counting words: {done:,} of {count:,} documents")
        texts.size += len(row["text"].encode())
        spellings: set[str] = set()
        for words in word_lists(row["text"]):
            texts.words += len(words)
            texts.letters += sum(map(len, words))
            spellings.update(words)
        distinct = set(map(str.lower, spellings))
        texts.distinct_in_each += len(distinct)
        texts.vocabulary |= distinct
    return texts


def _count_links(store: Store, progress: Progress) -> tuple[int, int]:
    """All links, and those that lead to another site."""
    links = external = 0
    for links, row in enumerate(store.select(_LINKS), start=1):
        external += site(row["target"]) not in ("", site(row["doc"]))
        if links % _LINKS_BETWEEN_REPORTS == 0:
            progress(f"counting links: {links:,}")
    return links, external


def _metadata(store: Store) -> list[tuple[str, int]]:
    return [(name, next(store.select(_HAVING, property=[iri]))["count"]) for name, iri in _METADATA.items()]


def _countries(documents: Iterable[Facts]) -> Counter[str]:
    return Counter(place.name for facts in documents for place in facts.lineage if place.kind == "Country")
