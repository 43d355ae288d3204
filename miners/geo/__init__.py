"""Geographic scope (Martins and Silva, 2005): the one place that a document is about.

docs/internals/scope.md has the method.

references.py   weighs a page's mentions by markup and position
graph.py        runs PageRank from the references, over part-of and adjacent-to
countries.py    describes each country that the page may be about, with the help of genre/ and clues/
levels.py       describes each place within the chosen country
choice.py       decides on a country or none, and on the level
position.py     places a photograph where it was taken
inbound.py      gathers what links pass on to a page that has no scope of its own
model.py        holds the fitted numbers, which fitting.py finds
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ingest.markup import Markup
from miners.base import Augmenter, Reader
from miners.geo import clues, genre, model
from miners.geo.choice import METHODS, SUREST, Basis, Choice, by_links, by_page, runners_up
from miners.geo.countries import Pointers
from miners.geo.facts import Mention, PageFacts
from miners.geo.graph import Node, Places, Ranking, read_places, user_edges, with_ancestors
from miners.geo.inbound import MAX_HOPS, Inbound, Offer, is_settled, passed_on, reached
from miners.geo.position import place_at
from miners.shared.documents import is_large_change
from miners.shared.links import resting_on
from ontology.errors import Error
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, Row, digest, node

_OFFERS_KEPT = 50_000
_PAGES_AT_ONCE = 50


@dataclass(frozen=True)
class Evidence:
    """All that a document's scope is made from."""

    page: PageFacts
    pointers: Pointers
    given: Choice | None = None
    """The scope that a correction or a photograph's position gives, which nothing else can change."""
    inbound: Inbound = field(default_factory=Inbound)
    places: Places = field(default_factory=dict)

    @property
    def referred_to(self) -> set[IRI]:
        return {mention.place for mention in self.page.mentions} | self.pointers.countries | self.inbound.weights.keys()


class Geo(Augmenter):
    """Gives each document its geographic scope, by PageRank over the ontology and a small fitted model."""

    name = "geo"
    version = "3"
    needs = ("places",)
    mines_versions = True
    defaults: ClassVar = {"method": "descent", "hops": 2}
    data_files = (model.FILE, *clues.FOLDER.glob("*.toml"), *genre.FILES.values())
    reads: ClassVar = {name: rq(__file__, name) for name in ("text", "mentions", "declared", "types", "correction")}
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
        found -= {row["doc"] for row in store.select(rq(__file__, "settled"), doc=found)}
        return found | resting_on(store, self.name, changed)

    def read(self, store: Reader, documents: Sequence[IRI]) -> Mapping[IRI, Evidence]:
        """Reads each page and its places, then follows links back only from the pages that settle nothing."""
        found = self._read_pages(store, documents)
        hops = self.settings["hops"]
        received = passed_on(
            store, documents, hops, self._read_offers, lambda doc: not is_settled(self.own(found[doc]))
        )
        return found | self._with_places(store, {doc: replace(found[doc], inbound=received[doc]) for doc in received})

    def mine(self, document: IRI, evidence: Evidence) -> Iterator[Row]:
        choice = self.choose(evidence)
        if choice.basis:
            confidence = choice.confidence if choice.scope else None
            yield {"scope": choice.scope, "confidence": confidence, "basis": choice.basis.name.lower()}
        for place in runners_up(choice):
            share = round(choice.ranking.shares[place], 2)
            yield {"runner_up": node("runner-up", place, share), "place": place, "share": share}
        if choice.basis is Basis.LINKS:
            yield from ({"source": link.source} for link in evidence.inbound.links)
        yield from ({"other": other} for other in evidence.inbound.rests_on)

    def choose(self, evidence: Evidence) -> Choice:
        """The scope by the first basis that gives one."""
        if votes := evidence.inbound.votes(evidence.page.length):
            linked = by_links(votes, evidence.places, model.fitted(), METHODS[self.settings["method"]])
            if linked.scope:
                return linked
        return self.own(evidence)

    def own(self, evidence: Evidence) -> Choice:
        """The scope without regard to links."""
        method = METHODS[self.settings["method"]]
        return evidence.given or by_page(evidence.page, evidence.pointers, evidence.places, model.fitted(), method)

    def _read_pages(self, store: Reader, documents: Sequence[IRI]) -> dict[IRI, Evidence]:
        rows = super().read(store, documents)
        nothing: dict[str, list[Row]] = {name: [] for name in self.reads}
        return self._with_places(store, {doc: self._evidence(doc, rows.get(doc, nothing)) for doc in documents})

    def _with_places(self, store: Reader, found: Mapping[IRI, Evidence]) -> dict[IRI, Evidence]:
        wanted = {doc: evidence.referred_to for doc, evidence in found.items()}
        self._places |= read_places(store, set().union(*wanted.values()), self._places)
        return {doc: replace(found[doc], places=with_ancestors(wanted[doc], self._places)) for doc in found}

    def _read_offers(self, store: Reader, sources: Collection[IRI]) -> dict[IRI, Offer]:
        if len(self._offers) > _OFFERS_KEPT:
            self._offers.clear()
        unread = [source for source in sources if source not in self._offers]
        for start in range(0, len(unread), _PAGES_AT_ONCE):
            for source, evidence in self._read_pages(store, unread[start : start + _PAGES_AT_ONCE]).items():
                self._offers[source] = Offer.of(evidence.page, self.own(evidence))
        return {source: self._offers[source] for source in sources}

    def _evidence(self, document: IRI, rows: Mapping[str, list[Row]]) -> Evidence:
        text = rows["text"][0] if rows["text"] else {}
        page = PageFacts(
            text.get("text", ""),
            Markup.decode(text.get("markup", "")),
            tuple(sorted(map(self._mention, rows["mentions"]))),
            title=text.get("title", ""),
            language=text.get("language", ""),
            url=document,
            is_plain_text=text.get("format") == "text/plain",
            declared_language=text.get("declared_language", ""),
            declared_places=tuple(row["place"] for row in rows["declared"]),
            types=frozenset(row["type"].rpartition("/")[2] for row in rows["types"]),
        )
        unranked, given = Ranking({}, {}, {}), None
        if rows["correction"]:
            given = Choice(unranked, Basis.CORRECTION, rows["correction"][0].get("place"), 1)
        elif text.get("format", "").startswith("image/") and (place := place_at(page.declared_places)):
            given = Choice(unranked, Basis.POSITION, place, SUREST)
        return Evidence(page, Pointers.of(page), given)

    def _mention(self, row: Row) -> Mention:
        place = self._iris.setdefault(row["place"], row["place"])
        return Mention(row["start"], row["end"], place, row["confidence"], row["class"] == KB + "DemonymMention")
