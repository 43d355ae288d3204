"""Finds the longest name that starts at each word."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache
from itertools import compress, count

from miners.places import cues
from miners.places.cues import Cue
from miners.places.names import Name, Names, likelier
from miners.places.quarters import confine_quarters
from miners.places.text import Text
from miners.places.wording import wording_cues
from ontology.gazetteer import MOST_WORDS
from ontology.spelling import fold

_LEAST_IN_LOWER_CASE = 5.0
"""The least prior of a name whose last word may be in lower case, as in "Spojené státy"."""
_FIRST_CASELESS = "\u0590"
_INNER_GAP = re.compile(r"[^\S\n]{1,3}|[-‐‑–'’`´] ?|\. ?|[・·＝\u200c״]|")
_ADDRESS_GAP = re.compile(r", ?| ?[-–/] ?| \(")


@dataclass(slots=True, eq=False)
class Match:
    """A name in the text. The clues fill in the fields that have defaults."""

    first: int
    stop: int
    """The number of the first word, and of the one after the last."""
    start: int
    end: int
    name: Name
    spelling: str
    """The name as written, without inflection."""
    cues: list[Cue] = field(default_factory=list)
    kinds: tuple[str, ...] = ()
    """The kinds of place that a type clue allows."""
    holder: "Match | None" = None
    """The "State" of "Town, State"."""
    holds: "Match | None" = None
    is_local: bool = False
    """Whether it is used as local news uses a nearby town's name: "a Paris man"."""


def match_names(text: Text, names: Names) -> Iterator[Match]:
    """The matches in order, each with the cues of its own words. They do not overlap."""
    return iter(confine_quarters(list(_matches(text, names)), text, names))


def _matches(text: Text, names: Names) -> Iterator[Match]:
    free = 0
    starts, longest = (_form_starts, _longest_form) if names.forms.is_described else (_name_starts, _longest)
    for n in starts(text, names):
        if n >= free and (match := longest(text, names, n)):
            free = match.stop
            if wording := wording_cues(match.name, match.spelling, names):
                match.cues += wording
                yield match
                if region := _postal_region(text, names, match):
                    yield region
                    free = region.stop


def _form_starts(text: Text, names: Names) -> Iterable[int]:
    """The words that may start some form of a name or an adjective."""
    starts = compress(count(), map(_form_test(names), text.keys))
    if names.forms.short:
        return starts
    return sorted({*starts, *(n for n in text.capitalised if names.lemmas.openings(text.keys[n] + " "))})


@lru_cache(maxsize=16)
def _form_test(names: Names) -> Callable[[str], bool]:
    """Whether a folded word may start an adjective or, in a script with no capitals, a name."""

    @lru_cache(maxsize=1 << 16)
    def may_start(word: str) -> bool:
        if word in names.compound_demonym_starts or names.lemmas.adjective(word + " "):
            return True
        return bool(names.forms.short and (names.lemmas.openings(word + " ") or names.lemmas.respelt(word + " ")))

    return may_start


def _longest_form(text: Text, names: Names, first: int) -> Match | None:
    """The longest run of words that is a form of a name. One that starts in lower case can only be an adjective."""
    lemmas, word = names.lemmas, text.words[first]
    found, key = None, ""
    for stop in range(first + 1, min(first + MOST_WORDS, len(text.words)) + 1):
        key += text.keys[stop - 1] + " "
        if stop > first + 1 and not (lemmas.openings(key) and _is_one_phrase(text, stop - 2, stop)):
            break
        start, end = text.starts[first], text.ends[stop - 1]
        if key in names.never:
            name: Name | None = Name(key, ())
        elif word[0].islower():
            name = lemmas.adjective(key)
        else:
            name = (names.abbreviation(text.text[start:end]) if word[0].isupper() else None) or lemmas.name(key)
            if name and text.words[stop - 1][0].islower() and name.senses[0].weight < _LEAST_IN_LOWER_CASE:
                continue
        if name:
            spelling = name.key[:-1].title() if name.is_inflected and not name.is_demonym else text.text[start:end]
            found = Match(first, stop, start, end, name, spelling)
    return found


def _name_starts(text: Text, names: Names) -> Iterator[int]:
    """The words that may start a name as the gazetteer or the rules spell it."""
    role_of = _roles(names)
    for n in _starts(text, names):
        role = role_of(text.words[n])
        if role is _Role.NAME or (role is _Role.START and _may_go_on(text, n)):
            yield n


class _Role(Enum):
    """What a word may be. Most are nothing, and are spared the automaton."""

    NONE = auto()
    START = auto()
    """Only the first word of a longer name."""
    NAME = auto()


@lru_cache(maxsize=16)
def _roles(names: Names) -> Callable[[str], _Role]:
    @lru_cache(maxsize=1 << 16)
    def role_of(word: str) -> _Role:
        key = fold(word) + " "
        if (len(word) == 2 and word.isupper()) or (names.rules.inflections and names.inflected(word)):
            return _Role.NAME
        if not names.starts_with(key):
            return _Role.NONE
        if word[0].islower() or names.abbreviation(word) or names.demonym(key):
            return _Role.NAME
        name = names.place_name(key)
        return _Role.NAME if name and key not in names.never and wording_cues(name, word, names) else _Role.START

    return role_of


