"""Builds the index entry of a stored document."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from urllib.parse import unquote

from tantivy import Document

from ingest.markup import Markup, Span
from ingest.urls import domains, site
from kb.reading.provenance import url_of
from kb.search.analysis import spelling, stemmer, word_lists
from kb.search.mentions import mention_terms
from kb.search.record import MOST_CHARACTERS, StoredFields
from kb.search.schema import FACETS, key, short_key, stems_of
from kb.search.survey import RANK_STEPS, Facts
from kb.store.base import Store
from miners.shared.documents import is_version
from ontology.rq import rq
from ontology.stemming import stemming_language
from ontology.values import IRI, Row

_KEYWORDS = "SELECT ?doc ?value { VALUES ?doc {} GRAPH graph:parser { ?doc kb:keyword ?value } }"
_AUTHORS = "SELECT ?doc ?value { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:creator ?value } }"
_TARGETS = "SELECT ?doc ?value { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:references ?value } }"

_GAIN_FOR_DOUBLING = 0.08
"""Each doubling of PageRank adds this share to a score, up to as much again."""
_SPARSE_PARTS = ("anchors", "headings", "bold")
_PADDING = "_ " * 10
"""Added to fields that are mostly empty, in which BM25 would otherwise penalise even three words as long."""


def targets(store: Store, documents: Iterable[IRI]) -> dict[IRI, list[int]]:
    """The short keys of the URLs that each document links to."""
    return {doc: list(map(short_key, urls)) for doc, urls in _lists(store, _TARGETS, documents).items()}


def entries(store: Store, documents: Mapping[IRI, Facts], anchors: Mapping[IRI, list[str]]) -> Iterator[Document]:
    keywords, authors = _lists(store, _KEYWORDS, documents), _lists(store, _AUTHORS, documents)
    linked, mentions = targets(store, documents), mention_terms(store, documents)
    waiting = dict(documents)
    for row in store.select(rq(__file__, "sparql/documents"), doc=documents):
        doc = row["doc"]
        if facts := waiting.pop(doc, None):
            entry = _entry(row, facts, anchors[doc], [*keywords[doc], *authors[doc]], linked.get(doc, []))
            for field, term in mentions[doc]:
                entry.add_text(field, term)
            yield entry


def _lists(store: Store, query: str, documents: Iterable[IRI]) -> defaultdict[IRI, list[str]]:
    lists = defaultdict(list)
    for row in store.select(query, doc=documents):
        lists[row["doc"]].append(str(row["value"]))
    return lists


def _entry(row: Row, facts: Facts, anchors: list[str], labels: list[str], linked: list[int]) -> Document:
    text, markup = row.get("text", ""), Markup.decode(row.get("markup", ""))
    main_spans = markup.main or ((0, len(text)),)
    edges = [0, *chain.from_iterable(main_spans), len(text)]
    main, rest = _cut(text, main_spans), _cut(text, zip(edges[::2], edges[1::2], strict=True))
    record = StoredFields(
        url=row["doc"],
        title=row.get("title"),
        language=facts.language,
        stemming=stemming_language(facts.language or _guessed_language(main)),
        media_type=row["format"],
        site=site(row["doc"]) or None,
        issued=row.get("issued", "")[:10] or None,
        scope=facts.lineage[0].iri if facts.lineage else None,
        main=main[:MOST_CHARACTERS],
        description=row.get("description", ""),
        rest=rest[:MOST_CHARACTERS],
        origins=facts.provenance.origins,
        targets=linked,
    )
    parts = {
        "title": [record.title or ""],
        "anchors": anchors,
        "headings": [_cut(text, _inside(markup.heading, main_spans))],
        "about": [record.description, *labels, unquote(url_of(record.url).partition(":")[2])],
        "bold": [_cut(text, _inside(markup.bold, main_spans))],
        "main": [main],
        "rest": [rest],
    }
    entry, length = Document(), 0
    for part, texts in parts.items():
        for words in chain.from_iterable(map(word_lists, texts)):
            entry.add_text(part, " ".join(map(spelling, words)))
            entry.add_text(stems_of(part), " ".join(map(stemmer(record.stemming), words)))
            length += len(words) if part in ("main", "rest") else 0
    for part in _SPARSE_PARTS:
        entry.add_text(part, _PADDING)
        entry.add_text(stems_of(part), _PADDING)
    _add_filters(entry, record, facts)
    entry.add_integer("size", row["size"])
    entry.add_integer("words", length)
    entry.add_integer("key", key(record.url))
    entry.add_integer("description_digest", key(facts.description))
    entry.add_integer("facts_digest", key(*facts))
    entry.add_integer("anchors_digest", key(*anchors))
    entry.add_bytes("record", record.encode())
    return entry


def _add_filters(entry: Document, record: StoredFields, facts: Facts) -> None:
    """Add the fields for filters, facets and sorting."""
    cluster = key(facts.original) if facts.original else None
    facets = {
        "language": (record.language or "").partition("-")[0],
        "type": record.media_type,
        "year": (record.issued or "")[:4],
        "site": record.site,
        "scope": record.scope,
    }
    _, own, of_versions = facts.provenance
    months = [sorted({(day[:7], name) for day, name in captures}) for captures in (own, of_versions)]
    labels = [
        *facets.items(),
        ("iri", record.url),
        ("kind", "version" if is_version(record.url) else "document"),
        ("stemming", record.stemming),
        ("tag", record.language),
        *(("domain", name) for name in domains(record.url)),
        *(("collection", name) for name in {name for _, name in (*own, *of_versions)}),
        *(("capture", f"{day} {name}") for day, name in own),
        # Several values in one term, from which facets count a cluster of copies, or a month's captures, once.
        ("history", json.dumps([cluster, *months], ensure_ascii=False)),
        ("copy", None if cluster is None else json.dumps([cluster, *map(facets.get, FACETS)], ensure_ascii=False)),
    ]
    for field, value in labels:
        if value:
            entry.add_text(field, value)
    date = (record.issued or "").replace("-", "")
    day = int(date) if date.isdecimal() and len(date) == len("YYYYMMDD") else 0
    if cluster is not None:
        entry.add_integer("cluster", cluster)
    is_no_copy = facts.original in (None, record.url)
    entry.add_integer("order", ((facts.rank * 10**8 + day) * 2 + is_no_copy) * 10**6 + key(record.url) % 10**6)
    # tantivy multiplies a score by log2(2 + weight).
    entry.add_float("weight", 2 ** min(2, 1 + _GAIN_FOR_DOUBLING * facts.rank / RANK_STEPS) - 2.0)


def _guessed_language(text: str) -> str | None:
    """The language to stem in, for a document that has not been mined."""
    from miners.language import guess_language

    return guess_language(text)


def _cut(text: str, spans: Iterable[Span]) -> str:
    return "\n".join(filter(None, (text[start:end].strip() for start, end in spans)))


def _inside(spans: Iterable[Span], areas: Sequence[Span]) -> Iterator[Span]:
    """The spans that begin in one of the areas, given both in order."""
    at = 0
    for start, end in spans:
        while at < len(areas) and areas[at][1] <= start:
            at += 1
        if at < len(areas) and areas[at][0] <= start:
            yield start, end
