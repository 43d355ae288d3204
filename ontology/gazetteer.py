"""The shipped gazetteer, read in place through memory maps. `ontology.build` writes these files:

names.marisa    the automaton of every name's key
places.bin      `HEADER`, then a `ROW` for each place; for each key the start of its postings; the postings, each a
                row's number and a byte of usage; the start of each block of labels; and the blocks, compressed
index.json      the small tables: codes, neighbours, Wikidata items, and the IRIs that are not GeoNames'
adjectives.json     by language and country, the adjectives
frequencies.marisa  by language and key, ten times the Zipf frequency of each common word
"""

import json
import mmap
import re
import struct
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import marisa_trie

from ontology.namespaces import OWN, PLACE
from ontology.place import KINDS, Place

DATA = Path(__file__).parent / "data"
WIKIDATA = "http://www.wikidata.org/entity/"
OWN_PLACE = OWN + "place:"
IRI_PREFIXES = (PLACE, WIKIDATA, OWN_PLACE)
"""Every IRI of the gazetteer begins with one of these."""
HEADER = struct.Struct("<3I")
"""The numbers of rows, keys and postings."""
ROW = struct.Struct("<IiiIiHB")
"""GeoNames id, latitude, longitude, population, parent's row or -1, index of the area code, kind and flags."""
DEGREE = 10_000
ESTIMATED = 0x80
"""In a row's last byte: the population is a sum or a guess, good for ranking only."""
BLOCK = 128
"""Rows in a block of labels. A row's line is its name and its other names, each as `language:name`, tab-separated."""

MOST_WORDS = 12
"""In a name of the automaton."""

MAIN_NAME = 0
ALIAS = 1
FIRST_LANGUAGE = 2
"""A posting's usage. This number and those above it stand for the languages of `index.json`, in order."""

_KEY_RANGE = struct.Struct("<2I")
_GEONAMES_IRI = re.compile(re.escape(PLACE) + r"([1-9][0-9]{0,9})/")


class Entry(NamedTuple):
    """What ranking needs to know of a place, which is quicker to read than its names."""

    iri: str
    kind: str
    point: tuple[float, float]
    size: int
    """The population, or an estimate of as many people as would make a town equally well known."""
    country: str
    """The ISO code, or nothing."""
    region: str
    """The GeoNames code, or nothing."""
    parent: str


class Gazetteer:
    """Places by row, by IRI and by name."""

    def __init__(self, folder: Path = DATA) -> None:
        index = json.loads((folder / "index.json").read_bytes())
        self._folder = folder
        self.fingerprint: str = index["fingerprint"]
        self.languages: list[str] = index["languages"]
        self.backbone: frozenset[int] = frozenset(index["backbone"])
        self.rows_by_code: dict[str, int] = index["rows_by_code"]
        """Countries and regions by ISO code (`PT`, `PT-13`), and regions by GeoNames code (`PT.17`)."""
        self.spoken: dict[str, list[str]] = index["spoken"]
        """By language, the countries where it is the main one."""
        self._areas: list[str] = index["areas"]
        self._neighbours: dict[str, list[int]] = index["neighbours"]
        self._wikidata: dict[str, str] = index["wikidata"]
        self._other_iris: list[str] = index["other_iris"]
        self._other_rows = {iri: row for row, iri in enumerate(self._other_iris)}
        self.names = marisa_trie.Trie().mmap(str(folder / "names.marisa"))
        with (folder / "places.bin").open("rb") as file:
            self._data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._rows, keys, postings = HEADER.unpack_from(self._data)
        self._keys_at = HEADER.size + self._rows * ROW.size
        self._postings_at = self._keys_at + 4 * (keys + 1)
        self._blocks_at = self._postings_at + 4 * postings
        self._labels = lru_cache(maxsize=256)(self._read_labels)

    def __len__(self) -> int:
        return int(self._rows)

    def row(self, iri: str) -> int | None:
        """The row of the place with this IRI, if there is one."""
        if not (digits := geonames_id(iri)):
            return self._other_rows.get(iri)
        number = int(digits)
        row = bisect_left(range(len(self)), number, key=lambda row: self._fields(row)[0])
        return row if row < len(self) and self._fields(row)[0] == number else None

    def iri(self, row: int) -> str:
        return self._other_iris[row] if row < len(self._other_iris) else f"{PLACE}{self._fields(row)[0]}/"

    def named(self, key: str) -> Iterator[tuple[int, int]]:
        """The rows of the places that have a name with this key, largest first, once for each usage of the name."""
        if (number := self.names.get(key)) is not None:
            start, end = _KEY_RANGE.unpack_from(self._data, self._keys_at + 4 * number)
            for posting in struct.unpack_from(f"<{end - start}I", self._data, self._postings_at + 4 * start):
                yield posting >> 8, posting & 0xFF

    def entry(self, row: int) -> Entry:
        _, latitude, longitude, size, parent, area, kind = self._fields(row)
        code = self._areas[area]
        point = latitude / DEGREE, longitude / DEGREE
        above = self.iri(parent) if parent >= 0 else ""
        return Entry(self.iri(row), KINDS[kind & ~ESTIMATED], point, size, code[:2], code if code[2:] else "", above)

    def place(self, row: int) -> Place:
        entry = self.entry(row)
        name, *others = self._labels(row // BLOCK)[row % BLOCK].split("\t")
        return Place(
            entry.iri,
            name,
            entry.kind,
            *entry.point,
            population=None if self._fields(row)[-1] & ESTIMATED else entry.size or None,
            country_code=entry.country or None,
            admin1_code=entry.region or None,
            parent=entry.parent or None,
            alternate_names=tuple((text, tag or None) for tag, text in (other.split(":", 1) for other in others)),
        )

    def lineage(self, row: int) -> Iterator[int]:
        """The row, then its ancestors' from the nearest up."""
        while row >= 0:
            yield row
            row = self._fields(row)[4]

    def neighbours(self, row: int) -> list[int]:
        """The countries that border a country, or the regions that border a region."""
        return self._neighbours.get(str(row), [])

    def wikidata(self, row: int) -> str | None:
        """The IRI of a country's or a division's Wikidata item."""
        item = self._wikidata.get(str(row))
        return WIKIDATA + item if item else None

    def adjectives(self, language: str) -> list[tuple[str, str]]:
        """Each adjective of a country in this language, with the country's code."""
        table = json.loads((self._folder / "adjectives.json").read_bytes()).get(language, {})
        return [(word, code) for code, words in table.items() for word in words.split("|")]

    def frequency(self, language: str, key: str) -> float:
        """The Zipf frequency of a common word. It is 0 for any other, and in a language that has no list."""
        found = self._frequencies.get(f"{language} {key}")
        return float(found[0][0] / 10) if found else 0.0

    @cached_property
    def _frequencies(self) -> marisa_trie.RecordTrie:
        return marisa_trie.RecordTrie("B").mmap(str(self._folder / "frequencies.marisa"))

    def _fields(self, row: int) -> tuple[int, ...]:
        return ROW.unpack_from(self._data, HEADER.size + row * ROW.size)

    def _read_labels(self, block: int) -> list[str]:
        start, end = _KEY_RANGE.unpack_from(self._data, self._blocks_at + 4 * block)
        return zlib.decompress(self._data[self._blocks_at + start : self._blocks_at + end]).decode().split("\n")


def geonames_id(iri: str) -> str | None:
    """The number in a GeoNames IRI."""
    match = _GEONAMES_IRI.fullmatch(iri)
    return match[1] if match else None


@cache
def shipped() -> Gazetteer:
    """The gazetteer that comes with the package."""
    return Gazetteer()
