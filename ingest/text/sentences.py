"""Groups tokens into sentences, by the classes of what stands before and after each gap."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from ingest.markup import Markup
from ingest.text.rules import Rules, rules_for
from ingest.text.tokens import Token, read_tokens

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\r\r|[\f\u2029]")
_FINAL = ("stop", "exclamation", "terminator")
_OPENERS = 4
"""How many opening quotes and brackets may stand before a sentence's first word."""
_LONGEST_HEADLINE = 12
"""How many tokens a sentence may have, to end with no punctuation."""


@dataclass(frozen=True)
class Sentence:
    """A sentence. Offsets count the code points of the whole text, and `text[start:end]` is its text."""

    start: int
    end: int
    text: str
    tokens: tuple[Token, ...]


def tokenize(text: str, language: str | None = None, markup: Markup | str | None = None) -> list[Sentence]:
    """The sentences of a text, each with its tokens.

    `language` is any BCP 47 tag, or None. `markup` is a document's `kb:markup`: with it, a block, title or heading
    ends a sentence, and a change of markup ends a token. A blank line always ends a sentence.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    text, runs, rules = str(text), as_markup(markup), rules_for(language)
    blank_lines = (match.start() for match in _BLANK_LINE.finditer(text))
    edges = {0, len(text), *runs.ends, *chain(*runs.title, *runs.heading), *blank_lines}
    changes = sorted({*chain(*runs.bold, *runs.italic)})
    emphasis_ends = {end for _, end in runs.bold + runs.italic}
    sentences = []
    for start, end in pairwise(sorted(edges)):
        inner = changes[bisect_right(changes, start) : bisect_left(changes, end)]
        tokens, classes = read_tokens(text, pairwise([start, *inner, end]), rules)
        if tokens:
            for first, last in pairwise([0, *_boundaries(tokens, classes, emphasis_ends, rules), len(tokens)]):
                begin, finish = tokens[first].start, tokens[last - 1].end
                sentences.append(Sentence(begin, finish, text[begin:finish], tuple(tokens[first:last])))
    return sentences


def as_markup(markup: Markup | str | None) -> Markup:
    return markup if isinstance(markup, Markup) else Markup.decode(str(markup or ""))


def _boundaries(tokens: list[Token], classes: list[str], emphasis_ends: set[int], rules: Rules) -> Iterator[int]:
    """The index of each token, after the first, with which a sentence begins."""
    rows = {"word", *(before for before, _ in rules.end)}
    before, first = "", 0
    for at in range(1, len(tokens)):
        previous = classes[at - 1]
        if previous == "word":
            before = "markup" if tokens[at - 1].end in emphasis_ends else previous
        elif at == 1 and previous == "number" and classes[at] == "stop" and len(tokens[0].text) <= 2:
            classes[at] = "title"  # the number of a list's item: "1. Mix the flour"
        elif at == 1 and previous == "ordinal":
            continue  # the same, where the stop has joined its number
        elif not _closes(tokens, classes, at - 1):
            before = previous
        elif before in _FINAL:
            before = "quoted"
        if before not in rows or _closes(tokens, classes, at):
            continue
        if before == "word":
            ends = _opens_clause(tokens, at, rules) and (_case(tokens[at - 1].text), "clause") in rules.end
            ends = ends and at - first <= _LONGEST_HEADLINE
        else:
            after = _after(tokens, classes, at, rules)
            is_parted = tokens[at - 1].end < tokens[at].start or after == "starter" or previous == "terminator"
            ends = is_parted and (before, after) in rules.end
        if ends:
            yield (first := at)


def _closes(tokens: list[Token], classes: list[str], at: int) -> bool:
    """Whether a token is a closing bracket or quote. Languages differ on which quote is which, so its place decides."""
    if classes[at] != "quote" or at == 0:
        return classes[at] == "closing"
    spaced_after = at + 1 == len(tokens) or tokens[at].end < tokens[at + 1].start
    return tokens[at - 1].end == tokens[at].start or (spaced_after and tokens[at].text in ("''", "”", "»"))


def _case(word: str) -> str:
    return "lower" if word.islower() else "capitals" if word.isupper() and len(word) > 1 else "name"


def _opens_clause(tokens: list[Token], at: int, rules: Rules) -> bool:
    """Whether a starter has a capital that only a new sentence explains, as "The" in "Rain at last The farmers..."."""
    word = tokens[at].text
    if not word.istitle() or word.lower() not in rules.starters or word.lower() in rules.always_capital:
        return False
    if tokens[at - 1].text.lower() in rules.starters:
        return False
    following = tokens[at + 1].text if at + 1 < len(tokens) else ""
    return following.islower() and (len(word) > 1 or following not in rules.starters)


def _after(tokens: list[Token], classes: list[str], at: int, rules: Rules) -> str:
    """The class of what begins at a token, past opening quotes and brackets."""
    last = min(at + _OPENERS, len(tokens) - 1)
    while at < last and classes[at] in ("opening", "quote"):
        at += 1
    if classes[at] == "dash" and at < last and tokens[at + 1].text.islower():
        return "comma"  # the narrator goes on: "—¿Vienes? —preguntó."
    word = tokens[at].text
    if classes[at] == "address":
        return "name"
    if word[0].isalpha():
        if word[0].islower():
            return "lower"
        return "starter" if word.replace("’", "'").partition("'")[0].lower() in rules.starters else "name"
    if classes[at] in ("number", "ordinal", "currency"):
        return "number"
    return classes[at] if classes[at] in ("bullet", "dash", "rule", "symbol") else "comma"
