"""The `places` miner. `finding.py` has the method, and docs/internals/places.md describes it."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from ingest.markup import Markup
from miners.base import Miner, Reader
from miners.names import tagger, tags
from miners.names.features import ANY_LANGUAGE, CLUES
from miners.places import forms
from miners.places.corrections import corrected, read_not_places, withheld
from miners.places.finding import Layout, find
from miners.places.findings import Findings
from miners.places.hints import Hints
from miners.places.odds import WEIGHTS
from miners.places.rules import FOLDER
from miners.places.user_places import UserPlaces, read_user_places
from miners.shared.documents import FRAGMENTS
from miners.shared.languages import lacking
from ontology import lexicon
from ontology.gazetteer import shipped
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, Row, digest, node

__all__ = ["Findings", "Hints", "Layout", "Places", "explain", "find", "label"]


class Places(Miner):
    """Finds the names of places and their demonyms, and links each to the ontology."""

    name = "places"
    version = "2"
    needs = ("language",)
    defaults: ClassVar = {"main_only": True}
    data_files = (*FOLDER.glob("*.toml"), WEIGHTS, CLUES, tagger.DESCRIPTION)
    reads: ClassVar = {
        "text": rq(__file__, "text"),
        "declared_places": rq(__file__, "declared_places"),
        "fragments": FRAGMENTS,
    }
    writes = rq(__file__, "writes")
    _user: UserPlaces | None = None
    _not_places: frozenset[str] = frozenset()

    def fingerprint(self, store: Reader) -> str:
        user = read_user_places(store)
        return digest(shipped().fingerprint, lexicon.fingerprint(), forms.fingerprint(), user and user.names.tobytes())

    def prepare(self, store: Reader) -> str | None:
        self._user = read_user_places(store)
        self._not_places = read_not_places(store)
        model = tagger.shipped()
        counts = lacking(store, lambda language: model.model_for(language) != ANY_LANGUAGE)
        return f"no model of names for the documents in {counts}: fewer names are found in them" if counts else None

    def findings(self, document: IRI, evidence: Mapping[str, list[Row]]) -> Findings:
        hints = Hints(document, tuple(row["place"] for row in evidence["declared_places"]))
        fragments = [(row["start"], row["end"], row["tag"]) for row in evidence["fragments"]]
        for row in evidence["text"]:
            markup = Markup.decode(row.get("markup", ""))
            layout = Layout.of(markup, fragments, main_only=self.settings["main_only"])
            return corrected(find(row["text"], row.get("language"), hints, self._user, layout), self._not_places)
        return Findings((), ())

    def mine(self, document: IRI, evidence: Mapping[str, list[Row]]) -> Iterator[Row]:
        findings = self.findings(document, evidence)
        yield from ({"doc": document, "withheld": words} for words in withheld(findings))
        if findings.names:
            yield {"doc": document, "names": tags.encode(findings.names)}
        for mention in findings.mentions:
            row = {
                "class": IRI(KB + ("DemonymMention" if mention.is_demonym else "PlaceMention")),
                "start": mention.start,
                "end": mention.end,
                "words": mention.text,
                "place": mention.place and IRI(mention.place),
                "confidence": round(mention.confidence, 2),
            }
            yield {"doc": document, "mention": node(self.name, document, *row.values()), **row}


def explain(store: Reader, document: IRI, settings: Mapping[str, Any] | None = None) -> Findings:
    """A stored document's mentions with their reasons and rivals, and the names that were rejected."""
    miner = Places(settings)
    miner._user, miner._not_places = read_user_places(store), read_not_places(store)
    evidence = miner.read(store, [document]).get(document)
    return miner.findings(document, evidence) if evidence else Findings((), ())


def label(iri: str) -> str:
    """A place of the gazetteer as "Paris, Texas, United States". Any other IRI stays as it is."""
    gazetteer = shipped()
    if (row := gazetteer.row(iri)) is None:
        return iri
    place, *above = map(gazetteer.place, gazetteer.lineage(row))
    return ", ".join([place.name, *(holder.name for holder in above if holder.kind in ("Region", "Country"))])
