"""The words and filters in a page's address, which the overview, the search and the downloads share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self, TypeVar

from starlette.datastructures import QueryParams

from ingest.urls import canonical
from kb.reading.selection import Selection, SelectionArguments, point
from kb.search.filters import Search
from kb.web.rendering import address
from ontology.errors import Error
from ontology.values import IRI, checked_iri

_NAMES = ("q", "in", "scope", "mentions", "near", "km", "language", "type", "site", "year", "collection", "captured")
_Number = TypeVar("_Number", int, float)


def given(parameters: QueryParams, name: str) -> str:
    """A parameter's last value that is not empty, since forms send their empty fields too."""
    return next((value.strip() for value in reversed(parameters.getlist(name)) if value.strip()), "")


def is_on(text: str) -> bool:
    return text.lower() not in ("", "0", "false")


def number(text: str, name: str, kind: type[_Number]) -> _Number | None:
    try:
        return kind(text) if text else None
    except ValueError:
        raise Error(f"{name} must be a {'whole ' * (kind is int)}number, not {text!r}") from None


def typed_url(text: str) -> IRI:
    if url := canonical(text) or canonical("https://" + text):
        return IRI(url)
    raise Error(f"{text!r} is not a URL")


def offset_of(parameters: QueryParams) -> int:
    return number(given(parameters, "offset"), "offset", int) or 0


@dataclass(frozen=True)
class Filters:
    """The search words and filters of a request, by parameter name."""

    values: Mapping[str, str]

    @classmethod
    def of(cls, parameters: QueryParams) -> Self:
        values = {name: value for name in _NAMES if (value := given(parameters, name))}
        return cls(values | ({"copies": "1"} if is_on(given(parameters, "copies")) else {}))

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def arguments(self) -> SelectionArguments:
        return {
            "place": self["in"],
            "near": point(self["near"]) if self["near"] else None,
            "km": number(self["km"], "km", float),
            "language": self["language"],
            "media_type": self["type"],
            "site": self["site"],
            "year": number(self["year"], "year", int),
            "collection": self["collection"],
            "captured": self["captured"],
        }

    def search(self, name: str = "") -> Search:
        scope, mentions = (self[key] and checked_iri(self[key]) for key in ("scope", "mentions"))
        return Search(self["q"], Selection.of(self.arguments()), bool(self["copies"]), scope, mentions, name)

    def link(self, page: str, changes: Mapping[str, object] | None = None) -> str:
        return address(page, {**self.values, **(changes or {})})
