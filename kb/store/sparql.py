"""What has to be known about SPARQL text before Oxigraph runs it.

Oxigraph gives no syntax tree, and a lexer cannot tell its keywords: `1SERVICE:x{}` holds one, and whether `<` opens
an IRI depends on the grammar. So the parser itself is asked, in a way that runs nothing: see `_has_keyword`.
"""

import os
import re
from collections.abc import Callable, Collection
from string import ascii_lowercase

from pyoxigraph import Literal, Store, Variable

from ontology.errors import QueryError
from ontology.namespaces import PREFIXES

MAX_CHARACTERS = 16_000_000
MAX_DEPTH = 128
"""Oxigraph recurses on brackets, and overflows an 8 MB stack on fewer than 1,000 nested function calls."""
MAX_LINKS = 2_000
"""It also recurses on chains: of operators, UNIONs, filters and patterns. Data blocks do not count."""

TOKEN = re.compile(
    r"""
      (?P<comment>\#[^\r\n]*+)
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\")? | '''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?
    | "(?:[^"\\\r\n]++|\\.)*+"? | '(?:[^'\\\r\n]++|\\.)*+'?
    | <(?![?$('])[^<>"{}|^`\x00-\x20]*+>
    | [?$]\w++ | \d*+\.\d++ | \d++ | @[A-Za-z][-\w]*+
    | (?:[^\W\d][-\w]{0,64}+)?:(?:[-\w:%]++|\\.|\.(?=\w))*+
    | (?P<word>[^\W\d]++)
    | (?P<open><<|[({\[]) | (?P<close>>>|[)}\]])
    | (?P<link>\|\||&&|[-+*/|!.;,])
    """,
    re.VERBOSE | re.DOTALL,
)
"""A lexer that is good enough to count and split. Nothing that must be safe rests on it."""

_GAP = r"(?:\s|#[^\r\n]*+)*+"
_PROLOGUE = re.compile(
    rf"""(?:{_GAP}(?:(?:PREFIX{_GAP}[^\s:]*+:|BASE){_GAP}<[^>]*+>|VERSION{_GAP}["'][^"']*+["']))*+""", re.IGNORECASE
)
_FROM = re.compile("from", re.IGNORECASE | re.ASCII)
_REQUEST = re.compile("service|load", re.IGNORECASE | re.ASCII)
_TARGET = re.compile(r"\s*+(?:SILENT\s*+)?<([^<>\s]++)>", re.IGNORECASE | re.ASCII)
_ORIGIN = re.compile(r"http(?P<secure>s)?://(?P<host>[-\w.]++|\[[\da-f:]++\])(?::(?P<port>\d++))?(?:[/?]|\Z)", re.ASCII)
_BASE = "http://base.invalid/"
_UNUSED = "n" + os.urandom(8).hex()
_FAILING_OPERATION = f"DROP GRAPH <urn:{_UNUSED}> ;"


def check_limits(text: str) -> None:
    """Refuse a query or update that is so large, deep or long-chained that it would crash the parser."""
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"the query is longer than {MAX_CHARACTERS:,} characters: split it")
    if len(text) <= MAX_LINKS and sum(map(text.count, "({[<")) <= MAX_DEPTH:
        return  # too short to pass either limit
    brackets: list[str] = []
    links = 0
    data_depth = None  # the depth at which the present VALUES or DATA block began
    for token in TOKEN.finditer(text):
        if token.lastgroup in (None, "comment"):
            continue
        spelling = token[0].upper()
        if token.lastgroup == "open":
            brackets.append(spelling)
            if len(brackets) > MAX_DEPTH:
                raise QueryError(f"the query nests brackets more than {MAX_DEPTH} deep: flatten it")
        elif token.lastgroup == "close":
            del brackets[-1:]
            if spelling == "}" and data_depth == len(brackets):
                data_depth = None
        elif spelling in ("VALUES", "DATA") and data_depth is None:
            data_depth = len(brackets)
        is_argument = spelling == "," and brackets[-1:] == ["("]
        if (
            data_depth is None
            and not is_argument
            and (token.lastgroup == "link" or spelling in ("{", "BIND", "FILTER"))
        ):
            links += 1
            if links > MAX_LINKS:
                raise QueryError(
                    f"the query chains more than {MAX_LINKS:,} patterns and operators: put long lists in VALUES"
                )


