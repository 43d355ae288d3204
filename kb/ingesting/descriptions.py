"""Writing a URL's description with its mark, which says which capture it comes from."""

from kb.commit.revision import Revision
from kb.ingesting.history import History
from kb.store.spool import Chunk
from ontology.namespaces import CAPTURES_GRAPH, KB, PARSER_GRAPH
from ontology.values import IRI, nquads


def revise(revision: Revision, url: IRI, history: History, quads: Chunk | None) -> bool:
    """Bring the store in line with a URL's history. Returns whether its description is replaced."""
    batch, new, old = revision.batch, history.description, history.stored_description
    is_replaced = False
    if new != old:
        if new is None or (quads and not (old and old.digest == new.digest)):
            is_replaced = True
            revision.replace_description(url, (new and quads) or b"")
        mark = {
            KB + "originalCapture": new and new.source.original,
            KB + "sourceCapture": new and new.source.iri,
            KB + "descriptionDigest": new and new.digest,
        }
        for predicate in mark:
            batch.removed_marks[CAPTURES_GRAPH, predicate].add(url)
        batch.marks.append(nquads(url, mark, CAPTURES_GRAPH))
    if history.redirect != history.stored_redirect:
        revision.announce([url])
        batch.removed_marks[PARSER_GRAPH, KB + "redirectsTo"].add(url)
    elif not is_replaced:
        return False
    batch.marks.append(nquads(url, {KB + "redirectsTo": history.redirect}, PARSER_GRAPH))
    return is_replaced
