import gzip
import json
from datetime import UTC, datetime

import pytest

from ingest.capture import Capture

LINES = '{"url": "http://example.org/a", "text": " Régua\\r\\né"}\n{"html": "<p>B", "url": "http://example.org/b"}\n'
CAPTURES = [
    Capture("http://example.org/a", " Régua\r\né".encode(), media_type="text/plain"),
    Capture("http://example.org/b", b"<p>B", media_type="text/html"),
]


@pytest.fixture
def lines(read, tmp_path):
    def lines(data, name="pages.jsonl", **limits):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read(tmp_path / name, **limits)

    return lines


@pytest.mark.parametrize("name", ["pages.jsonl", "pages.json"])
@pytest.mark.parametrize(
    "data",
    [
        *(LINES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")),
        LINES.replace("\n", "\r\n\r\n"),
        "\n" + LINES.strip(),
        gzip.compress(LINES.encode(), mtime=0),
    ],
)
def test_files_as_people_save_them(lines, data, name):
    assert lines(data, name) == CAPTURES


def test_a_line_in_another_encoding_is_reported(lines):
    bad, rest = lines(LINES.encode("cp1252"))
    assert ("save the file as UTF-8" in bad.detail, rest) == (True, CAPTURES[1])


def test_other_json_is_one_document(lines):
    (capture,) = lines('{"items": [{"url": "http://example.org/a", "text": "A"}]}', "data.json")
    assert capture.url.endswith("/data.json")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{broken", "corrupt"),
        ("[1]", "invalid record"),
        ('{"url": "http://example.org/"}', "invalid record"),
        ('{"url": "http://example.org/", "text": "", "date": "01/02/2024"}', "invalid record"),
        ('{"url": "http://example.org/", "text": "", "date": "2999-01-01"}', "future date"),
        pytest.param("[" * 50_000, "too deep", id="deep"),
        pytest.param("x" * 300_000, "too large", id="long"),
    ],
)
def test_a_bad_line_is_reported_by_its_number(lines, line, cause):
    bad, *rest = lines(f"\n{line}\n{LINES}", size=100_000)
    assert (bad.where.rpartition(", ")[2], bad.cause, rest) == ("line 2", cause, CAPTURES)


@pytest.mark.parametrize("date", ["2024-05-06", "2024-05-06T02:00+02:00", "2024-05-06 00:00:00", "20240506000000"])
def test_dates(lines, date):
    (capture,) = lines(json.dumps({"url": "http://example.org/", "text": "", "date": date}))
    assert capture.date == datetime(2024, 5, 6, tzinfo=UTC)


def test_half_a_surrogate_pair_keeps_its_place(lines):
    assert lines('{"url": "http://example.org/", "text": "a\\ud83db"}')[0].body.decode() == "a\ufffdb"


def test_truncated_gzip_yields_what_it_has(lines):
    *captures, cut = lines(gzip.compress(LINES.encode())[:-8])
    assert (captures, cut.cause) == (CAPTURES, "truncated")


def records(*rows):
    return "\n".join(json.dumps(dict(zip(("url", "text", "date"), row, strict=False))) for row in rows)


@pytest.mark.parametrize(
    "rows",
    [
        [("http://example.org/book#1", "One"), ("http://example.org/book#2", "Two")],
        [("http://example.org/book#1", "One", "2020-01-01"), ("http://example.org/book#2", "Two", "2021-01-01")],
        [("http://example.org/book", "One"), ("HTTP://Example.org:80/book", "Two")],
        [("http://example.org/book", "One", "2020-01-01"), ("http://example.org/book", "Two", "2020-01-01")],
    ],
)
def test_a_record_that_would_displace_another_is_reported(lines, rows):
    kept, lost = lines(records(*rows))
    assert (kept.body, lost.cause) == (b"One", "same address")
    assert lost.where.endswith("line 2") and "line 1" in lost.detail


def test_versions_and_exact_repeats_are_no_clash(lines):
    url = "http://example.org/book"
    rows = (url, "One", "2020-01-01"), (url, "Two", "2021-01-01"), (url, "Two", "2021-01-01")
    assert [capture.body for capture in lines(records(*rows))] == [b"One", b"Two", b"Two"]


@pytest.mark.parametrize("line", ['{"url": "a.html", "text": "A"}', "["])
def test_a_file_with_no_usable_record_gives_one_message(lines, line):
    (failure,) = lines(f"{line}\n" * 500)
    assert failure.where.endswith("pages.jsonl")
    assert failure.detail.startswith("none of its 500 rows can be used; line 1: ")
