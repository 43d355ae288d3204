from hypothesis import given
from hypothesis import strategies as st

from ingest.crawl import links
from ingest.http_fields import combined
from ingest.limits import Limits

BASE = "https://example.org/d/"


def found(leads):
    return {lead.url.removeprefix(BASE): lead.position for lead in leads}


def test_links_come_from_every_position():
    html = b"""<base href="/d/"><meta http-equiv="Refresh" content="5; url=moved">
        <link rel="Shortcut Icon" href="icon"><link rel="preconnect" href="//cdn.example.org">
        <a href="a#part"></a><a href="#top"></a><a href="javascript:go()"></a><map><area href="area"></map>
        <img src="img" srcset="w,1 1x,two 2x, bare,  last"><picture><source srcset="wide 800w"></picture>
        <object data="object"><param name="movie" value="param"><param name="quality" value="high"></object>
        <embed src="embed"><video src="video" poster="poster"><source src="source"><track src="track"></video>
        <audio src="audio"></audio><iframe src="iframe"></iframe><script src="script"></script>"""
    assert found(links.read_page(html, None, "https://example.org/", "bot").leads) == {
        **{tag: f"{tag}@src" for tag in ("img", "embed", "video", "source", "track", "audio", "iframe", "script")},
        **dict.fromkeys(("w,1", "two", "bare", "last"), "img@srcset"),
        **{"a": "a@href", "area": "area@href", "wide": "source@srcset", "poster": "video@poster"},
        **{"object": "object@data", "param": "param@value", "icon": "link[rel=shortcut icon]@href"},
        "moved": "meta[http-equiv=refresh]@content",
    }


def test_feeds_and_sitemaps_as_they_are_found():
    rss = b"""\n<?xml version="1.0"?><rss><channel><title>A &nbsp;& B</title><item><link> post?a=1&b=2 </link>
        <description><![CDATA[<img src="photo">]]></description></item><item><link>cut"""
    atom = b'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="enclosure" href="talk"/></entry></feed>'
    sitemap = b'<urlset xmlns:i="urn:i"><url><loc>page</loc><i:image><i:loc>shot</i:loc></i:image></url></urlset>'
    assert found(links.xml_leads(rss, BASE, Limits())).items() >= {("post?a=1&b=2", "item@link"), ("photo", "img@src")}
    assert found(links.xml_leads(atom, BASE, Limits())) == {"talk": "link[rel=enclosure]@href"}
    assert found(links.xml_leads(sitemap, BASE, Limits())) == {"page": "url@loc", "shot": "image@loc"}
    assert found(links.text_leads(f"\ufeff{BASE}one\r\n\r\nnot a URL\n".encode(), BASE)) == {"one": "url@loc"}


def test_link_headers():
    value = '<a>; rel=meta; title="x, y", <b>; rel="alternate"; type="text/turtle"'
    assert links.header_leads(value, BASE) == [
        (BASE + "a", "link[rel=meta]@href", ""),
        (BASE + "b", "link[rel=alternate]@href", "text/turtle"),
    ]


@given(st.lists(st.from_regex(r"[a-z]+(,[a-z]+)?", fullmatch=True), min_size=1), st.sampled_from(["", " 2x", " 9w "]))
def test_any_srcset_gives_its_candidates(names, descriptor):
    html = f'<img srcset="{", ".join(name + descriptor for name in names)}">'
    assert found(links.read_page(html.encode(), None, BASE, "bot").leads).keys() == set(names)


@given(st.text('<>;,="a: \\'))
def test_any_header_is_read(value):
    assert all(lead.url.startswith(("https:", "a")) for lead in links.header_leads(value, BASE))
    assert "noindex" in links.directives_for(
        combined([("x-robots-tag", value), ("x-robots-tag", "noindex")])["x-robots-tag"], "bot"
    )
