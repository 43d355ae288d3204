"""Reads JSON as pages really write it, keeping what can be read and naming each kind of repair.

json-repair 0.64 loses text in 2 of the 20 broken scripts of the sample pages, takes over three times as long on them,
keeps only the last value of a repeated key, and lets through lone surrogates, which RDF cannot hold.
"""

import html
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

Report = Callable[[str], None]

_ESCAPE = re.compile(r"\\(?:(u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))", re.S)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPED = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\", "/": "/"}

# A quote ends its string only before what may follow a string. Any other is one that the page failed to escape.
_AFTER_STRING = r"""\s*+(?:[:}\]]|\Z|/[/*]|,\s*+(?:["'{}\[\],]|\Z|/[/*]|[\w@$.+-]++\s*+[:,\]]))|[ \t\r]*+\n\s*+["']
    |\s++"[\w@:-]++"\s*+:"""
_TOKEN = re.compile(
    rf"""(?P<mark>[{{}}\[\],:])
    |"(?P<string>(?:[^"\\]++|\\.?|"(?!{_AFTER_STRING}))*+)"?
    |'(?P<single>(?:[^'\\]++|\\.?|'(?!{_AFTER_STRING}))*+)'?
    |(?P<comment>//[^\n{{\[]*+(?:(?<=CDATA)\[|(?<=<!)\[CDATA\[|[^\n]*+)|/\*.*?(?:\*/|\Z)|<!--|-->|<!\[CDATA\[)
    |(?P<word>[^\s{{}}\[\],:"']++)""",
    re.S | re.X,
)
_SCALAR = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?")


def read(text: str, report: Report) -> Any:
    """The JSON value of the text, or a list of the objects and arrays that can be made out in it.

    Raises `RecursionError` for valid JSON that is nested too deep for Python.
    """
    if not _SURROGATE.search(text):
        try:
            return json.loads(text, object_pairs_hook=lambda pairs: _merged(pairs, report), parse_constant=str)
        except ValueError:
            report("invalid JSON")
    if '"' not in text and "&" in text:
        report("HTML escapes undone")
        text = html.unescape(text)
    return _build(_tokens(text, report), report)


def _merged(pairs: list[tuple[str, Any]], report: Report) -> dict[str, Any]:
    """An object in which a repeated key has all of its values."""
    merged = dict(pairs)
    if len(merged) < len(pairs):
        report("repeated key merged")
        earlier: dict[str, list[Any]] = {}
        for key, value in pairs:
            if value != merged[key]:
                earlier.setdefault(key, []).append(value)
        merged.update({key: [*values, merged[key]] for key, values in earlier.items() if key != "@context"})
    return merged


def _tokens(text: str, report: Report) -> Iterator[tuple[str, Any]]:
    """Each bracket, comma and colon as (mark, None), and each string, number or word as ("", value)."""
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        if kind == "mark":
            yield match[0], None
        elif kind == "comment":
            report("comment removed")
        elif kind == "word":
            yield "", json.loads(match[0]) if _SCALAR.fullmatch(match[0]) else match[0]
        else:
            yield "", _ESCAPE.sub(lambda escape: _unescape(escape, report), match[kind])


def _unescape(escape: re.Match[str], report: Report) -> str:
    pair, code, letter = escape.groups()
    if pair:
        return str(json.loads(f'"{escape[0]}"'))
    if code and not 0xD800 <= int(code, 16) <= 0xDFFF:
        return chr(int(code, 16))
    if letter in _ESCAPED:
        return _ESCAPED[letter]
    report("invalid escape mended")
    return "\ufffd" if code else escape[0] if letter.isalnum() else letter


def _build(tokens: Iterator[tuple[str, Any]], report: Report) -> list[Any]:
    """The outermost objects and arrays. Commas are not needed, and what is still open at the end is closed."""
    levels: list[tuple[str, list[tuple[str, Any]]]] = [("", [])]

    def close() -> None:
        bracket, items = levels.pop()
        value = _merged(_pairs(items, report), report) if bracket == "{" else [v for mark, v in items if not mark]
        levels[-1][1].append(("", value))

    for mark, value in tokens:
        if mark in ("{", "["):
            levels.append((mark, []))
        elif mark not in ("}", "]"):
            levels[-1][1].append((mark, value))
        elif len(levels) > 1:
            close()
    while len(levels) > 1:
        report("unclosed bracket closed")
        close()
    found = [value for _, value in levels[0][1] if isinstance(value, dict | list)]
    if any(not mark and not isinstance(value, dict | list) and value != ";" for mark, value in levels[0][1]):
        report("text that is not JSON left out")
    return found


def _pairs(items: list[tuple[str, Any]], report: Report) -> list[tuple[str, Any]]:
    """An object's members, each made of a string, a colon and a value."""
    marks = [mark for mark, _ in items] + [",", ","]
    pairs = [
        (key, items[at + 2][1])
        for at, (_, key) in enumerate(items)
        if isinstance(key, str) and marks[at + 1] == ":" and not marks[at + 2] and marks[at + 3] != ":"
    ]
    if 2 * len(pairs) != marks.count(""):
        report("unreadable member left out")
    return pairs


def listed(value: object) -> list[Any]:
    """A JSON-LD property's values."""
    return value if isinstance(value, list) else [value]
