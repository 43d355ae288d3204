"""The SPARQL editor. Its queries go from the browser to the endpoint, under the endpoint's limits."""

import re
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response

from kb.reading.parameters import checked, missing_miner
from kb.reading.querying import parameter_defaults, with_parameters
from kb.search.retrieval import find
from kb.web.backend import Backend, StillIndexing
from kb.web.filters import Filters, given
from kb.web.rendering import label_of, render
from ontology.errors import Error, QueryError
from ontology.gazetteer import IRI_PREFIXES
from ontology.namespaces import NODE, PREFIXES
from ontology.rq import rq
from ontology.values import IRI
from queries import saved_queries

_LABELS = {"lat": "Latitude", "lon": "Longitude", "km": "Within km", "min_confidence": "Least confidence"}


def page(backend: Backend, request: Request) -> Response:
    saved, name = saved_queries(), given(request.query_params, "name")
    if name and name not in saved:
        raise Error(f"there is no saved query {name!r}; there are: {', '.join(saved)}")
    context = {
        "name": name,
        "query": saved.get(name, rq(__file__, "sparql/example")),
        "fields": {},
        "labels": _LABELS,
        "problem": None,
        "miner": None,
        "results": None,
        "purposes": {name: _purpose(text) for name, text in saved.items()},
        "settings": {"prefixes": PREFIXES, "placePrefixes": IRI_PREFIXES, "nodePrefix": NODE, "terms": _terms()},
    }
    if name:
        context |= _saved(backend, saved[name], request.query_params)
    return render(request, "editor.html", context, 400 if context["problem"] else 200)


def _saved(backend: Backend, query: str, parameters: QueryParams) -> dict[str, Any]:
    """A saved query with the values of its fields in place, and what there is to say about them."""
    defaults = parameter_defaults(query)
    typed = {name: value for name in defaults if (value := given(parameters, name))}
    fields = {name: label_of(value) if isinstance(value, IRI) else value for name, value in defaults.items()} | typed
    with backend.reading() as store:
        context: dict[str, Any] = {"fields": fields, "miner": missing_miner(query, store)}
        try:
            context["query"] = with_parameters(query, checked(typed, store))
        except QueryError as error:
            return context | {"problem": str(error)}
    if "place" in typed:
        with suppress(StillIndexing):  # only the offer of namesakes needs the index
            context["results"] = backend.use(partial(find, search=Filters({"in": typed["place"]}).search()))
    return context


def _purpose(query: str) -> str:
    """A saved query's opening comment, without its hint for the command line."""
    return query.partition("\n")[0].lstrip("# ").partition(": --set")[0]


@cache
def _terms() -> list[str]:
    """The prefixed names in the vocabulary and the saved queries, for completion."""
    vocabulary = (file.read_text(encoding="utf-8") for file in (files("ontology") / "vocabulary").iterdir())
    return sorted(
        set(re.findall(rf"\b(?:{'|'.join(PREFIXES)}):\w+", " ".join((*vocabulary, *saved_queries().values()))))
    )
