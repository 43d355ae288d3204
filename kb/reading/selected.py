"""The documents and captures of a store that a selection takes."""

import logging
from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from ingest.urls import domains, site
from kb.export.tables import counted
from kb.reading.areas import Area, with_ancestors
from kb.reading.criteria import interpret
from kb.reading.provenance import Origin, admitted_origin, read_provenance, url_of
from kb.reading.selection import ANY_DAY, Selection
from kb.store.base import Store
from kb.store.batching import batches
from miners.shared.documents import all_documents, is_version
from ontology.place import Place
from ontology.rq import rq
from ontology.values import IRI, Row

_log = logging.getLogger("kb")

_FIELDS = {
    "collection": "GRAPH graph:captures { ?doc kb:collection ?value }",
    "scope": "GRAPH graph:geo { ?doc dcterms:spatial ?value }",
    "site": "GRAPH graph:parser { ?doc kb:site ?value }",
    "tag": "GRAPH graph:language { ?doc dcterms:language ?value }",
    "type": "GRAPH graph:parser { ?doc dcterms:format ?value }",
}
_DESCRIBED = "SELECT ?doc { VALUES ?doc {} GRAPH graph:parser { ?doc kb:digest ?digest } }"


class StoreCatalogue:
    """What the documents have, read from the store when it is asked for."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @cached_property
    def places(self) -> dict[str, Place]:
        return with_ancestors(self._store, self.values("scope"))

    def values(self, field: str) -> list[str]:
        return [row["value"] for row in self._store.select(f"SELECT DISTINCT ?value {{ {_FIELDS[field]} }}")]

    def areas(self, text: str) -> list[Area]:
        from kb.reading.places import areas_named

        return areas_named(self._store, text)

    def having(self, field: str, values: Iterable[str]) -> set[IRI]:
        """The documents and versions that have one of these values."""
        if field == "year":
            query = rq(__file__, "sparql/issued-in")
        else:
            query = f"SELECT ?doc {{ VALUES ?value {{}} {_FIELDS[field]} }}"
        terms = map(IRI, values) if field == "scope" else values
        return {row["doc"] for some in batches(terms) for row in self._store.select(query, value=some)}


class Selected:
    """A selection in one store. `matches` are the documents and versions that have its words, if it has any."""

    def __init__(self, store: Store, selection: Selection, matches: Set[IRI] | None = None) -> None:
        self.store, self.selection = store, selection
        self._matches = matches
        self._catalogue = StoreCatalogue(store)
        self._criteria = interpret(selection, self._catalogue)
        for note in self._criteria.notes:
            _log.warning("%s", note)

    @cached_property
    def documents(self) -> list[IRI]:
        """The documents in order, with the versions among them if the selection has days."""
        selection = self.selection
        if not selection and self._matches is None:
            return all_documents(self.store)
        sets = [self._catalogue.having(field, values) for field, values in self._criteria.accepted.items()]
        if self._matches is not None:
            sets.append(set(self._matches))
        if selection.is_by_capture:
            sets.append(set(map(self._standing_for, self._admitted)))
        if not sets:
            sets.append(self._catalogue.having("site", {site(f"http://{host}/") for host in selection.sites}))
        found = (doc for doc in set.intersection(*sets) if self._is_on_site(doc))
        reached = sorted(doc for doc in found if selection.days or not is_version(doc))
        return sorted(row["doc"] for some in batches(reached) for row in self.store.select(_DESCRIBED, doc=some))

    @cached_property
    def captures(self) -> dict[IRI, IRI]:
        """The URL of each capture, by URL and then by time. Redirects, errors and revisits are among them."""
        if not self.selection.is_by_content:
            rows = [row for row in self._admitted if self._is_on_site(row["url"])]
        elif self.selection.is_by_capture:
            documents = set(self.documents)
            rows = [row for row in self._admitted if self._standing_for(row) in documents]
        else:
            rows = [row for some in batches(self.documents) for row in self._select("captures", url=some)]
        rows.sort(key=lambda row: (row["url"], row["time"].removesuffix("Z"), row["capture"]))
        return {row["capture"]: row["url"] for row in rows}

    @property
    def urls(self) -> list[IRI]:
        """The URLs of the captures, in order."""
        return list(dict.fromkeys(self.captures.values()))

    def subjects(self, query: str) -> tuple[str, list[IRI]]:
        """The variable of a query's block `VALUES ?doc {}` or `VALUES ?capture {}`, and what belongs in it."""
        return ("capture", list(self.captures)) if "VALUES ?capture {}" in query else ("doc", self.documents)

    def rows(self, query: str) -> Iterator[Row]:
        """The rows of such a query, which is run a batch at a time."""
        variable, iris = self.subjects(query)
        for some in batches(iris):
            yield from self.store.select(query, **{variable: some})

    @cached_property
    def origins(self) -> dict[IRI, Origin]:
        """In a selection by capture, the selected capture that holds each document's text, where one does."""
        if not self.selection.is_by_capture:
            return {}
        return {
            doc: origin
            for some in batches(self.documents)
            for doc, provenance in read_provenance(self.store, some).items()
            if (origin := admitted_origin(provenance.origins, self.selection))
        }

    def warn_of_other_texts(self) -> None:
        """Say so if some documents were selected by one capture and are described from another."""
        if self.selection.is_by_capture and (count := len(self.documents) - len(self.origins)):
            _log.warning(
                "the text of %s is from a capture outside the selection: "
                "`--captured` reaches the earlier texts that `kb ingest --versions` has kept",
                counted(count, "document"),
            )

    @cached_property
    def _admitted(self) -> list[Row]:
        """The captures of the selection's collections and days."""
        if self.selection.collections:
            rows = self._select("captures-of-collections", collection=set(self.selection.collections))
            return [row for row in rows if self.selection.admits(row["time"], row["collection"])]
        return list(self._select("captures-of-days", days=[" ".join(self.selection.days or ANY_DAY)]))

    def _select(self, name: str, **values: Iterable[object]) -> Iterator[Row]:
        return self.store.select(rq(__file__, f"sparql/{name}"), **values)

    def _standing_for(self, capture: Row) -> IRI:
        return IRI(capture.get("version", capture["url"]) if self.selection.days else capture["url"])

    def _is_on_site(self, iri: str) -> bool:
        return not self.selection.sites or any(host in self.selection.sites for host in domains(url_of(iri)))
