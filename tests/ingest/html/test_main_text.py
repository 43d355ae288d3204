import sys

import pytest

from ingest.html import main_text
from ingest.html.main_text.__main__ import main as explain

MENU = "<ul>" + "".join(f"<li><a href=/{n}>Section number {n}</a>" for n in range(12)) + "</ul>"
COMMENT = "<p>I was there last autumn and I must say that I cannot agree with a single word of this article.</p>"


@pytest.mark.parametrize(
    "page",
    [
        "<nav>Home</nav><article>{body}</article><footer>Printed on recycled electrons</footer>",
        "<div>{menu}</div><div>{body}</div><div>{menu}</div>",
        "<table><tr><td>{menu}<td>{body}</table>",
        "<div class=entry-content>{body}</div><div id=comments>{comments}</div>",
        "<div class='page-sidebar-left'><div>{body}</div></div>",
        "<div class='post tag-social'>{body}<div class=shareButtons>Tell all of your friends</div></div>",
        "<div>{body}<p>Read more: the ten best cellars</p><h3>Our other stories</h3>{menu}</div>",
        "<div>{body}<figure><img src=a.png><figcaption>A vine in autumn</figcaption></figure></div>",
        "<div>{body}<div class=gallery><div><img><p>Pickers carry the last baskets down to the road.</div></div></div>",
        "<div>{body}<div class=video-player><p>Play<p>Your browser cannot show this video.</div></div>",
        "<div>{body}<div class=related><h3><a href=/a>Ten cellars</a></h3><p>Our guide to the best.</div></div>",
        "<div>{body}<h3>Ähnliche Beiträge</h3><p>Ein ganz anderes Thema.</p></div>",
    ],
)
def test_the_story_is_told_from_its_surroundings(read, story, body, page):
    document = read(page.format(body=body, menu=MENU, comments=COMMENT * 6))
    assert document.main_text == "\n".join(story)
    assert [document.text[start:end] for start, end in document.markup.main] == [document.main_text]


def test_a_short_page_keeps_all_of_its_paragraphs(read, story):
    page = f"<title>Harvest</title><nav>{MENU}</nav><h1>Harvest</h1><p>{story[0]}<p>It rained.<footer>Imprint</footer>"
    assert read(page).main_text == f"Harvest\n{story[0]}\nIt rained."


def test_the_summary_above_the_body_belongs_to_it(read, story, body):
    lead = "A dry summer has brought the earliest harvest that anyone in the valley can remember, and the smallest."
    page = f"<header><h1>Harvest</h1><p>{lead}</p><p>5 min</p></header><div itemprop=articleBody>{body}</div>"
    assert read(page).main_text.removeprefix("Harvest\n") == "\n".join([lead, *story])


def test_of_several_stories_the_one_under_the_headline_is_taken(read, story, body):
    others = "".join(f"<article><div class=post-body>{COMMENT * 4}</div></article>{MENU * 4}" for _ in range(2))
    page = f"<article><h1>Harvest</h1><div class=post-body>{body}</div></article>{MENU * 8}{others}"
    assert read(page).main_text.removeprefix("Harvest\n") == "\n".join(story)


def test_replies_are_content_in_a_forum_only(read, body):
    page = f"<h1>Harvest</h1><div>{body}</div><div class=comment>{COMMENT}</div>"
    assert "cannot agree" in read(page, "https://example.org/forum/12").main_text
    assert "cannot agree" not in read(page).main_text


def test_a_catalogue_is_its_list(read):
    items = "".join(f"<li><a href=/{n}>Tawny port, aged {n} years</a>" for n in range(50))
    main = read(f"<nav>{MENU}</nav><main><h1>Ports</h1><p>All that we sell.<ul>{items}</ul></main>").main_text
    assert "aged 49 years" in main
    assert "Section" not in main


@pytest.mark.parametrize(
    ("part", "lines"),
    [
        (
            "<p>Maps of the estates:<ul><li><a href=/a>Vale</a><li><a href=/b>Monte Alto</a></ul>",
            ["Vale", "Monte Alto"],
        ),
        ("<table class=infobox><tr><th>River<td><a href=/d>Douro</a><tr><th>Area<td>250</table>", ["Douro", "250"]),
        ("<h2><a href=/2>The second story</a></h2>", ["The second story"]),
    ],
)
def test_lists_and_tables_within_a_story_belong_to_it(read, body, part, lines):
    page = f"<nav>{MENU}</nav><article><h1>Harvest</h1>{body}{part}{body.replace('e ', 'a ')}</article>"
    assert set(lines) <= set(read(page).main_text.splitlines())


def test_a_refrain_is_kept_each_time(read, story):
    refrain = "And the river runs down to the sea, and the boats go with it, as they have done for three hundred years."
    verses = "".join(f"<p>{verse}<p>{refrain}" for verse in story)
    assert read(f"<nav>{MENU}</nav><article><h1>Harvest</h1>{verses}</article>").main_text.count(refrain) == 3


def test_a_page_that_is_too_long_to_score_loses_only_its_menus(read, body, monkeypatch):
    monkeypatch.setattr(main_text, "_MOST_BLOCKS", 3)
    assert read(f"<nav>{MENU}</nav>{body}<p>Read more").main_text.splitlines()[3:] == ["Read more"]


def test_the_verdicts_have_reasons(tmp_path, monkeypatch, capsys, body):
    (tmp_path / "page.html").write_text(f"<div>{MENU}</div><div>{body}</div>")
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path / "page.html"), "https://example.org/"])
    explain()
    lines = capsys.readouterr().out.splitlines()
    assert [line[:4] for line in lines[::4]] == ["drop"] * 12 + ["keep"] * 3
    assert all(line[10:].rpartition(": ")[0] in main_text.model().features for line in lines[1::4])
