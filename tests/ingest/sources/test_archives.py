import gzip
import io
import random
import zipfile
import zlib
from base64 import b32encode
from collections import Counter
from datetime import UTC, datetime
from hashlib import sha1

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.capture import Capture, Unreadable
from ingest.limits import Limits
from ingest.sources import archives
from ingest.sources.compression import zstd
from ingest.sources.containers import read_container
from ingest.sources.reading import Origin, Reading

PAGE = b"<p>" + b"Grapes ripen early. " * 50 + b"</p>"


def records(data, name="test.warc", **limits):
    return list(read_container(io.BytesIO(data), Origin(name, name), Reading(Limits(**limits))))


def outline(results):
    return [each.cause if isinstance(each, Unreadable) else each.url.rpartition("/")[2] for each in results]


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("20130729-heritrix-original.warc.gz", {"content": 1}),
        ("20130729-heritrix-revisit-with-http-headers.warc.gz", {"revisit": 1}),
        ("IAH-20080430204825-00000-blackbook-truncated.arc", {"content": 7}),
        ("IAH-urls-wget.warc.gz", {"content": 7, "redirect": 9}),
        ("example-iana.org-chunked.warc", {"content": 1}),
        ("example-wget-bad-target-uri.warc.gz", {"content": 1}),
        ("example.arc.gz", {"content": 1}),
        ("example.warc.gz", {"content": 1, "revisit": 1}),
        ("whirlwind.warc.gz", {"content": 1}),
        ("whirlwind.warc.wat.gz", {}),
        ("whirlwind.warc.wet.gz", {"content": 1}),
    ],
)
def test_archives_of_other_writers(shared, read, name, kinds):
    captures = read(shared / "documents" / "archives" / name)
    assert Counter(capture.kind for capture in captures) == kinds
    assert all(capture.url.startswith("http") and capture.date.tzinfo for capture in captures)


@pytest.mark.parametrize("gzipped", [False, True])
def test_a_capture_says_where_its_record_is(record, packed, gzipped):
    pack = packed if gzipped else b"".join
    first, second = record("a"), record("b", PAGE, headers="Content-Type: text/html;\r\n charset=utf-8\r\n")
    assert records(pack([first, second]), "no extension")[1] == Capture(
        "http://example.org/b",
        PAGE,
        date=datetime(2024, 5, 6, 7, 8, 9, tzinfo=UTC),
        status=200,
        headers={"content-type": "text/html; charset=utf-8"},
        archive="no extension",
        offset=len(pack([first])),
        payload_digest="sha1:" + b32encode(sha1(PAGE).digest()).decode(),
    )


def test_gzip_members_need_not_follow_records(record, packed):
    large = random.Random(1).randbytes(3_000_000)
    data = record("a") + record("b", large) + record("c")
    for pieces in ([data], [data[:50], data[50:200_000], data[200_000:]]):
        captures = records(packed(pieces))
        assert outline(captures) == ["a", "b", "c"]
        assert captures[1].body == large


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"status": "301 Moved", "headers": "Location: /b\r\n"}, "redirect"),
        ({"status": "302 Found"}, "error"),
        ({"status": "404 Not Found"}, "error"),
        ({"status": "204 No Content"}, "error"),
        ({"status": "206 Partial", "headers": "Content-Range: bytes 0-11/99\r\n"}, "error"),
        ({"status": "206 Partial", "headers": "Content-Range: bytes 0-11/12\r\n"}, "content"),
        ({"status": "304 Not Modified"}, "revisit"),
        ({"status": "100 Continue\r\n\r\nHTTP/1.1 200 OK"}, "content"),
        ({"kind": "revisit", "block": b""}, "revisit"),
        ({"kind": "resource", "block": b"<p>Hello</p>"}, "content"),
    ],
)
def test_kinds_of_capture(record, options, kind):
    (capture,) = records(record("a", **options))
    assert (capture.kind, capture.body) == (kind, b"<p>Hello</p>" if kind == "content" else b"")


def test_extracted_text_is_plain_text_whatever_it_says(record):
    (capture,) = records(record("a", kind="conversion", block=b"<html>", fields="Content-Type: text/plain\r\n"))
    assert capture.media_type == "text/plain"


