"""Which capture describes a URL, whatever the order of ingestion."""

import gzip
import json
import os
import threading
import zipfile
from base64 import b32encode
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from hashlib import sha1

import pytest

from ingest.sources.compression import zstd
from kb.commit import pace

SITE = "https://a.example/"
ARTICLE = b'<title>Article</title><p>The harvest began. <a href="next">Next</a> The last line.'
NOTICE = b"<title>Notice</title><p>Back soon."
NOT_FOUND = b"<title>Page not found | Harvest</title><nav>Home</nav><h1>Sorry</h1>"
PAYLOAD = "sha1:" + b32encode(sha1(ARTICLE).digest()).decode()


def record(name, month, body=ARTICLE, *, kind="response", status=200, headers="", **fields):
    block = f"HTTP/1.1 {status} X\r\nContent-Type: text/html\r\n{headers}\r\n".encode() + body
    block = body if kind in ("request", "conversion") else block
    fields = {"Type": kind, "Target_URI": SITE + name, "Date": f"2024-{month:02}-01T00:00:00Z", **fields}
    head = "".join(f"WARC-{key.replace('_', '-')}: {value}\r\n" for key, value in fields.items())
    return f"WARC/1.1\r\n{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def revisit(name, month, **fields):
    return record(name, month, b"", kind="revisit", **fields)


def warc(path, *records):
    path.write_bytes(b"".join(map(gzip.compress, records)))
    return path


def titles(base):
    return {row["doc"].removeprefix(SITE): row.get("title") for row in base.query("documents")}


OLD = [
    *(record(name, 1) for name in ("cut", "short", "empty", "post", "text", "gone", "back", "moved", "stays")),
    record("dir/original", 1, Record_ID="<urn:uuid:1>"),
]
NEW = [
    record("cut", 2, NOTICE, Truncated="length"),
    record("short", 2, NOTICE, headers="Content-Length: 900\r\n"),
    record("empty", 2, b""),
    record("post", 2, b"POST /post HTTP/1.1\r\n\r\n", kind="request") + record("post", 2, NOTICE),
    record("text", 2, b"Words", kind="conversion"),
    record("gone", 2, NOT_FOUND),
    record("back", 2, NOTICE),
    record("stays", 4, NOTICE),
    *(record(name, 2, b"", status=302, headers="Location: /login\r\n") for name in ("moved", "away")),
    record("dir/original", 2, NOTICE),
    record("alone", 2, NOTICE, Truncated="time"),
]
REVISITS = [
    *(revisit(name, 3, Payload_Digest=PAYLOAD) for name in ("back", "moved", "stays")),
    revisit("by-digest", 3, Payload_Digest="SHA-1:" + sha1(ARTICLE).hexdigest()),
    revisit("by-id", 3, Refers_To="<urn:uuid:1>"),
    revisit("by-date", 3, Refers_To_Target_URI=SITE + "dir/original", Refers_To_Date="2024-01-01T00:00:00Z"),
    revisit("away", 3, status=302, headers="Location: /door\r\n", Payload_Digest=PAYLOAD),
    revisit("orphan", 3, Payload_Digest="sha1:" + "A" * 32),
]
ARTICLES = ["cut", "short", "empty", "post", "text", "gone", "back", "moved", "by-digest", "by-id", "by-date"]
EXPECTED = dict.fromkeys(ARTICLES, "Article") | dict.fromkeys(["stays", "dir/original", "alone"], "Notice")


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archives")
    return [warc(folder / f"{number}.warc.gz", *group) for number, group in enumerate((OLD, NEW, REVISITS))]


@pytest.fixture(scope="module")
def in_order(archives, new_base, tmp_path_factory):
    base = new_base(tmp_path_factory.mktemp("in-order") / "store")
    assert base.ingest(*archives, workers=1).failed == 0
    return base


def test_the_newest_whole_page_describes_a_url(in_order):
    assert titles(in_order) == EXPECTED
    assert in_order.query("SELECT * { ?doc kb:problem ?problem }") == [{"doc": SITE + "alone", "problem": "truncated"}]
    assert in_order.query("SELECT * { ?url kb:redirectsTo ?to }") == [{"url": SITE + "away", "to": SITE + "door"}]
    assert in_order.query(f"SELECT ?to {{ <{SITE}by-id> dcterms:references ?to }}") == [{"to": SITE + "next"}]
    assert not in_order.check()


def test_the_same_archives_again_commit_nothing(in_order, archives):
    runs = "SELECT * { GRAPH graph:runs { ?run a kb:Run } }"
    before = in_order.query(runs)
    report = in_order.ingest(*archives, workers=1)
    assert (report.added, report.replaced, in_order.query(runs)) == (0, 0, before)


def test_separate_ingests_in_reverse_order_agree(base, in_order, archives, contents):
    for archive in reversed(archives):
        base.ingest(archive, workers=1)
    assert contents(base) == contents(in_order)


