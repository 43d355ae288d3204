import pytest

from ingest.html.names import names


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("By Ana Reis and Rui Sá", ["Ana Reis", "Rui Sá"]),
        ("Von Eva Roth, Jan Berg und Tim Hahn", ["Eva Roth", "Jan Berg", "Tim Hahn"]),
        ("Reis, Ana; Sá, Rui", ["Reis, Ana", "Sá, Rui"]),
        ("Ana Reis, Lisbon", ["Ana Reis"]),
        ("Ana Brito e Cunha", ["Ana Brito e Cunha"]),
        ("ana@example.org (Ana Reis)", ["Ana Reis"]),
        ("Ana Reis (Porto) <ana@example.org>", ["Ana Reis"]),
        ("https://social.example/ana", []),
        ("Administrator", []),
        ("", []),
        ("Username", []),
        ("Ana Reis, March 25, 2019", ["Ana Reis"]),
        ("Ana Reis on Monday, 25 March 2019", ["Ana Reis"]),
        ("Ana Reis, Senior Editor, Douro Courier", ["Ana Reis"]),
        ("Ana Reis Political Correspondent", ["Ana Reis"]),
        ("Ana Reis, Head of Sales and Public Relations", ["Ana Reis"]),
        ("Ana Reis, Editor and Rui Sá, Staff Writer", ["Ana Reis", "Rui Sá"]),
        ("Ana Reis, Editor, Rui Sá, Reporter", ["Ana Reis", "Rui Sá"]),
        ("Ana Reis,Rui Sá & Eva Roth", ["Ana Reis", "Rui Sá", "Eva Roth"]),
        ("Ana Reis | Rui Sá", ["Ana Reis", "Rui Sá"]),
        ("山田太郎、鈴木花子", ["山田太郎", "鈴木花子"]),
        ("Ana Reis og Rui Sá", ["Ana Reis", "Rui Sá"]),
        ("Theresa May", ["Theresa May"]),
        ("Bessie Head", ["Bessie Head"]),
    ],
)
def test_names(byline, expected):
    assert names(byline) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "<meta name=Author content='Ana Reis'>",
        "<meta name=DC.Author content='Ana Reis'>",
        "<meta name=dcterms:creator content='Ana Reis'>",
        """<script type=application/ld+json>{"@graph": [{"@type": "Article", "author": {"@id": "#a"}},
        {"@type": "Person", "@id": "#a", "name": "Ana Reis"}]}</script>""",
        "<p class=byline>Posted on 2 May by <a rel=author href=/ana>Ana Reis</a></p>",
        "<span itemprop=author>Ana Reis</span>",
        "<p>Por Ana Reis | 14 de setembro de 2026</p>",
        "<meta name=author content=Example><p class=author>Ana Reis</p>",
        "<meta name=author content=admin><p class=author>Ana Reis</p>",
        "<meta name=author content='Example - Ana Reis'>",
        "<meta name=author content='Agency feed'><p class=byline>By Ana Reis</p>",
        "<meta name=author content=Ana><p>By Ana Reis</p>",
        "<meta name=author content='Rui Sá'><p>By Ana Reis</p>",
        '<script type=application/ld+json>{"@type": "Article", "author": {"givenName": "Ana", "familyName": "Reis"}}'
        "</script>",
        "<div class=byline>By <b>Ana Reis</b><br>May 2, 2026</div>",
        "<div class=byline>Ana Reis May 2, 2026</div>",
        "<div itemprop=author><span itemprop=name>Ana Reis</span> <small>Wine and travel</small></div>",
        "<div class=author><div>Ana Reis</div><div>Wine and travel</div></div>",
        "<div>Written by</div><div>Ana Reis</div>",
        "<p>By <a href=/ana>Ana Reis</a> Print Edition</p>",
        "<div class=nav-user><span class=username>rui77</span></div><p class=byline>Ana Reis</p>",
        "<p>Photo by <a rel=author href=/rui>Rui Sá</a></p><p class=byline>Ana Reis</p>",
    ],
)
def test_where_an_author_is_found(read, body, markup):
    assert read(f"<h1>Harvest</h1>{markup}{body}").authors == ("Ana Reis",)


def test_each_author_is_a_value(read, body):
    linked = "<a class=author href=/a>Ana Reis</a> and <a class=author href=/r>Rui Sá</a>"
    tagged = "<meta name=citation_author content='Ana Reis'><meta name=citation_author content='Rui Sá'>"
    partly = "<meta name=dc.creator content='Ana Reis'><meta name=author content='Ana Reis, Rui Sá'>"
    for markup in (linked, tagged, partly):
        assert read(f"<h1>Harvest</h1>{markup}{body}").authors == ("Ana Reis", "Rui Sá")


@pytest.mark.parametrize(
    "markup",
    ["<ol class=comments><li><b class=author>Rui Sá</b></ol>", "<p>By Monday the grapes will all be in.</p>"],
)
def test_what_is_no_byline(read, body, markup):
    assert read(f"<h1>Harvest</h1>{markup}{body}").authors == ()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("By Marine le Pen", "Marine le Pen"),
        ("Por Nawal el Saadawi el 3 de mayo", "Nawal el Saadawi"),
        ("Par Ana Reis le Lundi 4 mai", "Ana Reis"),
        ("By Ana Reis in Lisbon", "Ana Reis"),
        ("By Łukasz Nowak", "Łukasz Nowak"),
    ],
)
def test_where_a_name_starts_and_ends(read, body, line, name):
    assert read(f"<h1>Harvest</h1><p>{line}</p>{body}").authors == (name,)
