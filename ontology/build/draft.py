"""A place while the sources are being joined."""

import re
import tomllib
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

from ontology.namespaces import PLACE

LANGUAGES = ("en", "pt", "es", "de")
"""The languages in which every place's name is published."""
SETTINGS = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))
MORE_LANGUAGES: list[str] = SETTINGS["more"].split()


@dataclass(eq=False)
class Draft:
    iri: str
    name: str
    kind: str
    parent: "Draft | None" = None
    point: tuple[float, float] | None = None
    population: int = 0
    estimated: bool = False
    code: str = ""
    """Of a country, its ISO code. Of a region, its GeoNames code."""
    iso_code: str = ""
    wikidata: str = ""
    """Of a country or division, its item, such as Q45."""
    is_capital: bool = False
    translations: dict[str, str] = field(default_factory=dict)
    """The name in each of `LANGUAGES`."""
    names: dict[str, list[str]] = field(default_factory=dict)
    """The names in each of `MORE_LANGUAGES`, the best first."""
    usual: dict[str, set[str]] = field(default_factory=dict)
    """More names, each with the languages in whose texts it is usual."""
    aliases: set[str] = field(default_factory=set)
    """Names in any language, which may be rare or out of date."""
    neighbours: set["Draft"] = field(default_factory=set)

    @property
    def number(self) -> str:
        """The GeoNames id, or nothing."""
        return self.iri.removeprefix(PLACE)[:-1] if self.iri.startswith(PLACE) else ""

    def lineage(self) -> list["Draft"]:
        return [self, *self.parent.lineage()] if self.parent else [self]

    def within(self, kind: str) -> "Draft | None":
        """This place or the ancestor that is of the kind."""
        return next((place for place in self.lineage() if place.kind == kind), None)

    def known_as(self, name: str, *languages: str) -> None:
        self.usual.setdefault(name, set()).update(languages)

    def called(self, name: str, language: str) -> None:
        """Add a name, if the language is one of `MORE_LANGUAGES`."""
        if language in MORE_LANGUAGES and (name := bare(name)) and name not in self.names.get(language, ()):
            self.names.setdefault(language, []).append(name)

    def borders(self, other: "Draft") -> None:
        if other is not self:
            self.neighbours.add(other)
            other.neighbours.add(self)


def language_of(locale: str) -> str:
    """The gazetteer's language for a source's locale, or nothing."""
    language: str = SETTINGS["locales"].get(locale, locale)
    return language if language in LANGUAGES or language in MORE_LANGUAGES else ""


def bare(name: str) -> str:
    """Without the remark that tells namesakes apart, as in "Georgia (U.S. state)", or a footnote mark."""
    return re.split(r" ?[(（]|[,،] |[¹²³]", name)[0].strip()


def package_file(package: str, path: str) -> Path:
    """A data file of an installed package, found without importing it."""
    return Path(str(distribution(package).locate_file(path)))
