"""Organisations, people, times and values, by rules for English, Portuguese, Spanish and German."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from operator import itemgetter
from typing import ClassVar

from ingest.markup import Markup, Span
from miners.base import Miner, Reader
from miners.entities.entity import Entity, PlaceName
from miners.entities.excerpts import LONGEST, excerpts
from miners.entities.language_rules import FOLDER, LANGUAGES
from ontology import lexicon
from ontology.errors import Error
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, Row, node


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
    data_files = tuple(FOLDER.glob("*.toml"))
    reads: ClassVar = {name: rq(__file__, name) for name in ("text", "places", "fragments")}
    writes = rq(__file__, "writes")

    def check_settings(self) -> None:
        if self.settings["limit"] < 1:
            raise Error(f"the limit of the miner entities must be at least 1, not {self.settings['limit']}")

    def fingerprint(self, store: Reader) -> str:
        return lexicon.fingerprint()

    def mine(self, document: IRI, evidence: Mapping[str, list[Row]]) -> Iterator[Row]:
        if not evidence["text"]:
            return
        page, limit = evidence["text"][0], self.settings["limit"]
        text = page["text"]
        main = Markup.decode(page.get("markup", "")).main if self.settings["main_only"] else ()
        fragments = [(row["start"], row["end"], row["tag"]) for row in evidence["fragments"]]
        all_places = [PlaceName(row["start"], row["end"], row.get("place")) for row in evidence["places"]]
        issued = None
        with suppress(ValueError):  # there is none, or its year lies outside Python's calendar
            issued = date.fromisoformat(page.get("issued", "")[:10])
        counts: Counter[str] = Counter()
        for language, excerpt in excerpts(text, main, page["language"], fragments).items():
            if language not in LANGUAGES:
                continue
            places = [
                replace(place, start=start, end=start + place.end - place.start)
                for place in sorted(all_places, key=lambda place: place.start)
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
