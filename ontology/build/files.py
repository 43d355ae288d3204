"""Writes the files that `ontology.gazetteer` reads."""

import json
import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path

import marisa_trie

from ontology.build.draft import LANGUAGES, MORE_LANGUAGES, Draft
from ontology.gazetteer import ALIAS, BLOCK, DEGREE, ESTIMATED, FIRST_LANGUAGE, HEADER, MAIN_NAME, MOST_WORDS, ROW
from ontology.place import KINDS
from ontology.spelling import is_plausible_alias, name_key

_ALL_LANGUAGES = [*LANGUAGES, *MORE_LANGUAGES]
_LARGE_CITY = 750_000
_TYPE_WORDS = re.compile(r"^(City|Town|State|Province|Commonwealth) of | (City|Town|State|Province|Region)$")
"""In an alias these are a clue beside the name, not a part of it."""


def write(drafts: list[Draft], spoken: dict[str, list[str]], folder: Path) -> None:
    """Write the places that have a point, as their ancestors do. Where two have one IRI, the first stands for both."""
    by_iri = {place.iri: place for place in reversed(drafts) if all(above.point for above in place.lineage())}
    places = sorted(by_iri.values(), key=lambda place: (_number(place), place.iri))
    rows = {place.iri: row for row, place in enumerate(places)}
    areas = {area: index for index, area in enumerate(sorted({_area(place) for place in places}))}

    postings = _postings(places)
    names = marisa_trie.Trie(postings)
    lists = [postings[names.restore_key(number)] for number in range(len(names))]
    flat = [posting for found in lists for posting in found]
    own = {country: language for language, countries in spoken.items() for country in countries}
    labels = [_labels(place, own.get(_area(place)[:2], "")) for place in places]
    blocks = [zlib.compress("\n".join(labels[n : n + BLOCK]).encode(), 9) for n in range(0, len(rows), BLOCK)]
    data = b"".join(
        [
            HEADER.pack(len(places), len(names), len(flat)),
            *(_row(place, rows, areas) for place in places),
            _integers([*accumulate(map(len, lists), initial=0)]),
            _integers(flat),
            _integers([*accumulate(map(len, blocks), initial=4 * (len(blocks) + 1))]),
            *blocks,
        ]
    )
    coded = [place for place in places if place.kind in ("Country", "Region") or place.iso_code]
    index = {
        "languages": _ALL_LANGUAGES,
        "wikidata": {rows[place.iri]: place.wikidata for place in places if place.wikidata},
        "spoken": spoken,
        "areas": list(areas),
        "other_iris": [place.iri for place in places if not _number(place)],
        "rows_by_code": {code: rows[place.iri] for place in coded for code in (place.code, place.iso_code) if code},
        "neighbours": {
            rows[p.iri]: sorted(rows[n.iri] for n in p.neighbours if n.iri in rows) for p in places if p.neighbours
        },
        "backbone": sorted({rows[above.iri] for place in places if _is_major(place) for above in place.lineage()}),
    }
    beside = (path.read_bytes() for name in ("adjectives.json", "frequencies.marisa") for path in folder.glob(name))
    whole = b"".join([data, names.tobytes(), json.dumps(index).encode(), *beside])
    index["fingerprint"] = blake2b(whole, digest_size=16).hexdigest()
    replace(folder / "names.marisa", names.tobytes())
    replace(folder / "places.bin", data)
    replace(folder / "index.json", json.dumps(index, separators=(",", ":")).encode())


def replace(path: Path, data: bytes) -> None:
    """Write a new file in the old one's stead, which leaves the old one whole for processes that have it mapped."""
    fresh = path.with_suffix(".new")
    fresh.write_bytes(data)
    fresh.replace(path)


def _number(place: Draft) -> int:
    return int(place.number or 0)


def _area(place: Draft) -> str:
    return next((above.code for above in place.lineage() if above.code), "")


def _is_major(place: Draft) -> bool:
    if place.kind == "Settlement":
        return place.is_capital or place.population >= _LARGE_CITY
    return place.kind in ("Continent", "Country", "Region")


def _row(place: Draft, rows: dict[str, int], areas: dict[str, int]) -> bytes:
    latitude, longitude = (round(degrees * DEGREE) for degrees in place.point or ())
    parent = rows[place.parent.iri] if place.parent else -1
    kind = KINDS.index(place.kind) | ESTIMATED * place.estimated
    return ROW.pack(_number(place), latitude, longitude, place.population, parent, areas[_area(place)], kind)


def _labels(place: Draft, own_language: str) -> str:
    """Countries and continents are published in every language, and other places in their own and `LANGUAGES`."""
    is_global = place.kind in ("Country", "Continent")
    more = {tag: names[0] for tag, names in place.names.items() if is_global or tag == own_language}
    others = [f"{tag}:{name}" for tag, name in sorted((place.translations | more).items()) if name != place.name]
    if place.kind == "Settlement":
        others += [f":{name}" for name in sorted(place.usual.keys() - {place.name, *place.translations.values()})]
    return "\t".join([place.name, *others])


def _postings(places: list[Draft]) -> dict[str, list[int]]:
    postings: defaultdict[str, list[int]] = defaultdict(list)
    for row, place in sorted(enumerate(places), key=lambda item: -item[1].population):
        usages = defaultdict(set)
        for name, usage in _names(place):
            usages[name_key(name)].add(usage)
        for key, found in usages.items():
            if len(key) > 2 and key.count(" ") <= MOST_WORDS:
                needed = {MAIN_NAME} if MAIN_NAME in found else found - {ALIAS} or found
                postings[key] += (row << 8 | usage for usage in sorted(needed))
    return dict(sorted(postings.items()))


def _names(place: Draft) -> Iterator[tuple[str, int]]:
    yield place.name, MAIN_NAME
    for tag, name in place.translations.items():
        yield name, FIRST_LANGUAGE + _ALL_LANGUAGES.index(tag)
    for name, tags in place.usual.items():
        yield from ((name, FIRST_LANGUAGE + _ALL_LANGUAGES.index(tag)) for tag in tags)
    for tag, names in place.names.items():
        yield from ((name, FIRST_LANGUAGE + _ALL_LANGUAGES.index(tag)) for name in names)
    for name in place.aliases:
        if is_plausible_alias(name) and _TYPE_WORDS.sub("", name) != place.name:
            yield name, ALIAS


def _integers(values: list[int]) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)
