"""What is worth fetching, decided before the request, after the header, and after the first bytes."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from ingest import sniff
from ingest.crawl.links import SEED, Lead
from ingest.media.habits import Family, Habits, family_of
from ingest.media.names import BY_EXTENSION, FEEDS, HTML, OFFICE, RDF, TypeSet, folded, top_level
from ingest.media.prediction import Chances, Cues, chances, read_cues
from ingest.media_types import BINARY, OLE_STREAMS, SIGNATURES
from ingest.urls import split_url

# Ranks: the frontier takes the highest first. Between the last two, they grow with the chance of a wanted file.
SKIP = 0
PAGE = 1
FIRST = 10

_LEADING = FEEDS | {HTML}
"""The types that are fetched for their links."""
_UNLIKELY_PAGE = 0.08
_PATIENCE = 4
"""How many files of one unwanted type make a family hopeless."""
_CONFIRMATIONS = 3
"""How many files must bear out a host's header before it is believed."""
_SAMPLE_OF_DOUBTFUL = 12
_SAMPLE_OF_SURE = 40
"""One skipped URL in so many is tried all the same."""

_VAGUE = {BINARY, "text/plain", "application/xml", "application/json", "application/zip"}
_TOLD_BY_BYTES = {*SIGNATURES.values(), *OFFICE, *RDF, *_LEADING, "image/svg+xml", "application/epub+zip"}
_OFFICE_ENTRIES = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"customXml/", b"META-INF/", b"mimetype")
_PROLOG = re.compile(rb"<!--|<!DOCTYPE|\A\s*+\Z", re.IGNORECASE)
"""What can keep a root element out of the first bytes, as the entities of an OWL or SVG file do."""


