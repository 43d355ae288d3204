"""Queries, and what is known of one document."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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

        from kb.output.rdf import to_rdflib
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
        """Stream a query's answer to a path or a binary file, as table, csv, tsv, json or an RDF format."""
        from kb.querying import write_answer

        with self._answering(query, parameters, claims, endpoint) as answer, opened(output) as file:
            write_answer(answer, file, format)

    @contextmanager
    def _answering(
        self, query: Query, parameters: Mapping[str, object] | None, claims: bool, endpoint: str | None
    ) -> Iterator["Answer"]:
        from kb.querying import evaluating, query_text

        text = query_text(query, parameters or {})
        if endpoint:
            from kb.store.remote import query_endpoint

            with evaluating():
                yield query_endpoint(endpoint, text)
        else:
            with self._reading() as store, evaluating():
                yield store.query(text, claims=claims)

    def saved_queries(self) -> dict[str, str]:
        """The text of each saved query, by name."""
        from queries import saved_queries

        return saved_queries()

    def describe(self, url: str) -> "rdflib.Graph":
        """All that is known of a document, merged with its claims and those of the RDF files that it refers to."""
        from kb.describing import find_document, sections
        from kb.output.rdf import to_rdflib

        with self._reading() as store:
            return to_rdflib(triple for _, triples in sections(store, find_document(store, url)) for triple in triples)

    def export_description(self, output: Output, url: str, *, format: str = "turtle") -> None:
        """Write what `describe` gives, by graph where the format has graphs. In Turtle, comments name them."""
        from kb.describing import find_document, sections
        from kb.output.rdf import rdf_format, write_sections

        with self._reading() as store:
            found = list(sections(store, find_document(store, url)))
        with opened(output) as file:
            write_sections(found, file, rdf_format(format))

    def explain(self, url: str) -> "Explanation":
        """The mentions, the rejected candidates, the links and the ranks behind a document's scope."""
        from kb.explaining import explain

        with self._reading() as store:
            return explain(store, url)
