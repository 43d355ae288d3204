import pytest

from ingest.html.authors import names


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
    ],
)
def test_where_an_author_is_found(read, body, markup):
    assert read(f"<h1>Harvest</h1>{markup}{body}").authors == ("Ana Reis",)


def test_each_author_is_a_value(read, body):
    linked = "<a class=author href=/a>Ana Reis</a> and <a class=author href=/r>Rui Sá</a>"
    tagged = "<meta name=citation_author content='Ana Reis'><meta name=citation_author content='Rui Sá'>"
    for markup in (linked, tagged):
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
