import gzip
import itertools
import json

import pytest

import kb
from kb.store import open_writer
from kb.store.base import Batch

URL = "https://example.org/a"


def page(title, body=""):
    return f"<title>{title}</title><p>{title} {body}</p>"


def response(url, date, status=200, headers="Content-Type: text/html", body="", kind="response"):
    block = f"HTTP/1.1 {status} X\r\n{headers}\r\n\r\n{body}".encode()
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}T00:00:00Z\r\n"
    return (
        f"{head}Content-Type: application/http\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"
    )


def warc(folder, *records, name="test.warc.gz"):
    (folder / name).write_bytes(b"".join(map(gzip.compress, records)))
    return folder / name


def titles(base):
    return {row["doc"]: row.get("title") for row in base.query("documents")}


def commits(store_path):
    return sorted(path.name for path in (store_path / "commits").iterdir())


def test_the_same_input_twice_commits_nothing(base, examples, store_path, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"url": "https://example.org/", "text": "fine"}\nnot json\n')
    sources = examples / "site", tmp_path / "bad.jsonl"
    first = base.ingest(*sources, base_url="https://slowpost.example/", workers=2)
    before = commits(store_path)
    second = base.ingest(*sources, base_url="https://slowpost.example/", workers=1)
    assert (first.added, first.failed, second.added, second.unchanged, second.failed) == (8, 1, 0, 8, 1)
    assert commits(store_path) == before
    assert [row["stage"] for row in base.query("failures")] == ["ingest"]


def test_a_changed_page_leaves_nothing_of_the_old_one(base, add, new_base, tmp_path, contents):
    menu = '<a href="/menu">Menu</a>'
    claim = '<script type="application/ld+json">{"@context": "https://schema.org", "author": {"name": "Old"}}</script>'
    other = {"url": "https://example.org/b", "html": page("Other", menu)}
    new = {"url": URL, "html": page("New", '<a href="/new">new</a>')}
    add({"url": URL, "html": page("Old", f'{menu} <a href="/old">old</a> <img src=o.png alt=old>{claim}')}, other)
    assert add(new).replaced == 1
    clean = new_base(tmp_path / "clean")
    (tmp_path / "final.jsonl").write_text(f"{json.dumps(other)}\n{json.dumps(new)}")
    clean.ingest(tmp_path / "final.jsonl", workers=1)
    assert contents(base) == contents(clean)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3)))[::2])
def test_the_newest_capture_describes_a_url_in_any_order(base, tmp_path, order):
    groups = [
        [response(URL, "2020-01-01", body=page("Old")), response(URL, "2020-06-01", 301, "Location: /early")],
        [response("HTTPS://Example.org:443/a", "2021-01-01", body=page("New"))],
        [response(URL, "2022-01-01", 404, body=page("Gone")), response(URL, "2023-01-01", kind="revisit")],
    ]
    for number in order:
        base.ingest(warc(tmp_path, *groups[number]), workers=1)
    assert titles(base) == {URL: "New"}
    assert [row["kind"] for row in base.query("captures")] == ["content", "redirect", "content", "error", "revisit"]
    assert not base.query("ASK { ?url kb:redirectsTo ?target }")


def test_the_digest_breaks_a_tie(new_base, tmp_path):
    records = [response(URL, "2020-01-01", body=page(title)) for title in ("One", "Two")]
    found = []
    for name, ordered in (("forward", records), ("back", records[::-1])):
        base = new_base(tmp_path / name)
        base.ingest(warc(tmp_path, *ordered), workers=1)
        found.append(titles(base))
    assert found[0] == found[1]


def test_a_page_outranks_its_own_extracted_text(base, shared):
    archives = shared / "documents" / "archives"
    base.ingest(archives / "whirlwind.warc.gz", archives / "whirlwind.warc.wet.gz", workers=1)
    assert [row["format"] for row in base.query("documents")] == ["text/html"]


def test_an_undated_page_that_changes_back_is_described_again(base, add):
    for title in ("One", "Two", "One", "One"):
        add({"url": URL, "html": page(title)})
    assert titles(base) == {URL: "One"}
    assert len(base.query("captures")) == 3


def test_a_redirect_is_recorded_and_followed(base, tmp_path):
    old = "https://example.org/old"
    base.ingest(
        warc(tmp_path, response(old, "2020-01-01", 301, "Location: /a"), response(URL, "2020-01-01", body=page("A")))
    )
    assert base.query("SELECT * { ?from kb:redirectsTo ?to }") == [{"from": old, "to": URL}]
    assert set(base.describe(old)) == set(base.describe(URL))


@pytest.mark.parametrize(
    ("period", "title"),
    [
        ({"until": "2020"}, "2020-12-31"),
        ({"until": "2021-01-01"}, "2021-01-01"),
        ({"since": "2020-12", "until": "20210101000000"}, "2021-01-01"),
        ({"since": "2021-02"}, "2021-02-01"),
    ],
)
def test_a_period_includes_both_its_ends(base, tmp_path, period, title):
    days = ("2020-12-31", "2021-01-01", "2021-02-01")
    base.ingest(warc(tmp_path, *(response(URL, day, body=page(f"Day {day}")) for day in days)), workers=1, **period)
    assert titles(base) == {URL: f"Day {title}"}


