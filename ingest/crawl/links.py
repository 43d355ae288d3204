"""The links of pages, feeds and sitemaps, each with its position, and what a page asks of robots."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple
from xml.etree import ElementTree

from ingest.dom import Element, Tree, base_url, parse
from ingest.formats import xml
from ingest.html.links import refreshes
from ingest.http_fields import link_values, robots_directives
from ingest.limits import Limits
from ingest.urls import address
from ontology.errors import DocumentError

SEED = "seed"
SITEMAP = "sitemap@loc"

_ATTRIBUTES = {
    **dict.fromkeys(("a", "area", "link"), ("href",)),
    **dict.fromkeys(("audio", "embed", "frame", "iframe", "input", "script", "track"), ("src",)),
    "body": ("background",),
    "img": ("src", "srcset", "data-src"),
    "object": ("data",),
    "param": ("value",),
    "source": ("src", "srcset"),
    "video": ("src", "poster"),
}
_PARAMS = {"data", "file", "filename", "href", "movie", "source", "src", "url"}
_FILE_NAME = re.compile(r"[^\s=]+\.[a-zA-Z][a-zA-Z0-9]{1,4}")
_NOT_DOCUMENTS = {"dns-prefetch", "pingback", "preconnect", "webmention"}
_REFERRING = re.compile(r"\[rel=(?:[^\]]* )?(?:alternate|meta|describedby)[ \]]")
# https://html.spec.whatwg.org/#parse-a-srcset-attribute: a URL may hold commas, but not end in one.
_CANDIDATE = re.compile(r"[\s,]*+(\S*+)(?:(?<=,)|[^,]*+)")


class Lead(NamedTuple):
    """A link that the crawler may follow."""

    url: str
    position: str
    hint: str = ""
    """The type that the link announces."""

    @property
    def origin(self) -> str:
        return "/".join(self.url.split("/", 3)[:3])

    @property
    def is_sitemap(self) -> bool:
        return self.position in (SITEMAP, "link[rel=sitemap]@href")

    @property
    def is_referral(self) -> bool:
        """Whether the page offers it as another form, or a description, of itself."""
        return bool(_REFERRING.search(self.position))

    @property
    def is_pressing(self) -> bool:
        """Whether it may be fetched for another reason than its type."""
        return self.position == SEED or self.is_sitemap or self.is_referral


@dataclass(frozen=True)
class Outlinks:
    leads: list[Lead]
    directives: set[str]
    """Those of its robots META tags that address this crawler."""


def read_page(body: bytes, charset: str | None, url: str, product_token: str) -> Outlinks:
    tree = parse(body, charset)
    base = base_url(tree, url)
    leads, directives = _resolved(_references(tree), base), set()
    for meta in tree.iter_elements("meta"):
        content = meta.attr("content") or ""
        if (meta.attr("name") or "").strip().lower() in ("robots", product_token):
            directives |= directives_for(content, product_token)
        elif (meta.attr("http-equiv") or "").lower() == "refresh":
            leads += [Lead(link.target, link.position) for link in refreshes([content], base)]
    return Outlinks(leads, directives)


def _resolved(references: Iterable[tuple[str, str, str]], base: str) -> list[Lead]:
    distinct = dict.fromkeys((reference.partition("#")[0], position, hint) for reference, position, hint in references)
    return [Lead(url, position, hint) for reference, position, hint in distinct if (url := address(reference, base))]


def _references(tree: Tree) -> Iterator[tuple[str, str, str]]:
    for element in tree.iter_elements(_ATTRIBUTES):
        tag = element.tag
        for attribute in _ATTRIBUTES[tag]:
            value = element.attr(attribute)
            if not value or (tag == "param" and not _names_a_file(element, value)):
                continue
            position = _position(tag, attribute, element.attr("rel"))
            hint = "" if tag == "input" else element.attr("type") or ""
            if attribute == "srcset":
                yield from ((candidate.rstrip(","), position, hint) for candidate in _CANDIDATE.findall(value))
            elif position:
                yield value, position, hint


def _names_a_file(param: Element, value: str) -> bool:
    return (param.attr("name") or "").lower() in _PARAMS or bool(_FILE_NAME.fullmatch(value[:500]))


def _position(tag: str, attribute: str, rel: str | None) -> str:
    """Empty for a link to a service, which has nothing to fetch."""
    if not rel:
        return f"{tag}@{attribute}"
    types = rel.lower().split()
    return "" if _NOT_DOCUMENTS.issuperset(types) and tag == "link" else f"{tag}[rel={' '.join(types)}]@{attribute}"


def header_leads(field: str, url: str) -> list[Lead]:
    """Those of a `Link` header, which says what `link` elements do."""
    references = []
    for target, parameters in link_values(field):
        if position := _position("link", "href", parameters.get("rel")):
            references.append((target, position, parameters.get("type", "")))
    return _resolved(references, url)


def directives_for(value: str, product_token: str) -> set[str]:
    """Those of an `X-Robots-Tag` header or a robots META tag that address this crawler."""
    ours = (directive for crawler, directive in robots_directives(value) if crawler in ("", product_token))
    return {word for directive in ours for word in re.sub(r":\s+", ":", directive).split()}


def xml_leads(body: bytes, url: str, limits: Limits) -> list[Lead]:
    """Those of a sitemap, a sitemap index or a feed. Of broken XML, those before the fault."""
    try:
        root, _ = xml.parse(body, limits)
    except DocumentError:
        return []
    found = (_element_references(child, xml.local_name(parent.tag)) for parent in root.iter() for child in parent)
    return _resolved(chain.from_iterable(found), url)


def _element_references(element: ElementTree.Element, parent: str) -> Iterator[tuple[str, str, str]]:
    tag = xml.local_name(element.tag)
    text, hint = (element.text or "").strip(), element.get("type", "")
    if tag in ("loc", "content_loc"):
        yield text, f"{parent}@{tag}", ""
    elif tag == "link" and "href" in element.attrib:
        yield element.attrib["href"], _position("link", "href", element.get("rel")), hint
    elif tag == "link" or (tag == "guid" and element.get("isPermaLink") == "true"):
        yield text, "item@link", ""
    elif tag in ("enclosure", "content", "thumbnail") and (target := element.get("url") or element.get("src")):
        yield target, "enclosure@url", hint
    elif tag in ("description", "encoded", "content", "summary") and "<" in text:
        yield from _references(parse(text))


def text_leads(body: bytes, url: str) -> list[Lead]:
    """Those of a sitemap that is a list of URLs."""
    lines = (line.strip() for line in body.decode("utf-8-sig", "replace").splitlines())
    return _resolved(((line, "url@loc", "") for line in lines if line.startswith(("http://", "https://"))), url)