def chunked(body):
    return b"a;x=y\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (body[:10], len(body) - 10, body[10:])


CODINGS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "Deflate": lambda body: zlib.compress(body, wbits=-15),
    "br": lambda body: brotli.compress(body, quality=1),
    "zstd": zstd.compress,
}


@pytest.mark.parametrize("coding", CODINGS)
def test_codings_are_undone_within_the_limit(record, coding):
    headers = f"Transfer-Encoding: chunked\r\nContent-Encoding: {coding}\r\n"
    bomb = record("bomb", chunked(CODINGS[coding](bytes(3_000_000))), headers=headers)
    coded = record("coded", chunked(CODINGS[coding](PAGE)), headers=headers)
    refused, *captures = records(bomb + coded + record("already decoded", PAGE, headers=headers), decompressed=10_000)
    assert refused.cause == "too large"
    assert "--max-decompressed" in refused.detail
    assert [capture.body for capture in captures] == [PAGE, PAGE]


def test_a_record_past_the_size_limit_is_skipped(record):
    assert outline(records(record("a", bytes(200_000)) + record("b"), size=1000)) == ["too large", "b"]


@pytest.mark.parametrize("gzipped", [False, True])
@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"WARC/1.1", b"JUNK"),
        (b"Length: 31", b"Length: 9"),
        (b"Length: 31", b"Length: 90"),
        (b"Length: 31", b"Length: 9000"),
        (b"Length: 31", b"Length: many"),
        (b"WARC-Type", b"Lost"),
        (b"WARC-Target-URI", b"Lost"),
        (b"HTTP/1.1 200", b"HTTP/1.1 ???"),
    ],
)
def test_reading_goes_on_after_a_corrupt_record(record, packed, gzipped, position, old, new):
    parts, expected = [record(name) for name in "abc"], list("abc")
    parts[position], expected[position] = parts[position].replace(old, new), "corrupt"
    assert outline(records((packed if gzipped else b"".join)(parts))) == expected


@pytest.mark.parametrize("position", [0, 1])
@pytest.mark.parametrize("place", [0, 40, -6])
def test_reading_goes_on_after_a_corrupt_gzip_member(record, position, place):
    members, expected = [bytearray(gzip.compress(record(name, PAGE))) for name in "abc"], list("abc")
    members[position][place] ^= 0xFF
    expected[position] = "corrupt"
    results = outline(records(b"".join(members), "test.warc.gz"))
    assert sorted(results) == sorted(expected)


@pytest.mark.parametrize("packing", ["plain", "records", "whole"])
def test_a_truncated_archive_yields_what_it_has(record, packed, packing):
    parts = [record("a"), record("b"), record("c", random.Random(1).randbytes(500))]
    data = {"plain": b"".join(parts), "records": packed(parts), "whole": packed([b"".join(parts)])}[packing]
    assert sorted(outline(records(data[:-100]))) == ["a", "b", "truncated"]


def test_arc_with_a_damaged_record():
    def arc(url, block):
        return b"%s 192.0.2.1 20080430204825 text/html %d\n%s\n" % (url, len(block), block)

    response = b"HTTP/1.0 200 OK\r\n\r\n" + PAGE
    data = arc(b"filedesc://x.arc", b"1 0 Test\n") + arc(b"http://example.org/a b", response) + b"junk\n"
    results = records(data + arc(b"http://example.org/c", response), "unnamed")
    assert outline(results)[-2:] == ["corrupt", "c"]
    assert (results[-1].body, results[-1].date) == (PAGE, datetime(2008, 4, 30, 20, 48, 25, tzinfo=UTC))
    assert outline(records(data.removesuffix(b"junk\n"))) == ["a b"]


def test_wacz_whole_and_truncated(record, packed):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as wacz:
        wacz.writestr("archive/data.warc.gz", packed([record("a"), record("b")]))
        wacz.writestr("pages/pages.jsonl", '{"format": "json-pages-1.0"}')
        wacz.writestr("datapackage.json", "{}")
    captures = records(file.getvalue(), "crawl")
    assert outline(captures) == ["a", "b"]
    assert captures[0].archive == "crawl#archive/data.warc.gz"
    assert outline(records(file.getvalue()[:-150], "crawl.wacz")) == ["truncated", "a", "b"]


