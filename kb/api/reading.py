"""Queries, and what is known of one document."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from kb.api.handle import Handle
from kb.api.outputs import Output, opened

if TYPE_CHECKING:
    import rdflib

    from kb.results.explanation import Explanation
    from kb.store.base import Answer

Query = str | os.PathLike[str]


class Reading(Handle):
    """Queries, and what is known of one document."""

    def query(
        self,
        query: Query,
        parameters: Mapping[str, object] | None = None,
        *,
        claims: bool = False,
        endpoint: str | None = None,
    ) -> "list[dict[str, Any]] | bool | rdflib.Graph":
        """Run SPARQL text, a file, or a saved query by its name. The usual prefixes are declared.

        SELECT gives a list of rows, each a dict of Python values without the unbound variables. ASK gives a bool,
        and CONSTRUCT and DESCRIBE an rdflib graph. A parameter replaces the query's `VALUES ?name { ... }` block.
        `claims` adds the pages' own RDF to the default graph. `endpoint` asks a SPARQL server instead of the store.
        """
        from pyoxigraph import QuerySolutions, QueryTriples

        from kb.export.rdf import to_rdflib
        from kb.store.base import rows

        with self._answering(query, parameters, claims, endpoint) as answer:
            if isinstance(answer, QuerySolutions):
                return list(rows(answer))
            return to_rdflib(answer) if isinstance(answer, QueryTriples) else bool(answer)

    def export_query(
        self,
        output: Output,
        query: Query,
        parameters: Mapping[str, object] | None = None,
        *,
        format: str | None = None,
        claims: bool = False,
        endpoint: str | None = None,
    ) -> None:
        """Stream a query's answer to a path or a binary file, as table, csv, tsv, json or an RDF format.

        csv is for spreadsheets: text that would be a formula gets an apostrophe in front. tsv and json are exact.
        """
        from kb.reading.querying import write_answer

        with self._answering(query, parameters, claims, endpoint) as answer, opened(output) as file:
            write_answer(answer, file, format)

    @contextmanager
    def _answering(
        self, query: Query, parameters: Mapping[str, object] | None, claims: bool, endpoint: str | None
    ) -> Iterator["Answer"]:
        from kb.reading.parameters import checked, warn_if_unmined
        from kb.reading.querying import evaluating, query_text, with_parameters

        text = query_text(query)
        with nullcontext() if endpoint else self._reading() as store, evaluating():

            def ask(sparql: str, claims: bool = False) -> "Answer":
                if store:
                    return store.query(sparql, claims=claims)
                from kb.store.remote import query_endpoint

                return query_endpoint(endpoint or "", sparql)

            filled = with_parameters(text, parameters or {})
            if text in self.saved_queries().values():
                filled = with_parameters(text, checked(parameters or {}, ask, store))
                if store:
                    warn_if_unmined(text, store)
            yield ask(filled, claims)

    def saved_queries(self) -> dict[str, str]:
        """The text of each saved query, by name."""
        from queries import saved_queries

        return dict(saved_queries())

    def describe(self, url: str, *, claims: bool = False) -> "rdflib.Graph":
        """All that is known of a document. `claims` adds its own RDF, and that of the RDF files that it refers to."""
        from kb.export.rdf import to_rdflib
        from kb.reading.describing import claim_sections, fact_sections, find_document

        with self._reading() as store:
            document = find_document(store, url)
            sections = [*fact_sections(store, document), *(claim_sections(store, document) if claims else ())]
        return to_rdflib(triple for _, triples in sections for triple in triples)

    def export_description(self, output: Output, url: str, *, format: str = "turtle", claims: bool = False) -> None:
        """Write what `describe` gives. A format with named graphs keeps the claims apart, and so always has them."""
        from kb.export.rdf import rdf_format
        from kb.reading.describing import write_description

        with self._reading() as store, opened(output) as file:
            write_description(store, url, file, rdf_format(format), claims=claims)

    def explain(self, url: str) -> "Explanation":
        """The mentions, the rejected candidates, the links and the ranks behind a document's scope."""
        from kb.reading.explaining import explain

        with self._reading() as store:
            return explain(store, url)
