"""Reads an HTML page: its text and markup, links, metadata and claims."""

from collections.abc import Mapping

from ingest.document import Document
from ingest.html import declared, links
from ingest.html.authors import find_authors
from ingest.html.issued import find_issued
from ingest.html.layout import lay_out
from ingest.html.main_text import is_discussion, main_blocks
from ingest.html.meta import read_meta
from ingest.html.page import Page
from ingest.html.titles import find_headline
from ingest.html.tree import base_url, check_depth, parse
from ingest.limits import Limits

__all__ = ["read_html"]


def read_html(
    data: bytes | str, url: str, *, charset: str | None, limits: Limits, headers: Mapping[str, str] | None = None
) -> Document:
    """All that a page holds. `url` is canonical, and `headers` are those of the HTTP response, by lower-case name.

    Raises `DocumentError` for a page that is nested beyond the limit. Any other fault is mended as a browser would.
    """
    from ingest import claims  # which itself imports this package's `tree`

    headers = headers or {}
    tree = parse(data, charset)
    check_depth(tree, limits)
    base = base_url(tree, url)
    claimed = claims.extract(tree, url, limits.nesting)
    meta = read_meta(tree, url, headers, claimed.objects)
    layout = lay_out(tree)
    headline = find_headline(layout, meta)
    page = Page(tree, layout, headline.box, main_blocks(layout, headline.box, is_discussion(tree, meta, url)))
    markup = layout.markup((block.start, block.end) for block in page.main)
    language = declared.language(tree, meta)
    tag = (language or "").lower().replace("_", "-")
    return Document(
        text=layout.text,
        main_text="\n".join([layout.text[start:end] for start, end in markup.main]) or None,
        markup=markup,
        title=headline.text,
        authors=find_authors(page, meta),
        issued=find_issued(page, meta, url, tag),
        description=meta.first("description"),
        keywords=declared.keywords(meta),
        declared_language=language,
        declared_places=declared.places(tree, meta),
        properties=tuple(dict.fromkeys(declared.properties(tree, meta, headers, url, base, tag))),
        links=(
            *links.hyperlinks(tree, url, base, layout, markup.main),
            *links.refreshes(meta.spelt(["refresh"]), base),
        ),
        images=links.images(tree, base),
        scripts=links.scripts(tree, base),
        style_sheets=links.style_sheets(tree, base),
        embeds=links.embeds(tree, base),
        claims=claimed.triples,
        problems=claimed.problems,
    )
