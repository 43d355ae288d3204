"""Queries, and what is known of one document."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Unpack

from kb.api.handle import listed
from kb.api.outputs import Output, opened
from kb.api.selecting import Selecting
from kb.reading.selection import Selection, SelectionArguments
from ontology.errors import Error

if TYPE_CHECKING:
    import rdflib

    from kb.results.explanation import Explanation
    from kb.store.base import Answer

Query = str | os.PathLike[str]


class Reading(Selecting):
    """Queries, and what is known of one document."""

    def query(
        self,
        query: Query,
        parameters: Mapping[str, object] | None = None,
        *,
        claims: bool = False,
        graphs: str | Iterable[str] = (),
        user_graphs: bool = False,
        endpoint: str | None = None,
        **selection: Unpack[SelectionArguments],
    ) -> "list[dict[str, Any]] | bool | rdflib.Graph":
        """Run SPARQL text, a file, or a saved query by its name. The usual prefixes are declared.

        SELECT gives a list of rows, each a dict of Python values without the unbound variables. ASK gives a bool,
        and CONSTRUCT and DESCRIBE an rdflib graph. A parameter replaces the query's `VALUES ?name { ... }` block.
        `claims` adds the pages' own RDF to the default graph, `graphs` some graphs of yours and `user_graphs` them all.
        `endpoint` asks a SPARQL server instead of the store. A saved query about documents takes a selection.
        """
        from pyoxigraph import QuerySolutions, QueryTriples

        from kb.export.rdf import to_rdflib
        from kb.store.base import rows

        with self._answering(query, parameters, selection, claims, listed(graphs), user_graphs, endpoint) as answer:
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
        graphs: str | Iterable[str] = (),
        user_graphs: bool = False,
        endpoint: str | None = None,
        **selection: Unpack[SelectionArguments],
    ) -> None:
        """Stream a query's answer to a path or a binary file, as table, csv, tsv, json or an RDF format.

        csv is for spreadsheets: text that would be a formula gets an apostrophe in front. tsv and json are exact.
        """
        from kb.reading.querying import write_answer

        with (
            self._answering(query, parameters, selection, claims, listed(graphs), user_graphs, endpoint) as answer,
            opened(output) as file,
        ):
            write_answer(answer, file, format)

    @contextmanager
    def _answering(
        self,
        query: Query,
        parameters: Mapping[str, object] | None,
        selection: SelectionArguments,
        claims: bool,
        graphs: list[str],
        user_graphs: bool,
        endpoint: str | None,
    ) -> Iterator["Answer"]:
        from kb.reading.parameters import prepared
        from kb.reading.querying import added_graphs, evaluating, query_text

        text = query_text(query)
        if endpoint:
            from kb.store.remote import query_endpoint

            if graphs or user_graphs or Selection.of(selection):
                raise Error("a selection and graphs of yours need a store: give the server as --store")
            with evaluating():
                yield query_endpoint(endpoint, prepared(text, parameters or {}, None))
            return
        with self._reading() as store, evaluating():
            filled = prepared(text, parameters or {}, self._selected(store, selection))
            yield store.query(filled, claims=claims, more_graphs=added_graphs(store, graphs, user_graphs))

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
