"""Earlier versions: a URL has one for each main text besides its document's, from the newest capture with that text.

So which they are does not depend on the order of ingestion, and a description that is replaced can become a version
without its bytes being read again.
"""

from collections import Counter
from collections.abc import Iterable, Set

from kb.ingesting.history import Description, History
from kb.store.base import Batch, Store
from kb.store.captures.records import EMPTY, NO_TEXT, Record
from ontology.namespaces import CAPTURES_GRAPH, DCTERMS, KB, PARSER_GRAPH, RDF, RUNS_GRAPH
from ontology.rq import rq
from ontology.values import IRI, nquads

_IS_KEEPING = "SELECT * { GRAPH graph:runs { graph:captures kb:keepsVersions ?yes } }"
_RECAPTURED = rq(__file__, "recaptured")
_LINKING = ("site", "link", "image", "script", "styleSheet", "embed", "alternate", "describedBy", "redirectsTo")
_LEFT_OUT = {f"<{name}>".encode() for name in (RDF + "type", DCTERMS + "references", *(KB + name for name in _LINKING))}
"""Without these, a version has no part in the link graph, nor in the count of a site's pages."""


def keeps_versions(store: Store) -> bool:
    """The choice that the store remembers."""
    return any(store.select(_IS_KEEPING))


def remember_choice(batch: Batch, *, keeps: bool) -> None:
    batch.removed_marks[RUNS_GRAPH, KB + "keepsVersions"].add(CAPTURES_GRAPH)
    batch.marks.append(nquads(CAPTURES_GRAPH, {KB + "keepsVersions": keeps or None}, RUNS_GRAPH))


def recaptured(store: Store) -> set[IRI]:
    """The URLs that may have versions."""
    return {row["url"] for row in store.select(_RECAPTURED)}


def is_comparable(history: History, record: Record) -> bool:
    """Whether a capture is as whole as the document's. The text of one that was cut short differs with no change."""
    return history.description is not None and record.grade == history.description.source.grade > EMPTY


def text_of(history: History, record: Record) -> str | None:
    """The digest of a capture's main text, if that is known and makes it a version."""
    text = history.texts.get(record.digest)
    if not (text and history.description and is_comparable(history, record)):
        return None
    return None if text.digest in (NO_TEXT, history.texts[history.description.source.digest].digest) else text.digest


def by_text(history: History) -> dict[str, Description]:
    """The best of the earlier descriptions of each text. Of equals, that is the one made last."""
    return {
        text: one
        for one in sorted(history.earlier, key=lambda one: one.source.rank)
        if (text := text_of(history, one.source)) and not history.records[one.source.iri].is_void
    }


def wants(history: History, record: Record, current: Set[str], *, keeps: bool) -> bool:
    """Whether an earlier capture must be parsed: its text is not known, or a version should come from it."""
    if not is_comparable(history, record):
        return False
    known = history.texts.get(record.digest)
    if known is None or known.parser_version not in current:
        return True
    if not (keeps and text_of(history, record)):
        return False
    return not any(
        history.texts[one.source.digest].digest == known.digest and one.source.rank >= record.rank
        for one in history.earlier
    )


def named(url: IRI, descriptions: Iterable[Description]) -> dict[IRI, Description]:
    """Each version by its IRI: the URL, with its time as the fragment, and a number where several have one time."""
    versions, taken = {}, Counter[str]()
    for description in sorted(descriptions, key=lambda one: one.source.rank):
        time = description.source.time.isoformat().replace("+00:00", "Z")
        taken[time] += 1
        versions[IRI(f"{url}#{time}" + (f"-{taken[time]}" if taken[time] > 1 else ""))] = description
    return versions


def as_version(version: IRI, url: IRI, described: IRI, quads: bytes) -> bytes:
    """A version's quads, from those that describe a document or a version under another IRI."""
    start, end = f"<{described}> ".encode(), f" <{PARSER_GRAPH}> .".encode()
    about = (line[len(start) :] for line in quads.split(b"\n") if line.startswith(start) and line.endswith(end))
    kept = [b"<%s> %s\n" % (version.encode(), rest) for rest in about if rest.partition(b" ")[0] not in _LEFT_OUT]
    own = {RDF + "type": IRI(KB + "Version"), DCTERMS + "isVersionOf": url if described == url else None}
    return b"".join(kept) + nquads(version, own, PARSER_GRAPH)
