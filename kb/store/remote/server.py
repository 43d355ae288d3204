"""The server of a store, and the aliases that it is given for IRIs that it would spoil.

Virtuoso replaces the end of an IRI of about 1,900 bytes with a hash, in silence, and real pages have such links.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

from pyoxigraph import Literal, NamedNode

from kb.store.remote.answers import solutions
from kb.store.remote.endpoint import Endpoint, Parameters, Reply
from kb.store.remote.terms import restored
from kb.store.sparql import TOKEN
from ontology.namespaces import OWN
from ontology.values import digest

_ALIASES = OWN + "aliases"
"""The graph, and the predicate, that give each alias its IRI."""
_ALIAS = OWN + "alias:"
_MOST_BYTES = 1_800
_MAY_BE_LONG = re.compile(rf'<[^<>"\s]{{{_MOST_BYTES // 4}}}')
_PROBE = 1.23456789


class Server(Endpoint):
    """An endpoint that holds a knowledge base."""

    def __init__(self, url: str) -> None:
        super().__init__(url, "KB_STORE")
        self.before_update: Callable[[], None] = lambda: None
        self._originals: dict[NamedNode, NamedNode] = {}

    @cached_property
    def alters_terms(self) -> bool:
        """Whether it has Virtuoso's ways, by one that shows without writing. A proxy may hide a server's name."""
        _, rows = solutions(self, f'SELECT ?x {{ BIND("{_PROBE}"^^xsd:double AS ?x) }}', [])
        return [float(x.value) for (x,) in rows] != [_PROBE]

    def query(self, text: str, accept: str, parameters: Parameters) -> Reply:
        graphs = [(name, self._alias(iri)) for name, iri in parameters]
        return super().query(self._with_aliases(text, {}), accept, graphs)

    def update(self, text: str) -> None:
        self.before_update()
        used: dict[str, str] = {}
        text = self._with_aliases(text, used)
        if used:
            data = " ".join(f"<{alias}> <{_ALIASES}> {Literal(iri)} ." for alias, iri in used.items())
            super().update(f"INSERT DATA {{ GRAPH <{_ALIASES}> {{ {data} }} }}")
        super().update(text)

    def restored(self, term: Any) -> Any:
        """The term that one in an answer stands for."""
        if not (isinstance(term, NamedNode) and term.value.startswith(_ALIAS)):
            return restored(term)
        if term not in self._originals:
            _, rows = solutions(self, f"SELECT ?iri {{ GRAPH <{_ALIASES}> {{ {term} ?p ?iri }} }}", [])
            self._originals[term] = next((NamedNode(iri.value) for (iri,) in rows), term)
        return restored(self._originals[term])

    def _alias(self, iri: str) -> str:
        return _ALIAS + digest(iri) if len(iri.encode()) > _MOST_BYTES and self.alters_terms else iri

    def _with_aliases(self, text: str, used: dict[str, str]) -> str:
        def replace(token: re.Match[str]) -> str:
            iri = token[0][1:-1]
            if not token[0].startswith("<") or (alias := self._alias(iri)) == iri:
                return token[0]
            used[alias] = iri
            return f"<{alias}>"

        return TOKEN.sub(replace, text) if _MAY_BE_LONG.search(text) else text
