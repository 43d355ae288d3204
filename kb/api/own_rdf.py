"""Users' own RDF, beside the graphs of the parser and the miners."""

import os
from pathlib import Path

from kb.api.handle import Handle
from kb.results.progress import Progress


class OwnRdf(Handle):
    """Users' own RDF, beside the graphs of the parser and the miners."""

    def load(
        self, *paths: str | os.PathLike[str], graph: str | None = None, progress: Progress | None = None
    ) -> dict[str, int]:
        """Add RDF files to graphs of your own, all or nothing, and return the number of triples read for each graph.

        Named graphs are kept. Triples in none go to `graph`, or else to the default graph, which every query sees.
        """
        from kb.maintenance.loading import load_files
        from ontology.values import checked_iri

        name = checked_iri(graph.strip("<>")) if graph is not None else None
        with self._writing(create=True) as store:
            return load_files(store, list(map(Path, paths)), name, progress or (lambda line: None))

    def update(self, update: str | os.PathLike[str]) -> None:
        """Run a SPARQL Update, given as text or as a file, in one commit. It reads any graph and writes only yours."""
        from kb.maintenance.operations import operations
        from kb.maintenance.updates import Updater
        from kb.reading.querying import evaluating, read_query_file

        given = os.fspath(update)
        is_text = isinstance(update, str) and len(given.split()) > 1 and not given.endswith((".ru", ".rq", ".sparql"))
        is_text = is_text and not os.path.exists(given)  # noqa: PTH110 (Path.exists raises on a long name)
        pending = operations(given if is_text else read_query_file(Path(given)), f"{Path.cwd().as_uri()}/")
        with self._writing(create=True) as store, store.transaction() as graphs, evaluating():
            updater = Updater(store, graphs)
            for operation in pending:
                updater.apply(operation)
