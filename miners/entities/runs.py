"""Runs of capitalised words, which are the candidates for names, and the rules that judge them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from miners.entities.entity import PlaceName
from miners.entities.language_rules import any_of, phrases, section
from ontology.lexicon import Word, lexicon

_LONGEST_RUN = 14
_EXTENDED_LATIN = (*range(0x100, 0x250), *range(0x1E00, 0x1F00))
_CAPITAL = f"[A-ZÀ-ÖØ-Þ{''.join(filter(str.isupper, map(chr, _EXTENDED_LATIN)))}]"
_CONTEXT = 30
_WORD_AFTER = re.compile(r",? (\w+)")
_OPENING = re.compile(r"(?:\A|[\n.!?:•|–—])[\s\"'„“«‘(¿¡-]*\Z")


@dataclass(frozen=True)
class NameRules:
    """The table `names` of a language's rules. Sets hold lower case, unless they hold names."""

    run: re.Pattern[str]
    token: re.Pattern[str]
    located: re.Pattern[str]
    located_before: re.Pattern[str]
    capitalises_nouns: bool
    heads_last: bool
    lone_surnames: bool
    head_endings: tuple[str, ...]
    title_endings: tuple[str, ...]
    adjective_endings: tuple[str, ...]
    organizations: frozenset[str]
    not_organizations: frozenset[str]
    legal_forms: frozenset[str]
    lone_heads: frozenset[str]
    doubtful: frozenset[str]
    conjunctions: frozenset[str]
    joiners: frozenset[str]
    person_joiners: frozenset[str]
    function_words: frozenset[str]
    abbreviations: frozenset[str]
    titles: frozenset[str]
    roles: frozenset[str]
    verbs: frozenset[str]
    heads: frozenset[str]
    other_heads: frozenset[str]
    kinds: frozenset[str]


class Token(NamedTuple):
    start: int
    end: int
    text: str
    """Without a full stop at its end."""
    lower: str
    joiner: str
    """The small words between it and the token before."""
    word: Word
    place: PlaceName | None

    @property
    def is_initial(self) -> bool:
        return self.end - self.start > len(self.text) and (len(self.text) == 1 or "." in self.text)


@dataclass(frozen=True)
class Run:
    tokens: Sequence[Token]
    text: str
    """All of the text in which it stands."""

    def stands_alone(self, index: int) -> bool:
        """Whether no other capitalised word is right beside a token."""
        is_first = index == 0 or self.tokens[index].joiner
        return bool(is_first and (index + 1 == len(self.tokens) or self.tokens[index + 1].joiner))

    def word_before(self, index: int) -> str:
        start = self.tokens[index].start
        before = self.text[max(0, start - _CONTEXT) : start].rstrip(' ,"„“«')
        return before.rpartition(" ")[2].rpartition("\n")[2].lower()

    def word_after(self, index: int) -> str:
        match = _WORD_AFTER.match(self.text, self.tokens[index].end)
        return match[1] if match else ""

    def opens_sentence(self, index: int) -> bool:
        start = self.tokens[index].start
        return bool(_OPENING.search(self.text[max(0, start - _CONTEXT) : start]))


def find_runs(text: str, language: str, places: Sequence[PlaceName]) -> Iterator[Run]:
    """The runs of a text, cut at function words such as a sentence's opening "The"."""
    rules, look_up = name_rules(language), lexicon(language).word
    place_at = {offset: place for place in places for offset in range(place.start, place.end)}
    for match in rules.run.finditer(text):
        tokens: list[Token] = []
        for found in rules.token.finditer(text, *match.span()):
            (start, end), word = found.span(), found[0].rstrip(".")
            lower = word.lower().replace("\xad", "")
            if lower in rules.function_words and word == found[0]:
                if tokens:
                    yield Run(tokens, text)
                tokens = []
                continue
            joiner = " ".join(text[tokens[-1].end : start].split()) if tokens else ""
            tokens.append(Token(start, end, word, lower, joiner, look_up(lower), place_at.get(start)))
        if tokens:
            yield Run(tokens, text)


@cache
def name_rules(language: str) -> NameRules:
    rules = section(language, "names")

    def names(key: str) -> frozenset[str]:
        return frozenset(phrases(rules[key]))

    def words(key: str) -> frozenset[str]:
        return frozenset(phrases(rules[key].lower()))

    dotted = rf"(?:(?:{_CAPITAL}\.){{1,4}}|{any_of(names('abbreviations'))}\.|{any_of(names('dotted_forms'))})"
    odd = any_of(name for name in names("organizations") | names("legal_forms") if name[0].islower())
    opening = rf"(?:{_CAPITAL}|{odd}\b|{any_of(names('prefixes'))}{_CAPITAL})"
    contraction = any_of(names("contractions"))
    plain = rf"{opening}[\w\xad]{{0,40}}+(?!{contraction}\b)(?:(?:[-&]|['’](?={_CAPITAL}))\w{{1,40}}){{0,5}}"
    token = rf"(?:{dotted}|{plain})"
    joiner = any_of(names("conjunctions") | names("joiners") | names("person_joiners") | names("particles"))
    gap = rf"(?:[ \xa0]{{1,2}}(?:{joiner} {{1,2}})?|, (?={any_of(names('after_comma'))}\b))"
    return NameRules(
        run=re.compile(rf"(?<![\w@/#.-]){token}(?:{gap}{token}){{0,{_LONGEST_RUN - 1}}}"),
        token=re.compile(rf"(?<![\w-]){token}"),
        located=re.compile(rules["located"]),
        located_before=re.compile(rules["located_before"]),
        capitalises_nouns=rules["capitalises_nouns"],
        heads_last=rules["heads_last"],
        lone_surnames=rules["lone_surnames"],
        doubtful=words("doubtful"),
        conjunctions=words("conjunctions"),
        head_endings=tuple(phrases(rules["head_endings"])),
        title_endings=tuple(phrases(rules["title_endings"])),
        adjective_endings=tuple(phrases(rules["adjective_endings"])),
        organizations=words("organizations"),
        not_organizations=names("not_organizations"),
        legal_forms=names("legal_forms"),
        lone_heads=names("lone_heads"),
        joiners=words("joiners"),
        person_joiners=words("person_joiners") | words("particles"),
        function_words=words("function_words"),
        abbreviations=words("abbreviations"),
        titles=words("titles"),
        roles=words("roles"),
        verbs=words("verbs"),
        heads=words("heads"),
        other_heads=words("other_heads"),
        kinds=words("kinds"),
    )
