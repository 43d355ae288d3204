from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.errors import DocumentError

RSS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<rss xmlns:m="http://search.yahoo.com/mrss/" xmlns:c="http://purl.org/rss/1.0/modules/content/"><channel>
<m:title>Not this</m:title><title>Vinho &amp; pão</title><language>pt</language>
<managingEditor>ana@example.org (Ana Reis)</managingEditor><pubDate>Tue, 14 Sep 2021 10:00:00 GMT</pubDate>
<item><title>Caf&eacute; & co</title><link>/one?a=1&b=2</link><description>See Porto</description>
<c:encoded><![CDATA[<p>See <a href="porto"><b>Porto</b></a> &amp; more</p>]]></c:encoded></item>
<item><title>Two</title><guid>https://example.org/two</guid></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/" xml:lang="en">
<title>1 &lt;b&gt; 2</title><author><name>Ana</name><email>a@example.org</email></author><link rel="self" href="feed"/>
<entry><title type="html">&lt;i&gt;One&lt;/i&gt;</title><link href="one"/>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>A</p><p><a href="b">B</a></p></div></content></entry>
</feed>"""
RSS_1 = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
<channel rdf:about="feed"><title>News</title></channel><item><title>One</title><link>one</link></item></rdf:RDF>"""


def links(document):
    return [(link.target.removeprefix("https://example.org"), link.text) for link in document.links]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-8-sig"])
def test_rss_with_its_usual_faults(convert, marked, encoding):
    document = convert(f"\n{RSS}".encode(encoding))
    assert document.text == "Vinho & pão\nCafé & co\nSee Porto & more\nTwo"
    assert (document.title, document.authors, document.declared_language) == ("Vinho & pão", ("Ana Reis",), "pt")
    assert document.issued == datetime(2021, 9, 14, 10, tzinfo=UTC)
    assert links(document) == [("/one?a=1&b=2", "Café & co"), ("/dir/porto", "Porto"), ("/two", "Two")]
    assert marked(document, "bold") == ["Porto"]


def test_atom(convert):
    document = convert(ATOM)
    assert (document.text, document.authors, document.declared_language) == ("1 <b> 2\nOne\nA\nB", ("Ana",), "en")
    assert links(document) == [("/blog/one", "One"), ("/blog/b", "B")]


def test_rss_1(convert):
    document = convert(RSS_1)
    assert (document.title, links(document)) == ("News", [("/dir/one", "One")])


def test_a_broken_feed_gives_what_comes_before_the_fault(convert):
    document = convert(RSS[: RSS.index("<guid>") + 3].encode("latin-1"))
    assert document.text.endswith("Two")
    assert document.problems[0].startswith("broken XML")


def test_external_entities_are_not_read(convert, tmp_path):
    (tmp_path / "secret").write_text("secret")
    uri = (tmp_path / "secret").as_uri()
    doctype = f'<!DOCTYPE rss SYSTEM "{uri}" [<!ENTITY own "News"><!ENTITY x SYSTEM "{uri}">]>'
    assert convert(doctype + "<rss><channel><title>&own;&x;</title></channel></rss>").text == "News"


@pytest.mark.parametrize("order", [1, -1])
def test_an_entity_bomb_is_refused(convert, order):
    entities = ['<!ENTITY e0 "a long laugh">', *(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))]
    with pytest.raises(DocumentError, match="too large"):
        convert(f"<!DOCTYPE rss [{''.join(entities[::order])}]><rss><channel><title>&e9;</title></channel></rss>")


def test_deep_nesting_is_refused(convert):
    with pytest.raises(DocumentError, match="--max-nesting"):
        convert("<rss>" + "<a>" * 1000)


@given(
    st.sampled_from([RSS, ATOM, RSS_1]),
    st.integers(170, 600),
    st.integers(0, 20),
    st.sampled_from([*'<>&;/"\0é', "", "]]>", "&#x0;"]),
)
def test_mangled_feeds_are_read(convert, feed, start, length, noise):
    document = convert(feed[:start] + noise + feed[start + length :])
    assert not document.text or document.markup.ends[-1] == len(document.text)


def test_a_stray_byte_spoils_only_itself(convert):
    feed = '<?xml version="1.0" encoding="utf-8"?><rss><channel><title>Pão d?água</title></channel></rss>'
    document = convert(feed.encode().replace(b"d?", b"d\x92"))
    assert document.title == "Pão d\ufffdágua"
    assert document.problems[0].startswith("wrong encoding")


@pytest.mark.parametrize(
    ("given", "text"),
    [("&#x8;", " "), ("&#8;", " "), ("&#x110000;", " "), ("&#xD83D;", "\ufffd"), ("&#55357;&#xDE00;&#60;", "😀<")],
)
def test_a_forbidden_character_reference_loses_no_item(convert, given, text):
    document = convert(f"<rss><channel><title>a{given}b</title><item><title>Two</title></item></channel></rss>")
    assert (document.text, document.problems) == (f"a{text}b\nTwo", ())


def test_an_undeclared_prefix_loses_no_item(convert):
    document = convert(
        '<rss a:b="c"><channel><dc:creator>Ana</dc:creator><item><title>Two</title></item></channel></rss>'
    )
    assert (document.text, document.authors, document.problems) == ("Two", ("Ana",), ())


def test_an_entry_keeps_its_images_and_link_types(convert):
    document = convert(
        RSS.replace('href="porto">', 'href="porto" rel="nofollow"><img src="a.png" alt="Vine">').encode("latin-1")
    )
    assert [link.rel for link in document.links] == ["", "nofollow", ""]
    assert [(image.url, image.alt_text) for image in document.images] == [("https://example.org/dir/a.png", "Vine")]


@pytest.mark.parametrize(
    "unset", ["Thu, 01 Jan 1970 00:00:00 GMT", "Mon, 01 Jan 0001 00:00:00 +0000", "19700101T000000Z"]
)
def test_an_unset_date_is_none(convert, unset):
    assert convert(f"<rss><channel><pubDate>{unset}</pubDate></channel></rss>").issued is None
