"""What the tag, ARIA role, class, id and itemprop of an element say about its part in the page."""

import re
from functools import lru_cache

from ingest.html import rules
from ingest.html.layout import Box

_TABLE = rules.table("roles")
ROLES: tuple[str, ...] = tuple(_TABLE["roles"])

_TAGS, _ARIA, _WORDS, _STEMS = (
    {entry: frozenset({role}) for role, lists in _TABLE["roles"].items() for entry in lists.get(kind, ())}
    for kind in ("tags", "aria", "words", "stems")
)
_MODIFIERS = frozenset(_TABLE["modifiers"])
_BEGINNINGS, _ENDINGS = (tuple(_TABLE["roles"]["body"][kind]) for kind in ("beginnings", "endings"))
_BODY_NAME = re.compile(f"(?:{'|'.join(_BEGINNINGS)})(?:{'|'.join(_ENDINGS)})$")
_STEM = re.compile("|".join(_STEMS))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Build tools add hashes such as "qSR5N" to a class, in which any short word may turn up.
_HASH = re.compile(
    r"(?<![^\W_])(?:[^\W_]*\d[a-zA-Z][^\W_]*|[a-zA-Z]*[a-z][A-Z][a-z]?[A-Z][^\W_]*)|(?<=__)(?=[a-z]*[A-Z\d])\w{5}$"
)
_WITHOUT_HASH = re.compile(r"[a-z_-]*")
_LONGEST_ID = 30  # a longer one is made from the words of a heading
_NONE: frozenset[str] = frozenset()
_MAIN, _CONTENT = frozenset({"main"}), frozenset({"content"})


def roles_of(box: Box) -> frozenset[str]:
    """The element's roles, as `rules/roles.toml` names them."""
    attribute = box.element.attr
    roles = _TAGS.get(box.tag, _NONE)
    if aria := attribute("role"):
        roles |= _ARIA.get(aria, _NONE)
    if "main" in roles or box.tag in ("html", "body"):  # their classes describe the whole page
        return roles & _MAIN
    if (classes := attribute("class")) and (found := _roles_of_names(classes)):
        roles = roles | found if roles else found
    if (identifier := attribute("id")) and len(identifier) < _LONGEST_ID:
        roles |= _roles_of_name(identifier)
    if item := attribute("itemprop"):
        roles |= _roles_of_name(item)
    return roles


@lru_cache(maxsize=20_000)
def _roles_of_names(names: str) -> frozenset[str]:
    return _NONE.union(*map(_roles_of_name, names.split()))


@lru_cache(maxsize=50_000)
def _roles_of_name(name: str) -> frozenset[str]:
    if ":" in name or "[" in name or not any(map(_roles_of_word, words := _WORD.findall(name[:100]))):
        return _NONE
    if not _WITHOUT_HASH.fullmatch(name):
        words = _WORD.findall(_HASH.sub("", name[:100]))
    if len(words) > 1 and words[0] in _MODIFIERS:
        return _NONE
    found = _NONE.union(*map(_roles_of_word, words))
    return found | {"body"} if found == _CONTENT and _BODY_NAME.search("".join(words).lower()) else found


@lru_cache(maxsize=20_000)
def _roles_of_word(word: str) -> frozenset[str]:
    word = word.lower()
    if stem := _STEM.search(word):
        return _STEMS[stem[0]]
    return _WORDS.get(word, _CONTENT if word.endswith(_ENDINGS) else _NONE)
