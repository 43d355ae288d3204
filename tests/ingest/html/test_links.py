import pytest

from ingest.document import Image, Link


def test_links_are_canonical_and_have_their_text(read):
    document = read(
        """<base href="/wine/"><p>See <a href="HTTP://Example.COM:80/a/../porto#top" rel="UGC nofollow">old
        <b>Porto</b></a>, <a href=" red wine.html "><img src=r.png alt="Red"></a> and <a href=mailto:a@b.pt>us</a>,
        which is where the rest of this sentence goes on for a while.<map><area href=/map alt=Map></map>"""
    )
    assert document.links == (
        Link("http://example.com/porto", "old Porto", rel="nofollow ugc"),
        Link("https://example.org/wine/red%20wine.html", "Red"),
        Link("mailto:a@b.pt", "us"),
        Link("https://example.org/map", "Map", position="area@href", in_main=False),
    )


@pytest.mark.parametrize("href", ["", "#top", " JavaScript:go()", "data:,x", "http://[", "urn:webcat:graph:parser"])
def test_what_leads_nowhere_is_no_link(read, href):
    assert read(f'<a href="{href}">x</a>').links == ()


def test_menus_hidden_or_not_are_outside_the_main_content(read, body):
    page = f"<nav><a href=/a>A</a></nav><ul hidden><li><a href=/b>B</a></ul><article>{body}<p>More on <a href=/c>C</a>."
    assert [(link.text, link.in_main) for link in read(page).links] == [("A", False), ("B", False), ("C", True)]


def test_frames_are_links(read):
    links = read("<frameset><frame src=menu.html><frame src=main.html></frameset>").links
    assert [(link.target[-9:], link.position) for link in links] == [
        ("menu.html", "frame@src"),
        ("main.html", "frame@src"),
    ]


@pytest.mark.parametrize(
    ("content", "paths"),
    [("0; URL=/new", ["/new"]), ("5,url='/new'", ["/new"]), ("0;/d'or", ["/d'or"]), ("300", []), ("5; url=", [])],
)
def test_a_refresh_is_a_link(read, content, paths):
    links = read(f'<meta http-equiv=Refresh content="{content}">').links
    assert [link.target for link in links] == ["https://example.org" + path for path in paths]


def test_images_and_other_resources(read):
    document = read(
        """<link rel=Stylesheet href=/a.css><script src=//cdn.example.net/a.js></script><script>inline()</script>
        <img src=/a.png alt=" A  vine"><img src=/a.png alt="A vine"><img src="data:image/gif,x" data-src=/late.jpg>
        <iframe src=/frame></iframe><video><source src=/a.mp4></video><template><img src={{url}}></template>"""
    )
    assert document.images == (Image("https://example.org/a.png", "A vine"), Image("https://example.org/late.jpg"))
    assert document.style_sheets == ("https://example.org/a.css",)
    assert document.scripts == ("https://cdn.example.net/a.js",)
    assert document.embeds == ("https://example.org/frame", "https://example.org/a.mp4")


def test_links_and_images_that_add_nothing_are_left_out(read):
    document = read(
        """<nav><a href=/a><img src=/a.png></a><a href=/a rel="noopener NoReferrer">A</a><a href=/b></a>
        <a href=/news/douro#comments>Comments</a><img src=/a.png alt=Vine><img src=/count.gif width=1 height=1>
        <img src=/blank.gif data-src=/late.jpg width=1 height=1></nav>"""
    )
    assert [(link.target[-2:], link.text, link.rel) for link in document.links] == [("/a", "A", ""), ("/b", "", "")]
    assert document.images == (Image("https://example.org/a.png", "Vine"), Image("https://example.org/late.jpg"))
