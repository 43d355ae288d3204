"""The names of media types: their shares, their extensions, and the patterns by which users ask for them."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.resources import files

from ingest.media_types import fold
from ontology.errors import Error

HTML = "text/html"
RARE_SHARE = 0.1

_TYPES = tomllib.loads(files(__package__).joinpath("types.toml").read_text(encoding="utf-8"))
SHARES: dict[str, float] = {name: entry.get("share", RARE_SHARE) for name, entry in _TYPES.items()}
BY_EXTENSION = {extension: name for name, entry in _TYPES.items() for extension in entry.get("extensions", "").split()}

_TOP_LEVELS = "application|audio|font|image|message|model|multipart|text|video"
_NAME = re.compile(rf"(?:{_TOP_LEVELS}|binary)/[a-z0-9][a-z0-9!#$&^_.+-]{{0,126}}")
_WILDCARD = re.compile(rf"(?:{_TOP_LEVELS}|\*)/\*")


def _of(extensions: str) -> frozenset[str]:
    return frozenset(BY_EXTENSION[extension] for extension in extensions.split())


FEEDS = _of("rss atom")
RDF = _of("rdf ttl n3 nt nq trig jsonld")
OFFICE = _of("doc docx xls xlsx ppt pptx odt ods odp rtf")
SHORT_NAMES = {
    "pages": frozenset({HTML}),
    "documents": OFFICE | _of("pdf epub txt md swf"),
    "office": OFFICE,
    "feeds": FEEDS,
    "rdf": RDF,
    "images": frozenset({"image/*"}),
    "audio": frozenset({"audio/*"}),
    "video": frozenset({"video/*"}),
    "fonts": frozenset({"font/*"}),
    "all": frozenset({"*/*"}),
}


def folded(header: str | None) -> str | None:
    """The type that a `Content-Type` header names, under its usual name; None if it names none."""
    name = fold((header or "").partition(",")[0].replace('"', ""))
    return name if _NAME.fullmatch(name) else None


def top_level(media_type: str) -> str:
    """`image` for `image/png`."""
    return media_type.partition("/")[0]


@dataclass(frozen=True)
class TypeSet:
    """Media types, given by name or by a pattern such as `image/*`."""

    patterns: frozenset[str]

    @classmethod
    def parse(cls, words: Iterable[str]) -> "TypeSet":
        """From what a user types: types, patterns, short names and extensions, which commas may separate."""
        names = [name.strip().lower() for word in words for name in word.split(",")]
        return cls(frozenset(pattern for name in names for pattern in _patterns(name)))

    def __contains__(self, media_type: str) -> bool:
        return not self.patterns.isdisjoint((media_type, top_level(media_type) + "/*", "*/*"))


def _patterns(name: str) -> Iterable[str]:
    for short_name in (name, name + "s"):
        if short_name in SHORT_NAMES:
            return SHORT_NAMES[short_name]
    if _WILDCARD.fullmatch(name):
        return [name]
    if media_type := folded(name) or BY_EXTENSION.get(name.lstrip("*.")):
        return [media_type]
    raise Error(
        f"{name!r} is not a media type. Give a type (application/pdf), a pattern (image/*), an extension (pdf) "
        f"or one of: {', '.join(SHORT_NAMES)}"
    )
