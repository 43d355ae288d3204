"""The rules that find a person's name in a run of capitalised words."""

from miners.entities.entity import Reading
from miners.entities.organizations import is_head
from miners.entities.runs import NameRules, Run, Token

_LONGEST_NAME = 6


def person_at(run: Run, first: int, rules: NameRules) -> Reading | None:
    """The person's name that begins at a token, if one does."""
    token = run.tokens[first]
    follows_title = _follows_title(run, first, rules)
    if not (follows_title or _can_be_name(token)):
        return None
    if _is_title(token, rules) or is_head(token, rules) or token.lower in rules.other_heads:
        return None
    stop = _end_of_name(run, first, rules)
    if all(part.is_initial or len(part.text) == 1 for part in run.tokens[first:stop]):
        return None
    is_place = token.place and token.place.end >= run.tokens[stop - 1].end
    if follows_title:
        rule = "title"
    elif is_place or run.word_before(first) in rules.other_heads:
        return None
    else:
        rule = _full_name(run, first, stop, rules) if stop > first + 1 else _single_name(run, first, rules)
    return Reading("Person", stop, rule) if rule else None


def _follows_title(run: Run, index: int, rules: NameRules) -> bool:
    """Any word will do after "Mr.", but after "President" it must look like a name."""
    token = run.tokens[index]
    if not index or token.joiner or not _is_title(run.tokens[index - 1], rules):
        return False
    return run.tokens[index - 1].lower in rules.abbreviations or (_can_be_name(token) and not token.place)


def _full_name(run: Run, first: int, stop: int, rules: NameRules) -> str:
    opening, *rest = run.tokens[first:stop]
    if rules.heads_last and not rules.capitalises_nouns and run.word_after(stop - 1).lower() in rules.other_heads:
        return ""  # John Hancock Tower
    if opening.is_initial:
        return "initial"
    if opening.word.is_given_name:
        is_plain = opening.word.is_ordinary and all(part.word.is_ordinary for part in rest)
        return "" if is_plain and run.opens_sentence(first) else "given name"
    if opening.place or any(part.word.is_ordinary or part.text.isupper() for part in (opening, *rest)):
        return ""
    if rules.capitalises_nouns and not opening.word.is_surname and (len(rest) > 1 or len(opening.text) > 9):
        return ""  # a compound noun that the lexicon lacks: "Biobauer Renzo Blumenthal"
    return "surname" if opening.word.is_surname or rest[-1].word.is_surname else ""


def _single_name(run: Run, index: int, rules: NameRules) -> str:
    token = run.tokens[index]
    if token.word.is_ordinary or token.text.isupper():
        return ""
    if run.word_before(index) in rules.roles or run.word_after(index) in rules.verbs:
        return "context"
    if not rules.capitalises_nouns and not run.stands_alone(index):
        return ""
    if token.word.is_given_name:
        return "lone given name"
    return "lone surname" if rules.lone_surnames and token.word.is_surname and not token.word.is_place else ""


def _is_title(token: Token, rules: NameRules) -> bool:
    return token.lower in rules.titles or token.lower.endswith(rules.title_endings)


def _can_be_name(token: Token) -> bool:
    return not token.word.is_ordinary or token.word.is_given_name or token.word.is_surname or token.is_initial


def _end_of_name(run: Run, first: int, rules: NameRules) -> int:
    stop = first + 1
    while stop < min(len(run.tokens), first + _LONGEST_NAME) and _goes_on(run, first, stop, rules):
        stop += 1
    return stop


def _goes_on(run: Run, first: int, index: int, rules: NameRules) -> bool:
    previous, token = run.tokens[index - 1], run.tokens[index]
    if is_head(token, rules) or (token.lower in rules.other_heads and not token.word.is_surname):
        return False
    if token.joiner:
        is_surname = token.word.is_surname or not (token.word.is_ordinary or token.place)
        return token.joiner in rules.person_joiners and (is_surname or token.word.is_given_name)
    if token.text.isupper() != previous.text.isupper() and len(token.text) > 1 and not previous.is_initial:
        return token.is_initial
    # A surname may be an ordinary word, if it comes straight after a given name or an initial.
    follows_given = previous.is_initial or (previous.word.is_given_name and not previous.word.is_ordinary)
    return _can_be_name(token) or (follows_given and (index == first + 1 or not rules.capitalises_nouns))