def test_a_bare_304_repeats_the_capture_before_it_though_that_comes_last(base, tmp_path):
    first = record("a", 1), record("b", 1, NOTICE), *(record(name, 3, b"", status=304) for name in "ab")
    base.ingest(warc(tmp_path / "1.warc.gz", *first), workers=1)
    base.ingest(warc(tmp_path / "2.warc.gz", record("a", 2, NOTICE), record("b", 2)), workers=1)
    assert titles(base) == {"a": "Notice", "b": "Article"}


def test_a_commit_for_each_capture_changes_nothing(base, tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "MOST_BYTES", 1)
    base.ingest(warc(tmp_path / "a.warc.gz", REVISITS[0], REVISITS[3], NEW[6], OLD[6]), workers=1)
    assert titles(base) == {"back": "Article", "by-digest": "Article"}
    assert not base.check()


def test_an_ingest_that_stops_before_its_revisits_is_finished_by_the_next(base, archives, monkeypatch):
    base.ingest(archives[2], workers=1)
    with monkeypatch.context() as patch:
        patch.setattr("kb.store.captures.originals.Originals.find", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            base.ingest(archives[0], workers=1)
    base.ingest(archives[0], workers=1)
    assert titles(base)["by-id"] == "Article"


def test_originals_are_read_back_from_every_kind_of_archive(base, tmp_path):
    def pair(name):
        return record(f"{name}/first", 1, NOTICE) + record(f"{name}/page", 1, b"<title>%s</title>" % name.encode())

    folder = tmp_path / "a#b"
    folder.mkdir()
    (folder / "plain.warc").write_bytes(pair("plain"))
    (folder / "whole.warc.gz").write_bytes(gzip.compress(pair("whole")))
    (folder / "zstd.warc.zst").write_bytes(zstd.compress(record("x", 1)) + zstd.compress(pair("zstd")))
    with zipfile.ZipFile(folder / "crawl.wacz", "w") as wacz:
        wacz.writestr("archive/a.warc.gz", gzip.compress(record("y", 1)) + gzip.compress(pair("stored")))
        wacz.writestr("archive/b.warc", pair("deflated"), zipfile.ZIP_DEFLATED)
    base.ingest(folder, workers=1)
    names = ("plain", "whole", "zstd", "stored", "deflated")
    revisits = [revisit(name, 2, Refers_To_Target_URI=f"{SITE}{name}/page") for name in names]
    assert base.ingest(warc(tmp_path / "r.warc.gz", *revisits), workers=1).added == len(names)
    assert {name: titles(base)[name] for name in names} == {name: name for name in names}


def test_an_original_may_come_from_a_pipe_or_from_before_the_period(base, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[OLD[0] + REVISITS[3]]).start()
    base.ingest(pipe, since="2024-02", workers=1)
    assert titles(base) == {"by-digest": "Article"}


def test_a_moved_original_is_reported_and_can_be_ingested_again(base, tmp_path):
    base.ingest(original := warc(tmp_path / "a.warc.gz", OLD[0]), workers=1)
    moved = original.rename(tmp_path / "b.warc.gz")
    again = revisit("cut", 2, Payload_Digest=PAYLOAD)
    assert base.ingest(warc(tmp_path / "r.warc.gz", REVISITS[3], again), workers=1).failed == 1
    assert [row["cause"] for row in base.query("failures")] == ["original missing"]
    base.ingest(moved, workers=1)
    assert titles(base) == {"cut": "Article", "by-digest": "Article"}


def test_a_future_date_is_refused_and_a_fast_clock_blocks_nothing(base, tmp_path):
    soon = (datetime.now(UTC) + timedelta(hours=2)).isoformat()
    path = warc(tmp_path / "a.warc.gz", record("p", 1, NOTICE, Date="2999"), record("p", 1, NOTICE, Date=soon))
    (tmp_path / "p.jsonl").write_text(json.dumps({"url": SITE + "p", "html": ARTICLE.decode()}))
    assert base.ingest(path, tmp_path / "p.jsonl", workers=1).failed == 1
    assert [row["cause"] for row in base.query("failures")] == ["future date"]
    assert titles(base) == {"p": "Article"}


def test_what_version_1_misread_is_put_right(base, tmp_path, monkeypatch):
    good = warc(tmp_path / "good.warc.gz", record("cut", 1), record("gone", 1))
    bad = warc(tmp_path / "bad.warc.gz", NEW[0], NEW[5], record("never", 2, NOT_FOUND))
    with monkeypatch.context() as patch:  # it saw no flaws, and kept no digests of payloads
        patch.setattr("kb.ingesting.intake.judged", lambda one: replace(one, flaw=None, payload_digest=None))
        patch.setattr("ingest.parser.VERSION", "1")
        base.ingest(good, bad, workers=1)
    assert "Article" not in titles(base).values()
    base.ingest(bad, workers=1)
    assert titles(base) == {"cut": "Article", "gone": "Article"}
    assert sorted(row["kind"] for row in base.query("captures")) == ["content"] * 3 + ["error"] * 2
    assert not base.check()
