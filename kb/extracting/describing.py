"""Parsing and mining captures in memory, each as a dated version of its URL."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pyoxigraph import NamedNode

from ingest import parser
from ingest.capture import Unreadable
from ingest.document import Document
from ingest.not_found import judged
from ingest.quads import distinct_links
from ingest.urls import site, without_credentials
from kb.commit.ontology import places_in
from kb.extracting.options import Options
from kb.extracting.pages import Output, Page
from kb.mining.catalogue import DEFAULT_MINERS, Catalogue
from kb.mining.in_memory import MemoryJob
from kb.reading.datasets import columns_of, dataset
from kb.reading.selected import Selected
from kb.reading.selection import Selection
from kb.store.captures.records import new_record, properties
from kb.store.memory import MemoryStore
from kb.workers.child import allow
from miners.base import Augmenter
from ontology.errors import DocumentError, Error
from ontology.gazetteer import shipped
from ontology.graph import place_nquads
from ontology.namespaces import CAPTURES_GRAPH, DCTERMS, KB, PARSER_GRAPH, RDF
from ontology.values import IRI, nquads

_MINING_SECONDS = 300
_TYPE = NamedNode(RDF + "type")
_place_nquads = lru_cache(5_000)(place_nquads)


class Describer:
    """The parser and the miners of one process."""

    def __init__(self, options: Options) -> None:
        allow(_MINING_SECONDS)
        self._options = options
        self._is_rdf = options.format == "nquads"
        catalogue = Catalogue({**options.settings, "geo": {**options.settings.get("geo", {}), "hops": 0}})
        # The tables hold only what the scope needs.
        others = [name for name in DEFAULT_MINERS if self._is_rdf and not issubclass(catalogue.load(name), Augmenter)]
        miners = list(map(catalogue.create, catalogue.in_order([*others, "geo"])))
        for miner in miners:
            vars(miner)["mines_versions"] = True
        self._mining = MemoryJob.prepared(miners, MemoryStore())

    def describe(self, pages: Sequence[Page]) -> Output:
        output, counts = Output(), Counter[str]()
        described: dict[IRI, Page] = {}
        with MemoryStore() as store:
            for page in pages:
                allow(self._options.limits.seconds)
                page = page._replace(capture=judged(page.capture))
                record = new_record(page.url, page.capture, page.time, None)
                try:
                    if record.kind == "content":
                        store.add(self._parse(page, output))
                        described[page.version] = page
                        record = record._replace(version=page.version)
                    counts["documents" if record.version else f"{record.kind}s"] += 1
                except DocumentError as error:
                    output.failures.append(Unreadable(page.url, error.cause, error.detail))
                recorded = nquads(record.iri, properties(record), CAPTURES_GRAPH)
                if record.version:
                    recorded += nquads(record.version, {KB + "sourceCapture": record.iri}, CAPTURES_GRAPH)
                if self._is_rdf:
                    output.nquads.append(recorded)
                else:
                    store.add(recorded)
            allow(_MINING_SECONDS)
            results = self._mine(store, described, output)
            if self._is_rdf:
                output.nquads += results.values()
                output.places = _with_ancestors(places_in(b"".join(results.values())))
            else:
                store.add_places(places_in(results.get("geo", b"")))
                output.documents = _document_rows(store, list(described))
        output.counts = counts
        return output

    def _parse(self, page: Page, output: Output) -> bytes:
        """Add a page's quads or links to the output. Returns the quads that the miners read."""
        read = parser.read(page.capture, limits=self._options.limits, converters=self._options.converters)
        if self._is_rdf:
            output.nquads.append(_as_version(page, read.describe(page.version, read.document)))
        else:
            output.links += _link_rows(page, read.document)
        return _as_version(page, read.describe(page.version, _for_miners(read.document)))

    def _mine(self, store: MemoryStore, pages: dict[IRI, Page], output: Output) -> dict[str, bytes]:
        """By miner, the results for all the pages."""
        try:
            outcomes = self._mining.mine(store, list(pages)) if pages else {}
        except Error as error:
            raise DocumentError("miner failed", str(error)) from None
        for miner, of_versions in outcomes.items():
            for version, outcome in of_versions.items():
                if not isinstance(outcome, bytes):
                    output.failures.append(Unreadable(pages[version].url, f"not mined by {miner}", str(outcome)))
        return {
            miner: b"".join(outcome for outcome in of_versions.values() if isinstance(outcome, bytes))
            for miner, of_versions in outcomes.items()
        }


def _for_miners(document: Document) -> Document:
    """Without what no miner here reads, which is nine quads in ten. Of the claims, the scope reads the types."""
    types = tuple(claim for claim in document.claims if claim.predicate == _TYPE)
    return replace(document, links=(), images=(), scripts=(), style_sheets=(), embeds=(), claims=types)


def _as_version(page: Page, description: bytes) -> bytes:
    """Turn the description of a document into that of a version. The site stays the URL's."""
    own_site = {KB + "site": site(page.url) or None}
    for left_out in ({RDF + "type": IRI(KB + "Document")}, own_site):
        description = description.replace(nquads(page.version, left_out, PARSER_GRAPH), b"", 1)
    own = nquads(page.version, {RDF + "type": IRI(KB + "Version"), DCTERMS + "isVersionOf": page.url}, PARSER_GRAPH)
    return own + nquads(page.url, own_site, PARSER_GRAPH) + description


def _with_ancestors(places: Iterable[str]) -> dict[str, bytes]:
    """The N-Quads of each place and of those above it, since a shard has no ontology beside it."""
    gazetteer = shipped()
    rows = {above for row in map(gazetteer.row, places) if row is not None for above in gazetteer.lineage(row)}
    return {place: _place_nquads(place) for place in sorted(map(gazetteer.iri, rows))}


def _document_rows(store: MemoryStore, versions: list[IRI]) -> list[Sequence[Any]]:
    selected = Selected(store, Selection())
    selected.documents = versions
    width = len(columns_of("documents"))  # a table's own columns would give each batch another schema
    return [row[:width] for row in dataset("documents", selected).rows]


def _link_rows(page: Page, document: Document) -> Iterator[Sequence[Any]]:
    """The rows of queries/tables/links.rq, without the cost of loading the links and reading them back."""
    source, time = str(page.url), page.time.isoformat()
    for link in distinct_links(document):
        anchor = without_credentials(link.text).encode("utf-8", "replace").decode()
        yield source, link.target, anchor, link.rel or None, link.in_main, time, None
