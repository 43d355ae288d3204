"""The media type of text: markup by its root element, RDF by a trial parse, the rest by header or name."""

import re
from contextlib import suppress

from pyoxigraph import DefaultGraph, RdfFormat, parse

from ingest.media_types import MAIL, MHTML, RDF_TEXT

_PROLOG = re.compile(r"(?:[\s\0\ufeff]++|<!--.*?-->|<\?.*?>|<!DOCTYPE(?:[^>\[]|\[.*?\](?=\s*>))*+>)*+", re.I | re.S)
_ROOT = re.compile(r"<(?:[\w.-]+:)?([^\W\d][\w.-]*+)(?=[\s/>])")
_ROOTS = {
    "html": "text/html",
    "rss": "application/rss+xml",
    "feed": "application/atom+xml",
    "rdf": "application/rdf+xml",
    "svg": "image/svg+xml",
    "kml": "application/vnd.google-earth.kml+xml",
}
_ELEMENTS = (
    "a|article|aside|b|base|blockquote|body|br|center|div|em|font|footer|form|frameset|h[1-6]|head|header|hr|html|i|"
    "iframe|img|li|link|main|meta|nav|ol|p|pre|script|section|span|strong|style|table|td|title|tr|u|ul"
)
_HTML_TAG = re.compile(rf"<(?:{_ELEMENTS})[\s/>]", re.IGNORECASE)
_HTML_END_TAG = re.compile(rf"</(?:{_ELEMENTS})>", re.IGNORECASE)
_HTML_DOCTYPE = re.compile(r"<!DOCTYPE\s+html", re.IGNORECASE)
_ANY_MARKUP = re.compile(r"<[a-zA-Z][\w:-]*+[\s/>]|<!--|&#?\w++;")
_RSS_1 = re.compile(r"<(?:\w+:)?channel[\s>]")
_RSS_1_NAMESPACES = ("purl.org/rss/1.0/", "netscape.com/rdf/simple/")
_JSON = re.compile(r'\s*+(?:\[\s*+)*+(?:\{\s*+(?:"[^"\n]*+"\s*+:|\}\s*+[,\]]|\}\s*+\Z))|\s*+\[\s*+"[^"\n]*+"\s*+[,\]]')
_JSON_LD = re.compile(r'"@(?:context|graph|id)"\s*:')
_TURTLE = re.compile(r"(?:\s++|#[^\n]*+)*+(@prefix\s|@base\s|(?i:prefix|base)\s|<[^\s<>]*+>\s*+[<a{]|_:)")
_FIELDS = re.compile(r"\s*+(?:From [^\n]*+\n)?((?:[\w.-]++:[^\n]*+(?:\n[ \t][^\n]*+)*+(?:\n|\Z))++)")
_FIELD_NAME = re.compile(r"^[\w.-]++(?=:)", re.MULTILINE)
# A memo may start with From, To and Subject, but only programs write these.
_MAIL_FIELDS = {"mime-version", "message-id", "received", "return-path", "delivered-to", "content-type"}
_RELATED = re.compile(r"^content-type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)
# Text with no signature, whose kind only a header or a name can tell.
_SUBTYPES = (
    *RDF_TEXT,
    *("text/css", "text/javascript", "text/csv", "text/tab-separated-values", "text/markdown", "text/vtt"),
    *("application/json", "application/ld+json"),
)


def media_type(head: str, hints: list[str]) -> str:
    """The type of a text that starts with `head`. The hints are the types that its header and its name give."""
    subtype = next((hint for hint in hints if hint in _SUBTYPES), None)
    if found := _markup_type(head, hints, subtype) or _rdf_type(head, subtype):
        return found
    if _JSON.match(head) and subtype != "text/javascript":
        return (
            "application/ld+json" if subtype == "application/ld+json" or _JSON_LD.search(head) else "application/json"
        )
    if subtype:
        return subtype
    if hints[:1] == ["text/plain"]:
        return "text/plain"
    is_html = (
        _ANY_MARKUP.search(head) if "text/html" in hints else _HTML_TAG.search(head) and _HTML_END_TAG.search(head)
    )
    return "text/html" if is_html else "text/plain"


def message_type(head: str, hints: list[str]) -> str | None:
    """The type of a text that starts with the header of a mail message or a saved page."""
    header = _FIELDS.match(head)
    names = {name.lower() for name in _FIELD_NAME.findall(header[1])} if header else set()
    is_named = MAIL in hints or MHTML in hints
    # Old servers left the fields of HTTP in front of a page.
    is_addressed = names & {"from", "received"} or (
        "mime-version" in names and "text/html" not in hints and "server" not in names
    )
    if not header or not (is_named or (names & _MAIL_FIELDS and len(names) > 1 and is_addressed)):
        return None
    is_saved = "snapshot-content-location" in names or "content-location" in names or _RELATED.search(header[1])
    is_sent = names & {"to", "received", "message-id"} or MAIL in hints
    return MHTML if MHTML in hints or (is_saved and not is_sent) else MAIL


def _markup_type(head: str, hints: list[str], subtype: str | None) -> str | None:
    prolog = _PROLOG.match(head)
    start = prolog.end() if prolog else 0
    root = _ROOT.match(head, start)
    name = root[1].lower() if root else None
    if name == "html" or _HTML_DOCTYPE.search(head, 0, start):
        return "text/html"
    if name == "rdf" and _RSS_1.search(head) and any(namespace in head for namespace in _RSS_1_NAMESPACES):
        return "application/rss+xml"
    if name in _ROOTS:
        return _ROOTS[name]
    if "<?xml" in head[:start]:
        return "text/html" if "text/html" in hints and _HTML_TAG.match(head, start) else "application/xml"
    if root is None or subtype:
        return None
    if "application/xml" in hints:
        return "application/xml"
    if "text/html" in hints or _HTML_TAG.match(head, start):
        return "text/html"
    if f"</{root[0][1:]}>" in head or "xmlns" in head:
        return "text/html" if _HTML_TAG.search(head) and "xmlns" not in head else "application/xml"
    return None


def _rdf_type(head: str, subtype: str | None) -> str | None:
    start = _TURTLE.match(head)
    if start is None or subtype == "text/n3":
        return None
    for syntaxes in ((RdfFormat.N_QUADS, RdfFormat.N_TRIPLES), (RdfFormat.TRIG, RdfFormat.TURTLE)):
        graphs = []
        with suppress(SyntaxError):  # the head ends in the middle of a statement
            for quad in parse(head, syntaxes[0], base_iri="http://example.org/"):
                graphs.append(quad.graph_name)
        if any(not isinstance(graph, DefaultGraph) for graph in graphs):
            return subtype if subtype == "application/trig" else syntaxes[0].media_type
        if graphs:
            return subtype if subtype in RDF_TEXT else syntaxes[1].media_type
    return "text/turtle" if start[1].startswith("@") and subtype is None else None
