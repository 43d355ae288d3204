"""The `places` miner. `finding.py` has the method, and docs/places.md describes it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from miners.base import Miner, Reader
from miners.places.finding import find
from miners.places.findings import Findings
from miners.places.hints import Hints
from miners.places.rules import FOLDER
from miners.places.user_places import UserPlaces, read_user_places
from ontology import lexicon
from ontology.gazetteer import shipped
from ontology.namespaces import KB
from ontology.values import IRI, Row, digest, node

__all__ = ["Findings", "Hints", "Places", "explain", "find", "label"]

_DECLARED = "SELECT ?doc ?place { VALUES ?doc {} GRAPH graph:parser { ?doc kb:declaredPlace ?place } }"
_LANGUAGES = "SELECT ?doc ?language { VALUES ?doc {} GRAPH graph:language { ?doc dcterms:language ?language } }"


@dataclass(frozen=True)
class Page:
    text: str
    language: str | None
    hints: Hints


class Places(Miner):
    """Finds the names of places and their demonyms, and links each to the ontology."""

    name = "places"
    needs = ("language",)
    reads = "SELECT ?doc ?text { VALUES ?doc {} GRAPH graph:parser { ?doc kb:text ?text } }"
    writes = """
        ?doc kb:mention ?mention .
        ?mention a ?class ; nif:beginIndex ?start ; nif:endIndex ?end ; nif:anchorOf ?words ;
            itsrdf:taIdentRef ?place ; itsrdf:taConfidence ?confidence ."""
    _user: UserPlaces | None = None

    def fingerprint(self, store: Reader) -> str:
        user = read_user_places(store)
        rules = map(Path.read_bytes, sorted(FOLDER.glob("*.toml")))
        return digest(shipped().fingerprint, lexicon.fingerprint(), *rules, user and user.names.tobytes())

    def prepare(self, store: Reader) -> None:
        self._user = read_user_places(store)

    def read(self, store: Reader, documents: Sequence[IRI]) -> Mapping[IRI, Page]:
        languages = {row["doc"]: row["language"] for row in store.select(_LANGUAGES, doc=documents)}
        declared: dict[IRI, list[str]] = {document: [] for document in documents}
        for row in store.select(_DECLARED, doc=documents):
            declared[row["doc"]].append(row["place"])
        texts = {row["doc"]: row["text"] for row in store.select(self.reads, doc=documents)}
        return {doc: Page(text, languages.get(doc), Hints(doc, tuple(declared[doc]))) for doc, text in texts.items()}

    def findings(self, page: Page) -> Findings:
        return find(page.text, page.language, page.hints, self._user)

    def mine(self, document: IRI, evidence: Page) -> Iterator[Row]:
        for mention in self.findings(evidence).mentions:
            row = {
                "class": IRI(KB + ("DemonymMention" if mention.is_demonym else "PlaceMention")),
                "start": mention.start,
                "end": mention.end,
                "words": mention.text,
                "place": mention.place and IRI(mention.place),
                "confidence": round(mention.confidence, 2),
            }
            yield {"doc": document, "mention": node(self.name, document, *row.values()), **row}


def explain(store: Reader, document: IRI) -> Findings:
    """A stored document's mentions with their reasons and rivals, and the names that were rejected."""
    miner = Places()
    miner.prepare(store)
    page = miner.read(store, [document]).get(document)
    return miner.findings(page) if page else Findings((), ())


def label(iri: str) -> str:
    """A place of the gazetteer as "Paris, Texas, United States". Any other IRI stays as it is."""
    gazetteer = shipped()
    if (row := gazetteer.row(iri)) is None:
        return iri
    place, *above = map(gazetteer.place, gazetteer.lineage(row))
    return ", ".join([place.name, *(holder.name for holder in above if holder.kind in ("Region", "Country"))])
