"""What an ingest settles last, with all of its captures in the store: revisits, versions, and earlier mistakes."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from ingest.capture import Capture
from kb.ingesting import versions
from kb.ingesting.history import Description, History
from kb.ingesting.tally import Tally
from kb.store.captures.originals import Originals
from kb.store.captures.records import Record, corrections
from kb.store.captures.revisits import resolved
from ontology.errors import DocumentError
from ontology.values import IRI

Found = Mapping[IRI, list[Record]]
"""For each revisit, the captures that hold its content."""
ToParse = Iterator[tuple[Record, Capture]]


class Choice(NamedTuple):
    """A capture that might be described, and the captures whose archives hold its bytes."""

    record: Record
    originals: list[Record]


class Review:
    """Finds the captures that should be described and are not, and reads them back from their archives."""

    def __init__(self, originals: Originals, tally: Tally, parser_versions: Set[str]) -> None:
        self.unusable: set[tuple[IRI, str]] = set()
        """The URL and digest of what could not be read."""
        self.waiting: set[IRI] = set()
        """The URLs whose newest revisit has no original in the store."""
        self._originals = originals
        self._tally = tally
        self._current = parser_versions

    def document(self, history: History, found: Found, *, reparse: bool) -> ToParse:
        """Take the best choice that can be read. A description of the same bytes only gets a new source."""
        if history.withdrawn and history.description:
            history.description = _rehomed(history.description, history, found)
            history.earlier = [_rehomed(one, history, found) for one in history.earlier]
        old = history.description
        self.waiting |= {
            record.url
            for record in history.records.values()
            if found.get(record.iri) == [] and (old is None or record.time > old.source.time)
        }
        for choice in _choices(history, found):
            same = old if old and _has_same_bytes(old, choice.record) else None
            if (choice.record.url, choice.record.digest) in self.unusable:
                continue
            if capture := self._read(choice, same, reparse=reparse):
                yield choice.record, capture
                return
            if same:
                history.description = same._replace(source=choice.record)
                return
        if old and any(wrong.iri == old.source.iri for wrong, _ in corrections(history.records.values())):
            history.description = None
        elif old and old.source.iri in history.withdrawn:
            history.description = None
            if any(record.kind == "content" and not record.is_void for record in history.records.values()):
                self._tally.run.note(old.source.url, "original missing", "ingest its other captures again", "dropped")

    def versions(self, history: History, found: Found, *, keeps: bool) -> ToParse:
        """Give each revisit its original's text, and each earlier text a description from its newest capture."""
        revisits = _revisits(history, found)
        for record, originals in revisits:
            history.revisited[record.iri] = record
            if originals[0].text:
                history.texts.setdefault(record.digest, originals[0].text)
        known = {(one.source.digest, one.source.flaw): one for one in history.earlier}
        history.earlier = [  # a revisit that does not name its original may have got another
            one
            for one in history.earlier
            if history.revisited.get(one.source.iri, one.source).digest == one.source.digest
        ]
        for choice in self.undescribed(history, revisits) if keeps else ():
            same = known.get((choice.record.digest, choice.record.flaw))
            if capture := self._read(choice, same, reparse=False):
                yield choice.record, capture
            elif same:
                history.earlier.append(same._replace(source=choice.record))

    def undescribed(self, history: History, revisits: Iterable[Choice] = ()) -> list[Choice]:
        """The best capture of each text that lacks its version, and of all bytes whose text is not known."""
        contents = [one for one in history.records.values() if one.kind == "content"]
        described = versions.by_text(history)
        best: dict[str, Choice] = {}
        for choice in _best_first([*revisits, *(Choice(one, history.copies_of(one)) for one in contents)]):
            record = choice.record
            if not versions.is_comparable(history, record) or (record.url, record.digest) in self.unusable:
                continue
            text = history.texts.get(record.digest)
            if history.description and _has_same_bytes(history.description, record):
                continue
            if text is None or text.parser_version not in self._current:
                best.setdefault(record.digest, choice)
            elif versions.text_of(history, record):
                old = described.get(text.digest)
                has_other_original = old and old.source.iri == record.iri and old.source.original != record.original
                if old is None or record.rank > old.source.rank or has_other_original:
                    best.setdefault(text.digest, choice)
        return list(best.values())

    def _read(self, choice: Choice, same: Description | None, *, reparse: bool) -> Capture | None:
        """The capture, unless `same`, a description of the same bytes, will do, or nothing else can be had."""
        record, originals = choice
        is_current = same and same.parser_version in self._current and not reparse
        if same and is_current and (same.source.original or same.source.iri) == record.original:
            return None
        try:
            return self._originals.read(record, originals)
        except DocumentError as error:
            if not same:
                self.unusable.add((record.url, record.digest))
                if any(original.archive for original in originals):
                    self._tally.fail(record.url, error.cause, error.detail)
            return None


def _has_same_bytes(description: Description, record: Record) -> bool:
    return (description.source.digest, description.source.flaw) == (record.digest, record.flaw)


def _rehomed(description: Description, history: History, found: Found) -> Description:
    """A description whose capture is withdrawn, as that of the best other one with the same bytes, if there is one."""
    if description.source.iri not in history.withdrawn:
        return description
    contents = [one for one in history.records.values() if one.kind == "content" and not one.is_void]
    others = [
        one for one in (*contents, *(one for one, _ in _revisits(history, found))) if _has_same_bytes(description, one)
    ]
    return description._replace(source=max(others, key=lambda one: (one.rank, one.iri), default=description.source))


def _best_first(choices: Iterable[Choice]) -> list[Choice]:
    return sorted(choices, key=lambda choice: (choice.record.rank, choice.record.iri), reverse=True)


def _revisits(history: History, found: Found) -> list[Choice]:
    return [
        Choice(resolved(record, copies[0]), copies)
        for record in history.records.values()
        if (copies := found.get(record.iri)) and not record.is_void
    ]


def _choices(history: History, found: Found) -> list[Choice]:
    """The revisits that rank as high as a URL's description, and content that was wrongly passed over, best first."""
    records = [record for record in history.records.values() if not record.is_void]
    choices = _revisits(history, found)
    if history.description:
        source = history.description.source
        # A revisit that does not name its original is of the capture before it, which may have come only now.
        is_stale = any(one.iri == source.iri and one.rank != source.rank for one, _ in choices)
        is_doubtful = is_stale or len(records) < len(history.records)
        choices += [
            Choice(record, history.copies_of(record))
            for record in records
            if record.kind == "content" and record.iri != source.iri and (is_doubtful or record.grade > source.grade)
        ]
        choices = [choice for choice in choices if is_stale or choice.record.rank >= source.rank]
    return _best_first(choices)
