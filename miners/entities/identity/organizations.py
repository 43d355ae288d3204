"""Joins an organisation's acronym to its long form."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

from miners.entities.identity.labels import KNOWN, Name, best_spelt, endings, listed, organization_name
from miners.names.tags import Tag

_BRACKET = re.compile(r"""["”»]? ?[(（] ?["“«]?([^()（）\n,;"”»]{2,120}?)["”»]? ?[),;）]""")
_ACRONYM_LENGTHS = range(2, 11)


def long_forms(text: str, names: Mapping[Tag, Name], language: str) -> dict[str, Name]:
    """For each label, the name by which its organisation is known.

    An acronym stands for the name that it follows or precedes in brackets, or else for the one name of the document
    that has those initials, or else for a well-known organisation.
    """
    distinct = best_spelt(names.values())
    meanings: defaultdict[str, dict[str, Name]] = defaultdict(dict)
    for short, long in _definitions(text, names):
        meanings[short.label][long.label] = distinct.get(long.label, long)
    by_initials: defaultdict[str, dict[str, Name]] = defaultdict(dict)
    for name in distinct.values():
        for initials in _initials(name):
            by_initials[initials][name.label] = name
    resolved = {}
    for label, written in distinct.items():
        name = next((distinct[stem] for stem in _stems(label, language) if stem in distinct), written)
        guesses = by_initials[name.words[0]] if _is_acronym(name) and _may_be_guessed(name) else {}
        found = meanings[name.label] or guesses
        long = next(iter(found.values())) if len(found) == 1 else name
        resolved[label] = long if len(found) > 1 else _known().get(long.label, long)
    return resolved


def _definitions(text: str, names: Mapping[Tag, Name]) -> Iterator[tuple[Name, Name]]:
    """Each acronym and long form of which one follows the other in brackets, or both of which are one tag."""
    for tag, name in names.items():
        if bracket := _BRACKET.search(text, tag.start, tag.end + 1):
            outer = organization_name(text[tag.start : bracket.start()])
        elif bracket := _BRACKET.match(text, tag.end):
            outer = name
        else:
            continue
        inner = organization_name(bracket[1])
        for short, long in ((inner, outer), (outer, inner)):
            if _abbreviates(short, long) and (long is outer or long.written[0].isupper()):
                yield short, long
                if outer is not name:
                    yield name, long


def _stems(label: str, language: str) -> Iterator[str]:
    return (label.removesuffix(ending) for ending in endings(language) if label.endswith(ending))


def _is_acronym(name: Name) -> bool:
    capitals = sum(map(str.isupper, name.written))
    return len(name.words) == 1 and len(name.words[0]) in _ACRONYM_LENGTHS and capitals > 1


def _may_be_guessed(acronym: Name) -> bool:
    """Two initials are too easily those of another name: the EU of a page on Emory University."""
    return len(acronym.words[0]) > 2


def _abbreviates(short: Name, long: Name) -> bool:
    """Whether an acronym's letters come in order in a name, from its start: Schwartz and Hearst's test (2003)."""
    if len(short.words) != 1 or not (_is_acronym(short) or (short.written.istitle() and len(long.words) > 2)):
        return False
    letters, rest = short.words[0].replace("&", ""), "".join(long.words)
    remaining = iter(rest)
    return (
        len(rest) >= 2 * len(letters) > 0 and letters[0] == rest[0] and all(letter in remaining for letter in letters)
    )


def _initials(name: Name) -> set[str]:
    """With the small words and without them."""
    words = [word.rpartition("'")[2] if word[1:2] == "'" else word for word in name.words if word not in ("", "&")]
    return {"".join(word[:1] for word in words if word not in skipped) for skipped in (listed("small"), ())}


@cache
def _known() -> dict[str, Name]:
    table = tomllib.loads(KNOWN.read_text("utf-8"))
    return {
        organization_name(other).label: Name(label, organization_name(label).words, label)
        for label, others in table.items()
        for other in (label, *others)
    }