@given(gzipped=st.booleans(), data=st.data())
def test_damage_costs_only_the_record_that_it_hits(record, packed, gzipped, data):
    pack = packed if gzipped else b"".join
    middle = pack([record("b", PAGE)])
    start = data.draw(st.integers(0, len(middle) - 5))
    end = data.draw(st.integers(start, len(middle) - 5))
    mangled = middle[:start] + data.draw(st.binary(max_size=30)) + middle[end:]
    # A record that lost as many bytes as the next ones hold looks whole, so the last is longer than any loss.
    results = records(pack([record("a")]) + mangled + pack([record("c"), record("d", PAGE * 3)]))
    assert {"a", "d"} <= set(outline(results))
    assert "c" in outline(results) or not gzipped


WORDS = b" ".join(b"%d" % (number * 7919) for number in range(3000))
CHUNKED, HTML = "Transfer-Encoding: chunked\r\n", "Content-Type: text/html\r\n"


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        (CHUNKED, b"2024\nThe last line."),
        (CHUNKED, b"2024\r\nThe last line."),
        (CHUNKED, b"0\n1\n2\n"),
        (CHUNKED, b"1\n2\nThe last line."),
        ("Content-Encoding: gzip\r\nContent-Length: 30\r\n", b"Short"),
        ("Content-Length: 9999\r\n", b"<html>Miscounted</html>\n"),
        ("Content-Type: application/gzip\r\n", gzip.compress(PAGE)),
    ],
)
def test_a_body_that_only_looks_coded_stays_whole(record, headers, body):
    (capture,) = records(record("a", body, headers=headers))
    assert (capture.body, capture.flaw) == (body, None)


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("", chunked(PAGE)),
        (HTML, gzip.compress(PAGE)),
        (HTML + "Content-Encoding: gzip\r\n" * 2, gzip.compress(gzip.compress(PAGE))),
        ("Content-Encoding: deflate\r\n", gzip.compress(PAGE)),
        ("Content-Encoding: gzip\r\n", zlib.compress(PAGE)),
    ],
)
def test_a_coding_is_undone_whatever_the_header_says(record, headers, body):
    (capture,) = records(record("a", body, headers=headers))
    assert (capture.body, capture.flaw) == (PAGE, None)


