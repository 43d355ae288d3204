"""Organisations, people, times and values, by rules for English, Portuguese, Spanish and German."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from operator import itemgetter
from pathlib import Path
from typing import Any, ClassVar

from ingest.markup import Markup, Span
from miners.base import Miner, Reader
from miners.entities.entity import Entity, PlaceName
from miners.entities.excerpts import LONGEST, excerpts
from miners.entities.language_rules import FOLDER, LANGUAGES
from ontology import lexicon
from ontology.errors import Error
from ontology.namespaces import KB
from ontology.values import IRI, Row, digest, node

_PLACES = """
    SELECT ?doc ?start ?end ?place {
      VALUES ?doc {}
      GRAPH graph:places {
        ?doc kb:mention ?mention .
        ?mention nif:beginIndex ?start ; nif:endIndex ?end
        OPTIONAL { ?mention itsrdf:taIdentRef ?place }
      }
    }"""
_FRAGMENTS = """
    SELECT ?doc ?start ?end ?tag {
      VALUES ?doc {}
      GRAPH graph:language {
        ?doc kb:fragment ?fragment . ?fragment nif:beginIndex ?start ; nif:endIndex ?end ; kb:fragmentLanguage ?tag
      }
    }"""


def find_entities(
    text: str, language: str, places: Sequence[PlaceName], issued: date | None, limit: int
) -> list[Entity]:
    """The entities of a text in one of `LANGUAGES`, given its places in order."""
    from miners.entities.names import find_names
    from miners.entities.quantities import find_quantities

    quantities = find_quantities(text, language, issued, limit)
    spans = sorted((quantity.start, quantity.end) for quantity in quantities)
    return [name for name in find_names(text, language, places) if not _is_in_quantity(name, spans)] + quantities


def _is_in_quantity(name: Entity, spans: Sequence[Span]) -> bool:
    """Whether a name opens a quantity or lies within one: the April of "2 April" is no person."""
    index = bisect_right(spans, name.start, key=itemgetter(0)) - 1
    return index >= 0 and (name.start == spans[index][0] or name.end <= spans[index][1])


class Entities(Miner):
    """Finds organisations, people, dates and times, numbers, money and percentages."""

    name = "entities"
    version = "2"
    needs = ("language", "places")
    defaults: ClassVar[Mapping[str, int | bool]] = {"main_only": True, "limit": 50_000}
    reads = """
        SELECT ?doc ?text ?language ?markup ?issued {
          VALUES ?doc {}
          GRAPH graph:parser { ?doc kb:text ?text }
          GRAPH graph:language { ?doc dcterms:language ?language }
          OPTIONAL { GRAPH graph:parser { ?doc kb:markup ?markup } }
          OPTIONAL { GRAPH graph:parser { ?doc dcterms:issued ?issued } }
        }"""
    writes = """
        ?doc kb:mention ?mention ; kb:entitiesTruncated ?truncated .
        ?mention a ?kind ; nif:beginIndex ?start ; nif:endIndex ?end ; nif:anchorOf ?anchor ;
            itsrdf:taConfidence ?confidence ; kb:locatedIn ?place ;
            kb:time ?time ; kb:until ?until ;
            kb:amount ?amount ; kb:upperAmount ?upper ; kb:currency ?currency ; kb:unit ?unit ."""

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        super().__init__(settings)
        if self.settings["limit"] < 1:
            raise Error(f"the limit of the miner entities must be at least 1, not {self.settings['limit']}")

    def fingerprint(self, store: Reader) -> str:
        return digest(lexicon.fingerprint(), *map(Path.read_bytes, sorted(FOLDER.glob("*.toml"))))

    def read(self, store: Reader, documents: Sequence[IRI]) -> Mapping[IRI, Row]:
        rows = store.select(self.reads, doc=documents)
        found: dict[IRI, Row] = {row["doc"]: row | {"places": [], "fragments": []} for row in rows}
        for row in store.select(_PLACES, doc=found):
            found[row["doc"]]["places"].append(PlaceName(row["start"], row["end"], row.get("place")))
        for row in store.select(_FRAGMENTS, doc=found):
            found[row["doc"]]["fragments"].append((row["start"], row["end"], row["tag"]))
        return found

    def mine(self, document: IRI, evidence: Row) -> Iterator[Row]:
        text, limit = evidence["text"], self.settings["limit"]
        main = Markup.decode(evidence.get("markup", "")).main if self.settings["main_only"] else ()
        issued = None
        with suppress(ValueError):  # there is none, or its year lies outside Python's calendar
            issued = date.fromisoformat(evidence.get("issued", "")[:10])
        counts: Counter[str] = Counter()
        for language, excerpt in excerpts(text, main, evidence["language"], evidence["fragments"]).items():
            if language not in LANGUAGES:
                continue
            places = [
                replace(place, start=start, end=start + place.end - place.start)
                for place in sorted(evidence["places"], key=lambda place: place.start)
                if (start := excerpt.inner(place.start)) is not None
            ]
            for entity in find_entities(excerpt.text, language, places, issued, limit + 1):
                counts[entity.kind] += 1
                if counts[entity.kind] <= limit:
                    yield _row(document, entity, excerpt.outer(entity.start), excerpt.text[entity.start : entity.end])
        length = sum(end - start for start, end in main) or len(text)
        if length > LONGEST or max(counts.values(), default=0) > limit:
            yield {"truncated": True}


def _row(document: IRI, entity: Entity, start: int, anchor: str) -> Row:
    return {
        "mention": node(document, entity.kind, start, anchor, *entity.details.values()),
        "kind": IRI(f"{KB}{entity.kind}Mention"),
        "start": start,
        "end": start + len(anchor),
        "anchor": anchor,
        **entity.details,
    }
