from datetime import date

import pytest

from ingest.sources.responses import parse_fields
from ontology.namespaces import DCTERMS, KB


def values(document, predicate):
    return [value for name, value in document.properties if name == predicate]


@pytest.mark.parametrize(
    ("page", "places"),
    [
        ("<meta name=geo.position content='41.150;-8.61'><meta name=ICBM content='41.15, -8.61'>", ["41.15;-8.61"]),
        ("<meta name=geo.position content='41,15; -8,61'>", ["41.15;-8.61"]),
        ("<meta name=geo.position content='0;0'><meta name=icbm content='141, 8'><meta name=icbm content=x>", []),
        ("<meta name=Geo.Region content=pt-13><meta name=geo.placename content=Porto>", ["PT-13", "Porto"]),
        ("<meta property=og:latitude content=40><meta property=og:longitude content=-8>", ["40;-8"]),
        ("<meta property=og:locality content=Porto><meta property=og:country-name content=PT>", ["Porto, PT"]),
        (
            """<script type=application/ld+json>{"@type": "Hotel", "geo": {"latitude": 41.15, "longitude": "-8.61"},
            "address": {"addressLocality": "Porto", "addressCountry": {"name": "Portugal"}}}</script>""",
            ["41.15;-8.61", "Porto, Portugal"],
        ),
        (
            """<p itemscope itemtype=https://schema.org/PostalAddress><b itemprop=addressLocality>Gaia,</b>
            <meta itemprop=addressRegion content=Norte>""",
            ["Gaia, Norte"],
        ),
    ],
)
def test_declared_places(read, page, places):
    assert list(read(page).declared_places) == places


def test_the_page_outranks_its_server_on_language(read):
    headers = {"content-language": "de"}
    assert read("<html lang=pt-BR>", headers=headers).declared_language == "pt-BR"
    assert read("<meta http-equiv=Content-Language content=es>", headers=headers).declared_language == "es"
    assert read("<p>", headers=headers).declared_language == "de"
    assert read("<meta name=DC.Language content=Português>").declared_language == "Português"


def test_description_keywords_and_dublin_core(read):
    document = read(
        """<meta property=og:description content=Second><meta name=DESCRIPTION content=" Wine &amp;amp; rain ">
        <meta name=keywords content="Wine, port;; wine"><meta name=DC.Subject content=Douro>
        <meta name=DCTERMS.publisher content=Courier><meta name=copyright content="CC BY">
        <meta name=generator content=Quill><meta name=dc.date.modified content=2026-10-01>
        <meta http-equiv=Expires content=0><meta property=og:image content=/a.png>"""
    )
    assert document.description == "Wine & rain"
    assert document.keywords == ("Wine", "port", "Douro")
    assert dict(document.properties) == {
        DCTERMS + "publisher": "Courier",
        DCTERMS + "rights": "CC BY",
        DCTERMS + "modified": date(2026, 10, 1),
        KB + "generator": "Quill",
        KB + "httpEquiv": "expires: 0",
        KB + "previewImage": "https://example.org/a.png",
    }


def test_robots_from_tags_and_headers(read):
    page = "<meta name=ROBOTS content='NOINDEX nofollow, max-snippet:20'><meta name=googlebot content=noarchive>"
    assert values(read(page, headers={"x-robots-tag": "bingbot: none, nocache"}), KB + "robots") == [
        *("noindex", "nofollow", "max-snippet:20", "bingbot: none", "bingbot: nocache", "googlebot: noarchive")
    ]


def test_related_urls_from_links_and_headers(read):
    page = """<link rel=canonical href=/douro><link rel=alternate hreflang=pt href=/pt/douro>
    <link rel="alternate stylesheet" href=/dark.css><link rel=meta type=application/rdf+xml href=/foaf.rdf>"""
    document = read(page, headers={"link": '</a.js>; rel=preload, </feed>; type="text/xml"; rel="alternate"'})
    assert values(document, KB + "canonical") == ["https://example.org/douro"]
    assert values(document, KB + "alternate") == ["https://example.org/pt/douro", "https://example.org/feed"]
    assert values(document, KB + "describedBy") == ["https://example.org/foaf.rdf"]


def test_repeated_header_fields_all_count(read):
    headers = parse_fields(
        b"HTTP/1.1 200 OK\nLink: </a>; rel=alternate\nLink: </b>; rel=alternate\n"
        b"X-Robots-Tag: bingbot: none\nX-Robots-Tag: noarchive"
    )
    document = read("<p>", headers=headers)
    assert values(document, KB + "alternate") == ["https://example.org/a", "https://example.org/b"]
    assert values(document, KB + "robots") == ["bingbot: none", "noarchive"]


@pytest.mark.parametrize(("language", "day"), [("en-US", date(2026, 3, 4)), ("pt", date(2026, 4, 3))])
def test_the_date_of_change_follows_the_language(read, language, day):
    document = read(f"<html lang={language}><meta name=dc.date.modified content=03/04/2026>")
    assert values(document, DCTERMS + "modified") == [day]