def _may_go_on(text: Text, n: int) -> bool:
    """Whether a capitalised word, which a name ends with, comes soon after word `n`."""
    return text.is_casual or not "".join(text.words[n + 1 : n + 5]).islower()


def _starts(text: Text, names: Names) -> Iterable[int]:
    """The words that are written as a name's first word is."""
    if text.is_casual and names.rules.has_file:
        return range(len(text.words))
    starts = set(text.capitalised)
    if names.lower_case_starts:
        starts.update(compress(count(), map(names.lower_case_starts.__contains__, text.keys)))
    if not text.text.isascii():  # many scripts have no capitals
        starts.update(n for n, word in enumerate(text.words) if word >= _FIRST_CASELESS and not word.islower())
    return sorted(starts)


def _longest(text: Text, names: Names, first: int) -> Match | None:
    longest = None
    for key in names.keys_at(text.key(first, first + MOST_WORDS)):
        stop = first + key.count(" ")
        if (
            stop <= len(text.words)
            and _is_one_phrase(text, first, stop)
            and (longest := _match(text, names, first, stop))
        ):
            break
    if names.rules.inflections and text.is_capitalised(first):
        longest = _inflected(text, names, first, longest.stop if longest else first) or longest
    if len(text.words[first]) == 2 and not (longest and (longest.name.is_listed or longest.stop > first + 1)):
        longest = _bare_code(text, names, first) or longest
    if longest and names.rules.compounds and _starts_a_compound(longest, text):
        longest.name = replace(longest.name, is_demonym=True)
    return longest


def _match(text: Text, names: Names, first: int, stop: int) -> Match | None:
    """The name that these words are, given their case and their full stops."""
    key, start, end = text.key(first, stop), text.starts[first], text.ends[stop - 1]
    has_stop = text.gaps[stop].startswith(".")
    if key in names.never:
        name: Name | None = Name(key, ())
    elif text.words[first][0].islower() or text.words[stop - 1][0].islower():
        may_be_name = text.is_casual or (stop > first + 2 and text.is_capitalised(first))  # "Corea del norte"
        name = names.demonym(key) or (names.unmistakable(key) if may_be_name else None)
    elif (name := names.abbreviation(text.text[start:end])) and (
        has_stop or not name.has_full_stop or stop > first + 1
    ):
        end += name.has_full_stop and has_stop
    else:
        name = likelier(names.demonym(key), names.place_name(key))
        end += has_stop and text.gaps[stop - 1] == "."
    return Match(first, stop, start, end, name, text.text[start:end]) if name else None


def _inflected(text: Text, names: Names, first: int, beyond: int) -> Match | None:
    """A form of a name, such as "Baden-Württembergs", that ends after word `beyond`."""
    for stop in range(first + 2, beyond, -1):
        if stop == first + 1 or (text.is_capitalised(stop - 1) and _is_one_phrase(text, first, stop)):
            start, end = text.starts[first], text.ends[stop - 1]
            if found := names.inflected(text.text[start:end]):
                return Match(first, stop, start, end, *found)
    return None


def _starts_a_compound(match: Match, text: Text) -> bool:
    """In "US-Präsident" the name does an adjective's work."""
    return text.gaps[match.stop] == "-" and match.stop < len(text.words) and text.gaps[match.first] != "-"


def _is_one_phrase(text: Text, first: int, stop: int) -> bool:
    for n in range(first + 1, stop):
        gap = text.gaps[n]
        if gap != " " and (not _INNER_GAP.fullmatch(gap) or (gap[:1] == "." and not text.follows_abbreviation(n))):
            return False
    return True


def _postal_region(text: Text, names: Names, town: Match) -> Match | None:
    """The "TX" of "Paris, TX", or the "SP" of "Campinas (SP)", which is a name only after a town of its own."""
    n = town.stop
    is_code = n < len(text.words) and text.words[n].isupper() and _ADDRESS_GAP.fullmatch(text.gaps[n])
    if is_code and (name := names.postal_region(text.words[n])):
        regions = {sense.entry.region for sense in name.senses}
        if any(sense.entry.region in regions for sense in town.name.senses):
            return Match(n, n + 1, text.starts[n], text.ends[n], name, text.words[n], [cues.LISTED])
    return None


def _bare_code(text: Text, names: Names, n: int) -> Match | None:
    """The "ES" of "no ES", in a language whose writers use a state's code for its name."""
    is_code = text.words[n].isupper() and text.words[n - 1].islower() and text.runs_on(n)
    if is_code and "code" in text.phrase_before(n, names.rules.before) and (name := names.postal_region(text.words[n])):
        return Match(n, n + 1, text.starts[n], text.ends[n], name, text.words[n], [cues.CODE])
    return None
