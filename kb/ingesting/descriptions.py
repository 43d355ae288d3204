"""Bringing the store in line with one URL's history: its description, its versions and its captures' records."""

from collections.abc import Mapping, Set

from kb.commit.revision import Revision
from kb.ingesting import versions
from kb.ingesting.history import Description, History
from kb.store.base import Batch
from kb.store.captures.records import Record, properties
from kb.store.spool import Chunk
from ontology.namespaces import CAPTURES_GRAPH, KB, PARSER_GRAPH
from ontology.values import IRI, nquads


def revise_document(revision: Revision, url: IRI, history: History, parsed: Mapping[str, Chunk]) -> set[IRI]:
    """Returns the URL if what was mined from it must go. `parsed` has new descriptions by their digest."""
    new, old = history.description, history.stored_description
    is_replaced = (new and new.digest) != (old and old.digest)
    if is_replaced:
        revision.replace_description(url, parsed[new.digest] if new else b"")
    _mark(revision.batch, url, old, new)
    is_rerouted = history.redirect != history.stored_redirect
    if is_rerouted:
        revision.announce([url])
        revision.batch.removed_marks[PARSER_GRAPH, KB + "redirectsTo"].add(url)
    if is_rerouted or is_replaced:
        revision.batch.marks.append(nquads(url, {KB + "redirectsTo": history.redirect}, PARSER_GRAPH))
    history.stored_description, history.stored_redirect = new, history.redirect
    return {url} if is_replaced and history.stored_records else set()


def revise_versions(revision: Revision, url: IRI, history: History, parsed: Mapping[str, Chunk]) -> set[IRI]:
    """Returns the stored versions that change or go. It comes first, as it may copy the document's old description."""
    history.earlier = list(versions.by_text(history).values())
    wanted, stored = versions.named(url, history.earlier), history.stored_versions
    holders = {one.digest: iri for iri, one in (*stored.items(), (url, history.stored_description)) if one}
    replaced = set()
    for version in wanted.keys() | stored.keys():
        new, old = wanted.get(version), stored.get(version)
        if (new and new.digest) != (old and old.digest):
            quads = b""
            if new and new.digest in parsed:
                quads = versions.as_version(version, url, url, bytes(parsed[new.digest]))
            elif new:
                lines = "".join(f"{quad} .\n" for quad in revision.store.quads(PARSER_GRAPH, holders[new.digest]))
                quads = versions.as_version(version, url, holders[new.digest], lines.encode())
            revision.replace_description(version, revision.store.spool(quads))
            replaced.add(version)
        _mark(revision.batch, version, old, new)
    history.stored_versions = wanted
    return replaced & stored.keys()


def revise_records(revision: Revision, history: History, accepted: Set[IRI]) -> None:
    """Write the records of the accepted captures, and what has been learnt of the stored ones."""
    version_of = {versions.text_of(history, one.source): iri for iri, one in history.stored_versions.items()}
    sources = {one.source.iri: one.source for one in history.stored_versions.values()}
    for iri in accepted | history.stored_records.keys():
        record, old = history.records[iri], history.stored_records.get(iri)
        content = sources.get(iri) or history.revisited.get(iri, record)
        text = history.texts.get(content.digest) if content.kind == "content" or content.original else None
        text = text or record.text
        version = version_of.get(text.digest) if text and versions.is_comparable(history, content) else None
        record = history.records[iri] = record._replace(text=text, version=version)
        if old is None:
            revision.batch.added.append(revision.store.spool(nquads(iri, properties(record), CAPTURES_GRAPH)))
        elif record != old:
            _amend(revision.batch, old, record)
        history.stored_records[iri] = record


def _amend(batch: Batch, old: Record, new: Record) -> None:
    before = properties(old)
    changed = {name: value for name, value in properties(new).items() if value != before[name]}
    for name in changed:
        if before[name] is not None:
            batch.removed_marks[CAPTURES_GRAPH, name].add(new.iri)
    batch.marks.append(nquads(new.iri, changed, CAPTURES_GRAPH))


def _mark(batch: Batch, subject: IRI, old: Description | None, new: Description | None) -> None:
    """Say which capture a description comes from."""
    if (mark := _mark_of(new)) != _mark_of(old):
        for predicate in mark:
            batch.removed_marks[CAPTURES_GRAPH, predicate].add(subject)
        batch.marks.append(nquads(subject, mark, CAPTURES_GRAPH))


def _mark_of(description: Description | None) -> dict[str, object]:
    return {
        KB + "originalCapture": description and description.source.original,
        KB + "sourceCapture": description and description.source.iri,
        KB + "descriptionDigest": description and description.digest,
    }
