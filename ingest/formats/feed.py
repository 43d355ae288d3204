"""RSS 0.9 to 2.0, and Atom: the feed's own metadata, then each entry's title, text and links.

feedparser 6.0 parses at an eighth of the speed, raises an error on a reference to a surrogate (`&#55357;&#xDE00;`), and
garbles a whole UTF-8 feed for one stray byte.

A character that XML forbids becomes a space, and a prefix such as `dc:` need not be declared.
"""

import re
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

from ingest.converters.base import Content
from ingest.document import Document
from ingest.formats import xml
from ingest.formats.metadata import DC, Metadata
from ingest.formats.writer import Writer
from ingest.html import read_fragment
from ingest.urls import canonical

_ATOM = "{http://www.w3.org/2005/Atom}"
_CONTENT = "{http://purl.org/rss/1.0/modules/content/}encoded"
_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ADDRESS_AND_NAME = re.compile(r"[^\s@]++@[^\s(]++\s*+\((.+)\)")


def read(content: Content) -> Document:
    root, problems = xml.parse(content.body, content.limits, content.charset)
    channel = next(root.iterfind("{*}channel"), root)
    base = canonical(root.get(_BASE, ""), content.url) or content.url
    writer = Writer(content.url)
    for entry in (channel, *root.iterfind(".//{*}item"), *root.iterfind("{*}entry")):
        _write(entry, canonical(entry.get(_BASE, ""), base) if entry is not root else base, writer, content)
    metadata = Metadata(
        title=_plain(_child(channel, "title")),
        authors=_authors(channel),
        issued=xml.text(_child(channel, "pubDate", "published", DC + "date", "updated", "lastBuildDate", "modified")),
        description=_plain(_child(channel, "description", "subtitle", "tagline")),
        keywords=[category.get("term") or xml.text(category) for category in channel.iterfind("{*}category")],
        language=xml.text(_child(channel, "language", DC + "language")) or root.get(_LANG, ""),
    )
    return writer.document(metadata, *problems)


def _write(entry: Element, base: str | None, writer: Writer, content: Content) -> None:
    """Writes the channel or one of its entries."""
    title = _plain(_child(entry, "title", DC + "title"))
    writer.block(title, heading=True)
    for href, is_own_page in _links(entry):
        writer.link(canonical(href, base) or "", title if is_own_page else "")
    summary = _html(_child(entry, "description", "summary", "subtitle", "tagline", DC + "description"))
    whole = _html(_child(entry, _CONTENT, "content"))
    pages = [read_fragment(html, base or content.url, limits=content.limits) for html in (summary, whole) if html]
    if len(pages) == 2 and pages[1].text.startswith(pages[0].text[:-20] or pages[0].text):
        del pages[0]  # the summary is only the start of the text, perhaps with "[…]" after it
    for page in pages:
        writer.include(page)


def _links(entry: Element) -> list[tuple[str, bool]]:
    """Each link, and whether it leads to the entry's own page."""
    links = []
    for child in entry:
        name, rel = xml.local_name(child.tag), child.get("rel", "alternate")
        if name == "link" and rel in ("alternate", "related", "via", "enclosure"):
            links.append((child.get("href") or xml.text(child), rel == "alternate"))
        elif name == "enclosure":
            links.append((child.get("url", ""), False))
    guid = _child(entry, "guid")
    if not any(is_own_page for _, is_own_page in links) and guid is not None and guid.get("isPermaLink") != "false":
        links.append((xml.text(guid) if xml.text(guid).startswith("http") else "", True))
    return [link for link in links if link[0]]


def _authors(channel: Element) -> list[str]:
    names = []
    for author in [*channel.iterfind("{*}author"), *channel.iterfind(DC + "creator")] or channel.findall(
        "managingEditor"
    ):
        name = xml.text(next(author.iterfind("{*}name"), author))
        names.append(named[1] if (named := _ADDRESS_AND_NAME.fullmatch(name)) else name)
    return names


def _child(parent: Element, *names: str) -> Element | None:
    """The child with the first of the names that has text. A bare name is in the parent's own namespace."""
    namespace = parent.tag.removesuffix(xml.local_name(parent.tag))
    children = (parent.find(name if name.startswith("{") else namespace + name) for name in names)
    return next((child for child in children if xml.text(child)), None)


def _html(element: Element | None) -> str:
    """An element's content as HTML, which RSS always holds and Atom holds only where its `type` says so."""
    if element is None:
        return ""
    if len(element):
        for inner in element.iterfind(".//*"):
            inner.tag = xml.local_name(inner.tag)
        return escape(element.text or "") + "".join(tostring(child, "unicode", method="html") for child in element)
    is_plain = element.tag.startswith(_ATOM) and "html" not in element.get("type", "")
    return escape(xml.text(element)) if is_plain else xml.text(element)


def _plain(element: Element | None) -> str:
    return unescape(re.sub(r"</?[a-zA-Z][^<>]*+>", "", _html(element)))