@pytest.mark.parametrize("period", [{"since": "01/02/2024"}, {"until": "2024-13"}, {"since": "2022", "until": "2021"}])
def test_a_bad_period_is_refused(base, period):
    with pytest.raises(kb.Error, match=r"not a date|before it starts"):
        base.ingest(**period)


def test_a_capture_joins_each_collection_once(base, add):
    for collection in ("news", "news", "blogs", None):
        add({"url": URL, "html": page("A")}, collection=collection)
    assert sorted(row["collection"] for row in base.query("captures")) == ["blogs", "news"]


def test_other_options_parse_again(base, add):
    record = {"url": URL, "html": page("A", '<a href="/b">b</a>')}
    add(record)
    assert add(record, reparse=True).unchanged == 1
    assert add(record, lean=True).replaced == 1
    assert not base.query("ASK { ?doc kb:link ?link }")
    assert base.query("ASK { ?doc dcterms:references <https://example.org/b> }")


def test_a_capture_that_fails_keeps_the_old_description(base, add):
    add({"url": URL, "html": page("Small")})
    report = add({"url": URL, "html": page("Large", "word " * 100)}, limits=kb.Limits(size=400))
    assert report.failed == 1
    assert titles(base) == {URL: "Small"}
    assert [row["cause"] for row in base.query("failures")] == ["too large"]


def test_a_slow_document_is_recorded_and_the_rest_go_on(base, add):
    slow = {"url": "https://example.org/slow", "html": "<p><b>x</b> <a href=y>z</a></p>" * 900_000}
    report = add(slow, {"url": URL, "text": "Quick"}, limits=kb.Limits(seconds=2))
    assert (report.added, report.failed) == (1, 1)
    assert [(row["cause"], row["where"]) for row in base.query("failures")] == [("too slow", slow["url"])]


@pytest.mark.parametrize("url", ["urn:webcat:graph:parser", "URN:WEBCAT:graph:geo", "urn:x-webcat:default", "no url"])
def test_no_document_takes_one_of_our_iris(base, add, url):
    assert add({"url": url, "text": "x"}, {"url": URL, "text": "y"}).failed == 1
    assert list(titles(base)) == [URL]


def test_claims_stay_out_of_the_union_unless_asked_for(base, add):
    claim = {"@id": "https://sws.geonames.org/2735943/", "http://www.geonames.org/ontology#name": "Forged"}
    add({"url": URL, "html": f'<script type="application/ld+json">{json.dumps(claim)}</script>'})
    ask = 'ASK { ?place gn:name "Forged" }'
    assert (base.query(ask), base.query(ask, claims=True)) == (False, True)
    assert base.query('SELECT ?page { GRAPH ?page { ?place gn:name "Forged" } }') == [{"page": URL}]
    assert base.query(f'ASK FROM <{URL}> {{ ?place gn:name "Forged" }}')


def test_exit_status(cli, base, tmp_path):
    good, bad = json.dumps({"url": URL, "text": "fine"}), "{broken"
    (tmp_path / "mixed.jsonl").write_text(f"{good}\n{bad}\n")
    (tmp_path / "bad.jsonl").write_text(f"{bad}\n")
    done = cli("ingest", tmp_path / "mixed.jsonl")
    assert "1 added" in done.stdout
    assert "line 2" in done.stderr
    cli("ingest", tmp_path / "mixed.jsonl", "--strict", status=1)
    assert "no document could be read" in cli("ingest", tmp_path / "bad.jsonl", status=1).stderr


def test_a_page_does_not_replace_a_users_graph(base, add, store_path):
    with open_writer(str(store_path)) as writer:
        writer.commit(Batch(added=[f"<urn:t:s> <urn:t:p> <urn:t:o> <{URL}> .\n".encode()]))
    assert add({"url": URL, "text": "page"}).failed == 1
    assert base.query("SELECT ?graph { GRAPH ?graph { <urn:t:s> ?p ?o } }") == [{"graph": URL}]


def test_two_files_do_not_take_one_address(base, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "page.txt").write_text(name)
    report = base.ingest(tmp_path / "a" / "page.txt", tmp_path / "b", base_url="https://example.org/")
    assert (report.added, report.replaced, report.failed) == (1, 0, 1)
    assert [row["cause"] for row in base.query("failures")] == ["same address"]


def test_a_named_url_that_gives_an_error_is_a_failure(base, cli):
    with base.serve() as url:
        assert "status 404" in cli("ingest", url + "/nothing", status=1).stderr


def test_a_missing_source_makes_no_store(tmp_path):
    with pytest.raises(kb.Error, match=r"absent\.html"):
        kb.KnowledgeBase(tmp_path / "new").ingest(tmp_path / "absent.html")
    assert not (tmp_path / "new").exists()
