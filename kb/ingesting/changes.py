"""What an ingest's next commit holds."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ingest.capture import Capture
from kb.commit.revision import Revision
from kb.ingesting.descriptions import revise_document, revise_records, revise_versions
from kb.ingesting.history import History
from kb.ingesting.mining import Mining
from kb.ingesting.tally import Tally
from kb.store.captures.records import Record
from kb.store.spool import Chunk
from ontology.namespaces import CAPTURES_GRAPH
from ontology.values import IRI


@dataclass
class Change:
    """What has happened to one URL since the last commit."""

    accepted: set[IRI] = field(default_factory=set)
    """Its captures that have been dealt with."""
    parsed: dict[str, Chunk] = field(default_factory=dict)
    """New descriptions, by their digest."""
    mined: dict[str, Mapping[str, Chunk]] = field(default_factory=dict)
    """By the same digest and by miner, the results that came with them."""
    is_reviewed: bool = False

    def new_results(self, history: History) -> Mapping[str, Chunk] | None:
        """What was mined from the URL's description, if that is to replace the stored one."""
        new, old = history.description, history.stored_description
        return self.mined.get(new.digest) if new and new.digest != (old and old.digest) else None


@dataclass
class Changes:
    urls: defaultdict[IRI, Change] = field(default_factory=lambda: defaultdict(Change))
    captures: list[Capture] = field(default_factory=list)
    """Those whose outcome the commit makes durable, without their bodies."""
    originals: list[Record] = field(default_factory=list)
    """Those that a revisit may refer to."""

    def acknowledge(self, capture: Capture) -> None:
        self.captures.append(replace(capture, body=b""))

    def write(self, revision: Revision, histories: Mapping[IRI, History], tally: Tally, mining: Mining | None) -> None:
        outdated: set[IRI] = set()
        mined = {url: found for url, change in self.urls.items() if (found := change.new_results(histories[url]))}
        if mining and mined:
            mining.begin(revision)
        for url, change in self.urls.items():
            history = histories[url]
            versions_before, described = set(history.stored_versions), history.stored_description
            outdated |= revise_versions(revision, url, history, change.parsed)
            outdated |= revise_document(revision, url, history, change.parsed)
            if change.is_reviewed:
                for misread in history.superseded():
                    revision.batch.removed_subjects[CAPTURES_GRAPH].add(misread)
                    history.stored_records.pop(misread, None)
            revise_records(revision, history, change.accepted)
            seen = change.accepted | ({described.source.iri} if described else set())
            tally.count_versions(url, history, versions_before, seen)
        revision.retract(outdated)
        if mining:
            for url, results in mined.items():
                mining.write(revision, url, results)
