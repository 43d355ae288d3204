"""The hits of a search as one of the tables of `kb table`."""

from collections.abc import Set
from dataclasses import replace
from functools import partial
from typing import IO

from starlette.requests import Request
from starlette.responses import Response

from kb.export.writers import write
from kb.reading.datasets import dataset
from kb.reading.selected import Selected
from kb.reading.selection import Selection
from kb.search.retrieval import all_hits
from kb.store.base import Store
from kb.web.backend import Backend
from kb.web.filters import Filters, given
from kb.web.rendering import HEADERS, TABLE_FORMATS
from ontology.errors import Error
from ontology.values import IRI
from queries import table_queries


def download(backend: Backend, request: Request) -> Response:
    name, ending = given(request.query_params, "name") or "documents", given(request.query_params, "format") or "csv"
    for what, value, known in (("table", name, table_queries()), ("format", ending, TABLE_FORMATS)):
        if value not in known:
            raise Error(f"there is no {what} {value!r}; there are: {', '.join(known)}")
    search = Filters.of(request.query_params).search()
    hits = backend.use_when_built(partial(all_hits, search=search))
    # Words, like anything else that only a document has, leave out the captured redirects and errors.
    selection = replace(search.selection, matching=search.words or search.scope or search.mentions)
    headers = {**HEADERS, "content-disposition": f'attachment; filename="{name}.{ending}"'}
    task = partial(_write, name, ending, selection, hits)
    return backend.in_worker(task, TABLE_FORMATS[ending][1], headers, "This table cannot be made")


def _write(name: str, ending: str, selection: Selection, hits: Set[IRI], store: Store, file: IO[bytes]) -> None:
    write(dataset(name, Selected(store, selection, hits)), file, ending)
