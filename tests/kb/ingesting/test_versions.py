"""Earlier versions, and reading captures back: shown, compared and exported."""

import gzip
import io
import json
import random
import tarfile
import zipfile
from base64 import b32encode
from hashlib import sha1
from itertools import product

import pytest
from warcio.archiveiterator import ArchiveIterator

import kb
from ingest.sources.compression import zstd
from kb.commit import pace
from kb.export.warc import write_warc
from kb.ingesting.options import Options
from kb.ingesting.runner import Ingestion

SITE = "https://a.example/"
VERSIONS = "SELECT ?version ?text { ?version a kb:Version ; dcterms:isVersionOf ?url ; kb:mainText ?text }"
POINTERS = "SELECT ?url ?time ?version { ?capture kb:captureOf ?url ; kb:capturedAt ?time ; kb:describedAs ?version }"


def page(text, comment=""):
    return (
        f'<title>{text}</title><!--{comment}--><nav><a href="/next">Next</a></nav><main><p>{text}</p></main>'.encode()
    )


def digest(body):
    return "sha1:" + b32encode(sha1(body).digest()).decode()


def record(name, year, body, *, status=200, **fields):
    block = f"HTTP/1.1 {status} X\r\nContent-Type: text/html\r\n\r\n".encode() + body
    fields = {"Type": "response", "Target_URI": SITE + name, "Date": f"{year}-01-01T00:00:00Z"} | fields
    fields = {
        "Record_ID": f"<urn:x:{name}{year}>",
        "Block_Digest": digest(block),
        "Payload_Digest": digest(body),
    } | fields
    head = "".join(f"WARC-{key.replace('_', '-')}: {value}\r\n" for key, value in fields.items())
    head += f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n"
    return f"WARC/1.1\r\n{head}\r\n".encode() + block + b"\r\n\r\n"


def revisit(name, year, body):
    return record(name, year, b"", Type="revisit", Payload_Digest=digest(body))


def warc(path, *records):
    path.write_bytes(b"".join(map(gzip.compress, records)))
    return path


def versions(base):
    return {row["version"].removeprefix(SITE): row["text"] for row in base.query(VERSIONS)}


def pointers(base):
    return {tuple(row.values()) for row in base.query(POINTERS)}


def exported(base, *names, **options):
    output = io.BytesIO()
    with base._reading() as store:
        report = write_warc(store, [kb.IRI(SITE + name) for name in names], output, **options)
    output.seek(0)
    found = []
    for one in ArchiveIterator(output, check_digests="raise"):
        one.content_stream().read()
        found.append((one.rec_type, one.rec_headers.get("WARC-Target-URI", "").removeprefix(SITE)))
    return report, found[1:], output.getvalue()


YEARS = {
    2016: [
        *(record(name, 2016, page("One")) for name in ("changes", "returns", "same", "cut", "revisited", "gone")),
        record("original", 2016, page("Shared")),
    ],
    2017: [
        record("changes", 2017, page("One", "other bytes")),
        record("returns", 2017, page("Two")),
        record("same", 2017, page("One", "other bytes")),
        record("cut", 2017, page("On"), Truncated="length"),
        revisit("revisited", 2017, page("One")),
        revisit("copy", 2017, page("Shared")),
        record("gone", 2017, b"", status=404),
    ],
    2018: [
        *(record(name, 2018, page("Two")) for name in ("changes", "revisited", "copy")),
        revisit("returns", 2018, page("One")),
    ],
    2019: [record("changes", 2019, page("Three"))],
}
EXPECTED = {
    "changes#2017-01-01T00:00:00Z": "One",
    "changes#2018-01-01T00:00:00Z": "Two",
    "returns#2017-01-01T00:00:00Z": "Two",
    "revisited#2017-01-01T00:00:00Z": "One",
    "copy#2017-01-01T00:00:00Z": "Shared",
}


@pytest.fixture(scope="module")
def crawls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawls")
    return [warc(folder / f"{year}.warc.gz", *records) for year, records in YEARS.items()]


