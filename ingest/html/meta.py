"""META tags, whose many spellings are listed in `rules/meta.toml`, and the schema.org objects of a page."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlsplit

from ingest.claims.loose_json import listed
from ingest.dom import Tree
from ingest.html import rules
from ingest.html.layout import squeezed

_WORD = re.compile(r"\w+")
_ENTITY = re.compile(r"&#?\w{1,10};")
_PUNCTUATION = re.compile(r"[\W_]+")
_PREFIX = re.compile(r"^(?:(dcterms|dct)\.|https?\.ogp\.me\.ns\.(?=(article\.)?))")
_HEADERS = ("content-language", "refresh", "x-robots-tag")
_WORKS = re.compile(r"Article|Posting|Report|Review|Recipe|HowTo|Question|Episode")
_PAGES = re.compile(r"Page|CreativeWork|VideoObject|Book")


@dataclass(frozen=True)
class Meta:
    """What a page says about itself to machines."""

    tags: Mapping[str, list[str]]
    """The values of its META tags, by normalised name."""
    objects: list[dict[str, Any]]
    """Every JSON-LD object, however deeply it was nested."""
    works: list[dict[str, Any]]
    """Those that may describe the page itself: articles and the like first, then web pages."""
    host: str

    @cached_property
    def site_keys(self) -> frozenset[str]:
        """The `key_of` each name that the page's site goes by."""
        labels = self.host.removeprefix("www.").split(".")
        names = [*self.values("site_name"), *self.stated("publisher"), "".join(labels), *labels[:-1]]
        names += [name for one in self.objects if one.get("@type") == "WebSite" for name in texts(one)]
        return frozenset(filter(None, map(key_of, names)))

    def values(self, field: str) -> list[str]:
        """A field's values under all of its spellings, the most trusted first."""
        return self.spelt(rules.table("meta")[field])

    def first(self, field: str) -> str | None:
        """A field's most trusted value."""
        return next(iter(self.values(field)), None)

    def spelt(self, spellings: Iterable[str]) -> list[str]:
        """The values under these normalised names."""
        return [value for spelling in spellings for value in self.tags.get(spelling, ())]

    def stated(self, key: str) -> list[str]:
        """The texts that the page's works give for a schema.org property."""
        return [text for work in self.works for text in texts(work.get(key))]


def read_meta(tree: Tree, url: str, headers: Mapping[str, str], json_ld: Iterable[object]) -> Meta:
    """A page's META tags, the HTTP headers that can stand for them, and its JSON-LD."""
    tags: dict[str, list[str]] = {}
    for element in tree.select("meta"):
        if content := squeezed(element.attr("content")):
            given = [element.attr("name"), element.attr("property"), element.attr("http-equiv")]
            if (item := element.attr("itemprop")) and element.closest("head"):  # in the body it may be of anything
                given.append(item)
            for name in dict.fromkeys(_normalised(name) for name in given if name):
                tags.setdefault(name, []).append(_unescaped(content))
    for name in _HEADERS:
        if value := squeezed(headers.get(name)):
            tags.setdefault(_normalised(name), []).append(value)
    tops = [member for top in json_ld for member in _members(top)]
    works = [top for kind in (_WORKS, _PAGES) for top in tops if kind.search(" ".join(texts(top.get("@type"))))]
    return Meta(tags, list(_nested(tops)), works, urlsplit(url).hostname or "")


def words_of(text: str) -> list[str]:
    """A text's words, in lower case."""
    return _WORD.findall(text.lower())


def key_of(text: str) -> str:
    """What is left of a name or title without case, spaces and punctuation."""
    return "".join(words_of(text))


def texts(value: object) -> list[str]:
    """A JSON-LD property's values as text, with its name for each object."""
    found = (one.get("name", one.get("@value")) if isinstance(one, dict) else one for one in listed(value))
    return [text for one in found if isinstance(one, str) and (text := squeezed(_unescaped(one)))]


def _unescaped(text: str) -> str:
    """The text without the entities that a template left by escaping it twice."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


@lru_cache(maxsize=4096)
def _normalised(name: str) -> str:
    name = _PUNCTUATION.sub(".", name.lower()).strip(".")
    return _PREFIX.sub(lambda match: "dc." if match[1] else "" if match[2] else "og.", name)


def _members(value: object) -> Iterator[dict[str, Any]]:
    """The objects at the top of a script, and the main entity of each."""
    for top in listed(value):
        if isinstance(top, dict):
            for member in (top, *listed(top.get("@graph"))):
                if isinstance(member, dict):
                    yield member
                    yield from (entity for entity in listed(member.get("mainEntity"))[:1] if isinstance(entity, dict))


def _nested(tops: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    waiting: list[Any] = list(tops)
    seen = set()
    for value in waiting:
        if isinstance(value, list):
            waiting += [inner for inner in value if isinstance(inner, dict | list)]
        elif id(value) not in seen:
            seen.add(id(value))
            yield value
            waiting += [inner for inner in value.values() if isinstance(inner, dict | list)]
