"""What documents mention, as terms of the index."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple, Self

from kb.reading.areas import lineage, with_ancestors
from kb.store.base import Store
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.values import IRI

MINERS = ("places", "entities")


class Entity(NamedTuple):
    """A person or an organisation."""

    iri: str
    kind: str
    """Person or Organization."""
    label: str

    @classmethod
    def of(cls, term: str) -> Self:
        return cls(*term.split(" ", 2))


def mention_terms(store: Store, documents: Collection[IRI]) -> defaultdict[IRI, set[tuple[str, str]]]:
    """By document, pairs of a field and a term."""
    terms = defaultdict[IRI, set[tuple[str, str]]](set)
    rows = list(store.select(rq(__file__, "sparql/mentioned-places"), doc=documents))
    places = with_ancestors(store, (row["value"] for row in rows))
    for row in rows:
        terms[row["doc"]].add(("mention", row["value"]))
        terms[row["doc"]].update(("mention_within", place.iri) for place in lineage(row["value"], places))
    for row in store.select(rq(__file__, "sparql/mentioned-entities"), doc=documents):
        entity = Entity(row["entity"], row["class"].removeprefix(KB), row["label"])
        terms[row["doc"]] |= {("mention", entity.iri), ("entity", " ".join(entity))}
    return terms