@pytest.fixture(scope="module")
def kept(crawls, new_base, tmp_path_factory):
    base = new_base(tmp_path_factory.mktemp("kept") / "store")
    report = base.ingest(*crawls, versions=True, workers=1)
    assert (report.versions, report.passed_over, report.failed) == (5, 0, 0)
    return base


def test_each_earlier_text_is_a_version_without_links(kept):
    assert versions(kept) == EXPECTED
    assert len(kept.query("SELECT * { ?doc a kb:Document }")) == 8
    assert not kept.query("ASK { ?version a kb:Version ; dcterms:references|kb:link|kb:site ?any }")
    assert (SITE + "changes", "2016-01-01T00:00:00Z", SITE + "changes#2017-01-01T00:00:00Z") in pointers(kept)
    assert not kept.check()


def test_the_same_crawls_again_commit_nothing(kept, crawls):
    runs = "SELECT * { GRAPH graph:runs { ?run a kb:Run } }"
    before = kept.query(runs)
    assert (kept.ingest(*crawls, workers=1).versions, kept.query(runs)) == (0, before)


def test_versions_do_not_depend_on_the_order_and_the_choice_is_remembered(base, new_base, tmp_path, contents):
    chance, parts = random.Random(5), ([], [], [])
    for name, year in product(map(str, range(40)), range(2010, 2015)):
        body = page(chance.choice(["One", "Two", "Three"]), chance.choice("ab"))
        others = [revisit(name, year, body), record(name, year, body[:-9], Truncated="length")]
        others += [record(name, year, b"", status=status) for status in (200, 304, 500)]
        chance.choice(parts).append(chance.choice([record(name, year, body), chance.choice(others)]))
    paths = [warc(tmp_path / f"{n}.warc.gz", *chance.sample(part, len(part))) for n, part in enumerate(parts)]
    whole = new_base(tmp_path / "whole")
    report = whole.ingest(*paths, versions=True, workers=1)
    assert (report.versions, report.passed_over) == (len(versions(whole)), 0)
    for path, choice in zip(reversed(paths), (None, True, None), strict=True):
        base.ingest(path, versions=choice, workers=1)
    assert report.versions > 20
    assert (contents(base), pointers(base), base.check()) == (contents(whole), pointers(whole), [])


def test_nor_on_the_size_of_a_batch(base, kept, tmp_path, contents, monkeypatch):
    monkeypatch.setattr(pace, "MOST_BYTES", 9000)
    records = [one for year in YEARS.values() for one in year]
    random.Random(1).shuffle(records)
    assert base.ingest(warc(tmp_path / "a.warc.gz", *records), versions=True, workers=1).versions == 5
    assert (contents(base), pointers(base), base.check()) == (contents(kept), pointers(kept), [])


def test_what_was_passed_over_is_counted_and_described_when_versions_are_chosen(base, kept, crawls, contents):
    assert base.ingest(*reversed(crawls), workers=1).passed_over == 5
    assert versions(base) == {}
    assert (base.show(SITE + "changes", "2016").text, base.diff(SITE + "changes").before.text) == ("One", "Two")
    assert base.ingest(versions=True, workers=1).versions == 5
    assert (contents(base), pointers(base)) == (contents(kept), pointers(kept))


def test_a_page_in_no_archive_becomes_a_version_and_texts_of_one_time_are_told_apart(base, add):
    for text in ("One", "Two", "Three"):
        add({"url": SITE, "text": text, "date": "2020"}, versions=True)
    assert sorted(versions(base)) == ["#2020-01-01T00:00:00Z", "#2020-01-01T00:00:00Z-2"]
    assert {base.show(SITE + name).text for name in ("", *versions(base))} == {"One", "Two", "Three"}
    with pytest.raises(kb.Error, match="in no web archive"):
        base.raw(SITE)
    assert not base.check()


