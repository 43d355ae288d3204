"""Renders templates with escaping, under a content security policy that allows no other host."""

import re
import secrets
import shlex
from collections.abc import Mapping
from datetime import datetime
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlencode

from babel import Locale
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from kb.export.tables import counted
from miners.places import label
from ontology.namespaces import prefixed
from ontology.place import Place
from ontology.values import IRI
from queries import table_queries

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {"x-content-type-options": "nosniff", "referrer-policy": "no-referrer", "x-dns-prefetch-control": "off"}
HITS_ON_PAGE = 20
TABLE_FORMATS = {
    "csv": ("CSV", "text/csv"),
    "jsonl": ("JSON Lines", "application/jsonl"),
    "parquet": ("Parquet", "application/vnd.apache.parquet"),
    "geojson": ("GeoJSON", "application/geo+json"),
}
"""By ending, the name and the media type of each format in which a table downloads."""


def render(request: Request, template: str, context: Mapping[str, Any], status: int = 200) -> HTMLResponse:
    """Render a template with relative addresses, so that a proxy may put the server under any path."""
    nonce = secrets.token_urlsafe()  # for the one style element that CodeMirror makes
    root = "../" * (request.scope["raw_path"].count(b"/") - 1) or "./"
    return HTMLResponse(html(template, {**context, "nonce": nonce, "root": root}), status, page_headers(nonce))


def html(template: str, context: Mapping[str, Any]) -> bytes:
    return _templates().get_template(template).render({"root": "./", **context}).encode(errors="replace")


def page_headers(nonce: str = "") -> dict[str, str]:
    return {**HEADERS, "content-security-policy": _POLICY.format(f" 'nonce-{nonce}'" if nonce else "")}


def problem_page(request: Request, status: int, title: str, problem: str) -> HTMLResponse:
    return render(request, "problem.html", {"title": title, "problem": problem}, status)


def address(page: str, parameters: Mapping[str, object]) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value}, safe=":/,")
    return f"{page}?{query}" if query else page


def document_page(url: str) -> str:
    return address("document", {"url": url})


def place_page(iri: str) -> str:
    return address("place", {"id": iri})


def entity_page(iri: str) -> str:
    return address("entity", {"id": iri})


def editor_page(query: str) -> str:
    return "query#" + urlencode({"query": query})


def _is_on_web(url: str) -> bool:
    """Whether a URL is HTTP or HTTPS, and so safe to link to."""
    return url.startswith(("http://", "https://"))


@lru_cache(maxsize=4096)
def label_of(iri: str) -> str:
    """The gazetteer's label with no part said twice, as in "Porto, Portugal". Empty for a user's own place."""
    return ", ".join(dict.fromkeys(label(iri).removeprefix(iri).split(", ")))


def place_label(place: Place) -> str:
    return label_of(place.iri) or place.name


def kind_of(place: Place) -> str:
    return in_words(place.kind).lower()


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC"


def language_name(tag: str) -> str:
    language, _, variety = tag.partition("-")
    name = Locale("en").languages.get(language.lower())
    return f"{name} ({variety})" if name and variety else name or tag


def in_words(term: str) -> str:
    """The local name of a class or property as words: "Declared language"."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", re.split("[#/:]", term)[-1]).capitalize() or term


def _clip(value: object, most: int = 300) -> str:
    text = str(value)
    return text if len(text) <= most else text[:most] + "…"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages = (address, document_page, place_page, entity_page, editor_page)
    filters = (*pages, place_label, kind_of, moment, language_name, in_words, prefixed, _clip, counted, shlex.quote)
    templates.filters |= {function.__name__.lstrip("_"): function for function in filters}
    templates.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format}
    templates.globals |= {"table_formats": TABLE_FORMATS, "table_names": list(table_queries())}
    templates.globals["hits_on_page"] = HITS_ON_PAGE
    templates.tests |= {"on_web": _is_on_web, "iri": lambda value: isinstance(value, IRI)}
    return templates
