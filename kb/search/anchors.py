"""The anchor texts of the links to a document."""

from collections import defaultdict
from collections.abc import Mapping

from kb.search.survey import Facts
from kb.store.base import Store
from ontology.rq import rq
from ontology.values import IRI

_UNTRUSTED_RELS = {"nofollow", "sponsored", "ugc"}
_MOST_TEXTS = 100
_LONGEST_TEXT = 200


def incoming(store: Store, documents: Mapping[IRI, Facts]) -> dict[IRI, list[str]]:
    """Each document's distinct anchor texts, with redirects followed. Those in main content come first."""
    urls = {doc: (doc, *facts.aliases) for doc, facts in documents.items()}
    found = defaultdict(set)
    for row in store.select(
        rq(__file__, "sparql/anchors"), target={url for spellings in urls.values() for url in spellings}
    ):
        if row["text"] and _UNTRUSTED_RELS.isdisjoint(row.get("rel", "").split()):
            found[row["target"]].add(("main" not in row, row["text"][:_LONGEST_TEXT]))
    ordered = {doc: sorted(anchor for url in spellings for anchor in found[url]) for doc, spellings in urls.items()}
    return {doc: list(dict.fromkeys(text for _, text in anchors))[:_MOST_TEXTS] for doc, anchors in ordered.items()}
