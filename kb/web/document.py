"""A document: all that the store holds about it, and why it has its scope."""

from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from kb.reading.places import look_up
from kb.store.base import Store
from kb.web import history, listings
from kb.web.backend import Backend
from kb.web.destinations import destinations
from kb.web.filters import Filters, given, is_on, number, offset_of, typed_url
from kb.web.highlighting import passage
from kb.web.rendering import address, render
from miners.shared.documents import is_version, stored, versions_of
from miners.shared.links import routes
from ontology.errors import Error
from ontology.namespaces import DCTERMS, KB
from ontology.values import IRI

LONGEST_EXPLAINED = 300_000
"""The longest text, in code points, whose scope is explained, since that mines all of it again."""

_SCOPE = "SELECT * { GRAPH graph:geo { VALUES ?doc {} ?doc dcterms:spatial ?place ; kb:scopeConfidence ?confidence } }"


def page(backend: Backend, request: Request) -> Response:
    parameters = request.query_params
    if not (asked := given(parameters, "url")):
        return RedirectResponse("search")
    url, part = typed_url(asked), number(given(parameters, "part"), "part", int) or 1
    with backend.reading() as store:
        if is_version(asked) and asked in versions_of(store, [url]):
            return RedirectResponse(address("version", {"url": asked}))
        route = routes(store, [url])[url]
        context: dict[str, Any] = {
            "url": url,
            "filters": Filters({"url": url}),
            "captures": history.captures(store, url, offset_of(parameters)),
            "failures": listings.failures(store, url),
            "incoming": listings.incoming(store, url),
            "target": route[1] if route[1:] else None,
            "destination": destinations(store, {route[1]: route[1:]})[route[1]] if route[1:] else None,
        }
        if not stored(store, [url]):
            return render(request, "record.html", context, 200 if route[1:] else 404)
        context |= _description(store, url, part, with_menus=is_on(given(parameters, "menus")))
    return render(request, "document.html", context)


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
