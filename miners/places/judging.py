"""From matches and their evidence to mentions: a name has one sense in a document, unless clues say otherwise."""

import math
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import zip_longest
from statistics import median

from miners.names.tagger import Reading
from miners.places import cues
from miners.places.areas import Area
from miners.places.cues import Cue
from miners.places.findings import Mention, Rejection, Rival
from miners.places.linking import lift
from miners.places.matching import Match
from miners.places.names import Sense
from miners.places.odds import WITHOUT_MODEL, Evidence, Use, Weights, gather, is_vouched_for
from miners.places.patterns import area_of, holders
from miners.places.tagging import Tagged
from ontology.place import distance_km

AMBIGUOUS = "shared by places that nothing here chooses between"

_LEAST_CHANCE = 0.45
_LEAST_SHARE = 0.38
"""A name is linked only to a place that has this share of the weight of all its namesakes."""
_HOPELESS = 0.01
"""Below this chance, not even the best company makes a name a place."""
_LIKELY, _SURE = 0.8, 0.9
_SUREST = 0.999
_ALONE, _SMALL = 1.5, 8
_AGAINST_CLUE = 0.01
_AGAINST_QUALIFIER = 0.0002
_SURE_HINT, _AGAINST_HINT = 0.9, 0.4
_FROM_ABROAD = 0.05
_MOST_SENSES = 60
_OUT_OF_REACH = 3000
"""No company lifts a sense past one that is this many times likelier."""
_MOST_RIVALS = 5
_SAME_SPOT_KM = 50
_UNLISTED = 0.12
"""The weight of the namesakes that are too small for the gazetteer."""
_UNLISTED_EXPONENT = 0.65
_TELLING = 0.3
"""A cue that adds less than this to the logarithm of the odds is not given as a reason."""


@dataclass
class Group:
    """Uses of a name that share a sense."""

    uses: list[Use]
    evidence: list[Evidence] = field(default_factory=list)
    """For each use. None is gathered on a name that neither a clue nor the tagger gives a chance."""
    senses: list[Sense] = field(default_factory=list)
    """None are kept of a name that the evidence gives no chance."""
    lifts: list[float] = field(default_factory=list)
    company: Cue | None = None
    """What the document's other names and its hints say."""
    unlisted: float = 0
    """The weight of a namesake that the gazetteer lacks."""


def linked(tagged: Tagged, weights: Weights) -> list[Group]:
    """The uses in groups, each with its senses as the rest of the document lifts them."""
    own = {area for area, chance in tagged.hinted.items() if chance >= _SURE_HINT}
    groups, hopeful, scaled = list(_grouped(tagged, weights)), [], []
    for group in groups:
        standing = [evidence.chance() for evidence in group.evidence if cues.VETOES.isdisjoint(evidence.cues)]
        if (chance := min(_SUREST, max(standing, default=0))) > _HOPELESS:
            group.senses = _senses([match for match, _ in group.uses], tagged.rules.home, own)
            scale = chance / (1 - chance) / sum(sense.weight for sense in group.senses)
            hopeful.append(group)
            scaled.append([Sense(entry, weight * scale) for entry, weight in group.senses])
    lifted = lift(scaled, tagged.hinted)
    # A namesake that the gazetteer lacks would lie among the document's other places, and be lifted as they are.
    sure = [max(lifts) for senses, lifts in zip(scaled, lifted, strict=True) if senses[0].weight > 1]
    unlisted = _UNLISTED * (median(sure) if sure else 1) ** _UNLISTED_EXPONENT
    for group, lifts in zip(hopeful, lifted, strict=True):
        group.lifts, group.unlisted, group.company = lifts, unlisted, _company(group.senses, lifts)
    return groups


def verdicts(group: Group, text: str) -> Iterator[tuple[Match, Mention | Rejection]]:
    choice = None
    for (match, reading), evidence in zip_longest(group.uses, group.evidence):
        span = match.start, match.end, text[match.start : match.end]
        chance = evidence.chance(group.company) if group.senses and cues.VETOES.isdisjoint(match.cues) else 0
        if chance < _LEAST_CHANCE:
            if cues.MISPLACED in match.cues and reading.place > _LEAST_CHANCE:
                yield match, Mention(*span, False, None, reading.place, (cues.MISPLACED.reason,), ())
            else:
                yield match, Rejection(*span, _why_no_place(match, reading, evidence, group.company))
            continue
        place, share, rivals = choice = choice or _choice(group)
        if place is None:
            reason = "more likely a nearby place that the gazetteer lacks"
            yield match, Mention(*span, match.name.is_demonym, None, chance, (reason,), ())
        elif share < _LEAST_SHARE:
            yield match, Rejection(*span, AMBIGUOUS)
        else:
            reasons = [cue.reason for cue in match.cues if cue in cues.CLUES]
            reasons += [reason for weight, reason in reversed(evidence.weighed(group.company)) if weight > _TELLING]
            yield (
                match,
                Mention(*span, match.name.is_demonym, place, chance * share, (*dict.fromkeys(reasons),), rivals),
            )


def _why_no_place(match: Match, reading: Reading, evidence: Evidence | None, company: Cue | None) -> str:
    if vetoes := [cue for cue in match.cues if cue in cues.VETOES]:
        return vetoes[0].reason
    if reading.person + reading.in_person > _LEAST_CHANCE:
        return cues.PERSON.reason
    if reading.organization + reading.in_organization > _LEAST_CHANCE:
        return cues.ORGANIZATION.reason
    weight, reason = evidence.weighed(company)[0] if evidence else (0, "")
    return reason if weight < 0 else cues.NOT_READ_AS_PLACE.reason


