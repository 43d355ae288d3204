"""Organisations and people, from the tagger, and times and values, by the rules of each language."""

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
from miners.entities.identity import FILES, Identity, identify
from miners.entities.language_rules import FOLDER, LANGUAGES
from miners.entities.names import SEATS, named_entities
from miners.entities.sentences import is_stray, opens_within
from miners.names import tags
from miners.places import Layout, find
from miners.shared.documents import FRAGMENTS
from miners.shared.languages import lacking
from ontology import lexicon
from ontology.errors import Error
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI, Row, node


class Entities(Miner):
    """Finds organisations, people, dates and times, numbers, money and percentages."""

    name = "entities"
    version = "3"
    needs = ("language", "places")
    defaults: ClassVar[Mapping[str, float | bool]] = {"main_only": True, "limit": 50_000, "min_confidence": 0.35}
    """A name raises F1 only if its chance is over half of that, and the tagger's is about 0.7."""
    data_files = (*FOLDER.glob("*.toml"), SEATS, *FILES)
    reads: ClassVar = {"text": rq(__file__, "text"), "places": rq(__file__, "places"), "fragments": FRAGMENTS}
    writes = rq(__file__, "writes")

    def check_settings(self) -> None:
        if self.settings["limit"] < 1:
            raise Error(f"the limit of the miner entities must be at least 1, not {self.settings['limit']}")
        if not 0 <= (least := self.settings["min_confidence"]) <= 1:
            raise Error(f"the setting entities.min_confidence must be from 0 to 1, not {least}")

    def fingerprint(self, store: Reader) -> str:
        return lexicon.fingerprint()

    def prepare(self, store: Reader) -> str | None:
        counts = lacking(store, lambda language: language.partition("-")[0] in LANGUAGES)
        return (
            f"no rules for dates and amounts for the documents in {counts}: none are found in them" if counts else None
        )

    def mine(self, document: IRI, evidence: Mapping[str, list[Row]]) -> Iterator[Row]:
        if not evidence["text"]:
            return
        page, limit = evidence["text"][0], self.settings["limit"]
        text, language = page["text"], page.get("language", "")
        markup = Markup.decode(page.get("markup", ""))
        fragments = [(row["start"], row["end"], row["tag"]) for row in evidence["fragments"]]
        main, tagged = markup.main, tuple(tags.decode(page.get("names", "")))
        if main and not self.settings["main_only"]:  # the miner places may have read the main content alone
            main, tagged = (), find(text, language, layout=Layout(frozenset(markup.ends), fragments)).names
        quantities = list(_quantities(page, main, fragments, limit + 1))
        spans = sorted((quantity.start, quantity.end) for quantity in quantities)
        places = sorted(PlaceName(row["start"], row["end"], row.get("place")) for row in evidence["places"])
        likely = (
            n for n in tagged if n.confidence >= self.settings["min_confidence"] and not is_stray(n, text, markup)
        )
        names = [n for n in likely if (not main or opens_within(n, main)) and not _is_in_quantity(n, spans)]
        quantities = [quantity for quantity in quantities if not is_stray(quantity, text, markup)]
        counts: Counter[str] = Counter()
        code, mentioned = language.partition("-")[0], set()
        identities = identify(document, text, code, names)
        for entity in (*named_entities(text, code, identities, places), *quantities):
            counts[entity.kind] += 1
            if counts[entity.kind] <= limit:
                yield _row(document, entity, text[entity.start : entity.end])
                mentioned.add(entity.details.get("entity"))
        yield from (_identity_row(identity) for identity in set(identities.values()) if identity.iri in mentioned)
        length = sum(end - start for start, end in main) or len(text)
        if length > LONGEST or max(counts.values(), default=0) > limit:
            yield {"truncated": True}


def _quantities(
    page: Row, main: Sequence[Span], fragments: Sequence[tuple[int, int, str]], limit: int
) -> Iterator[Entity]:
    """The times and values of the parts that are in one of `LANGUAGES`."""
    from miners.entities.quantities import find_quantities

    issued = None
    with suppress(ValueError):  # there is none, or its year lies outside Python's calendar
        issued = date.fromisoformat(page.get("issued", "")[:10])
    for language, excerpt in excerpts(page["text"], main, page.get("language", ""), fragments).items():
        for found in find_quantities(excerpt.text, language, issued, limit) if language in LANGUAGES else ():
            start = excerpt.outer(found.start)
            yield replace(found, start=start, end=start + found.end - found.start)


def _is_in_quantity(name: tags.Tag, spans: Sequence[Span]) -> bool:
    """Whether a name lies within a quantity: the April of "2 April" is no person."""
    index = bisect_right(spans, name.start, key=itemgetter(0)) - 1
    return index >= 0 and name.end <= spans[index][1]


def _identity_row(identity: Identity) -> Row:
    row: Row = {"entity": identity.iri, "type": identity.type, "label": identity.label}
    if identity.spelling:
        row |= {"spelling": node(identity.iri, identity.spelling), "written": identity.spelling}
    return row


def _row(document: IRI, entity: Entity, anchor: str) -> Row:
    return {
        "mention": node(document, entity.kind, entity.start, anchor, *entity.details.values()),
        "kind": IRI(f"{KB}{entity.kind}Mention"),
        "start": entity.start,
        "end": entity.end,
        "anchor": anchor,
        **entity.details,
    }
