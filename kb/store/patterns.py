"""The graph patterns of a query, each with its place in the text: https://www.w3.org/TR/sparql12-query/#grammar.

Oxigraph gives no syntax tree. This reads just enough to rewrite triple patterns, and passes over expressions.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from kb.store.sparql import TOKEN, split_prologue
from ontology.namespaces import RDF

Pattern = tuple[str, str, str]
"""A subject, a predicate or path, and an object, as SPARQL. A blank node has become a variable that starts `HIDDEN`."""
Edit = tuple[int, int, str]
"""The text that takes the place of a range."""

HIDDEN = "?_hidden_"
_NUMBER = r"[-+]?(?:\d+\.\d*[eE][-+]?\d+|\d*\.?\d+(?:[eE][-+]?\d+)?)"
_TOKEN = re.compile(rf"<<\( | \)>> | \{{\| | \|\}} | \^\^ | {_NUMBER} | {TOKEN.pattern} | \S", TOKEN.flags)
_GROUP_STARTS = {"{", "OPTIONAL", "MINUS", "UNION", "LATERAL", "GRAPH", "SERVICE"}
_NO_TRIPLES = {*_GROUP_STARTS, "FILTER", "BIND", "VALUES", "SELECT", "}", "."}
_NO_VERB = {*_NO_TRIPLES, ";", "]", "|}"}


class UnreadableError(Exception):
    """The query is not valid, or is spelt in a way that this reader does not follow."""


@dataclass
class Block:
    """A basic graph pattern, which filters may cut into several ranges of the text."""

    ranges: list[tuple[int, int]] = field(default_factory=list)
    patterns: list[Pattern] = field(default_factory=list)


@dataclass
class Group:
    """A pair of braces, from the start of the keyword before it."""

    keyword: str
    start: int
    end: int = 0
    parts: list["Block | Group"] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    """Which of FILTER, BIND, VALUES and SELECT it holds itself."""

    @property
    def is_basic(self) -> bool:
        """Whether it holds nothing but triple patterns and filters without EXISTS."""
        return self.words <= {"FILTER"} and all(isinstance(part, Block) for part in self.parts)


def read_query(query: str) -> Group:
    """A group that stands for the whole query. Its keyword is CONSTRUCT if the query is a short CONSTRUCT WHERE."""
    return _Reader(query).query()


def variables(text: str) -> list[str]:
    """Each occurrence of a variable in a piece of SPARQL."""
    return ["?" + token[0][1:] for token in TOKEN.finditer(text) if token[0][0] in "?$"]


def edited(text: str, edits: Iterable[Edit]) -> str:
    pieces, copied = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[copied:start], new]
        copied = end
    return "".join([*pieces, text[copied:]])


def as_lookup(optional: Group) -> Iterator[Edit]:
    """The edits that have Oxigraph evaluate an OPTIONAL for each row before it, with that row's values."""
    yield optional.start, optional.start, " LATERAL { "
    yield optional.end, optional.end, " }"


