"""The WebCAT paper's characterisation of a national web, for the documents of a store."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ingest.urls import site
from kb.export.tables import Table
from kb.reading.selected import Selected
from kb.results.progress import Progress, Step
from kb.search.analysis import word_lists
from kb.search.survey import Facts, survey
from kb.stats.kinds import kind_of
from kb.stats.shares import percent, shares, top_level_domain

_FORMATS = "SELECT * { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:format ?format ; kb:size ?size } }"
_TEXTS = "SELECT ?text { VALUES ?doc {} GRAPH graph:parser { ?doc kb:text ?text } }"
_LINKS = "SELECT ?doc ?target { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:references ?target } }"
_HAVING = "SELECT DISTINCT ?doc { VALUES ?doc {} GRAPH graph:parser { ?doc ?property ?value } }"
_METADATA = {
    "title": "dcterms:title",
    "description": "dcterms:description",
    "keywords": "kb:keyword",
    "author": "dcterms:creator",
    "date": "dcterms:issued",
}
_CAPTURES = "SELECT ?kind { VALUES ?capture {} GRAPH graph:captures { ?capture kb:captureKind ?kind } }"
_FAILURES = "SELECT * { GRAPH graph:runs { ?failure kb:cause ?cause ; kb:stage ?stage ; kb:failedOn ?where } }"
_LINKS_BETWEEN_REPORTS = 10_000


@dataclass
class _Texts:
    size: int = 0
    words: int = 0
    letters: int = 0
    vocabulary: set[str] = field(default_factory=set)
    distinct_in_each: int = 0
    """The sum of each document's number of distinct words."""


def characterise(selected: Selected, progress: Progress) -> list[Table]:
    selected.warn_of_other_texts()
    surveyed = survey(selected.store).documents
    documents = {doc: surveyed[doc] for doc in selected.documents if doc in surveyed}
    count = len(documents)
    formats, kinds, sizes = Counter[str](), Counter[str](), Counter[str]()
    for row in selected.rows(_FORMATS):
        formats[row["format"]] += 1
        kinds[kind := kind_of(row["format"])] += 1
        sizes[kind] += row["size"]
    size, sites = sizes.total(), Counter(filter(None, map(site, documents)))
    texts, (links, external) = _read_texts(selected, progress), _count_links(selected, progress)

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
    replicas = count - len({facts.original or doc for doc, facts in documents.items()})
    having = [*_metadata(selected), ("scope", sum(bool(facts.lineage) for facts in documents.values()))]
    domains = Counter(top_level_domain(urlsplit(doc).hostname or "") for doc in documents)
    captures = Counter(row["kind"] for row in selected.rows(_CAPTURES))
    return [
        Table("Collection", ("measure", "total", "per document"), totals),
        Table("Averages", ("measure", "value"), averages),
        Table("Kinds", ("kind", "documents", "%", "bytes"), [(*row, sizes[row[0]]) for row in shares(kinds)]),
        _of_documents("Formats", "format", formats),
        _of_documents("Languages", "language", Counter(facts.language or "(unknown)" for facts in documents.values())),
        Table("Metadata", ("has", "documents", "%"), [(name, n, percent(n, count)) for name, n in having]),
        _of_documents("Replicas", "kind", +Counter({"original": count - replicas, "replica": replicas})),
        _of_documents("Countries of scopes", "country", _countries(documents.values())),
        _of_documents("Top-level domains", "domain", domains),
        _of_documents("Sites", "site", sites),
        Table("Captures", ("kind", "captures", "%"), shares(captures)),
        Table("Failures", ("stage", "cause", "failures"), _failures(selected)),
    ]


def _of_documents(title: str, column: str, counts: Counter[str]) -> Table:
    return Table(title, (column, "documents", "%"), shares(counts))


def _failures(selected: Selected) -> list[tuple[str, str, int]]:
    """The failures by stage and cause: all of them, or those on the selection's URLs."""
    urls = {*selected.urls, *selected.documents} if selected.selection else None
    rows = (row for row in selected.store.select(_FAILURES) if urls is None or row["where"] in urls)
    counts = Counter((row["stage"], row["cause"]) for row in rows)
    return sorted(((*failure, count) for failure, count in counts.items()), key=lambda row: (-row[2], row))


def _read_texts(selected: Selected, progress: Progress) -> _Texts:
    texts, count = _Texts(), len(selected.documents)
    for done, row in enumerate(selected.rows(_TEXTS)):
        progress(Step(f"counting words: {done:,} of {count:,} documents", done, count))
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


def _count_links(selected: Selected, progress: Progress) -> tuple[int, int]:
    """All links, and those that lead to another site."""
    links = external = 0
    for links, row in enumerate(selected.rows(_LINKS), start=1):
        external += site(row["target"]) not in ("", site(row["doc"]))
        if links % _LINKS_BETWEEN_REPORTS == 0:
            progress(Step(f"counting links: {links:,}", links))
    return links, external


def _metadata(selected: Selected) -> list[tuple[str, int]]:
    queries = {name: _HAVING.replace("?property", predicate) for name, predicate in _METADATA.items()}
    return [(name, sum(1 for _ in selected.rows(query))) for name, query in queries.items()]


def _countries(documents: Iterable[Facts]) -> Counter[str]:
    return Counter(place.name for facts in documents for place in facts.lineage if place.kind == "Country")
