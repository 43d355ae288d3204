"""Every document's and version's metadata, which is enough to tell which entries of the index are out of date."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from kb.commit.marks import Mark, read_marks
from kb.reading.areas import lineage, with_ancestors
from kb.reading.provenance import Provenance, read_provenance
from kb.search.mentions import MINERS
from kb.store.base import Store
from kb.store.batching import batches
from miners.shared.documents import is_version
from miners.shared.links import routes
from ontology.place import Place
from ontology.values import IRI

_DESCRIPTIONS = "SELECT ?doc ?value { GRAPH graph:captures { ?doc kb:descriptionDigest ?value } }"
_BYTES = "SELECT ?doc ?value { GRAPH graph:parser { ?doc kb:digest ?value } }"
_REDIRECTS = "SELECT ?doc ?value { GRAPH graph:parser { ?doc kb:redirectsTo ?value } }"
_LANGUAGES = "SELECT ?doc ?value { GRAPH graph:language { ?doc dcterms:language ?value } }"
_SCOPES = "SELECT ?doc ?value { GRAPH graph:geo { ?doc dcterms:spatial ?value } }"
_ORIGINALS = "SELECT ?doc ?value { GRAPH graph:duplicates { ?doc kb:duplicateOf ?value } }"
_RANKS = "SELECT ?doc ?value { GRAPH graph:rank { ?doc kb:pageRank ?value } }"

RANK_STEPS = 4
"""Steps for each doubling of PageRank; a document is not indexed again for a change within one step."""


class Facts(NamedTuple):
    """The metadata that a document's index entry depends on, besides the links to it."""

    description: str
    """The digest of all that the parser wrote."""
    language: str | None
    lineage: tuple[Place, ...]
    """Its scope, then the places that hold it."""
    original: str | None
    """If it is one of several copies, the one that stands for them all."""
    rank: int
    """PageRank, in steps above that of a document that nothing links to."""
    aliases: tuple[IRI, ...]
    """The URLs that redirect to it."""
    provenance: Provenance
    mentions: tuple[str, ...]
    """The hashes of what the miners of mentions wrote."""


@dataclass(frozen=True)
class Survey:
    documents: dict[IRI, Facts]
    places: dict[str, Place]
    """Every scope, and the places above them."""


def survey(store: Store) -> Survey:
    descriptions, contents, languages, scopes, ranks = (
        _values(store, query) for query in (_DESCRIPTIONS, _BYTES, _LANGUAGES, _SCOPES, _RANKS)
    )
    places = with_ancestors(store, scopes.values())
    lineages = {scope: tuple(lineage(scope, places)) for scope in set(scopes.values())}
    originals, aliases = _originals(_values(store, _ORIGINALS), contents), _aliases(store)
    provenance = {doc: found for some in batches(contents) for doc, found in read_provenance(store, some).items()}
    mined = [_marks(store, miner, contents) for miner in MINERS]
    documents = {
        doc: Facts(
            description,
            languages.get(doc),
            lineages.get(scopes.get(doc), ()),
            originals.get(doc),
            round(RANK_STEPS * math.log2(max(1, ranks.get(doc, 1)))),
            tuple(aliases.get(doc, ())),
            provenance[doc],
            tuple(marks[doc].result for marks in mined if doc in marks),
        )
        for doc, description in descriptions.items()
        if doc in contents
    }
    return Survey(documents, places)


def _values(store: Store, query: str) -> dict[IRI, Any]:
    return {row["doc"]: row["value"] for row in store.select(query)}


def _marks(store: Store, miner: str, documents: Iterable[IRI]) -> dict[IRI, Mark]:
    return {doc: mark for some in batches(documents) for doc, mark in read_marks(store, miner, some).items()}


def _originals(mined: dict[IRI, IRI], contents: dict[IRI, str]) -> dict[IRI, IRI]:
    """The original of each copy: as the miner `duplicates` found it, or else by equal bytes."""
    originals = {original: original for original in mined.values()} | mined
    same_bytes = defaultdict(list)
    for doc, content in contents.items():
        if not is_version(doc):
            same_bytes[content].append(doc)
    for docs in same_bytes.values():
        if len(docs) > 1:
            original = min((originals[doc] for doc in docs if doc in originals), default=min(docs))
            originals |= dict.fromkeys(docs, original)
    return originals


def _aliases(store: Store) -> dict[IRI, list[IRI]]:
    aliases = defaultdict(list)
    for url, route in sorted(routes(store, _values(store, _REDIRECTS)).items()):
        aliases[route[-1]].append(url)
    return aliases
