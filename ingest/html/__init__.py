"""Reads an HTML page: its text and markup, links, metadata and claims."""

from collections.abc import Mapping
from datetime import datetime

from ingest import claims
from ingest.document import Document
from ingest.dom import Tree, base_url, check_depth, parse
from ingest.html import declared, links
from ingest.html.authors import find_authors
from ingest.html.byline_area import BylineArea
from ingest.html.issued import date_language, find_issued, find_issued_by
from ingest.html.layout import Layout, lay_out
from ingest.html.main_text import main_blocks
from ingest.html.meta import Meta, read_meta
from ingest.html.titles import Headline, find_headline
from ingest.issue_dates import DATE_AFTER_CAPTURE, is_after_capture
from ingest.limits import Limits

__all__ = ["read_fragment", "read_html", "survey"]


def read_html(
    data: bytes | str,
    url: str,
    *,
    charset: str | None,
    limits: Limits,
    headers: Mapping[str, str] | None = None,
    captured: datetime | None = None,
) -> Document:
    """Reads all that a page holds, given its canonical URL and its HTTP headers by lower-case name.

    Raises `DocumentError` for a page that is nested beyond the limit. Any other fault is mended as a browser would.
    """
    headers = headers or {}
    tree = parse(data, charset)
    check_depth(tree, limits)
    base = base_url(tree, url)
    claimed, meta, layout, headline = survey(tree, url, headers, limits)
    area = BylineArea(tree, layout, headline.box, main_blocks(tree, layout, headline.box, meta, url))
    markup = layout.markup((block.start, block.end) for block in area.main)
    language = declared.language(tree, meta)
    tag = date_language(language, meta, layout.text)
    issued, problems = find_issued(area, meta, url, tag), claimed.problems
    if issued and captured and is_after_capture(issued, captured):
        issued, problems = find_issued_by(captured, issued, area, meta, url, tag), (*problems, DATE_AFTER_CAPTURE)
    return Document(
        text=layout.text,
        main_text="\n".join([layout.text[start:end] for start, end in markup.main]) or None,
        markup=markup,
        title=headline.text,
        authors=find_authors(area, meta),
        issued=issued,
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
        problems=problems,
    )


def read_fragment(data: bytes | str, url: str, *, limits: Limits) -> Document:
    """Reads only the text, markup, links and images of HTML within another document, such as a feed's entry."""
    tree = parse(data)
    check_depth(tree, limits)
    base, layout = base_url(tree, url), lay_out(tree)
    return Document(
        text=layout.text,
        markup=layout.markup(()),
        links=tuple(links.hyperlinks(tree, url, base, layout, ())),
        images=links.images(tree, base),
    )


def survey(
    tree: Tree, url: str, headers: Mapping[str, str], limits: Limits
) -> tuple[claims.Claims, Meta, Layout, Headline]:
    """Reads what the search for a page's main text starts from."""
    claimed = claims.extract(tree, url, limits.nesting)
    meta = read_meta(tree, url, headers, claimed.objects)
    layout = lay_out(tree)
    return claimed, meta, layout, find_headline(layout, meta, url)
