"""An update, split into its operations: https://www.w3.org/TR/sparql11-update/.

Oxigraph cannot restrict the graphs that a whole update reads or writes, so each operation is checked and run alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pyoxigraph import NamedNode, QuerySolutions, Store

from kb.results.refusal import Refusal
from kb.store.mistakes import explain_syntax_error
from kb.store.sparql import TOKEN, check_limits, split_prologue, update_parses
from ontology.namespaces import PREFIXES

_TRANSFER = re.compile(r"\s*(?:ADD|MOVE|COPY)", re.IGNORECASE)
_OWN_PREFIX = re.compile(r"((?i:ADD|MOVE|COPY|SILENT|TO))\s+graph:")


@dataclass(frozen=True)
class Operation:
    """One well-formed operation."""

    prologue: str
    """The declarations that come before it in the update."""
    base_iri: str
    outline: str
    """Its text without comments, and with `{}` in place of each outermost block."""
    blocks: list[str]

    def resolve(self, iri: str) -> NamedNode:
        """An IRI or prefixed name of the outline, in full."""
        query = f"{self.prologue}\nSELECT ?iri {{ VALUES ?iri {{ {iri} }} }}"
        solutions = Store().query(query, base_iri=self.base_iri, prefixes=PREFIXES)
        assert isinstance(solutions, QuerySolutions)
        return NamedNode(next(solutions)["iri"].value)


def operations(update: str, base_iri: str) -> list[Operation]:
    """The operations of an update, all checked before any is run."""
    found = []
    prologue = ""
    pieces = list(_split(update))
    for number, piece in enumerate(pieces, 1):
        check_limits(piece)
        declarations, text = split_prologue(piece)
        prologue += declarations
        if _TRANSFER.match(text):  # Oxigraph reads the prefix of `COPY graph:geo` as the optional keyword
            text = _OWN_PREFIX.sub(r"\1 GRAPH graph:", text)
        if not update_parses(prologue, text):
            raise Refusal(400, f"operation {number} of the update is not SPARQL: {_syntax_error(prologue + text)}")
        outline, blocks = _outline(text)
        if outline:
            found.append(Operation(prologue, base_iri, outline, blocks))
        elif number < len(pieces):
            raise Refusal(400, f"operation {number} of the update is empty: remove a semicolon")
    return found


def _outermost(text: str) -> Iterator[re.Match[str]]:
    """The tokens that lie in no block, and the braces of the outermost blocks."""
    depth = 0
    for token in TOKEN.finditer(text):
        depth -= token[0] == "}"
        if depth == 0:
            yield token
        depth += token[0] == "{"


def _split(update: str) -> Iterator[str]:
    start = 0
    for token in _outermost(update):
        if token[0] == ";":
            yield update[start : token.start()]
            start = token.end()
    yield update[start:]


def _outline(text: str) -> tuple[str, list[str]]:
    outline, blocks, start = [], [], 0
    for token in _outermost(text):
        if token[0] == "}":
            blocks.append(text[start : token.end()])
            outline.append("{}")
            start = token.end()
        elif token[0] == "{":
            outline.append(text[start : token.start()])
            start = token.start()
        elif token.lastgroup == "comment":
            outline.append(text[start : token.start()])
            start = token.end()
    return "".join([*outline, text[start:]]).strip(), blocks


def _syntax_error(update: str) -> str:
    try:
        Store().update(update + "\n\0", base_iri="http://base.invalid/", prefixes=PREFIXES)  # the NUL: it never runs
    except SyntaxError as error:
        return explain_syntax_error(update, error)
    raise AssertionError("Oxigraph ran an update that was made to fail")
