"""Geographic scope (Martins and Silva, 2005): the one place that a document is about.

docs/internals/scope.md has the method.

references.py   weighs a page's mentions by markup and position
inbound.py      gathers the references that links pass on
evidence.py     decides between the text, the links and the clues
clues/          finds the words that only point to a country
graph.py        runs PageRank from the references, over part-of and adjacent-to
choice.py       descends from the leading country to the right level
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any, ClassVar

from ingest.markup import Markup
from miners.base import Augmenter, Reader
from miners.geo import clues
from miners.geo.choice import METHODS, Ranking, confidence, runners_up
from miners.geo.evidence import Basis, Evidence, combine
from miners.geo.graph import Node, read_places, user_edges, with_ancestors
from miners.geo.inbound import MAX_HOPS, Offer, passed_on, reached
from miners.geo.references import Mention, Page
from miners.shared.documents import is_large_change
from miners.shared.links import resting_on
from ontology.errors import Error
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, Row, digest, node

SETTLED = 0.7
"""The confidence from which a scope by the page's own text needs nothing from links."""
_OFFERS_KEPT = 50_000
_PAGES_AT_ONCE = 50

_TEXT_SCOPES = rq(__file__, "text_scopes")


class Geo(Augmenter):
    """Gives each document its geographic scope, by PageRank over the ontology."""

    name = "geo"
    version = "2"
    needs = ("places",)
    defaults: ClassVar = {"method": "descent", "hops": 2}
    data_files = tuple(clues.FOLDER.glob("*.toml"))
    reads: ClassVar = {"text": rq(__file__, "text"), "mentions": rq(__file__, "mentions")}
    writes = rq(__file__, "writes")

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        super().__init__(settings)
        # What has been read in this run, during which none of it changes.
        self._places: dict[IRI, Node] = {}
        self._offers: dict[IRI, Offer] = {}
        self._iris: dict[IRI, IRI] = {}  # so that the offers share one copy of each place's IRI

    def check_settings(self) -> None:
        if self.settings["method"] not in METHODS:
            raise Error(f"geo.method must be one of {', '.join(METHODS)}, not {self.settings['method']!r}")
        if not 0 <= self.settings["hops"] <= MAX_HOPS:
            raise Error(f"geo.hops must be from 0 to {MAX_HOPS}, not {self.settings['hops']}")

    def fingerprint(self, store: Reader) -> str:
        return digest(*user_edges(store))

    def affected(self, store: Reader, changed: Set[IRI]) -> Iterable[IRI] | None:
        if is_large_change(store, changed):
            return None
        found = reached(store, changed, self.settings["hops"])
        found -= {row["doc"] for row in store.select(_TEXT_SCOPES, doc=found) if row["confidence"] >= SETTLED}
        return found | resting_on(store, self.name, changed)

    def read(self, store: Reader, documents: Sequence[IRI]) -> Mapping[IRI, Evidence]:
        """Reads each page and its places, then follows links back only from the pages whose text settles nothing."""
        found = self._with_places(
            store, {doc: Evidence.of(page) for doc, page in self._pages(store, documents).items()}
        )
        hops = self.settings["hops"]
        received = passed_on(store, documents, hops, self._read_offers, lambda doc: not self._is_settled(found[doc]))
        return found | self._with_places(store, {doc: replace(found[doc], inbound=received[doc]) for doc in received})

    def mine(self, document: IRI, evidence: Evidence) -> Iterator[Row]:
        ranking = self.rank(evidence)
        if ranking.basis and (scope := self.choose(ranking)):
            yield {"scope": scope, "confidence": confidence(ranking, scope), "basis": ranking.basis.name.lower()}
            for place in runners_up(ranking, scope):
                share = round(ranking.shares[place], 2)
                yield {"runner_up": node("runner-up", place, share), "place": place, "share": share}
            if ranking.basis is Basis.LINKS:
                yield from ({"source": link.source} for link in evidence.inbound.links)
        yield from ({"other": other} for other in evidence.inbound.rests_on)

    def rank(self, evidence: Evidence) -> Ranking:
        basis, weights, mentions = combine(evidence)
        return Ranking(basis, mentions, weights, with_ancestors(weights, evidence.places))

    def choose(self, ranking: Ranking) -> IRI | None:
        return METHODS[self.settings["method"]](ranking) if ranking.basis else None

    def _is_settled(self, evidence: Evidence) -> bool:
        ranking = self.rank(evidence)
        scope = self.choose(ranking) if ranking.basis is Basis.TEXT else None
        return scope is not None and confidence(ranking, scope) >= SETTLED

    def _with_places(self, store: Reader, found: Mapping[IRI, Evidence]) -> dict[IRI, Evidence]:
        wanted = {place for evidence in found.values() for place in evidence.referred_to}
        self._places |= read_places(store, wanted, self._places)
        return {doc: evidence.among(self._places) for doc, evidence in found.items()}

    def _read_offers(self, store: Reader, sources: Collection[IRI]) -> dict[IRI, Offer]:
        if len(self._offers) > _OFFERS_KEPT:
            self._offers.clear()
        unread = [source for source in sources if source not in self._offers]
        for start in range(0, len(unread), _PAGES_AT_ONCE):
            pages = self._pages(store, unread[start : start + _PAGES_AT_ONCE])
            self._offers |= {source: Offer.of(page) for source, page in pages.items()}
        return {source: self._offers[source] for source in sources}

    def _pages(self, store: Reader, documents: Collection[IRI]) -> dict[IRI, Page]:
        pages = dict.fromkeys(documents, Page())
        for document, rows in super().read(store, list(documents)).items():
            mentions = tuple(sorted(map(self._mention, rows["mentions"])))
            for row in rows["text"]:
                markup = Markup.decode(row.get("markup", ""))
                pages[document] = Page(row["text"], markup, mentions, row.get("title", ""), row.get("language", ""))
        return pages

    def _mention(self, row: Row) -> Mention:
        place = self._iris.setdefault(row["place"], row["place"])
        return Mention(row["start"], row["end"], place, row["confidence"], row["class"] == KB + "DemonymMention")
