"""Checks what a converter returns, so that a mistake fails one document and not a whole batch."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from operator import attrgetter
from types import NoneType
from typing import Any

from pyoxigraph import NamedNode, Triple

from ingest.document import Document, Image, Link
from ingest.markup import Markup
from ingest.urls import address
from ontology.values import to_term

_SINGLE: dict[str, tuple[type, ...]] = {
    "text": (str,),
    **dict.fromkeys(("main_text", "title", "description", "declared_language"), (str, NoneType)),
    "markup": (Markup, NoneType),
    "issued": (date, NoneType),
}
_URLS = ("scripts", "style_sheets", "embeds")
_SEVERAL: dict[str, type] = {
    **dict.fromkeys(("authors", "keywords", "declared_places", "problems", *_URLS), str),
    "links": Link,
    "images": Image,
    "properties": tuple,
    "claims": Triple,
}


def checked(document: object, url: str, converter: str) -> Document:
    """The document with its URLs resolved against `url`, less those that lead nowhere.

    Raises `TypeError` or `ValueError` for a field that cannot be stored.
    """
    if not isinstance(document, Document):
        raise TypeError(f"{converter}.convert must return a kb.Document")
    for name, kinds in _SINGLE.items():
        _expect(getattr(document, name), kinds, f"{converter}'s {name}")
    if document.ocr not in (None, "needed", "possible", "used"):
        raise ValueError(f"{converter}'s ocr must be None, 'needed', 'possible' or 'used'")
    found = {name: _items(getattr(document, name), kind, f"{converter}'s {name}") for name, kind in _SEVERAL.items()}
    for pair in found["properties"]:
        _check_property(pair, converter)
    if document.markup:
        _check_markup(document.markup, len(document.text), converter)
    _check_strings(found["links"], ("target", "text", "position", "rel"), f"{converter}'s link")
    _check_strings(found["images"], ("url", "alt_text"), f"{converter}'s image")
    targets = {target: address(target, url) for target in {link.target for link in found["links"]}}
    resolved: dict[str, Any] = {
        **found,
        "links": tuple(
            link if to == link.target else replace(link, target=to)
            for link in found["links"]
            if (to := targets[link.target])
        ),
        "images": tuple(replace(image, url=to) for image in found["images"] if (to := address(image.url, url))),
        **{name: tuple(to for given in found[name] if (to := address(given, url))) for name in _URLS},
    }
    return replace(document, **resolved)


def _expect(value: object, kinds: tuple[type, ...], what: str) -> None:
    if not isinstance(value, kinds):
        raise TypeError(f"{what} must be of type {kinds[0].__name__}, not {type(value).__name__}")


def _items(values: object, kind: type, what: str) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a tuple of {kind.__name__}, not {type(values).__name__}")
    items = tuple(values)
    _expect_all(items, kind, f"each of {what}")
    return items


def _check_strings(items: Iterable[object], fields: Iterable[str], what: str) -> None:
    for name in fields:
        _expect_all(map(attrgetter(name), items), str, f"the {name} of {what}")


def _expect_all(values: Iterable[object], kind: type, what: str) -> None:
    for found in set(map(type, values)):  # a page has hundreds of links, of one type
        if not issubclass(found, kind):
            raise TypeError(f"{what} must be of type {kind.__name__}, not {found.__name__}")


def _check_property(pair: tuple[Any, ...], converter: str) -> None:
    try:
        name, value = pair
        NamedNode(name)
        if value is not None:
            to_term(value)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{converter}'s property {pair!r:.100} must be a full IRI and a value: {error}") from None


def _check_markup(markup: Markup, length: int, converter: str) -> None:
    spans = (*markup.title, *markup.heading, *markup.bold, *markup.italic, *markup.main)
    for start, end in (*spans, *((0, end) for end in markup.ends)):
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start <= end <= length):
            raise ValueError(f"{converter}'s markup must lie within its text of {length:,} characters")
