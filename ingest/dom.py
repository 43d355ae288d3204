"""Parses HTML into a tree, and is the only module through which turbohtml's nodes come."""

import re
from urllib.parse import quote

import turbohtml
from turbohtml import Document as Tree
from turbohtml import Element, Node, Text

from ingest.limits import Limits
from ingest.urls import canonical

__all__ = ["Element", "Node", "Text", "Tree", "base_url", "check_depth", "parse", "with_end_tags"]

_DEEPEST = 512
_XHTML = r"(?s).{0,3}<\?xml|.{0,300}?<html[^<>]{0,200}xmlns=.http://www.w3.org/1999/xhtml"
_EMPTY_TAG = r"<(title|script|style|textarea|iframe|a%s)((?:\s+[\w:-]+\s*=\s*(?:\"[^\"<]*\"|'[^'<]*'))*+)\s*/>"
_QUERY = re.compile(r"(?i)\s*+(?:https?:|(?![a-z][\w+.-]*:))[^?#]*+\?([^#]*)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
# Where Python has another name for an encoding of the Encoding Standard, or means a smaller one by its name.
_CODECS = {
    "Big5": "big5hkscs",
    "EUC-KR": "cp949",
    "ISO-8859-8-I": "iso8859-8",
    "Shift_JIS": "cp932",
    "replacement": "utf-8",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac-cyrillic",
    "x-user-defined": "cp1252",
}
_FORMATTING = frozenset({"b", "big", "center", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"})


def parse(data: bytes | str, charset: str | None = None) -> Tree:
    """The tree that a browser with scripts off would build, given the charset that the server named.

    As in a browser, elements below the 512th level become siblings, and a charset that does not exist is ignored.
    """
    try:
        tree = turbohtml.parse(
            with_end_tags(data) if _is_xhtml(data) else data,
            encoding=charset or None,
            detect_encoding=True,
            positions=False,
            allow_declarative_shadow_roots=False,
        )
    except (LookupError, ValueError):
        if not charset:
            raise
        return parse(data)
    if isinstance(data, bytes) and tree.encoding and not tree.encoding.startswith("UTF-"):
        _encode_queries(tree, tree.encoding)
    if tree.select_one("template") is None:  # one tag is looked up in an index, where `iter_elements` walks the tree
        return tree
    for template in reversed(list(tree.iter_elements("template"))):
        # A template is a pattern for scripts to fill in, unless it declares a shadow tree, which is shown.
        if template.attr("shadowrootmode") and len(template):
            template.insert_before(*template[0].children)
        template.extract()
    return tree


def _encode_queries(tree: Tree, encoding: str) -> None:
    """Percent-encodes queries in the page's encoding, as in https://url.spec.whatwg.org/#query-state."""

    def escaped(text: re.Match[str]) -> str:
        return quote(text[0].encode(_CODECS.get(encoding, encoding), "xmlcharrefreplace"), safe="")

    for name in ("href", "src", "data-src"):
        for element in tree.select(f'[{name}*="?"]'):
            url = element.attr(name) or ""
            if not url.isascii() and (query := _QUERY.match(url)):
                element.attrs[name] = url[: query.start(1)] + _NOT_ASCII.sub(escaped, query[1]) + url[query.end(1) :]


def _is_xhtml(data: bytes | str) -> bool:
    return bool(re.match(_XHTML, data) if isinstance(data, str) else re.match(_XHTML.encode(), data))


def with_end_tags(data: bytes | str, *more: str) -> bytes | str:
    """XHTML with an end tag for each `<script/>`, `<title/>` and the like, and for the elements named in `more`."""
    empty_tag = _EMPTY_TAG % "".join(f"|{tag}" for tag in more)
    if isinstance(data, str):
        return re.sub(empty_tag, r"<\1\2></\1>", data)
    return re.sub(empty_tag.encode(), rb"<\1\2></\1>", data)


def check_depth(tree: Tree, limits: Limits) -> None:
    """Raises `DocumentError` if elements are nested beyond the limit.

    Old pages open `<font>` on every line and never close it. That is a fault to mend, and is let pass.
    """
    deep = tree.xpath_one("/*" * (limits.nesting + 1)) if limits.nesting <= _DEEPEST else None
    if isinstance(deep, Element):
        unclosed = sum(isinstance(outer, Element) and outer.tag in _FORMATTING for outer in deep.ancestors)
        if 2 * unclosed < limits.nesting:
            limits.check_depth(limits.nesting + 1)


def base_url(tree: Tree, url: str) -> str:
    """What the page's relative URLs are resolved against."""
    element = tree.select_one("base[href]")
    base = canonical(element.attr("href") or "", url) if element is not None else None
    return base if base and canonical(".", base) else url