class _Reader:
    def __init__(self, text: str) -> None:
        tokens = _TOKEN.finditer(text, len(split_prologue(text)[0]))
        self._tokens = [token for token in tokens if token.lastgroup != "comment"]
        self._at = 0
        self._hidden = (f"{HIDDEN}{number}" for number in count())
        self._labels: dict[str, str] = {}
        self._patterns: list[Pattern] = []

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0].upper() if self._at < len(self._tokens) else ""

    def _take(self, expected: str | None = None) -> str:
        if not self._next or expected not in (None, self._next):
            raise UnreadableError
        self._at += 1
        return self._tokens[self._at - 1][0]

    def _accept(self, token: str) -> bool:
        return self._next == token and bool(self._take())

    def _range(self, first: int) -> tuple[int, int]:
        return self._tokens[first].start(), self._tokens[self._at - 1].end()

    def query(self) -> Group:
        whole = Group("", 0)
        if self._accept("CONSTRUCT"):
            if self._next == "{":
                self._skip_braces()
            else:
                whole = Group("CONSTRUCT", self._range(0)[1])
        self._clauses(whole, until="")
        return whole

    def _clauses(self, group: Group, until: str) -> None:
        """A query's or subquery's projection, WHERE and modifiers."""
        while self._next != until:
            if self._next == "{":
                group.parts.append(self._group("WHERE", self._at))
            elif self._next == "VALUES":
                self._skip_braces()
            elif self._accept("EXISTS"):
                group.parts.append(self._group("EXISTS", self._at))
            else:
                self._take()

    def _skip_braces(self) -> None:
        while self._take() != "}":
            pass

    def _group(self, keyword: str, first: int) -> Group:
        self._take("{")
        group, block = Group(keyword, 0), None
        while not self._accept("}"):
            word, start = self._next, self._at
            if word not in _NO_TRIPLES:
                if block is None:
                    group.parts.append(block := Block())
                self._patterns = block.patterns
                self._properties(self._node())
                self._accept(".")
                block.ranges.append(self._range(start))
            elif word in _GROUP_STARTS:
                while self._next != "{":
                    self._take()
                group.parts.append(self._group(word, start))
            elif not self._accept("."):
                group.words.add(word)
                if word == "SELECT":
                    self._clauses(group, until="}")
                elif word == "VALUES":
                    self._skip_braces()
                else:
                    self._expression(group)
            if word in _NO_TRIPLES - {"FILTER", "."}:
                block = None
        group.start, group.end = self._range(first)
        return group

    def _expression(self, group: Group) -> None:
        depth = 0
        while True:
            token = self._take().upper()
            depth += (token == "(") - (token == ")")
            if token == "EXISTS":
                group.parts.append(self._group(token, self._at))
            if depth == 0 and token in (")", "EXISTS"):
                return

    def _properties(self, subject: str) -> None:
        while self._next not in _NO_VERB:
            steps = self._path()
            self._object(subject, steps)
            while self._accept(","):
                self._object(subject, steps)
            if self._next != ";":
                return
            while self._accept(";"):
                pass

    def _path(self) -> list[str]:
        """A sequence as its steps. Oxigraph gives each pair of ends once for any other path, so that is one step."""
        first, steps = self._at, self._sequence()
        if self._next != "|":
            return steps
        while self._accept("|"):
            self._sequence()
        return [f"({' '.join(token[0] for token in self._tokens[first : self._at])})"]

    def _sequence(self) -> list[str]:
        steps = self._step()
        while self._accept("/"):
            steps += self._step()
        return steps

    def _step(self) -> list[str]:
        is_inverse, first = self._accept("^"), self._at
        if is_negated := self._accept("!"):
            self._accept("^")
        if self._accept("("):
            steps = self._path()
            self._take(")")
        else:
            steps = [self._take()]
        if any(map(self._accept, "*+?")) or is_negated:
            steps = [" ".join(token[0] for token in self._tokens[first : self._at])]
        return [f"^({step})" for step in reversed(steps)] if is_inverse else steps

    def _object(self, subject: str, steps: list[str]) -> None:
        nodes = [subject, *(next(self._hidden) for _ in steps[1:]), self._node()]
        self._patterns += zip(nodes, steps, nodes[1:], strict=False)
        while self._next in ("~", "{|"):
            reifier = self._reifier((subject, steps[0], nodes[-1]))
            if self._accept("{|"):
                self._properties(reifier)
                self._take("|}")

    def _reifier(self, triple: Pattern) -> str:
        is_named = self._accept("~") and self._next not in {*_NO_VERB, ",", "~", "{|", ">>"}
        reifier = self._node() if is_named else next(self._hidden)
        self._patterns.append((reifier, f"<{RDF}reifies>", f"<<( {' '.join(triple)} )>>"))
        return reifier

    def _node(self) -> str:
        token = self._take()
        if token == "[":
            self._properties(node := next(self._hidden))
            self._take("]")
            return node
        if token == "(":
            return self._collection()
        if token in ("<<", "<<("):
            triple = self._node(), self._take(), self._node()
            node = self._reifier(triple) if token == "<<" else f"<<( {' '.join(triple)} )>>"
            self._take(">>" if token == "<<" else ")>>")
            return node
        if token.startswith("_:"):
            return self._labels.setdefault(token, next(self._hidden))
        if self._accept("^^"):
            return f"{token}^^{self._take()}"
        return token + self._take() if self._next.startswith("@") else token

    def _collection(self) -> str:
        members = []
        while not self._accept(")"):
            members.append(self._node())
        cells = [*(next(self._hidden) for _ in members), f"<{RDF}nil>"]
        for cell, member, rest in zip(cells, members, cells[1:], strict=False):
            self._patterns += [(cell, f"<{RDF}first>", member), (cell, f"<{RDF}rest>", rest)]
        return cells[0]
