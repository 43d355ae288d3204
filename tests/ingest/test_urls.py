import gzip
import json
from urllib.parse import unquote

import pytest
import rdflib
from ada_url import URL, join_url, replace_url
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from ingest.urls import canonical, domains, printable, site

BASE = "https://user@example.org:8443/a/b?q"


def anonymous(url):
    return replace_url(url, username="", password="") if URL(url).username or URL(url).password else url


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("HTTPS://Example.org:443/a/./b/../c#top", "https://example.org/a/c"),
        ("http://évora.example/são joão", "http://xn--vora-9oa.example/s%C3%A3o%20jo%C3%A3o"),
        ("http://[::1]:80/a|b[0]?x=^{%}", "http://[::1]/a%7Cb%5B0%5D?x=%5E%7B%25%7D"),
        ("relative/path", None),
        ("/from/the/root", None),
        ("http://exa mple.org/", None),
        ("http://example.org/\ud800", None),
        (" URN:WebCat:graph:parser", None),
    ],
)
def test_canonical(url, expected):
    assert canonical(url) == expected


def test_the_whatwg_suite(shared):
    cases = json.loads(gzip.decompress((shared / "conformance" / "urltestdata.json.gz").read_bytes()))
    cases = [case for case in cases if isinstance(case, dict)]
    assert len(cases) == 891
    for case in cases:
        url = canonical(case["input"], case["base"])
        if case.get("failure"):
            assert url is None, case
        else:  # the same URL, but for the escapes that make it an IRI
            assert url is not None, case
            assert unquote(url) == unquote(anonymous(case["href"]).partition("#")[0]), case
            assert canonical(url) == url


PIECES = [
    *"/./?#:@%[]|'\\ -_~a0é",
    "//",
    "..",
    "%2e",
    "%2E",
    "%c3",
    "http://",
    "https://",
    "example.org",
    "xn--a.org",
    "1.2.3.4",
    "A",
]


@settings(max_examples=1000)
@given(
    st.sampled_from(["", "/", "http://", "https://a.org/", "https://a.org", "//a.org"]),
    st.lists(st.sampled_from(PIECES), max_size=6),
)
def test_a_url_is_the_standards_and_a_valid_iri(start, pieces):
    reference = start + "".join(pieces)
    url = canonical(reference, BASE)
    try:
        expected = join_url(BASE, reference).partition("#")[0]
    except ValueError:
        assert url is None
    else:
        assert unquote(url) == unquote(anonymous(expected))
        assert str(NamedNode(url)) == rdflib.URIRef(url).n3()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.news.example.co.uk:8443/a", "example.co.uk"),
        ("https://ana.github.io/", "ana.github.io"),
        ("https://user:a@b@example.org/", "example.org"),
        ("https://www.example.xn--55qx5d.cn/", "example.xn--55qx5d.cn"),
        ("http://gov.uk/", "gov.uk"),
        ("http://127.0.0.1:8001/", "127.0.0.1:8001"),
        ("http://[::1]/", "[::1]"),
        ("http://localhost/", "localhost"),
        ("file:///home/a.html", ""),
        ("mailto:a@example.org", ""),
    ],
)
def test_site(url, expected):
    assert site(url) == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a.b.example.co.uk:8443/a.b", ["a.b.example.co.uk", "b.example.co.uk", "example.co.uk"]),
        ("https://ana.github.io/", ["ana.github.io"]),
        ("http://127.0.0.1:8001/", ["127.0.0.1:8001"]),
        ("file:///home/a.html", [""]),
    ],
)
def test_domains(url, expected):
    assert domains(url) == expected


@pytest.mark.parametrize(
    "url", ["https://ana:s3cret@a.example/p", "https://ana@a.example/p", "HTTPS:\\\\ana:s3@cret@a.example/p"]
)
def test_a_canonical_url_has_no_user_name_or_password(url):
    assert canonical(url) == "https://a.example/p"
    assert canonical("/p", url) == canonical("p", url) == "https://a.example/p"


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("HTTPS://ana:s3cret@A.example/p#x", "HTTPS://A.example/p#x"),
        ("https://ana:s3/cr#et@a.example/p", "https://a.example/p"),
        ("https://ana:s3 cret@a.example/p", "https://a.example/p"),
        ("https:ana:s3cret@a.example/p", "https:a.example/p"),
        ("cannot reach ftp://ana:s3cret@a.example/ or //b:c@d/", "cannot reach ftp://a.example/ or //d/"),
        (
            "https://a.example/x.warc?X-Amz-Date=1&X-Amz-Signature=ab&versionId=2",
            "https://a.example/x.warc?versionId=2",
        ),
        ("https://a.example/x.warc?sv=1&se=2&sig=ab at offset 7", "https://a.example/x.warc at offset 7"),
        ("https://a.example:8080/@ana?se=1&to=a@b.example", None),
        ("mailto:ana@a.example", None),
    ],
)
def test_a_printed_url_has_no_secret(given, shown):
    assert printable(given) == (shown or given)
