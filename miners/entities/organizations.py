"""The rules that find an organisation's name in a run of capitalised words."""

import re

from miners.entities.entity import Reading
from miners.entities.runs import NameRules, Run, Token

_ACRONYM = re.compile(r"(?![IVX]+$)[A-Z][A-Z&]{1,6}|[A-Z]{2,5}[a-rt-z][A-Z]?")
_MODEL_NUMBER = re.compile(r" (?!(?:19|20)\d\d\b)\d{3,5}\b(?![.,]\d| ?%)")
_PLURAL = re.compile(r"\b([A-Z]{2,7})s\b")
_BRACKETED = re.compile(r" \(([A-Z]{2,7})\)")
_LONGEST_MEANING = 120
_LONGEST_KNOWN = 3
_COMMON = 4.0
"""The frequency, on the Zipf scale, of an ordinary word that in capitals is more likely shouted than a name."""


def organization_at(run: Run, first: int, rules: NameRules) -> Reading | None:
    """The organisation's name that begins at a token, by the first rule that sees one."""
    token = run.tokens[first]
    is_listed = token.lower in rules.organizations or token.text in rules.lone_heads
    if first + 1 == len(run.tokens) and token.word.is_ordinary and not is_listed:
        return None  # most German nouns end here, which saves time
    place = token.place
    for rule, find_stop in _RULES.items():
        if (stop := find_stop(run, first, rules)) and not (place and place.end >= run.tokens[stop - 1].end):
            return Reading("Organization", stop, rule)
    return None


def acronym_at(run: Run, index: int, rules: NameRules) -> Reading | None:
    """A word in capitals, unless it is a place, an ordinary word, a person's name or part of a headline."""
    token, word = run.tokens[index], run.tokens[index].word
    if not _ACRONYM.fullmatch(token.text) or token.place:
        return None
    if token.text in rules.not_organizations or token.text in rules.legal_forms:
        return None
    if _MODEL_NUMBER.match(run.text, token.end):
        return None
    if (word.is_ordinary and word.frequency > _COMMON) or (len(token.text) > 3 and any(word[1:3])):
        return None
    if run.word_after(index).isupper() and not run.stands_alone(index):
        return None
    if index and run.tokens[index - 1].text.isupper() and not token.joiner:
        return None
    return Reading("Organization", index + 1, "acronym")


def acronyms_of_things(text: str, rules: NameRules) -> set[str]:
    """Those that a text puts in the plural, or spells out in lower case: "LLMs", "machine learning (ML)"."""
    things = set() if rules.capitalises_nouns else set(_PLURAL.findall(text))  # in German, "s" makes a genitive
    for match in _BRACKETED.finditer(text):
        before = re.findall(r"\w+", text[max(0, match.start() - _LONGEST_MEANING) : match.start()])[-len(match[1]) :]
        is_spelt_out = "".join(word[0] for word in before[1:]) == match[1][1:].lower()
        if is_spelt_out and not any(word.lower() in rules.heads for word in before):
            things.add(match[1])
    return things


def is_head(token: Token, rules: NameRules) -> bool:
    """Whether a word makes a name an organisation's, as "University" does."""
    return token.lower in rules.heads or token.lower.endswith(rules.head_endings)


def _to_legal_form(run: Run, first: int, rules: NameRules) -> int | None:
    tokens = run.tokens
    for index in range(first + 1, len(tokens)):
        if tokens[index].joiner not in ("", "&", ",") and not is_head(tokens[first], rules):
            break
        if tokens[index].text in rules.legal_forms and (index == first + 1 or _can_open(tokens[first], rules)):
            while index + 1 < len(tokens) and tokens[index + 1].text in rules.legal_forms:
                index += 1
            return index + 1
    return None


def _around_head(run: Run, first: int, rules: NameRules) -> int | None:
    tokens = run.tokens
    head = first if is_head(tokens[first], rules) else None
    if rules.heads_last and _can_open(tokens[first], rules):
        for index in range(first + 1, len(tokens)):
            if tokens[index].joiner not in ("", "&") or tokens[index].lower in rules.titles:
                break
            if is_head(tokens[index], rules):
                head = index
    if head is None:
        return None
    stop = head + 1
    if head == first or rules.capitalises_nouns or (stop < len(tokens) and tokens[stop].joiner):
        stop = _end_of_name(run, stop, rules)
    is_thing = stop < len(tokens) and tokens[stop].lower in rules.other_heads and not tokens[stop].joiner
    return None if stop == first + 1 or is_thing else stop


def _known(run: Run, first: int, rules: NameRules) -> int | None:
    token = run.tokens[first]
    for stop in range(min(len(run.tokens), first + _LONGEST_KNOWN), first + 1, -1):
        if run.text[token.start : run.tokens[stop - 1].end].lower() in rules.organizations:
            return stop
    if token.lower not in rules.organizations:
        return None
    # "Apple pie is..." and "Apple Crumble"
    is_doubtful = token.lower in rules.doubtful and (run.opens_sentence(first) or not run.stands_alone(first))
    return None if is_doubtful else first + 1


def _lone_head(run: Run, first: int, rules: NameRules) -> int | None:
    return first + 1 if run.tokens[first].text in rules.lone_heads else None


def _after_kind(run: Run, first: int, rules: NameRules) -> int | None:
    """A name after words such as "the company"."""
    token = run.tokens[first]
    if any(token.word[:2]) or token.place or run.word_before(first) not in rules.kinds:
        return None
    stop = first + 1
    while stop < len(run.tokens) and not run.tokens[stop].joiner and _goes_on(run, stop, False, rules):
        stop += 1
    return stop


_RULES = {
    "legal form": _to_legal_form,
    "head": _around_head,
    "known": _known,
    "lone head": _lone_head,
    "kind": _after_kind,
}


def _can_open(token: Token, rules: NameRules) -> bool:
    """Whether a word before the head or the legal form can be the name's first."""
    if is_head(token, rules) or token.place:
        return True
    if token.lower in rules.titles or token.lower in rules.kinds:
        return False
    return not (rules.capitalises_nouns and token.word.is_ordinary) or token.lower.endswith(rules.adjective_endings)


def _end_of_name(run: Run, stop: int, rules: NameRules) -> int:
    has_joiner = False
    while stop < len(run.tokens) and _goes_on(run, stop, has_joiner, rules):
        has_joiner = has_joiner or bool(run.tokens[stop].joiner)
        stop += 1
    return stop


def _goes_on(run: Run, index: int, has_joiner: bool, rules: NameRules) -> bool:
    previous, token = run.tokens[index - 1], run.tokens[index]
    if token.joiner in rules.conjunctions:
        # "Ministry of Trade and Industry" goes on, and "Bank of Spain and Reuters" does not.
        return has_joiner and token.word.is_ordinary and not token.place and not is_head(token, rules)
    if token.joiner:
        return token.joiner in rules.joiners
    if rules.heads_last and token.lower in rules.titles:
        return False
    if rules.capitalises_nouns and token.word.is_ordinary and not token.place and not is_head(token, rules):
        return previous.text.isupper() or (has_joiner and previous.lower.endswith(rules.adjective_endings))
    return True