def split_prologue(text: str) -> tuple[str, str]:
    """The declarations at the start of a query or update, and the rest."""
    prologue = _PROLOGUE.match(text)
    assert prologue is not None
    return prologue[0], text[prologue.end() :]


def names_dataset(query: str) -> bool:
    """Whether the query has FROM or FROM NAMED. It must have passed `check_limits`."""
    return _has_keyword(query, _FROM, is_valid)


def makes_requests(query: str, allowed_hosts: Collection[str] = ()) -> bool:
    """Whether the query has SERVICE, other than before a full `<IRI>` on an allowed host."""

    def is_exempt(word: re.Match[str]) -> bool:
        target = _TARGET.match(query, word.end())
        return target is not None and is_allowed(target[1], allowed_hosts)

    return _has_keyword(query, _REQUEST, is_valid, is_exempt)


def update_makes_requests(prologue: str, operation: str) -> bool:
    """Whether one operation of an update has SERVICE or LOAD."""
    return _has_keyword(f"{prologue}\n{_FAILING_OPERATION}{operation}", _REQUEST, _update_parses)


def update_parses(prologue: str, operation: str) -> bool:
    """Whether one operation of an update is well formed."""
    return _update_parses(f"{prologue}\n{_FAILING_OPERATION}{operation}")


def is_allowed(url: str, allowed_hosts: Collection[str]) -> bool:
    """Whether the URL is plain HTTP or HTTPS, and its `host` or `host:port` is among those given."""
    origin = _ORIGIN.match(url.lower())
    if origin is None:
        return False
    port = origin["port"] or ("443" if origin["secure"] else "80")
    return any(host.lower() in (origin["host"], f"{origin['host']}:{port}") for host in allowed_hosts)


def is_valid(query: str) -> bool:
    """Whether the query is well formed. It must have passed `check_limits`."""
    return syntax_error(query) is None


def syntax_error(query: str) -> SyntaxError | None:
    """What the parser has against a query, which is not run. It must have passed `check_limits`."""
    # Oxigraph refuses to substitute a variable that the query lacks, after parsing it and before running it.
    return _parse(
        lambda: Store().query(query, base_iri=_BASE, prefixes=PREFIXES, substitutions={Variable(_UNUSED): Literal(0)})
    )


def _update_parses(update: str) -> bool:
    return _parse(lambda: Store().update(update, base_iri=_BASE, prefixes=PREFIXES)) is None


def _parse(doomed: Callable[[], object]) -> SyntaxError | None:
    try:
        doomed()
    except SyntaxError as error:
        return error
    except RuntimeError:
        return None
    raise AssertionError("Oxigraph ran a request that was made to fail")


def _has_keyword(
    text: str,
    words: re.Pattern[str],
    parses: Callable[[str], bool],
    is_exempt: Callable[[re.Match[str]], bool] = lambda word: False,
) -> bool:
    """Whether the parser reads one of the words as a keyword: if so, the text stops parsing when they are respelt.

    A new second letter is harmless in a string, name or comment, so long as it makes no name that is already in use.
    """
    found = {word.lower() for word in words.findall(text)}
    if not found:
        return False
    lowered = text.lower()
    letter = next((new for new in ascii_lowercase if all(w[0] + new + w[2:] not in lowered for w in found)), None)
    if letter is None:
        return True

    def respell(word: re.Match[str]) -> str:
        if is_exempt(word):
            return word[0]
        return word[0][0] + (letter.upper() if word[0][1].isupper() else letter) + word[0][2:]

    return not parses(words.sub(respell, text)) and parses(text)
