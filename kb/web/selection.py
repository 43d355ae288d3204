"""The words and filters in a page's address, which the overview, the search and its JSON share."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from starlette.datastructures import QueryParams

from kb.reading.selection import point
from kb.results.search import Counts, SearchResults
from kb.web.rendering import address, language_name, place_label
from ontology.errors import Error

_FILTERS = ("q", "in", "near", "km", "language", "type", "site", "year", "copies")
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


@dataclass(frozen=True)
class Selection:
    """The search words and filters of a request, by parameter name."""

    values: Mapping[str, str]

    @classmethod
    def of(cls, parameters: QueryParams) -> Self:
        return cls({name: value for name in _FILTERS if (value := given(parameters, name))})

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "")

    def arguments(self) -> dict[str, Any]:
        """The selection as keyword arguments of `KnowledgeBase.search`."""
        return {
            "words": self["q"],
            "place": self["in"],
            "near": point(self["near"]) if self["near"] else None,
            "km": number(self["km"], "km", float),
            "language": self["language"],
            "media_type": self["type"],
            "site": self["site"],
            "year": number(self["year"], "year", int),
            "copies": is_on(self["copies"]),
        }

    def link(self, page: str, changes: Mapping[str, object] | None = None) -> str:
        return address(page, {**self.values, **(changes or {})})

    def chips(self, page: str, results: SearchResults) -> Iterator[tuple[str, str]]:
        """Each filter in words, with the address of the page without it."""
        labels = {
            "q": f"“{self['q']}”" if page != "search" else "",
            "in": f"In {place_label(results.place)}" if results.place else "",
            "near": f"Within {self['km']} km of {self['near']}" if self["km"] else f"Near {self['near']}",
            "language": language_name(self["language"]),
            "copies": "With copies",
            "km": "",
        }
        for name, value in self.values.items():
            if label := labels.get(name, value):
                yield label, self.link(page, dict.fromkeys(("near", "km") if name == "near" else (name,)))

    def facets(self, page: str, counts: Counts) -> dict[str, list[dict[str, Any]]]:
        """By title, the values that the documents have, each with its count and the address that narrows to it."""
        values = {
            ("Languages", "language"): [(language_name(tag), tag, count) for tag, count in counts.languages],
            ("Formats", "type"): [(kind, kind, count) for kind, count in counts.media_types],
            ("Sites", "site"): [(site, site, count) for site, count in counts.sites],
            ("Years of publication", "year"): [(str(year), str(year), count) for year, count in counts.years],
        }
        return {
            title: [{"label": label, "count": n, "href": self.link(page, {name: value})} for label, value, n in rows]
            for (title, name), rows in values.items()
        }
