"""Organisations and people: rules read each run of capitalised words, then a name carries over to its short forms."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from miners.entities.entity import Entity, PlaceName
from miners.entities.organizations import acronym_at, acronyms_of_things, organization_at
from miners.entities.people import person_at
from miners.entities.runs import NameRules, Run, Token, find_runs, name_rules

_CONFIDENCE = {
    "acronym": 0.6,
    "head": 0.7,
    "kind": 0.5,
    "known": 0.8,
    "legal form": 0.7,
    "lone head": 0.8,
    "context": 0.8,
    "given name": 0.9,
    "initial": 0.5,
    "lone given name": 0.7,
    "lone surname": 0.7,
    "surname": 0.6,
    "title": 0.9,
    "short form": 0.7,
}
"""How often each rule is right, judged roughly from the labelled sets that docs/internals/entities.md names."""
_WEAK_RULES = {"acronym", "lone head", "lone given name", "lone surname"}
_DESCRIPTIVE_RULES = {"head", "legal form", "kind"}
_ABBREVIATION = re.compile(r" ?\( ?([A-Z][\w&-]{1,9}) ?\)")


@dataclass(frozen=True)
class _Name:
    kind: str
    tokens: Sequence[Token]
    rule: str
    full: "_Name | None" = None
    """The name of which this is a short form."""

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(token.lower for token in (self.full or self).tokens)


def find_names(text: str, language: str, places: Sequence[PlaceName]) -> Iterator[Entity]:
    """The names in a text, in order, given its places in order."""
    rules = name_rules(language)
    readings = [(run, list(_read(run, rules))) for run in find_runs(text, language, places)]
    short_forms: dict[str, _Name] = {}
    for name in (name for _, names in readings for name in names if name.rule not in _WEAK_RULES):
        for form in _short_forms(name, text):
            short_forms.setdefault(form, name)
    found = [name for run, names in readings for name in _with_short_forms(run, names, short_forms, rules)]
    things = acronyms_of_things(text, rules)
    found = [name for name in found if name.rule != "acronym" or name.tokens[0].text not in things]
    seats: dict[tuple[str, ...], str] = {}
    for name in found:
        if name.kind == "Organization" and (place := _place_of(name, text, places, rules)):
            seats.setdefault(name.key, place)
    for name in found:
        seat = seats.get(name.key) if name.kind == "Organization" else None
        details = {"confidence": _CONFIDENCE[name.rule], "place": seat}
        yield Entity(name.kind, name.tokens[0].start, name.tokens[-1].end, details)


def _read(run: Run, rules: NameRules) -> Iterator[_Name]:
    tokens, index = run.tokens, 0
    while index < len(tokens):
        if (
            reading := organization_at(run, index, rules)
            or person_at(run, index, rules)
            or acronym_at(run, index, rules)
        ):
            yield _Name(reading.kind, tokens[index : reading.stop], reading.rule)
            index = reading.stop
        elif tokens[index].lower in rules.other_heads and not rules.heads_last:
            index += 2  # the rest of "Rua Almeida Garrett" is no person
            while index < len(tokens) and not tokens[index].joiner:
                index += 1
        else:
            index += 1


def _short_forms(name: _Name, text: str) -> Iterator[str]:
    first, last = name.tokens[0], name.tokens[-1]
    if name.kind == "Person":
        yield from (token.text for token in (last, first, *name.tokens[-2:-1]) if len(token.text) > 2)
        return
    if abbreviation := _ABBREVIATION.match(text, last.end):
        yield abbreviation[1]
    if not any(first.word[:2]) and not first.place and not first.text.isupper():
        yield first.text


def _with_short_forms(run: Run, names: list[_Name], known: Mapping[str, _Name], rules: NameRules) -> list[_Name]:
    """A run's names, with each single word that is short for a name elsewhere in the text read as that name."""
    by_start = {name.tokens[0].start: name for name in names}
    taken = {token.start for name in names if len(name.tokens) > 1 for token in name.tokens}
    for index, token in enumerate(run.tokens):
        full = known.get(token.text) or (known.get(token.text.removesuffix("s")) if rules.capitalises_nouns else None)
        if not full or token.start in taken or token.place or token.start == full.tokens[0].start:
            continue
        is_word = token.word.is_ordinary and not token.word.is_surname and not token.text.isupper()
        if token.start in by_start or (
            (rules.capitalises_nouns or run.stands_alone(index)) and not (is_word and run.opens_sentence(index))
        ):
            by_start[token.start] = _Name(full.kind, [token], "short form", full)
    return [by_start[start] for start in sorted(by_start)]


def _place_of(name: _Name, text: str, places: Sequence[PlaceName], rules: NameRules) -> str | None:
    """The place in "X, based in Leeds", in the name itself, in "X in Leeds", or in "Leeds-based X"."""
    start, end = name.tokens[0].start, name.tokens[-1].end
    if abbreviation := _ABBREVIATION.match(text, end):
        end = abbreviation.end()
    after = bisect_left(places, end, key=lambda place: place.start)
    link = rules.located.fullmatch(text, end, places[after].start) if after < len(places) else None
    if link and link["seat"]:
        return places[after].place
    if inner := [token.place.place for token in name.tokens if token.place and token.place.place]:
        return inner[-1]
    if link and name.rule in _DESCRIPTIVE_RULES:  # "Mercy Hospital in Leeds" is there, but not "Google in Leeds"
        return places[after].place
    if after and rules.located_before.fullmatch(text, places[after - 1].end, start):
        return places[after - 1].place
    return None
