"""What neighbouring names say about each other: "Town, State", lists of places, and Hearst's patterns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from miners.places import cues
from miners.places.matching import Match
from miners.places.rules import Rules
from miners.places.text import Text
from ontology.gazetteer import Entry
from ontology.place import KINDS

_QUALIFYING_GAP = re.compile(r",\s{0,2}| \(| ?[-–/] ?")
_LISTING_GAP = re.compile(r"[,;]\s{1,2}| ?[/&|•·] ?|\n+")
_LONGEST_PHRASE = 3
_SMALL_TOWN = 3
_CITY = 20


def area_of(entry: Entry) -> str:
    """What the places within this one have among their `holders`."""
    return {"Country": entry.country, "Region": entry.region}.get(entry.kind) or entry.iri


def holders(entry: Entry) -> set[str]:
    return {entry.country, entry.region, entry.parent} - {area_of(entry), ""}


def qualify(matches: Sequence[Match], text: Text) -> None:
    """Tie each name to a following one that may hold it, as in "Paris, Texas" and "Campinas (SP)"."""
    misplaced = set()
    for town, state in pairwise(matches):
        if town.stop == state.first and _QUALIFYING_GAP.fullmatch(text.text, town.end, state.start):
            first, second = town.name.senses[0].entry, state.name.senses[0].entry
            are_peers = first.kind == second.kind and first.kind in ("Country", "Region")
            if are_peers or state.name.is_demonym or town.name.is_demonym:
                continue
            if _may_hold(state, town):
                town.holder, state.holds = state, town
                town.cues.append(cues.QUALIFIED)
                state.cues.append(cues.QUALIFIER)
            elif second.kind == "Region" and text.gaps[state.first] == ", " and _is_a_small_town(town):
                town.cues.append(cues.MISPLACED)
                misplaced.add(town.name.key)
    for match in matches if misplaced else ():
        if match.name.key in misplaced and not match.holder and cues.MISPLACED not in match.cues:
            match.cues.append(cues.MISPLACED)


def _is_a_small_town(match: Match) -> bool:
    entry, weight = match.name.senses[0]
    return entry.kind == "Settlement" and weight < _SMALL_TOWN and not match.holds


def _may_hold(state: Match, town: Match) -> bool:
    if not town.name.senses[0].entry.country and state.name.senses[0].entry.kind == "Country":
        return False  # "in the Middle East, US officials say"
    likely = state.name.senses[0].weight / 100
    areas = {area_of(sense.entry) for sense in state.name.senses if sense.weight >= likely}
    return any(not areas.isdisjoint(holders(sense.entry)) for sense in town.name.senses)


def read_lists(matches: Sequence[Match], text: Text, rules: Rules) -> None:
    """Names in a list share the type that a Hearst pattern gives it, and are places if one of the others is."""
    for members in _lists([match for match in matches if not match.name.is_demonym], text, rules):
        kinds = _kinds_before(members[0].first, text, rules) or _kinds_after(members, text, rules)
        sure = [match for match in members if _is_plain(match)] if len(members) > 1 else []
        for match in members:
            if kinds and not match.holds:
                match.kinds = kinds
                match.cues.append(cues.HEARST)
            elif sure and sure != [match] and not (match.holder or match.holds):
                match.cues.append(cues.AMONG_PLACES)


def _is_plain(match: Match) -> bool:
    return match.cues[0] in (cues.PLACE_WORD, cues.LISTED, cues.SEVERAL_WORDS) or match.name.senses[0].weight > _CITY


def _lists(matches: Sequence[Match], text: Text, rules: Rules) -> Iterator[list[Match]]:
    members: list[Match] = []
    for match in matches:
        if members and not _are_listed(members[-1], match, text, rules):
            yield members
            members = []
        members.append(match)
    if members:
        yield members


def _are_listed(left: Match, right: Match, text: Text, rules: Rules) -> bool:
    if left.stop == right.first:
        return _LISTING_GAP.fullmatch(text.text, left.end, right.start) is not None
    is_close = right.first - left.stop <= _LONGEST_PHRASE and text.runs_on(right.first)
    return (
        is_close
        and not text.opens_sentence(left.stop)
        and "and" in rules.lists.get(text.key(left.stop, right.first), ())
    )


def _kinds_before(first: int, text: Text, rules: Rules) -> tuple[str, ...]:
    """As in "cities such as A, B or C"."""
    if rules.list_nouns.isdisjoint(text.keys[max(0, first - 1 - _LONGEST_PHRASE) : first]):
        return ()
    for opening in range(first - 1, max(0, first - 1 - _LONGEST_PHRASE), -1):
        if "opening" in rules.lists.get(text.key(opening, first), ()) and (kinds := _kinds(opening - 1, text, rules)):
            return kinds
    return ()


def _kinds_after(members: list[Match], text: Text, rules: Rules) -> tuple[str, ...]:
    """As in "A, B and other cities", where an adjective may come before the noun, or in "A and B counties"."""
    stop = members[-1].stop
    if rules.list_nouns.isdisjoint(text.keys[stop : stop + 4]):
        return ()
    if len(members) > 1 and text.runs_on(stop) and (kinds := _kinds(stop, text, rules)):
        return kinds
    if "closing" not in text.phrase_from(stop, rules.lists):
        return ()
    return _kinds(stop + 2, text, rules) or _kinds(stop + 3, text, rules)


def _kinds(n: int, text: Text, rules: Rules) -> tuple[str, ...]:
    return tuple(label for label in rules.lists.get(text.key(n, n + 1), ()) if label in KINDS)
