"""What the words next to a name say about it: type clues, datelines, streets, currencies and web addresses."""

import re
from collections.abc import Iterator

from miners.places import cues
from miners.places.cues import Cue
from miners.places.matching import Match
from miners.places.rules import Rules
from miners.places.text import Text
from ontology.place import KINDS
from ontology.spelling import name_key

_DATELINE_END = re.compile(r"(?:[,/] ?[^\n,(—–]{2,22}?){0,2}(?: ?\((?P<agency>\w{2,12})[)/]| ?[—–]| --?-? )")
_HYPHENS = ("-", "‑", "‐")
_LONGEST_ACRONYM = 4


def read_context(match: Match, text: Text, rules: Rules) -> None:
    """Add the cues around a match to it."""
    before = text.phrase_before(match.first, rules.before) if text.keys[match.first - 1] in rules.last_words else ()
    after: tuple[str, ...] = ()
    if text.runs_on(match.stop) or text.gaps[match.stop] in _HYPHENS or match.spelling.endswith("."):
        after = text.phrase_from(match.stop, rules.after)
    if _in_address(match, text):
        match.cues.append(cues.ADDRESS)
    elif "currency" in (*before, *after) and (match.name.is_demonym or match.spelling.isupper()):
        match.cues.append(cues.CURRENCY)
    elif not match.name.is_demonym:
        match.is_local = "local" in after or ("local" in before and _follows_an_age(match, text))
        match.cues += [*_case(match, text)]
        match.cues += _usage(match, text, rules, before, after)


def _in_address(match: Match, text: Text) -> bool:
    lead, tail = text.gaps[match.first], text.gaps[match.stop]
    in_domain = tail == "." and match.stop < len(text.words) and text.words[match.stop].islower()
    if match.spelling.islower() and not match.name.is_demonym and not {lead, tail}.isdisjoint("/.-="):
        return tail != "." or lead != " " or in_domain
    in_code = lead == "." and match.spelling.isupper() and text.words[match.first - 1].isupper()  # "CMI.PA"
    return in_code or lead.endswith("@") or tail[:1] in ("@", "$") or (in_domain and len(text.words[match.stop]) <= 3)


def _follows_an_age(match: Match, text: Text) -> bool:
    """As in "Ann Lee, 23, of Paris"."""
    return match.first > 2 and text.words[match.first - 2].isdigit() and text.gaps[match.first - 1] == ", "


def _case(match: Match, text: Text) -> Iterator[Cue]:
    spelling = match.spelling
    if spelling.islower():
        yield cues.IN_LOWER_CASE
    elif spelling.isupper() and len(spelling) <= _LONGEST_ACRONYM and not text.in_capitals(match.first, match.stop):
        yield from () if match.name.is_listed else (cues.ACRONYM,)
    elif spelling.lower() != spelling and spelling.lower() in text.vocabulary:
        yield cues.LOWER_CASE_ELSEWHERE
    if match.cues[0].reason == cues.ORDINARY_WORD.reason and text.opens_sentence(match.first):
        yield cues.CAPITAL_SAYS_NOTHING


def _usage(match: Match, text: Text, rules: Rules, before: tuple[str, ...], after: tuple[str, ...]) -> Iterator[Cue]:
    kinds = tuple(label for label in (*before, *after) if label in KINDS)
    if any(sense.entry.kind in kinds for sense in match.name.senses):
        match.kinds = kinds
        yield cues.TYPE_CLUE
    elif "thing" in before or ("thing" in after and text.is_capitalised(match.stop)):
        yield cues.THING
    elif "NaturalFeature" in kinds and text.is_capitalised(
        match.stop if "NaturalFeature" in after else match.first - 1
    ):
        yield cues.THING  # the Red River is not in the town of Red
    elif _is_dateline(match, text, rules):
        match.kinds = ("Settlement",)
        yield cues.DATELINE
    elif "locative" in before or "locative" in after or match.is_local:
        yield cues.LOCATIVE


def _is_dateline(match: Match, text: Text, rules: Rules) -> bool:
    """As in "LISBON, May 3 (Reuters)", "FAIRFIELD, Conn. --" and, at the start of a line, "Wien –"."""
    ending = _DATELINE_END.match(text.text, match.end)
    if not ending or len(match.spelling) < 4:
        return False
    opens = text.opens_sentence(match.first)
    if ending["agency"]:
        is_first = opens or text.is_capitalised(match.first - 1)
        return is_first and "agencies" in rules.words.get(name_key(ending["agency"]), ())
    is_short = len(match.spelling) <= _LONGEST_ACRONYM  # as in the title "IANA — Port numbers"
    return opens and (cues.PLACE_WORD in match.cues or (match.spelling.isupper() and not is_short))
