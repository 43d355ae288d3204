"""The SPARQL editor. Its queries go from the browser to the endpoint, under the endpoint's limits."""

import re
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response

from kb.web.backend import Backend
from kb.web.rendering import render
from kb.web.selection import given
from ontology.errors import Error
from ontology.gazetteer import IRI_PREFIXES
from ontology.namespaces import PREFIXES
from ontology.rq import rq
from queries import saved_queries


def page(backend: Backend, request: Request) -> Response:
    saved, name = saved_queries(), given(request.query_params, "name")
    if name and name not in saved:
        raise Error(f"there is no saved query {name!r}; there are: {', '.join(saved)}")
    context = {
        "name": name,
        "query": saved.get(name, rq(__file__, "sparql/example")),
        "purposes": {name: _purpose(text) for name, text in saved.items()},
        "settings": {"prefixes": PREFIXES, "placePrefixes": IRI_PREFIXES, "terms": _terms()},
    }
    return render(request, "editor.html", context)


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
