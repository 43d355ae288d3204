"""Why a document has its scope: the steps of the miner `geo`, taken again and written down."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from kb.commit.marks import MARK, STALE, registered_miners
from kb.reading.describing import find_document
from kb.results.explanation import (
    Candidate,
    Explanation,
    IncomingLink,
    RankedPlace,
    RejectedName,
    RejectedPlace,
    WeighedMention,
)
from kb.store.base import Store
from miners import places
from miners.geo import Evidence, Geo, countries, references
from miners.geo.choice import Basis, Choice, runners_up
from miners.geo.graph import Ranking, lineage, read_places
from miners.geo.model import Features, fitted, score
from miners.places.findings import Mention
from ontology.errors import Error
from ontology.gazetteer import shipped
from ontology.values import IRI

_MARK = "SELECT ?mark { VALUES ?doc {} VALUES ?by {} GRAPH graph:runs { ?doc ?by ?mark } }"
_SCOPE = "SELECT ?place { VALUES ?doc {} GRAPH graph:geo { ?doc dcterms:spatial ?place } }"
_NAME = "SELECT ?name { VALUES ?place {} GRAPH graph:ontology { ?place gn:name ?name } }"

_KIND_WORDS = {"Settlement": "town", "NaturalFeature": "natural feature"}

Labels = Callable[[str], str]


def explain(store: Store, url: str) -> Explanation:
    document = find_document(store, url)
    marks = [row["mark"] for row in store.select(_MARK, doc=[document], by=[IRI(MARK + Geo.name)])]
    if marks in ([], [" ".join(STALE)]):
        raise Error(f"{document} has not been mined for its scope yet: run `kb mine --miner geo`")
    miner = Geo(registered_miners(store)[Geo.name].settings)
    evidence = miner.read(store, [document])[document]
    choice, label = miner.choose(evidence), labels(store)
    ranks = {place: _ranked(place, choice.ranking, label) for place in _as_tree(choice.ranking)}
    scope = choice.scope and (ranks.get(choice.scope) or _unranked(store, choice.scope, label))
    summary = _summary(choice, evidence, scope or None)
    if choice.scope != next((row["place"] for row in store.select(_SCOPE, doc=[document])), None):
        summary += " The stored scope is older than a change to the store: run `kb mine --miner geo`."
    findings = places.explain(store, document, registered_miners(store)[places.Places.name].settings)
    mentions = (*_mentions(evidence, choice, findings, label), *_clues(evidence, label))
    return Explanation(
        url=str(document),
        summary=summary,
        scope=scope or None,
        confidence=choice.confidence if scope else None,
        runners_up=tuple(ranks[place] for place in runners_up(choice)),
        ranks=tuple(ranks.values()),
        mentions=tuple(sorted(mentions, key=lambda mention: mention.start)),
        rejected=tuple(_rejected(findings)),
        links=tuple(_links(evidence, label)),
        basis=choice.basis.name.lower() if choice.basis else None,
        candidates=tuple(sorted(_candidates(choice, label), key=lambda candidate: -candidate.points)),
    )


def _summary(choice: Choice, evidence: Evidence, scope: RankedPlace | None) -> str:
    if choice.basis is Basis.CORRECTION:
        said = f"The scope is {scope.label}" if scope else "There is no scope"
        return f"{said}, by a correction. `kb correct URL --undo` takes it back."
    if scope and choice.basis:
        share = f", with {scope.share:.0%} of the rank" if scope.share else ""
        return f"The scope is {scope.label}{share}. It comes from {choice.basis.value}."
    own = "the title and the main text name no place of the gazetteer"
    if choice.ranking.weights:
        own = "the places that it names count for too little in a text of its kind"
    links = "the links to it are too few, or disagree" if evidence.inbound.links else "no link passes one on"
    return f"There is no scope: {own}, and {links}."


def _as_tree(ranking: Ranking) -> list[IRI]:
    def path(place: IRI) -> list[tuple[float, IRI]]:
        return [(-ranking.shares[above], above) for above in reversed(lineage(place, ranking.places))]

    return sorted(ranking.places, key=path)


def _ranked(place: IRI, ranking: Ranking, label: Labels) -> RankedPlace:
    depth = len(lineage(place, ranking.places)) - 1
    figures = (round(of.get(place, 0.0), 3) for of in (ranking.weights, ranking.ranks, ranking.shares))
    return RankedPlace(str(place), label(place), ranking.places[place].kind, depth, *figures)


def _unranked(store: Store, place: IRI, label: Labels) -> RankedPlace:
    return _ranked(place, Ranking({}, read_places(store, {place}, {}), {}), label)


def _candidates(choice: Choice, label: Labels) -> Iterator[Candidate]:
    for place, features in choice.features.items():
        reasons = ((countries.FEATURES[name].meaning, points) for name, points in _points(fitted().country, features))
        yield Candidate(str(place), label(place), round(score(fitted().country, features), 1), tuple(reasons))


def _points(coefficients: Features, features: Features) -> list[tuple[str, float]]:
    """What each feature adds, the highest first, without those that round to nothing."""
    points = ((name, round(coefficients.get(name, 0) * value, 1)) for name, value in features.items())
    return sorted((item for item in points if item[1]), key=lambda item: -item[1])


def _mentions(evidence: Evidence, choice: Choice, findings: places.Findings, label: Labels) -> Iterator[WeighedMention]:
    """The stored mentions, each with what the miner `places` has to say about it, and those with no place."""
    found = {(mention.start, mention.place): mention for mention in findings.mentions}
    counted = {reference.mention: reference for reference in choice.ranking.references}
    senses = defaultdict(set)
    for one in findings.mentions:
        senses[one.text].add(one.place)
        if not one.place:
            reasons = ("it weighs nothing, since it has no place to add to", *one.reasons)
            unknown = "a place that the gazetteer lacks"
            yield WeighedMention(one.start, one.end, one.text, "", unknown, round(one.confidence, 2), 0.0, reasons, ())
    for mention in evidence.page.mentions:
        why, reference = found.get((mention.start, mention.place)), counted.get(mention)
        yield WeighedMention(
            mention.start,
            mention.end,
            evidence.page.text[mention.start : mention.end],
            str(mention.place),
            label(mention.place),
            float(mention.confidence),
            max(0.01, round(reference.weight, 2)) if reference else 0.0,
            (*(_standing(reference) if reference else [_why_nothing(choice)]), *(why.reasons if why else ())),
            tuple(_rivals(why, senses[why.text], label)) if why else (),
        )


def _standing(reference: references.Reference) -> list[str]:
    names = ("headline", "site_name", "heading", "emphasis", "qualifier")
    return [references.FEATURES[name].meaning for name in names if reference.features[name]]


def _why_nothing(choice: Choice) -> str:
    if choice.basis in (Basis.CORRECTION, Basis.POSITION, Basis.LINKS):
        return f"it weighs nothing, since the scope comes from {choice.basis.value}"
    return "it weighs nothing, since it lies outside the title and the main text"


def _rivals(mention: Mention, taken: set[str | None], label: Labels) -> Iterator[RejectedPlace]:
    """The namesakes that the document never means, each told apart from the place that was taken."""
    for rival in mention.rivals:
        if rival.place not in taken:
            name = label(rival.place)
            if (row := shipped().row(rival.place)) is not None:
                kind, (north, east) = shipped().entry(row).kind, shipped().entry(row).point
                where = f" at {north:.2f}, {east:.2f}" if name in {label(place) for place in taken if place} else ""
                name = f"the {_KIND_WORDS.get(kind, kind.lower())} {name}{where}"
            yield RejectedPlace(str(rival.place), name, round(rival.probability, 3), rival.reason)


def _clues(evidence: Evidence, label: Labels) -> Iterator[WeighedMention]:
    for clue in evidence.pointers.clues:
        text = evidence.page.text[clue.start : clue.end]
        reasons = (f"it weighs nothing in the rank, but is {clue.clue} there",)
        yield WeighedMention(clue.start, clue.end, text, str(clue.place), label(clue.place), 0.0, 0.0, reasons, ())


def _rejected(findings: places.Findings) -> Iterator[RejectedName]:
    taken = {mention.text for mention in findings.mentions}
    for start, end, text, reason in findings.rejections:
        yield RejectedName(start, end, text, f"{reason} (here; elsewhere it is a place)" if text in taken else reason)


def _links(evidence: Evidence, label: Labels) -> Iterator[IncomingLink]:
    for link in evidence.inbound.links:
        heaviest = sorted(link.weights, key=link.weights.__getitem__, reverse=True)
        yield IncomingLink(str(link.source), link.anchor_text, tuple(map(label, heaviest)))


def labels(store: Store) -> Labels:
    @cache
    def label(place: str) -> str:
        """The gazetteer's label, or the name that a user gave a place of their own."""
        if (known := places.label(place)) != place:
            return known
        return str(min((row["name"] for row in store.select(_NAME, place=[IRI(place)])), default=place))

    return label
