"""Why a document has its scope: the steps of the miner `geo`, taken again and written down."""

from collections.abc import Callable, Iterator
from functools import cache

from kb.commit.marks import MARK, STALE, registered_miners
from kb.reading.describing import find_document
from kb.results.explanation import Explanation, IncomingLink, RankedPlace, RejectedName, RejectedPlace, WeighedMention
from kb.store.base import Store
from miners import places
from miners.geo import Geo
from miners.geo.choice import Ranking, confidence, runners_up
from miners.geo.evidence import Evidence
from miners.geo.graph import lineage
from ontology.errors import Error
from ontology.values import IRI

_MARK = "SELECT ?mark { VALUES ?doc {} VALUES ?by {} GRAPH graph:runs { ?doc ?by ?mark } }"
_SCOPE = "SELECT ?place { VALUES ?doc {} GRAPH graph:geo { ?doc dcterms:spatial ?place } }"
_NAME = "SELECT ?name { VALUES ?place {} GRAPH graph:ontology { ?place gn:name ?name } }"

Labels = Callable[[str], str]


def explain(store: Store, url: str) -> Explanation:
    document = find_document(store, url)
    marks = [row["mark"] for row in store.select(_MARK, doc=[document], by=[IRI(MARK + Geo.name)])]
    if marks in ([], [" ".join(STALE)]):
        raise Error(f"{document} has not been mined for its scope yet: run `kb mine --miner geo`")
    miner = Geo(registered_miners(store)[Geo.name].settings)
    evidence = miner.read(store, [document])[document]
    ranking = miner.rank(evidence)
    scope = miner.choose(ranking)
    label = _labels(store)
    ranks = {place: _ranked(place, ranking, label) for place in _as_tree(ranking)}
    summary = _summary(ranking, ranks[scope] if scope else None)
    if scope != next((row["place"] for row in store.select(_SCOPE, doc=[document])), None):
        summary += " The stored scope is older than a change to the store: run `kb mine --miner geo`."
    findings = places.explain(store, document)
    return Explanation(
        url=str(document),
        summary=summary,
        scope=ranks[scope] if scope else None,
        confidence=confidence(ranking, scope) if scope else None,
        runners_up=tuple(ranks[place] for place in runners_up(ranking, scope)) if scope else (),
        ranks=tuple(ranks.values()),
        mentions=tuple(_mentions(evidence, findings, label)),
        rejected=tuple(RejectedName(name.start, name.end, name.text, name.reason) for name in findings.rejections),
        links=tuple(_links(evidence, label)),
    )


def _summary(ranking: Ranking, scope: RankedPlace | None) -> str:
    if scope and ranking.basis:
        return f"The scope is {scope.label}, with {scope.share:.0%} of the rank. It comes from {ranking.basis.value}."
    if not ranking.weights:
        return "There is no scope: the title and the main text name no place, and no link passes one on."
    if not ranking.basis:
        return "There is no scope: places are named only in passing, or too doubtfully."
    return "There is no scope: no country stands out among the places."


def _as_tree(ranking: Ranking) -> list[IRI]:
    def path(place: IRI) -> list[tuple[float, IRI]]:
        return [(-ranking.shares[above], above) for above in reversed(lineage(place, ranking.places))]

    return sorted(ranking.places, key=path)


def _ranked(place: IRI, ranking: Ranking, label: Labels) -> RankedPlace:
    depth = len(lineage(place, ranking.places)) - 1
    figures = (round(of.get(place, 0.0), 3) for of in (ranking.weights, ranking.ranks, ranking.shares))
    return RankedPlace(str(place), label(place), ranking.places[place].kind, depth, *figures)


def _mentions(evidence: Evidence, findings: places.Findings, label: Labels) -> Iterator[WeighedMention]:
    """The stored mentions, each with what the miner `places` has to say about it, and the clues."""
    page, found = evidence.page, {(mention.start, mention.place): mention for mention in findings.mentions}
    for mention, weight in sorted((*evidence.named, *evidence.clues)):
        why = found.get((mention.start, mention.place))
        reasons = (f"it is {mention.clue} there",) if mention.clue else why.reasons if why else ()
        rivals = why.rivals if why else ()
        yield WeighedMention(
            mention.start,
            mention.end,
            page.text[mention.start : mention.end],
            str(mention.place),
            label(mention.place),
            float(mention.confidence),
            round(float(weight), 2),
            tuple(reasons),
            tuple(RejectedPlace(str(r.place), label(r.place), round(r.probability, 3), r.reason) for r in rivals),
        )


def _links(evidence: Evidence, label: Labels) -> Iterator[IncomingLink]:
    for link in evidence.inbound.links:
        heaviest = sorted(link.weights, key=link.weights.__getitem__, reverse=True)
        yield IncomingLink(str(link.source), link.anchor_text, tuple(map(label, heaviest)))


def _labels(store: Store) -> Labels:
    @cache
    def label(place: str) -> str:
        """The gazetteer's label, or the name that a user gave a place of their own."""
        if (known := places.label(place)) != place:
            return known
        return str(min((row["name"] for row in store.select(_NAME, place=[IRI(place)])), default=place))

    return label
