"""Where a query that does not parse goes wrong, and why.

Oxigraph reports the farthest place that its parser looked at. That may be a keyword's length past a mistake, and is
the end of the query for a variable that is out of scope.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise, takewhile
from typing import NamedTuple

from kb.store.sparql import TOKEN, syntax_error
from ontology.namespaces import PREFIXES

_AGGREGATES = "COUNT SUM MIN MAX AVG SAMPLE GROUP_CONCAT"
_KEYWORDS = f"""{_AGGREGATES} A ABS ADD ADJUST ALL AS ASC ASK BASE BIND BNODE BOUND BY CEIL CLEAR COALESCE CONCAT
    CONSTRUCT CONTAINS COPY CREATE DATA DATATYPE DAY DEFAULT DELETE DESC DESCRIBE DISTINCT DROP ENCODE_FOR_URI EXISTS
    FALSE FILTER FLOOR FROM GRAPH GROUP HASLANG HASLANGDIR HAVING HOURS IF IN INSERT INTO IRI ISBLANK ISIRI ISLITERAL
    ISNUMERIC ISTRIPLE ISURI LANG LANGDIR LANGMATCHES LATERAL LCASE LIMIT LOAD MD MINUS MINUTES MONTH MOVE NAMED NOT NOW
    OBJECT OFFSET OPTIONAL ORDER PREDICATE PREFIX RAND REDUCED REGEX REPLACE ROUND SAMETERM SECONDS SELECT SEPARATOR
    SERVICE SHA SILENT STR STRAFTER STRBEFORE STRDT STRENDS STRLANG STRLANGDIR STRLEN STRSTARTS STRUUID SUBJECT SUBSTR
    TIMEZONE TO TRIPLE TRUE TZ UCASE UNDEF UNION URI USING UUID VALUES VERSION WHERE WITH YEAR E""".split()
"""As the lexer gives them, which ends a word at a digit: MD5, SHA256, and the E of 1e6."""
_CLOSERS = {"{": "}", "(": ")", "[": "]", "<<": ">>"}
_PLACE = re.compile(r"error at (\d+):(\d+): ")
_LOOK_AHEAD = 20
"""More than the longest keyword."""


class _Token(NamedTuple):
    start: int
    text: str
    kind: str | None
    depth: int
    """The brackets around it. A bracket is outside its own pair."""

    @property
    def word(self) -> str:
        return self.text.upper() if self.kind == "word" else ""

    @property
    def variable(self) -> str:
        return "?" + self.text[1:] if self.text[0] in "?$" else ""


_Mistake = tuple[int, str]


def explain_syntax_error(sparql: str, error: SyntaxError) -> str:
    """The line and column of the first mistake, the text there, and what is wrong with it."""
    if (reached := _offset(sparql, error)) is None:
        return " ".join(str(error).split())
    tokens = list(takewhile(lambda token: token.start <= reached, _tokens(sparql)))
    mistakes = [*_misspelt(tokens), *_mismatched(tokens)]
    mistakes = mistakes or list(_out_of_scope(tokens, reached >= len(sparql.rstrip())))
    start, problem = min(mistakes) if mistakes else _unexpected(sparql, tokens, reached)
    line_start = sparql.rfind("\n", 0, start) + 1
    near = sparql[max(line_start, start - 25) : start + 20].partition("\n")[0].strip()
    line = sparql.count("\n", 0, start) + 1
    return f"line {line}, column {start - line_start + 1}, near {near!r}: {problem}"


def _offset(sparql: str, error: SyntaxError | None) -> int | None:
    if not (place := _PLACE.match(str(error))):
        return None
    return sum(len(line) + 1 for line in sparql.split("\n")[: int(place[1]) - 1]) + int(place[2]) - 1


def _tokens(sparql: str) -> Iterator[_Token]:
    depth = 0
    for match in TOKEN.finditer(sparql):
        depth -= match.lastgroup == "close"
        if match.lastgroup != "comment":
            yield _Token(match.start(), match[0], match.lastgroup, depth)
        depth += match.lastgroup == "open"


def _guess(word: str, known: Iterable[str]) -> str:
    return "".join(f"; did you mean {close}?" for close in get_close_matches(word[:60], list(known), n=1))


def _misspelt(tokens: Sequence[_Token]) -> Iterator[_Mistake]:
    """The first word that is no keyword, prefix that is not declared, or text in quotes that does not end."""
    prefixes = {"_", *PREFIXES, *(name.text[:-1] for before, name in pairwise(tokens) if before.word == "PREFIX")}
    for start, text, kind, _ in tokens:
        prefix, colon, _ = text.partition(":")
        if kind == "word" and text.upper() not in _KEYWORDS:
            problem = f"{text[:60]} is no keyword of SPARQL{_guess(text.upper(), _KEYWORDS)}"
        elif text[0] in "\"'" and (len(text) == 1 or text[-1] != text[0]):
            problem = "this quotation mark is not closed on its line"
        elif colon and text[0] not in "\"'<" and prefix not in prefixes:
            problem = f"the prefix {prefix}: is not declared{_guess(prefix + ':', (f'{p}:' for p in PREFIXES))}"
        else:
            continue
        yield start, problem
        return


def _mismatched(tokens: Sequence[_Token]) -> Iterator[_Mistake]:
    awaited = []
    for token in tokens:
        if token.kind == "open":
            awaited.append(_CLOSERS[token.text])
        elif token.kind == "close" and (closer := awaited.pop() if awaited else None) != token.text:
            yield token.start, f"{closer} must come before this {token.text}" if closer else "this closes no bracket"
            return


def _out_of_scope(tokens: Sequence[_Token], is_whole: bool) -> Iterator[_Mistake]:
    """The variables that a SELECT or a BIND may not have, in those parts that the parser has read to their end."""
    for at, token in enumerate(tokens):
        if token.word not in ("SELECT", "BIND"):
            continue
        rest = _within(tokens[at + 1 :], token.depth)
        if at + 1 + len(rest) == len(tokens) and (token.depth or not is_whole):
            continue
        if token.word == "SELECT":
            yield from _in_select(rest, token.depth)
            continue
        earlier = {other.variable for other in _within(tokens[:at][::-1], token.depth) if other.depth == token.depth}
        yield from _rebound(_within(rest[1:], token.depth + 1), earlier)


def _within(tokens: Iterable[_Token], depth: int) -> list[_Token]:
    return list(takewhile(lambda token: token.depth >= depth, tokens))


def _rebound(tokens: Sequence[_Token], bound: set[str]) -> Iterator[_Mistake]:
    for before, name in pairwise(tokens):
        if before.word == "AS" and name.variable and name.variable in bound:
            yield name.start, f"{name.variable} has a value already, so AS needs a new variable"


def _in_select(tokens: Sequence[_Token], depth: int) -> Iterator[_Mistake]:
    head = list(takewhile(lambda token: (token.text, token.depth) != ("{", depth), tokens))
    pattern = _within(tokens[len(head) + 1 :], depth + 1)
    tail = tokens[len(head) + len(pattern) + 2 :]
    bound = {token.variable for token in pattern} - {""}
    clause = next((tail[at + 2 :] for at, token in enumerate(tail) if token.word == "GROUP"), [])
    keys = list(takewhile(lambda token: token.word not in ("HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES"), clause))
    if not keys and not any(token.word in _AGGREGATES.split() for token in (*head, *tail)):
        if not any(token.word == "SELECT" for token in pattern):  # which would hide some of its variables
            yield from _rebound(head, bound)
        return
    yield from (
        (token.start, "a query with groups must list its variables")
        for token in head
        if (token.text, token.depth) == ("*", depth)
    )
    named = {name.variable for before, name in pairwise((*head, *keys)) if before.word == "AS"}
    grouped = named | {token.variable for token in keys if token.depth == depth}
    grouped |= {name.variable for a, name, b in zip(keys, keys[1:], keys[2:], strict=False) if a.text + b.text == "()"}
    for token in _unaggregated(head):
        if token.variable in grouped:
            continue
        if strays := [key for key in (token, *keys) if key.variable and key.variable not in bound | named]:
            yield strays[0].start, f"{strays[0].variable} is not in the pattern{_guess(strays[0].variable, bound)}"
        else:
            yield token.start, f"{token.variable} must be in GROUP BY, or in an aggregate such as SAMPLE"


def _unaggregated(tokens: Sequence[_Token]) -> Iterator[_Token]:
    aggregate_depth = None
    for token in tokens:
        if aggregate_depth is not None:
            aggregate_depth = None if (token.kind, token.depth) == ("close", aggregate_depth) else aggregate_depth
        elif token.word in _AGGREGATES.split():
            aggregate_depth = token.depth
        elif token.variable:
            yield token


def _unexpected(sparql: str, tokens: Sequence[_Token], reached: int) -> _Mistake:
    """The piece between spaces that the parser stops at, once the spaces are too wide for it to look across."""
    starts = [token.start for token in tokens if not sparql[token.start - 1 : token.start].strip()] or [0]
    near = [start for start in starts if start > reached - _LOOK_AHEAD]
    edges = [*starts[: len(starts) - len(near)][-1:], *near]
    if _offset(sparql, syntax_error(sparql)) != reached:  # it is an update
        return edges[-1], "this, or what is just before it, cannot stand here"
    pieces = [sparql[start:end] + " " * _LOOK_AHEAD for start, end in pairwise((*edges, len(sparql)))]
    padded = sparql[: edges[0]] + "".join(pieces)
    stop = _offset(padded, syntax_error(padded)) or 0
    if stop >= len(padded):
        return _unfinished(tokens)
    start = [edge for number, edge in enumerate(edges) if number == 0 or edge + number * _LOOK_AHEAD <= stop][-1]
    piece = "".join(sparql[start : start + 60].split()[:1])
    return start, f"{piece} cannot stand here"


def _unfinished(tokens: Sequence[_Token]) -> _Mistake:
    if not tokens:
        return 0, "the query is empty"
    last = tokens[-1]
    depth = last.depth + (last.kind == "open") - 1
    if opener := next((token for token in reversed(tokens) if (token.kind, token.depth) == ("open", depth)), None):
        return opener.start, f"this {opener.text} is never closed"
    return last.start, "the query ends too early"
