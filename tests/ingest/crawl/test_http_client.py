import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest import sources
from ingest.http_client import mended
from ingest.limits import Limits

PAGE = b"<p>Hello</p>"
OK = b"HTTP/1.1 200 OK\r\n"
REST = b"Content-Length: 12\r\n\r\n" + PAGE
ANSWERS = {
    "repeated length": OK + b"Content-Length: 12\r\n" + REST,
    "list of lengths": OK + b"Content-Length: 12, 12\r\n\r\n" + PAGE,
    "length that is no number": OK + b"Content-Length: unknown\r\n\r\n" + PAGE,
    "length and chunks": OK + b"Content-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\nc\r\n%s\r\n0\r\n\r\n" % PAGE,
    "spaces in names": OK + b"X Powered By: us\r\nContent-Type : text/html\r\n" + REST,
    "no colon": OK + b"junk\r\nX-\xe9: \x00\r\n" + REST,
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" * 2 + OK + REST,
    "many lines": OK + b"Set-Cookie: a=b\r\n" * 500 + REST,
    "bare line feeds": b"HTTP/1.0 200\nX-Folded: a\n b\n\n" + PAGE,
}


def send(site, path, answer):
    def route(handler):
        for start in range(0, len(answer), 40):
            handler.wfile.write(answer[start : start + 40])
        handler.close_connection = True

    site.routes[path] = route


@pytest.fixture(params=["crawl", "ingest"])
def fetch(request, crawl):
    def fetch(url):
        if request.param == "crawl":
            crawled = crawl(url, max_depth=0)
            return crawled.captures + crawled.failures
        return list(sources.read(url, limits=Limits()))

    return fetch


@pytest.mark.parametrize("name", ANSWERS)
def test_what_a_browser_reads_is_read(fetch, site, name):
    send(site, "/", ANSWERS[name])
    assert [capture.body for capture in fetch(site.url + "/")] == [PAGE]


@pytest.mark.parametrize("answer", [OK + b"Content-Length: 3\r\n" + REST, b"220 ready\r\n"])
def test_an_answer_that_cannot_be_trusted_fails(fetch, site, answer, monkeypatch):
    monkeypatch.setattr("ingest.crawl.manners._FIRST_PAUSE", 0)
    send(site, "/", answer)
    assert [failure.detail for failure in fetch(site.url + "/")] == ["the answer is not HTTP"]


@pytest.mark.parametrize(("location", "path"), [("/caf\xe9", "/caf%E9"), ("/caf\xc3\xa9", "/caf%C3%A9")])
def test_a_location_is_followed_by_its_bytes(fetch, site, location, path):
    site.put("/", status=302, location=location)
    site.put(path, PAGE)
    page = fetch(site.url + "/")[-1]
    assert (page.url, page.body) == (site.url + path, PAGE)


@given(st.lists(st.binary(max_size=20) | st.sampled_from([b"Content-Length: 1", b"Location: \xe9", b" a", b"a b:"])))
def test_any_header_is_mended_once_and_for_all(lines):
    header = mended(b"\r\n".join([OK.strip(), b"A: b", *lines]))
    assert header.index(b"\r\n\r\n") == len(header) - 4
    assert mended(header) == header


def test_a_sitemap_may_be_on_another_host_but_its_pages_may_not(crawl, serve):
    site, other = serve(), serve()
    site.put("/robots.txt", f"Sitemap: {other.url}/index.xml", content_type="text/plain")
    other.put("/index.xml", f"<sitemapindex><sitemap><loc>{other.url}/map.txt</loc></sitemap></sitemapindex>")
    other.put("/map.txt", f"{site.url}/hidden\n{other.url}/theirs")
    site.page("/")
    site.page("/hidden")
    assert crawl(site).kept == ["/", "/hidden"]
    assert other.paths == ["/index.xml", "/map.txt"]


def test_a_sitemap_at_a_private_address_is_not_fetched(crawl, serve):
    site, private = serve(), serve("127.0.0.2")
    site.put("/robots.txt", f"Sitemap: {private.url}/map.xml", content_type="text/plain")
    site.page("/")
    assert (crawl(site).causes, private.requests) == (["private address"], [])


def test_a_crawl_records_no_password_or_signature(base, site, tmp_path, caplog):
    site.put("/?sig=secret", "<p><a href=/old>link</a>")
    site.put("/old", status=302, location=site.url.replace("//", "//ann:secret@") + "/gone")
    report = base.crawl(site.url + "/?sig=secret", warc=tmp_path / "a.warc.gz", delay=0, workers=1)
    assert (report.wanted, site.paths) == (1, ["/?sig=secret", "/old", "/gone"])
    assert b"secret" not in gzip.decompress((tmp_path / "a.warc.gz").read_bytes()) + caplog.text.encode()
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.glob("**/crawl/*"))