def _grouped(tagged: Tagged, weights: Weights) -> Iterator[Group]:
    """A name's uses, parted only where their clues differ. Those with no clue go with the first that has one."""
    by_name = defaultdict(list)
    for use in tagged.uses:
        name = use[0].name
        by_name[name.key, name.is_demonym, name.senses[0].entry.iri].append(use)
    for (_, is_demonym, _), uses in by_name.items():
        vouched = tagged.group == WITHOUT_MODEL or is_vouched_for(uses)
        if not (vouched or is_demonym or any(r.place + r.in_place + r.in_organization > _HOPELESS for _, r in uses)):
            yield Group(uses)
            continue
        if len(uses) > 1 and not is_demonym:
            _rule_out_namesakes(uses)
        clues = [(match.holder.name.key,) if match.holder else match.kinds for match, _ in uses]
        usual = next(filter(None, clues), ())
        by_clue: dict[tuple[str, ...], Group] = {}
        for use, clue, evidence in zip(uses, clues, gather(uses, tagged.rules.home, vouched, weights), strict=True):
            group = by_clue.get(clue or usual) or by_clue.setdefault(clue or usual, Group([]))
            group.uses.append(use)
            group.evidence.append(evidence)
        yield from by_clue.values()


def _rule_out_namesakes(uses: list[Use]) -> None:
    """After "Michael Jordan", a bare "Jordan" is that person, unless a clue or a sure reading says otherwise."""
    if any(reading.in_person > _LIKELY for _, reading in uses):
        for match, reading in uses:
            if reading.in_person < _LEAST_CHANCE and reading.place < _SURE and set(cues.CLUES).isdisjoint(match.cues):
                match.cues.append(cues.NAMESAKE)


def _senses(members: list[Match], home: Set[str], own: Set[Area]) -> list[Sense]:
    """The name's senses, with those that go against a clue, or lie outside the page's `own` country, weighed down."""
    senses = list(members[0].name.senses)
    if len(senses) == 1:
        return senses
    clued = next((match for match in members if match.holder or match.kinds), members[0])
    if clued.holder:
        areas = {area_of(sense.entry) for sense in clued.holder.name.senses}
        senses = _favour(senses, [not areas.isdisjoint(holders(s.entry)) for s in senses], _AGAINST_QUALIFIER)
    if held := next((match.holds for match in members if match.holds), None):
        areas = {area for sense in held.name.senses for area in holders(sense.entry)}
        senses = _favour(senses, [area_of(sense.entry) in areas for sense in senses], _AGAINST_CLUE)
    if clued.kinds:
        senses = _favour(senses, [sense.entry.kind in clued.kinds for sense in senses], _AGAINST_CLUE)
    if not clued.holder and any(match.is_local for match in members):
        senses = _favour(senses, [s.entry.country in home and s.entry.kind != "Country" for s in senses], _FROM_ABROAD)
    if own and not clued.holder and senses[0].entry.kind != "Country":
        senses = _favour(senses, [sense.entry.country in own for sense in senses], _AGAINST_HINT)
    senses.sort(key=lambda sense: -sense.weight)
    return [sense for sense in senses[:_MOST_SENSES] if sense.weight * _OUT_OF_REACH > senses[0].weight]


def _favour(senses: list[Sense], fits: list[bool], factor: float) -> list[Sense]:
    if not any(fits):
        return senses
    return [
        sense if fit else Sense(sense.entry, sense.weight * factor) for sense, fit in zip(senses, fits, strict=True)
    ]


def _company(senses: list[Sense], lifts: list[float]) -> Cue:
    if max(lifts) < _ALONE and senses[0].weight < _SMALL:
        return cues.ALONE
    lifted = sum(sense.weight * factor for sense, factor in zip(senses, lifts, strict=True))
    return cues.IN_COMPANY.times(math.log(lifted / sum(sense.weight for sense in senses)))


def _choice(group: Group) -> tuple[str | None, float, tuple[Rival, ...]]:
    """The likeliest place, or None if that is one that the gazetteer lacks; its share of the weight; and its rivals."""
    weights = [sense.weight * factor for sense, factor in zip(group.senses, group.lifts, strict=True)]
    order = sorted(range(len(weights)), key=lambda n: -weights[n])
    best, total = order[0], sum(weights) + group.unlisted
    if 2 * group.unlisted > total:
        return None, group.unlisted / total, ()
    chosen = group.senses[best].entry
    here = (n for n in order if distance_km(group.senses[n].entry.point, chosen.point) < _SAME_SPOT_KM)
    rivals = (
        Rival(group.senses[n].entry.iri, weights[n] / total, _why_not(group, n, best))
        for n in order[1 : 1 + _MOST_RIVALS]
    )
    return chosen.iri, sum(weights[n] for n in here) / total, tuple(rivals)


def _why_not(group: Group, rival: int, best: int) -> str:
    lifts, plain = group.lifts, group.uses[0][0].name.senses
    if group.senses[rival] not in plain and group.senses[best] in plain:
        return "goes against a clue in the text"
    if group.senses[rival].weight > group.senses[best].weight or lifts[rival] * 10 < lifts[best]:
        return "farther from the page's other places and hints"
    return "smaller, or less often called so"
