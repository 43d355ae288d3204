import pytest
from hypothesis import given
from hypothesis import strategies as st

HEAD = '<?xml version="1.0"?>'


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<towns><town>Faro</town><town code='x'>Beja</town></towns>", "Faro\nBeja"),
        ("<s><para>In <name>Faro</name>, by the<lb/>sea</para><para>End</para></s>", "In Faro, by the sea\nEnd"),
        ("<s>By <n><first>Ana</first><last>Reis</last></n>.</s>", "By Ana Reis."),
        ("<s><!-- no --><![CDATA[1 < 2]]> &amp; more</s>", "1 < 2 & more"),
        ('<svg xmlns="http://www.w3.org/2000/svg"><style>a{}</style><text>Map</text></svg>', "Map"),
        ("<kml><Placemark><name>Faro</name></Placemark></kml>", "Faro"),
    ],
)
def test_text(convert, source, text):
    assert convert(HEAD + source).text == text


def test_title_and_language(convert):
    document = convert(HEAD + '<doc xml:lang="pt"><info><id>7</id><title>Atas</title></info></doc>')
    assert (document.title, document.declared_language) == ("Atas", "pt")


def test_broken_xml_gives_its_start(convert):
    document = convert(HEAD + "<towns><town>Faro</town><town>Be</oops>")
    assert document.text.startswith("Faro")
    assert document.problems[0].startswith("broken XML")


@given(st.recursive(st.just(" word "), lambda inner: st.lists(inner).map(lambda parts: f"<e>{''.join(parts)}</e>")))
def test_every_word_is_kept(convert, source):
    assert convert(f"{HEAD}<root>{source}</root>").text.split() == ["word"] * source.count("word")
