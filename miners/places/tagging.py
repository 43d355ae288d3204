"""Gives the tagger the gazetteer's matches and their clues, and brings its names and the matches into line."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from unicodedata import normalize

from miners.names.features import Mark
from miners.names.tagger import Reading
from miners.names.tags import PLACE, Tag
from miners.places import cues
from miners.places.areas import Area
from miners.places.context import read_context
from miners.places.matching import Match, match_names
from miners.places.names import Names
from miners.places.odds import Use
from miners.places.patterns import qualify, read_lists
from miners.places.quarters import confine_quarters
from miners.places.rules import Rules
from miners.places.text import Text
from miners.places.wording import wording_cues

_SIZES = (0.5, 2, 8, 40)
"""The bounds between classes of a sense's weight: towns of about 3,500, 30,000, 200,000 and 2,500,000."""
_CITY = 8
_HANGUL = re.compile(r"[가-힣]+(?= $)")
"""A Korean name is written in one word with the particle after it, which is no part of the mention."""
_CLUES = (cues.ADDRESS, cues.CURRENCY, cues.THING, cues.MISPLACED, cues.BRAND, *cues.CLUES)


@dataclass(frozen=True)
class Tagged:
    """A text after the automaton and the tagger have read it."""

    uses: list[Use]
    unlisted: list[Tag]
    """The places that the gazetteer lacks."""
    others: list[Tag]
    hinted: dict[Area, float]
    rules: Rules
    group: str
    """Which of the weights serve its language."""


def clued_matches(text: Text, names: Names) -> list[Match]:
    """The gazetteer's names in a text, with the cues of their words, of type clues and of patterns."""
    matches = list(match_names(text, names))
    for match in matches:
        read_context(match, text, names.rules)
        if match.name.is_inflected and (stem := _HANGUL.match(normalize("NFC", match.name.key))):
            match.end = match.start + len(stem[0]) if text.text.startswith(stem[0], match.start) else match.end
    qualify(matches, text)
    read_lists(matches, text, names.rules)
    for match in matches:
        if "things" in names.rules.words.get(match.name.key, ()) and not _is_surely_a_place(match):
            match.cues.append(cues.BRAND)
    return matches


def _is_surely_a_place(match: Match) -> bool:
    """As "Mars, Pennsylvania" is, and a city is after "in"."""
    is_located = cues.LOCATIVE in match.cues and match.name.senses[0].weight > _CITY
    return is_located or not cues.PLAIN_CLUES.isdisjoint(match.cues)


def mark(match: Match, names: Names) -> Mark:
    name = match.name
    entry, weight = name.senses[0]
    if name.is_demonym:
        return Mark(match.start, match.end, "demonym", "")
    is_weak = name.is_foreign + 2 * name.is_inflected
    kind = entry.kind if entry.kind in ("Country", "Continent") else f"{bisect_left(_SIZES, weight)} {is_weak}"
    clue = next(filter(match.cues.__contains__, _CLUES), None)
    return Mark(match.start, match.end, kind, f"{clue.reason if clue else ''} {entry.country in names.rules.home}")


def reconciled(read: Sequence[Use], tags: Sequence[Tag], text: Text, names: Names) -> tuple[list[Use], list[Tag]]:
    """The matches, with those that only the tagger's places lead to; and its places that the gazetteer lacks."""
    matches = [match for match, _ in read]
    kept = dict(read)
    unlisted, added = [], {}
    for tag in tags:
        if tag.kind != PLACE or (text.text[tag.start : tag.end].islower() and _is_ordinary(tag, text, names)):
            continue
        met = matches[overlapping(matches, tag)]
        if len(met) == 1 and met[0].start <= tag.start and tag.end <= met[0].end:
            if text.text[tag.end - 1 : tag.end + 1].isalpha() and met[0].stop == met[0].first + 1:
                met[0].end = tag.end  # the rest of the word is a particle, as in Korean
                kept[met[0]] = Reading(tag.confidence, 0, 0, 0, 0, 0)
        elif all(tag.start <= match.start and match.end <= tag.end for match in met):
            if found := _looked_up(tag, text, names):
                for match in met:
                    del kept[match]
                added[found] = tag
                kept[found] = Reading(tag.confidence, 0, 0, 0, 0, 0)
            else:
                unlisted.append(tag)
    matches = sorted(kept, key=attrgetter("start"))
    if added:
        matches = confine_quarters(matches, text, names)
        unlisted += [tag for match, tag in added.items() if not match.name.senses]
    return [(match, kept[match]) for match in matches], unlisted


def overlapping(spans: Sequence[Match], tag: Tag) -> slice:
    """Those of the spans, which are in order, that share a character with the tag."""
    return slice(
        bisect_right(spans, tag.start, key=attrgetter("end")), bisect_left(spans, tag.end, key=attrgetter("start"))
    )


def _is_ordinary(tag: Tag, text: Text, names: Names) -> bool:
    """Whether a word in lower case is just a word, as "china" is to a writer who uses capitals."""
    word = names.lexicon.word(text.text[tag.start : tag.end])
    return word.is_ordinary or (word.frequency > 0 and not text.is_casual)


def _looked_up(tag: Tag, text: Text, names: Names) -> Match | None:
    spelling = text.text[tag.start : tag.end]
    name = names.look_up(spelling)
    if (
        not name
        or name.is_demonym
        or "things" in names.rules.words.get(name.key, ())
        or not (wording := wording_cues(name, spelling, names))
    ):
        return None
    first, stop = bisect_right(text.ends, tag.start), bisect_left(text.starts, tag.end)
    match = Match(first, stop, tag.start, tag.end, name, spelling, [*wording])
    read_context(match, text, names.rules)
    return match
