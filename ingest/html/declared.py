"""What a page declares about itself beyond title, authors and date: language, places, robots, related URLs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ingest.dom import Tree
from ingest.html import rules
from ingest.html.layout import squeezed
from ingest.html.meta import Meta, texts
from ingest.html.written_dates import read_date
from ingest.http_fields import link_values, robots_directives
from ingest.urls import address
from ontology.namespaces import DCTERMS, KB, PREFIXES
from ontology.values import IRI

_NUMBER = r"[-+]?\d{1,3}(?:[.,]\d+)?"
_POSITION = re.compile(rf"({_NUMBER})(?:\s*[;,]\s*|\s+)({_NUMBER})(?:\s*;.*)?")
_PLACE_CODE = re.compile(r"[A-Z]{2}(?:-[A-Z0-9]{1,3})?")
_ADDRESS = ("addressLocality", "addressRegion", "addressCountry")
_RELATIONS = {"canonical": "canonical", "alternate": "alternate", "meta": "describedBy", "describedby": "describedBy"}
_MOST_PLACES = 20


def language(tree: Tree, meta: Meta) -> str | None:
    """The language of the root element, else of a META tag or the Content-Language header."""
    root = tree.root
    return squeezed((root.attr("lang") or root.attr("xml:lang")) if root else None) or meta.first("language")


def keywords(meta: Meta) -> tuple[str, ...]:
    """Each keyword once, as it was first spelt."""
    found: dict[str, str] = {}
    for value in meta.values("keywords"):
        for keyword in filter(None, map(str.strip, re.split("[,;，、]", value))):
            found.setdefault(keyword.casefold(), keyword)
    return tuple(found.values())


def places(tree: Tree, meta: Meta) -> tuple[str, ...]:
    """The places of META tags and schema.org addresses, in the forms that `kb:declaredPlace` defines."""
    pairs = [(meta.first("latitude"), meta.first("longitude"))]
    pairs += [(_scalar(one, "latitude"), _scalar(one, "longitude")) for one in meta.objects if "latitude" in one]
    positions = [*meta.values("position"), *(f"{north};{east}" for north, east in pairs if north and east)]
    addresses: list[Iterable[str | None]] = [[meta.first(part) for part in ("locality", "region", "country")]]
    addresses += [
        [_scalar(one, part) for part in _ADDRESS] for one in meta.objects if not one.keys().isdisjoint(_ADDRESS)
    ]
    addresses += _microdata_addresses(tree)
    found = [
        *map(_position, positions),
        *(code.upper() if _PLACE_CODE.fullmatch(code.upper()) else code for code in meta.values("place_code")),
        *meta.values("place_name"),
        *(", ".join(dict.fromkeys(filter(None, parts))) for parts in addresses),
    ]
    return tuple(dict.fromkeys(filter(None, found)))[:_MOST_PLACES]


def _scalar(item: dict[str, Any], key: str) -> str | None:
    value = item.get(key)
    return str(value) if isinstance(value, int | float) else next(iter(texts(value)), None)


def _position(value: str) -> str | None:
    if match := _POSITION.fullmatch(value):
        north, east = (float(number.replace(",", ".")) for number in match.groups())
        if abs(north) <= 90 and abs(east) <= 180 and (north or east):  # 0;0 is a form left unfilled
            return ";".join(f"{number:.6f}".rstrip("0").rstrip(".") for number in (north, east))
    return None


def _microdata_addresses(tree: Tree) -> Iterator[list[str | None]]:
    for item in tree.select("[itemtype$='/PostalAddress']")[:_MOST_PLACES]:
        parts = (item.select_one(f"[itemprop~={part}]") for part in _ADDRESS)
        yield [squeezed(part.attr("content") or part.text)[:100].strip(", ") for part in parts if part]


def properties(
    tree: Tree, meta: Meta, headers: Mapping[str, str], url: str, base: str, language: str
) -> Iterator[tuple[str, object]]:
    """The metadata that `Document` has no field for, by predicate."""
    for name, spellings in rules.table("meta")["properties"].items():
        prefix, _, local = name.partition(":")
        yield from ((PREFIXES[prefix] + local, value) for value in meta.spelt(spellings))
    if site_name := meta.first("site_name"):
        yield KB + "siteName", site_name
    changes = (read_date(value, language) for value in (*meta.values("modified"), *meta.stated("dateModified")))
    if modified := next(filter(None, changes), None):
        yield DCTERMS + "modified", modified
    if image := address(meta.first("preview_image"), base):
        yield KB + "previewImage", IRI(image)
    yield from ((KB + "robots", directive) for directive in _robots(meta))
    for element in tree.select("meta[http-equiv][content]"):
        yield KB + "httpEquiv", f"{squeezed(element.attr('http-equiv')).lower()}: {squeezed(element.attr('content'))}"
    yield from _related(tree, headers, url, base)


def _robots(meta: Meta) -> Iterator[str]:
    lists = [("", value) for value in meta.values("robots")]
    lists += [(name, value) for name in rules.table("meta")["crawler"] for value in meta.spelt([name])]
    for name, value in lists:
        for crawler, directive in robots_directives(value, name.replace(".", "-")):
            yield f"{crawler}: {directive}" if crawler else directive


def _related(tree: Tree, headers: Mapping[str, str], url: str, base: str) -> Iterator[tuple[str, IRI]]:
    links = [(link.attr("rel") or "", link.attr("href"), base) for link in tree.select("link")]
    links += [(parameters.get("rel", ""), href, url) for href, parameters in link_values(headers.get("link", ""))]
    for rel, href, against in links:
        kinds = rel.lower().split()
        for kind in kinds:
            if kind in _RELATIONS and "stylesheet" not in kinds and "icon" not in kinds:
                target = address(href, against)
                if target and target != url:
                    yield KB + _RELATIONS[kind], IRI(target)
