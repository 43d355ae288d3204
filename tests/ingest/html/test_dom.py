import codecs
import re
import tarfile

import pytest

from ingest.dom import parse
from ontology.errors import DocumentError

PAGE = "<title>Évora</title>\n<p>Um café, “três” €"


@pytest.mark.parametrize(
    ("data", "charset"),
    [
        (PAGE.encode(), None),
        (PAGE.encode("utf-8-sig"), "iso-8859-1"),
        (PAGE.encode("utf-16"), None),
        (PAGE.encode("cp1252"), None),
        (PAGE.encode("cp1252"), "latin1"),
        (PAGE.replace("\n", "\r\n\r\n").encode(), "no-such-charset"),
        (f"<meta charset=koi8-r>{PAGE}".encode(), "UTF-8"),
    ],
)
def test_a_page_reads_the_same_however_it_was_saved(read, data, charset):
    assert read(data, charset=charset) == read(PAGE)


def test_the_html5lib_encoding_suite(shared):
    with tarfile.open(shared / "conformance" / "html5lib-encoding.tar.gz") as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive if member.isfile()}
    suites = [data for name, data in files.items() if name.endswith(".dat")]
    cases = [case for suite in suites for case in re.findall(rb"#data\n(.*?)\n#encoding\n(\S+)", suite, re.DOTALL)]
    assert len(cases) == 82
    cases.append((files["html5lib-encoding/chardet/test_big5.txt"], b"big5"))
    for data, expected in cases:
        assert codecs.lookup(parse(data).encoding).name == codecs.lookup(expected.decode()).name, data[:200]


@pytest.mark.parametrize("encode", [str, str.encode])
def test_xhtml_may_close_a_tag_in_itself(read, encode):
    page = '<?xml version="1.0"?><html><head><title/><script src="a.js" /></head><body><p>Still here</p></body></html>'
    assert read(encode(page)).text == "Still here"


@pytest.mark.parametrize("tags", ["<div>", "<table><tr><td>", "<svg><g>"])
def test_nesting_past_the_limit_is_refused(read, tags):
    with pytest.raises(DocumentError, match="too deep"):
        read(tags * 20_000 + "deep")


def test_the_limit_is_exact_and_can_be_raised(read):
    assert read("<div>" * 8 + "deep", nesting=10).text == "deep"  # in html and body
    with pytest.raises(DocumentError):
        read("<div>" * 9 + "deep", nesting=10)
    assert read("<div>" * 5000 + "deep", nesting=10_000).text == "deep"


def test_font_tags_that_are_never_closed_are_no_nesting(read):
    assert read("<font size=2>line<br>" * 2000).text.split() == ["line"] * 2000
