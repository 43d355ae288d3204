"""A document: all that the store holds about it, and why it has its scope."""

from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ingest.urls import canonical
from kb.reading.describing import find_document
from kb.reading.places import look_up
from kb.store.base import Store
from kb.web import listings
from kb.web.backend import Backend
from kb.web.highlighting import passage
from kb.web.rendering import render
from kb.web.selection import Selection, given, is_on, number
from ontology.errors import Error
from ontology.namespaces import DCTERMS, KB
from ontology.values import IRI

LONGEST_EXPLAINED = 300_000
"""The longest text, in code points, whose scope is explained, since that mines all of it again."""

_SCOPE = "SELECT * { GRAPH graph:geo { VALUES ?doc {} ?doc dcterms:spatial ?place ; kb:scopeConfidence ?confidence } }"


def page(backend: Backend, request: Request) -> Response:
    asked = given(request.query_params, "url")
    if not asked:
        return RedirectResponse("search")
    url = canonical(asked) or canonical("https://" + asked)
    if url is None:
        raise Error(f"{asked!r} is not a URL")
    part = number(given(request.query_params, "part"), "part", int) or 1
    with_menus = is_on(given(request.query_params, "menus"))
    with backend.reading() as store:
        try:
            found = find_document(store, url)
        except Error:
            return render(request, "missing.html", _history(store, IRI(url)), 404)
        context = _history(store, found) | _description(store, found, part, with_menus=with_menus)
    return render(request, "document.html", context | {"asked": url, "selection": Selection({"url": found})})


def _history(store: Store, url: IRI) -> dict[str, Any]:
    return {"url": url, "captures": listings.captures(store, url), "failures": listings.failures(store, url)}


def _description(store: Store, url: IRI, part: int, *, with_menus: bool) -> dict[str, Any]:
    facts, text = listings.facts(store, url), passage(store, url, part)
    first = {name: values[0] for name, values in facts.items()}
    links, menu_links = listings.links(store, url, with_menus=with_menus)
    scope = next(store.select(_SCOPE, doc=[url]), {})
    return {
        "title": first.get(DCTERMS + "title", url),
        "language": first.get(DCTERMS + "language"),
        "issued": first.get(DCTERMS + "issued"),
        "format": first.get(DCTERMS + "format"),
        "facts": facts,
        "text": text,
        "scope": next(iter(look_up(store, scope["place"])), None) if scope else None,
        "confidence": scope.get("confidence"),
        "links": links,
        "menu_links": menu_links,
        "with_menus": with_menus,
        "incoming": listings.incoming(store, url),
        "copies": listings.copies(store, url, first.get(KB + "duplicateOf", url)),
        "claims": listings.claims(store, url),
        **_reasons(store, url, text.length),
    }


def _reasons(store: Store, url: IRI, length: int) -> dict[str, Any]:
    from kb.reading.explaining import explain  # the miner of scopes takes a while to load

    if length > LONGEST_EXPLAINED:
        return {"why": None, "why_not": "this text is too long to go through here: `kb explain URL` gives the reasons"}
    try:
        return {"why": explain(store, url)}
    except Error as error:
        return {"why": None, "why_not": str(error).replace(url, "this document")}
