import pytest

from ingest.html.layout import Layout
from ingest.html.titles import is_placeholder

HEADLINE = "Harvest in the Douro"


@pytest.mark.parametrize(
    "page",
    [
        "<title>Harvest in the Douro</title>",
        "<title>Harvest in the Douro | Wine | The Courier</title>",
        "<title>Harvest in the Douro – The Courier</title><h1>The Courier</h1>",
        "<title>Example.org: Harvest in the Douro</title>",
        "<title>Harvest in the Douro - The Courier</title><h1>The Courier</h1><h2>Harvest in the Douro</h2>",
        "<title>The Courier » Harvest in the Douro</title><meta property=og:site_name content='The Courier'>",
        "<title>Douro harvest: all you need to know</title><h1>Menu</h1><h1>Harvest in the Douro</h1>",
        "<title>Harvest in the Douro</title><h1><a href=/>Douro Courier</a></h1>",
        "<title>Harvest in the Douro</title><h1><span>Wine</span> <span>Harvest in the Douro</span></h1>",
        "<title>Untitled Document</title><h1>Harvest in the Douro</h1>",
        "<title>Example</title><h1>Harvest in the Douro<a href=#h>¶</a></h1>",
        "<title>Blogs | Example</title><h1>Blogs</h1><h2 property=dc:title>Harvest in the Douro</h2>",
        "<title>Harvest in the Douro — wine notes</title><h1><a href=index.html>wine notes</a></h1>"
        "<h1>Harvest in the Douro</h1>",
        "<title>Douro harvest</title><h1><span class=kicker>Wine</span> Harvest in the Douro</h1>",
        "<title>Harvest in the Douro</title><h1>Harvest in the Douro<br>An early year</h1>",
        "<title>Home</title><h1>Har&shy;vest in the Douro</h1>",
        "<title>Wine</title><meta name=DC.Title content='Harvest in the Douro'>",
        '<script type=application/ld+json>{"@type": "NewsArticle", "headline": "Harvest in the Douro"}</script>',
    ],
)
def test_the_headline(read, page):
    assert read(page).title == HEADLINE


@pytest.mark.parametrize(
    "title",
    ["Porto - Lisbon in three hours", "Example", "Pasta", "Book 1", "Node.js", "How to write index.html by hand"],
)
def test_a_title_is_otherwise_left_whole(read, title):
    assert read(f"<title>{title}</title>").title == title


@pytest.mark.parametrize(
    "title",
    [
        "Untitled Document",
        "untitled-1",
        "New Page 2",
        "Documento sem título",
        "Unbenanntes Dokument",
        "Slide 1",
        "Pasta1",
        "--",
        "Microsoft Word - my final draft.doc",
        "report.docx",
        "(no title)",
    ],
)
def test_a_placeholder_is_no_title(read, title):
    assert is_placeholder(title)
    assert read(f"<title>{title}</title><p>Some text.").title is None


@pytest.mark.parametrize("title", ["1984", "Untitled: a memoir", "The title of the book"])
def test_what_only_looks_like_a_placeholder(title):
    assert not is_placeholder(title)


def test_the_whole_page_is_not_read_for_each_of_its_lines(read, monkeypatch):
    sizes, text_of = [], Layout.text_of
    monkeypatch.setattr(Layout, "text_of", lambda self, box: sizes.append(box.end - box.start) or text_of(self, box))
    page = "<title>Parish records of Avila</title>" + "Entry number 0001 of list<br><br>" * 50
    assert read(page).title == "Parish records of Avila"
    assert sum(sizes) < len(page)


def test_the_url_names_the_heading_where_the_title_is_a_slogan(read):
    page = "<title>All that is fit to drink</title><h2>Menu</h2><h2>Harvest in the Douro</h2>"
    assert read(page, "https://example.org/12/harvest_in_the_douro/").title == HEADLINE