def test_captures_say_which_is_described_which_failed_and_where_the_text_changed(kept):
    def seen(name):
        return [(one.is_source, one.changed, one.problem) for one in kept.captures(SITE + name)]

    assert seen("changes") == [(False, None, None), (False, False, None), (False, True, None), (True, True, None)]
    assert seen("returns") == [(False, None, None), (False, True, None), (True, True, None)]
    assert seen("gone") == [(True, None, None), (False, None, "status 404")]
    assert seen("cut") == [(True, None, None), (False, None, "truncated")]


def test_a_time_gives_the_last_page_by_its_end(kept):
    times = ("2016", "2018-06", "..2017", "2030", None)
    assert [kept.show(SITE + "changes", at).text for at in times] == ["One", "Two", "One", "Three", "Three"]
    assert kept.raw(SITE + "changes", "2016") == page("One")
    assert kept.raw(SITE + "changes#2017-01-01T00:00:00Z") == page("One", "other bytes")
    assert kept.raw(SITE + "copy", "2017") == page("Shared")
    with pytest.raises(kb.Error, match="the first is of 2016-01-01"):
        kept.show(SITE + "changes", "2015")


def test_a_diff_is_of_the_last_two_that_differ_or_of_given_times(kept):
    assert kept.diff(SITE + "changes").lines[1:] == ["-Two", "+Three"]
    assert kept.diff(SITE + "changes", "2016").lines[1:] == ["-One", "+Three"]
    assert kept.diff(SITE + "changes", "2016", "2018").lines[1:] == ["-One", "+Two"]
    assert kept.diff(SITE + "returns").lines[1:] == ["-Two", "+One"]
    assert not any(kept.diff(SITE + name) for name in ("same", "cut", "gone"))


def test_a_moved_archive_is_named_and_ingesting_it_points_to_it_again(base, tmp_path):
    base.ingest(first := warc(tmp_path / "a.warc.gz", *YEARS[2016]), collection="old", workers=1)
    moved = first.rename(tmp_path / "b.warc.gz")
    with pytest.raises(kb.Error, match=r"there is no file .*a\.warc\.gz; if the archive has moved"):
        base.raw(SITE + "same")
    assert base.show(SITE + "same").text == "One"
    for collection in (None, "old"):
        base.ingest(moved, collection=collection, workers=1)
        assert [(one.archive, one.collection) for one in base.captures(SITE + "same")] == [(str(moved), "old")]
    assert base.raw(SITE + "same") == page("One")


def test_removing_some_captures_leaves_what_the_others_would_give(base, crawls, contents):
    base.ingest(*crawls[:2], versions=True, workers=1)
    before = contents(base), pointers(base)
    base.ingest(*crawls[1:], collection="later", workers=1)
    later = [row["capture"] for row in base.query('SELECT * { ?capture kb:collection "later" }')]
    with base._writing() as store:
        Ingestion(store, Options(workers=1)).remove_captures(later)
    assert ((contents(base), pointers(base)), base.check()) == (before, [])
    assert not base.query('ASK { ?capture kb:collection "later" }')


def test_a_subset_has_the_original_records_and_what_its_revisits_need(kept):
    report, found, data = exported(kept, "copy", "gone")
    assert sorted(found) == [("response", name) for name in ("copy", "gone", "gone", "original")] + [
        ("revisit", "copy")
    ]
    assert (report.records, report.documents, report.missing) == (5, 2, {})
    assert YEARS[2016][-1] in gzip.decompress(data)
    chosen = {one.iri for one in kept.captures(SITE + "returns") if one.time.year == 2018}
    assert exported(kept, "returns", captures=chosen)[1] == [("response", "returns"), ("revisit", "returns")]


