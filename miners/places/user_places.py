"""The places that a user has added to a store, as a second automaton beside the gazetteer's."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import marisa_trie

from miners.base import Reader
from ontology.gazetteer import Entry, shipped
from ontology.namespaces import KB
from ontology.rq import rq
from ontology.spelling import name_key

_PLACES = rq(__file__, "user_places")
_LEAST_SIZE = 5_000
"""A place that someone took the trouble to add is likelier in their documents than its population suggests."""


@dataclass(frozen=True, eq=False)
class UserPlaces:
    names: marisa_trie.BytesTrie
    """By a name's key, its places as JSON. It is compact to pickle."""

    def named(self, key: str) -> Iterator[Entry]:
        for record in self.names.get(key, ()):
            iri, kind, point, *rest = json.loads(record)
            yield Entry(iri, kind, tuple(point), *rest)


def read_user_places(store: Reader) -> UserPlaces | None:
    records = set()
    for row in store.select(_PLACES):
        known = shipped().row(row["place"])
        size = max(row.get("population", 0), _LEAST_SIZE, 0 if known is None else shipped().entry(known).size)
        within = (row.get(name, "") for name in ("country", "region", "parent"))
        entry = Entry(row["place"], row["class"].removeprefix(KB), (row["lat"], row["long"]), size, *within)
        if key := name_key(row["name"]):
            records.add((key, json.dumps(entry).encode()))
    return UserPlaces(marisa_trie.BytesTrie(sorted(records))) if records else None
