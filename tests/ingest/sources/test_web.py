import asyncio
import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture(scope="module")
def site(record, packed):
    over = threading.Event()
    routes = {
        "/old": (301, {"Location": "caf\xc3\xa9#top"}, b""),
        "/caf%C3%A9": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"<p>Hello</p>")),
        "/loop": (302, {"Location": "/loop"}, b""),
        "/local": (302, {"Location": "file:///no/such/file"}, b""),
        "/missing": (404, {}, b"Not here"),
        "/large": (200, {}, b"x" * 300_000),
        "/cut": (200, {"Content-Length": "100"}, b"<p>Hel"),
        "/signed?id=7&X-Amz-Signature=secret": (302, {"Location": "/download?sig=secret&se=2030"}, b""),
        "/download?sig=secret&se=2030": (200, {}, record("a") + b"WARC/1.1\r\nContent-Length: 99\r\n\r\n"),
        "/half": (200, {"Content-Length": "99999"}, packed(record(number) for number in range(50))),
        "/enter": (302, {"Location": "/Cookie", "Set-Cookie": "seen=yes"}, b""),
        "/private": (302, {"Location": "/Authorization"}, b""),
        "/download": (200, {}, packed(record(number) for number in range(50))),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            echo = 200, {}, self.headers.get(self.path.rpartition("/")[2], "none").encode()
            away = 302, {"Location": f"http://localhost:{self.server.server_port}/Authorization"}, b""
            status, headers, body = away if self.path == "/away" else routes.get(self.path, echo)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body)
                while self.path == "/endless" and not over.wait(0.02):
                    self.wfile.write(b".")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        over.set()
        server.shutdown()


def test_redirects_are_captures_too(read, site):
    redirect, page = read(site + "/old")
    assert (redirect.kind, redirect.status, redirect.headers["location"]) == ("redirect", 301, "café#top")
    assert (page.url, page.status, page.body) == (site + "/caf%C3%A9", 200, b"<p>Hello</p>")


def test_it_gives_its_own_name(read, site):
    assert read(site + "/User-Agent")[0].body.startswith(b"webcat-kb/")


def test_an_error_is_a_capture_without_a_body(read, site):
    (capture,) = read(site + "/missing")
    assert (capture.kind, capture.status, capture.body) == ("error", 404, b"")


@pytest.mark.parametrize(
    ("path", "limits", "cause"),
    [
        ("/loop", {}, "bad redirect"),
        ("/local", {}, "bad redirect"),
        ("/large", {"size": 1000}, "too large"),
        ("/cut", {}, "truncated"),
        ("/endless", {"seconds": 0.2}, "too slow"),
    ],
)
def test_failures(read, site, path, limits, cause):
    *redirects, failure = read(site + path, **limits)
    assert failure.cause == cause
    assert all(capture.kind == "redirect" for capture in redirects)


def test_an_archive_may_be_larger_than_a_document(read, site):
    assert [capture.url for capture in read(site + "/download", size=1000)] == [
        f"http://example.org/{number}" for number in range(50)
    ]


def test_an_archive_that_is_cut_gives_its_whole_records(read, site):
    *captures, cut = read(site + "/half")
    assert (len(captures), cut.cause) == (50, "truncated")


def test_a_password_is_sent_to_its_own_origin_and_not_recorded(read, site):
    private = site.replace("//", "//ann:s%40cret@")
    redirect, page = read(private + "/private")
    assert (redirect.url, page.url) == (site + "/private", site + "/Authorization")
    assert page.body == b"Basic YW5uOnNAY3JldA=="
    assert read(private + "/away")[-1].body == b"none"


def test_a_signature_is_sent_but_neither_stored_nor_logged(base, site, caplog):
    source = site.replace("//", "//ann:secret@") + "/signed?id=7&X-Amz-Signature=secret"
    report = base.ingest(source, site + "/cut?token=secret", site + "/loop#a@b", workers=1)
    assert report.failed == 2 and report.added == 2
    stored = str(list(base.query("SELECT * { GRAPH ?g { ?s ?p ?o } FILTER(CONTAINS(STR(?o), '127.0.0.1')) }")))
    assert site + "/signed?id=7" in stored and site + "/download" in stored
    assert "secret" not in stored + caplog.text


def test_cookies_last_through_redirects(read, site):
    assert read(site + "/enter")[-1].body == b"seen=yes"


def test_the_proxy_variables_apply(read, site, monkeypatch):
    monkeypatch.setenv("http_proxy", site)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    assert read("http://pages.invalid/Host")[0].body == b"pages.invalid"


def test_it_works_inside_an_event_loop(read, site):
    async def notebook():
        return read(site + "/old")

    assert asyncio.run(notebook())[-1].body == b"<p>Hello</p>"