class Strategy:
    """Judges leads by the types wanted, and learns from what they turn out to be."""

    def __init__(self, wanted: TypeSet) -> None:
        self._wants = cache(wanted.__contains__)
        self._habits = Habits()
        self._ranks: dict[tuple[Family, bool], int] = {}
        self._confirmed: Counter[tuple[str, str]] = Counter()
        self._belied: set[tuple[str, str]] = set()

    def family(self, lead: Lead) -> Family:
        return family_of(lead.url, lead.position, lead.hint)

    def learn(self, lead: Lead, header: str | None, media_type: str) -> None:
        self._ranks.clear()
        self._habits.learn(self.family(lead), media_type)
        claim = split_url(lead.url)[0], folded(header) or BINARY
        if claim[1] == media_type:
            self._confirmed[claim] += 1
        else:
            self._belied.add(claim)

    def wants(self, lead: Lead, media_type: str) -> bool:
        return self._wants(media_type) or (media_type in RDF and lead.is_referral)

    def has_use_for(self, lead: Lead, media_type: str) -> bool:
        return _is_obligatory(lead) or media_type in _LEADING or self.wants(lead, media_type)

    # Before the request

    def rank(self, lead: Lead) -> int:
        if _is_obligatory(lead):
            return FIRST if lead.position == SEED else PAGE
        key = self.family(lead), lead.is_referral
        if key not in self._ranks:
            self._ranks[key] = self._rank(lead, key[0])
        return self._ranks[key]

    def _rank(self, lead: Lead, family: Family) -> int:
        estimate = self._habits.chances(family)
        if self._is_hopeless(lead, family, estimate):
            return SKIP
        # Pages share a rank, even where they are wanted, so that they are taken breadth first.
        return PAGE + int((FIRST - PAGE - 1) * self._chance_of_file(lead, estimate))

    def _chance_of_file(self, lead: Lead, estimate: Chances) -> float:
        return _total(estimate, lambda name: name != HTML and self.wants(lead, name))

    def _is_hopeless(self, lead: Lead, family: Family, estimate: Chances) -> bool:
        seen = self._habits.seen(family)
        if not seen:
            return self._rules_out(lead, estimate)
        pages = sum(seen[name] for name in _LEADING)
        if pages > _UNLIKELY_PAGE * seen.total() or any(name != HTML and self.wants(lead, name) for name in seen):
            return False
        # A folder that has shown several types is likely to hold yet another, above all one of the same kind.
        kinds = {top_level(name) for name in seen} & {"image", "audio", "video"}
        is_akin = any(top_level(name) in kinds and self.wants(lead, name) for name in estimate)
        patience = _PATIENCE * len(seen) ** 2 * (2 if is_akin else 1)
        evidence = seen.total() if is_akin else max(seen.total(), self._habits.files_alike(family))
        return evidence >= patience or self._rules_out(lead, chances(family.cues))

    def _rules_out(self, lead: Lead, estimate: Chances) -> bool:
        """A rare type is never likely, so its chance is compared with the chance that it has anywhere."""
        return (
            sum(estimate[name] for name in _LEADING) < _UNLIKELY_PAGE
            and self._chance_of_file(lead, estimate) <= self._chance_of_file(lead, chances(Cues())) / 2
        )

    def samples_due(self, lead: Lead, skipped: int, tried: int) -> int:
        """How many of the skipped URLs of a lead's family to try all the same."""
        if self._rules_out(lead, chances(self.family(lead).cues)):
            return (skipped + tried) // _SAMPLE_OF_SURE - tried
        return max((skipped + tried) // _SAMPLE_OF_DOUBTFUL, skipped >= _PATIENCE) - tried

    def is_doubtful(self, lead: Lead) -> bool:
        """Whether to ask only for the first bytes, at the price of a second request if the rest is needed."""
        estimate = self._habits.chances(self.family(lead))
        return estimate[HTML] < 0.5 and _total(estimate, lambda name: self.has_use_for(lead, name)) < 0.75

    # During the response

    def rejects_header(self, lead: Lead, header: str | None) -> bool:
        """A header is enough where the host has been truthful with it, and the URL does not say otherwise."""
        claim = split_url(lead.url)[0], folded(header) or BINARY
        is_believed = self._confirmed[claim] >= _CONFIRMATIONS and claim not in self._belied and claim[1] not in _VAGUE
        return is_believed and not self.has_use_for(lead, claim[1]) and self.rank(lead) <= PAGE

    def rejects_start(self, lead: Lead, header: str | None, start: bytes) -> bool:
        """Whether a body's first bytes show that it is of no use."""
        media_type = self.true_type(lead, header, start)
        return not any(self.has_use_for(lead, name) for name in (media_type, *_may_yet_be(media_type, header, start)))

    def true_type(self, lead: Lead, header: str | None, body: bytes) -> str:
        """What the bytes say. Only for a wanted type that has no signature is the header or the name believed."""
        sniffed = sniff.media_type(body, header=header, url=lead.url)
        if sniffed in _VAGUE:
            for claimed in (folded(header), BY_EXTENSION.get(read_cues(lead.url).extension)):
                if claimed and self._wants(claimed) and claimed not in _VAGUE and claimed not in _TOLD_BY_BYTES:
                    return claimed
        return folded(sniffed) or sniffed


def _is_obligatory(lead: Lead) -> bool:
    return lead.position == SEED or lead.is_sitemap


def _total(estimate: Chances, counts: Callable[[str], bool]) -> float:
    return sum(chance for name, chance in estimate.items() if counts(name))


def _may_yet_be(media_type: str, header: str | None, start: bytes) -> set[str]:
    """What a body that starts like `media_type` can still turn out to be."""
    if media_type == "application/zip" and any(entry in start for entry in _OFFICE_ENTRIES):
        return {*OFFICE, "application/epub+zip"}
    if media_type == "application/x-ole-storage":
        return set(OLE_STREAMS.values())
    if media_type in ("text/plain", "application/xml") and (folded(header) == HTML or _PROLOG.search(start)):
        return {HTML}  # or any markup: what may be a page is read to its end
    if media_type in RDF or (media_type == "text/plain" and start.lstrip().startswith((b"#", b"<", b"_:"))):
        return {*RDF, *FEEDS} if media_type == "application/rdf+xml" else set(RDF)
    return {"application/ld+json"} if media_type == "application/json" else set()