@pytest.mark.parametrize("coding", ["gzip", "deflate", "Deflate", "br", "chunked"])
def test_half_a_coded_body_is_flagged(record, coding):
    page = b"<p>" + WORDS * 20
    coded = {**CODINGS, "chunked": chunked}[coding](page)
    (capture,) = records(record("a", coded[: len(coded) * 3 // 4], headers=f"Transfer-Encoding: {coding}\r\n"))
    assert capture.flaw == "truncated"
    assert capture.body
    assert page.startswith(capture.body)


def test_a_page_whose_coding_cannot_be_undone_is_reported(record):
    noise = random.Random(1).randbytes(500)
    assert outline(records(record("a", noise, headers=HTML + "Content-Encoding: dcb\r\n"))) == ["corrupt"]


@given(st.lists(st.binary(min_size=1, max_size=40), min_size=1, max_size=5))
def test_any_chunks_are_joined(record, chunks):
    body = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks) + b"0\r\n\r\n"
    (capture,) = records(record("a", body, headers=CHUNKED))
    assert (capture.body, capture.flaw) == (b"".join(chunks), None)


@pytest.mark.parametrize(
    ("written", "headers", "date"),
    [
        ("2014", "", datetime(2014, 1, 1, tzinfo=UTC)),
        ("2014-03", "", datetime(2014, 3, 1, tzinfo=UTC)),
        ("201403021530", "", datetime(2014, 3, 2, 15, 30, tzinfo=UTC)),
        ("2016-12-31t23:59:60z", "", datetime(2016, 12, 31, 23, 59, 59, tzinfo=UTC)),
        ("Sun, 02 Mar 2014 15:30:00 GMT", "", datetime(2014, 3, 2, 15, 30, tzinfo=UTC)),
        ("soon", "Date: Sun, 02 Mar 2014 15:30:00 GMT\r\n", datetime(2014, 3, 2, 15, 30, tzinfo=UTC)),
        ("soon", "", None),
        ("", "", None),
    ],
)
def test_a_date_that_cannot_be_read_is_never_the_present(record, written, headers, date):
    (result,) = records(record("a", headers=headers).replace(b"2024-05-06T07:08:09Z", written.encode()))
    assert result.date == date if date else result.cause == "invalid date"


@pytest.mark.parametrize("link", ["none", "request", "response"])
@pytest.mark.parametrize("request_first", [False, True])
def test_only_the_answer_to_a_get_is_a_page(record, link, request_first):
    data = b""
    for number, method in enumerate([b"GET", b"POST", b"GET", b"HEAD"]):
        ids = {"request": f"<urn:q{number}>", "response": f"<urn:r{number}>"}
        fields = {kind: f"WARC-Record-ID: {name}\r\n" for kind, name in ids.items()}
        if link != "none":
            fields[link] += f"WARC-Concurrent-To: {ids['response' if link == 'request' else 'request']}\r\n"
        request = record("a", kind="request", block=method + b" /a HTTP/1.1\r\n\r\n", fields=fields["request"])
        between = [] if link == "none" else [record("a", kind="metadata")]
        pair = [request, *between, record("a", fields=fields["response"])]
        data += b"".join(pair if request_first else pair[::-1])
    assert [capture.kind for capture in records(data)] == ["content", "error", "content", "error"]


def test_segments_are_joined_across_files(record, read, tmp_path):
    block = b"HTTP/1.1 200 OK\r\n\r\n" + PAGE
    origin = "WARC-Segment-Origin-ID: <urn:a>\r\nWARC-Segment-Number: "
    first = record("a", block=block[:100], fields="WARC-Record-ID: <urn:a>\r\nWARC-Segment-Number: 1\r\n")
    second = record("a", kind="continuation", block=block[100:200], fields=origin + "2\r\n")
    last = record("a", kind="continuation", block=block[200:], fields=origin + "3\r\nWARC-Segment-Total-Length: 9\r\n")
    assert [one.body for one in records(first + record("b", b"B") + last + second)] == [b"B", PAGE]
    assert [(one.body, one.flaw) for one in records(first + last)] == [(PAGE[:81], "truncated")]
    assert outline(records(second + last)) == ["truncated"]
    (tmp_path / "1.warc").write_bytes(record("b") + first + second)
    (tmp_path / "2.warc").write_bytes(last)
    _, capture = read(tmp_path)
    assert (capture.body, capture.flaw) == (PAGE, None)
    assert list(archives.read_at(capture.archive, capture.offset, Limits())) == [capture]


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstandard_with_a_dictionary(record, read, tmp_path, pack):
    parts = [record(str(number), WORDS[number * 50 :][:500]) for number in range(100)]
    dictionary = zstd.train_dict(parts, 2000)
    packed = pack(dictionary.dict_content)
    frames = [zstd.compress(part, zstd_dict=dictionary) for part in parts[:4]]
    frames[1] = frames[1][:4] + b"\xff" + frames[1][5:]
    (tmp_path / "unnamed").write_bytes(
        b"\x5d\x2a\x4d\x18" + len(packed).to_bytes(4, "little") + packed + b"".join(frames)
    )
    results = read(tmp_path / "unnamed")
    assert sorted(outline(results)) == ["0", "2", "3", "corrupt"]
    assert list(archives.read_at(results[-1].archive, results[-1].offset, Limits())) == [results[-1]]


def test_every_capture_of_other_writers_is_whole_and_can_be_read_back(shared, read):
    captures = read(shared / "documents" / "archives")
    assert [capture.url for capture in captures if capture.flaw] == []
    for capture in captures:
        assert capture in archives.read_at(capture.archive, capture.offset, Limits())


def test_a_location_that_is_not_utf_8_keeps_its_bytes(record):
    (capture,) = records(record("a", block=b"HTTP/1.1 301 Moved\r\nLocation: /caf\xe9\r\n\r\n"))
    assert capture.headers["location"] == "/caf%E9"
