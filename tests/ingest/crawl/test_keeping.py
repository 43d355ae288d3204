import gzip
import subprocess
import sys
from threading import Event

import pytest

import kb
from ingest.crawl import compact, forget
from ingest.crawl.database import connect
from ingest.crawl.warc import Exchange, now, open_archive


def descriptions(base):
    query = "SELECT * { GRAPH ?g { ?s ?p ?o } FILTER(?g NOT IN (graph:runs, graph:captures, graph:ontology)) }"
    return {tuple(map(str, row.values())) for row in base.query(query)}


def records(path):
    """Each record's type, once warcio has checked the file."""
    from warcio import ArchiveIterator

    with path.open("rb") as file:
        found = []
        for record in ArchiveIterator(file, check_digests="raise"):
            record.content_stream().read()
            found.append((record.rec_type, record.rec_headers["WARC-Target-URI"]))
        return found


def test_a_repeated_crawl_asks_what_has_changed_and_follows_unchanged_pages(site, crawl):
    site.page("/", "a", etag='"1"')
    site.page("/a", "b", etag='"1"', last_modified="Tue, 01 Sep 2026 10:00:00 GMT")
    site.page("/b", etag='"1"')
    crawl(site)
    site.page("/b", "c", etag='"2"')
    site.page("/c")
    again = crawl(site)
    assert [capture.kind for capture in again.captures] == ["revisit", "revisit", "content", "content"]
    assert site.requests[-3].headers["If-Modified-Since"] == "Tue, 01 Sep 2026 10:00:00 GMT"
    assert len(crawl(site, parser_version="newer").kept) == 4


def test_a_forgotten_page_leaves_no_trace_and_is_fetched_in_full(site, crawl, tmp_path):
    site.page("/", "a", etag='"1"')
    site.page("/a", "mailto:confidential@example.org", etag='"1"', html="confidential")
    crawl(site)
    forget(tmp_path / "crawl", [site.url + "/a"])
    compact(tmp_path / "crawl")
    assert not any(b"confidential" in path.read_bytes() for path in (tmp_path / "crawl").iterdir())
    assert crawl(site).kept == ["/a"]


def test_an_archive_revisits_only_what_an_archive_holds(site, crawl, tmp_path):
    site.page("/", etag='"1"')
    path = tmp_path / "site.warc"
    kinds = [crawl(site, warc=warc).captures[0].kind for warc in (None, path, path)]
    assert kinds == ["content", "content", "revisit"]
    assert [kind for kind, _ in records(path)] == ["warcinfo", "response", "request", "warcinfo", "revisit", "request"]
    path.unlink()
    assert crawl(site, warc=path).kept == ["/"]


@pytest.mark.parametrize("name", ["site.warc", "site.warc.gz"])
def test_a_record_that_a_kill_cut_short_is_completed(site, crawl, tmp_path, name):
    path = tmp_path / name
    exchange = Exchange("http://example.org/", now(), b"GET / HTTP/1.1\r\n\r\n", b"HTTP/1.1 200 OK\r\n\r\n", b"text")
    with pytest.raises(KeyboardInterrupt), connect(tmp_path / "crawl") as db, open_archive(path, db, "bot") as archive:
        with db:
            offset = archive.prepare(exchange)
        archive.flush()
        path.write_bytes(path.read_bytes()[: offset + 50])
        raise KeyboardInterrupt
    site.page("/")
    crawl(site, warc=path)
    assert [url for kind, url in records(path) if kind == "response"] == [exchange.url, site.url + "/"]


def test_another_kind_of_file_is_not_written_to(site, crawl, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    with pytest.raises(kb.Error, match="not a WARC file"):
        crawl(site, warc=notes)
    assert notes.read_text() == "mine"


def test_a_killed_crawl_resumes_and_its_archive_gives_the_same_descriptions(site, base, cli, kb_command, tmp_path):
    html = '<link rel="meta" href="me.ttl"><img src="logo.png">'
    site.page("/", "latin", "chunked", "zipped", "moved", "missing", "hidden", html=html)
    site.put("/me.ttl", '<#me> <http://xmlns.com/foaf/0.1/name> "Ana Reis" .', content_type="text/turtle")
    site.put("/latin", "<title>Évora</title>".encode("latin-1"), content_type="text/html; charset=latin1", x_by="Zé")
    site.put("/chunked", [b"<title>In ", b"chunks</title>"])
    site.put("/zipped", gzip.compress(b"<title>Zipped</title>"), content_encoding="gzip")
    site.put("/moved", "", 301, location="/latin")
    site.page("/hidden", "trigger", x_robots_tag="noindex")
    site.page("/last")
    reached, killed = Event(), Event()

    def trigger(handler):
        reached.set()
        killed.wait(60)
        handler.answer('<p><a href="last">last</a></p>')

    site.routes["/trigger"] = trigger
    warc = tmp_path / "site.warc.gz"
    arguments = ["crawl", site.url, "--delay", "0", "--workers", "1", "--warc", warc]
    with subprocess.Popen([kb_command, "--store", tmp_path / "store", *arguments]) as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    assert len(records(warc)) == 1 + 2 * 7
    site.requests.clear()
    assert "crawled: 7 wanted" in cli(*arguments).stdout
    assert site.paths == ["/trigger", "/last"]
    subprocess.run([sys.executable, "-m", "warcio.cli", "check", warc], check=True)
    assert "Ana Reis" in cli("describe", site.url, "--claims").stdout

    undisturbed, archived = kb.KnowledgeBase(tmp_path / "undisturbed"), kb.KnowledgeBase(tmp_path / "archived")
    lines = []
    report = undisturbed.crawl(site.url, delay=0, workers=1, progress=lines.append)
    archived.ingest(warc, workers=1)
    assert descriptions(base) == descriptions(undisturbed) == descriptions(archived)
    assert (report.ingested.added, report.failed, report.skipped["unwanted"], report.is_finished) == (7, 1, 1, True)
    assert "wanted" in lines[-1]

    site.page("/", etag='"1"')
    assert undisturbed.crawl(site.url, delay=0, workers=1).ingested.replaced == 1
    undisturbed.remove(site.url)
    assert undisturbed.crawl(site.url, delay=0, workers=1).ingested.added == 1


@pytest.mark.parametrize(
    ("seed", "options", "message"),
    [
        ("example.org/docs", {}, "Write https://example.org/docs"),
        ("file:///notes.html", {}, "kb ingest"),
        ("http://me:pw@127.0.0.1/", {}, "password"),
        (None, {"want": "pdfs?"}, "not a media type"),
        (None, {"delay": float("nan")}, "delay must be"),
        (None, {"warc": "no/such/folder.warc"}, "folder that exists"),
        (None, {"max_pages": 0}, "max-pages must be"),
        (None, {"user_agent": "bot\r\nX: y"}, "one line"),
        (None, {"sites": "*.example.org"}, "not a site"),
    ],
)
def test_bad_input_is_refused_before_a_store_is_made(site, store_path, seed, options, message):
    with pytest.raises(kb.Error, match=message):
        kb.KnowledgeBase(store_path).crawl(seed or site.url, **options)
    assert not store_path.exists()
