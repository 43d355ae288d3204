"""Joins an organisation's acronym to its long form."""

import re
import tomllib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from operator import itemgetter

from miners.entities.identity.labels import KNOWN, Name, best_spelt, listed, organization_name, stems
from miners.names.tags import Tag

_BRACKET = re.compile(r"""["”»]? ?[(（] ?["“«]?([^()（）\n,;"”»]{2,120}?)["”»]? ?[),;）]""")
_ACRONYM_LENGTHS = range(2, 11)


def long_forms(text: str, names: Mapping[Tag, Name], language: str) -> dict[Tag, Name]:
    """For each tag, the name by which its organisation is known.

    An acronym stands for the name that it last stood beside in brackets, or else for a well-known organisation, or else
    for the one name of the document that has those initials.
    """
    distinct = best_spelt(names.values())
    plain = {
        label: next((distinct[stem] for stem in stems(label, language) if stem in distinct), name)
        for label, name in distinct.items()
    }
    meanings: defaultdict[str, list[tuple[int, Name]]] = defaultdict(list)
    for start, short, long in _definitions(text, names):
        meanings[short.label].append((start, plain.get(long.label, long)))
    by_initials: defaultdict[str, dict[str, Name]] = defaultdict(dict)
    for name in plain.values():
        for initials in _initials(name):
            by_initials[initials][name.label] = name
    resolved = {}
    for tag, written in names.items():
        name = plain[written.label]
        if defined := meanings.get(name.label):
            name = defined[max(0, bisect_right(defined, tag.start, key=itemgetter(0)) - 1)][1]
        elif _may_be_guessed(name) and len(by_initials[name.words[0]]) == 1:
            (name,) = by_initials[name.words[0]].values()
        resolved[tag] = known().get(name.label, name)
    return resolved


def _definitions(text: str, names: Mapping[Tag, Name]) -> Iterator[tuple[int, Name, Name]]:
    """The offset, acronym and long form of each pair of which one follows the other in brackets."""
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
                yield tag.start, short, long
                if outer is not name:  # both are one tag
                    yield tag.start, name, long


def _is_acronym(name: Name) -> bool:
    capitals = sum(map(str.isupper, name.written))
    return len(name.words) == 1 and len(name.words[0]) in _ACRONYM_LENGTHS and capitals > 1


def _may_be_guessed(name: Name) -> bool:
    """Two initials are too easily those of another name: the BP of a page on the Bristol Post."""
    return _is_acronym(name) and len(name.words[0]) > 2 and name.label not in known()


def _abbreviates(short: Name, long: Name) -> bool:
    """Whether an acronym's letters come in order in a name, from its start: Schwartz and Hearst's test (2003)."""
    if len(short.words) != 1 or not (_is_acronym(short) or (short.written.istitle() and len(long.words) > 2)):
        return False
    if short.words[0] in long.words:  # "Acme Cloud Services (Acme)" may be a part of Acme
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
def known() -> dict[str, Name]:
    """The well-known organisations, by the label of each of their names."""
    table = tomllib.loads(KNOWN.read_text("utf-8"))
    return {
        organization_name(other).label: Name(label, organization_name(label).words, label)
        for label, others in table.items()
        for other in (label, *others)
    }