def test_every_kind_of_archive_is_read_back_and_documents_with_no_record_are_named(base, add, tmp_path):
    def two(name):
        return record(f"{name}-other", 2016, page("Other")), record(name, 2016, page(name))

    (folder := tmp_path / "in").mkdir()
    (folder / "whole.warc.gz").write_bytes(gzip.compress(b"".join(two("whole"))))
    (folder / "zstd.warc.zst").write_bytes(b"".join(map(zstd.compress, two("zstd"))))
    with zipfile.ZipFile(folder / "crawl.wacz", "w") as wacz:
        wacz.writestr("archive/a.warc.gz", b"".join(map(gzip.compress, two("wacz"))))
    block = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + page("arc")
    line = f"{SITE}arc 192.0.2.1 20160101000000 text/html {len(block)}\n".encode()
    (folder / "old.arc").write_bytes(
        b"filedesc://old.arc 0.0.0.0 20160101000000 text/plain 0\n\n" + line + block + b"\n"
    )
    block = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n" + page("parts")
    start = f"WARC/1.1\r\nWARC-Target-URI: {SITE}parts\r\nWARC-Date: 2016-01-01T00:00:00Z\r\n".encode()
    heads = b"Type: response\r\nWARC-Record-ID: <urn:x:1>", b"Type: continuation\r\nWARC-Segment-Origin-ID: <urn:x:1>"
    heads = heads[0], heads[1] + b"\r\nWARC-Segment-Total-Length: %d" % len(block)
    segments = [
        start
        + b"WARC-%s\r\nWARC-Segment-Number: %d\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n" % (head, n, len(part), part)
        for n, head, part in zip((1, 2), heads, (block[:60], block[60:]), strict=True)
    ]
    warc(folder / "parts.warc.gz", *segments)
    base.ingest(folder, lost := warc(tmp_path / "lost.warc.gz", *two("lost")), workers=1)
    add({"url": SITE + "typed", "text": "Words"})
    lost.unlink()
    names = ("whole", "zstd", "wacz", "arc", "parts")
    assert [base.raw(SITE + name) for name in names] == list(map(page, names))
    report, found, data = exported(base, *names, "lost", "typed")
    assert sorted(found) == [("response", name) for name in sorted(names)]
    assert all(page(name) in gzip.decompress(data) for name in names)
    assert report.missing[SITE + "typed"] == "it came from no WARC or ARC file"
    assert "there is no file" in report.missing[SITE + "lost"]
    assert str(report) == "5 records, 5 documents, 2 documents with no record"


def test_a_har_file_is_read_back_and_an_archive_in_a_tar_file_once_it_is_unpacked(base, tmp_path):
    response = {"status": 200, "headers": [], "content": {"mimeType": "text/html", "text": page("Har").decode()}}
    entry = {"startedDateTime": "2016-01-01T00:00:00Z", "request": {"method": "GET", "url": SITE}, "response": response}
    (tmp_path / "a.har").write_text(json.dumps({"log": {"version": "1.2", "entries": [entry]}}))
    with tarfile.open(tmp_path / "a.tar", "w") as bundle:
        bundle.add(unpacked := warc(tmp_path / "a.warc.gz", YEARS[2016][-1], YEARS[2017][-2]), "a.warc.gz")
    assert base.ingest(tmp_path / "a.har", tmp_path / "a.tar", workers=1).added == 3
    assert base.raw(SITE) == page("Har")
    with pytest.raises(kb.Error, match="unpack it"):
        base.raw(SITE + "copy")
    base.ingest(unpacked, workers=1)
    assert (base.raw(SITE + "copy"), len(base.captures(SITE + "copy"))) == (page("Shared"), 1)


def test_versions_are_mined_but_not_ranked_or_counted_as_copies_and_go_with_their_url(base, add, contents):
    text = "The ferry crosses the river in Porto, Portugal, and takes foot passengers and bicycles every %s."
    add(
        *({"url": SITE, "text": text % word, "date": year} for word, year in (("day", "2016"), ("hour", "2017"))),
        versions=True,
    )
    base.mine(workers=1)
    graphs = base.query("SELECT DISTINCT ?graph { ?version a kb:Version GRAPH ?graph { ?version ?p ?o } }")
    names = {row["graph"].rpartition(":")[2] for row in graphs}
    assert names >= {"language", "places", "geo"}
    assert not names & {"rank", "nepotism", "duplicates", "fingerprints"}
    assert not base.check()
    assert base.remove(SITE) == 1
    assert ([quad for quad in contents(base) if SITE in quad], base.check()) == ([], [])
