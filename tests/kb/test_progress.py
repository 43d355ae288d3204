"""The bar on a terminal, the few lines elsewhere, and the text that a program is given."""

import gzip
from contextlib import closing
from itertools import count

from ingest.limits import Limits
from ingest.sources import read_all
from ingest.sources.reading import Reading
from kb.cli import _output
from kb.cli._bar import Bar
from kb.results.progress import Step


def drawn(steps, columns=79):
    bar = Bar()
    for now, line in steps:
        bar.note(line, now)
    return bar.drawn(line, str(line), now, columns)


def test_a_bar_has_the_rate_and_the_time_left_and_outlasts_a_commit():
    steps = [(0, Step("geo: a", 0, 1000)), (30, Step("geo: b", 100, 1000)), (31, "committing: c")]
    assert drawn(steps) == "committing: c"
    assert drawn([*steps, (50, Step("geo: d", 500, 1000))]) == "[######-------] 50%, 20/s, 0:25 left  geo: d"


def test_with_no_total_there_is_only_a_rate():
    assert drawn([(0, Step("crawling: a", 1)), (2, Step("crawling: b", 4))]) == "1.5/s  crawling: b"


def test_a_line_never_wraps():
    assert drawn([(0, "reading 東京東京")], columns=13) == "reading 東京"


def test_an_hour_is_a_few_lines_in_a_log(monkeypatch, capsys):
    monkeypatch.setattr(_output, "time", type("Clock", (), {"monotonic": count().__next__}))
    with _output.progress() as show:
        for second in range(1, 3601):
            show(Step("geo: some", second, 3600))
    lines = capsys.readouterr().err.splitlines()
    assert len(lines) == 10 and lines[0] == "geo: some (0%, 1.0/s, 59:50 left)"


def test_an_archive_goes_by_its_records_though_it_is_read_ahead(tmp_path):
    record = b"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a/\r\nWARC-Date: 2025-01-01\r\n"
    (tmp_path / "a.warc.gz").write_bytes(gzip.compress(record + b"Content-Length: 2\r\n\r\nHi\r\n\r\n") * 4)
    with closing(Reading(Limits())) as reading:
        assert [reading.meter.share() for _ in read_all([tmp_path / "a.warc.gz"], reading)] == [0, 0.25, 0.5, 0.75]
        assert reading.meter.share() == 1


def test_an_ingest_goes_by_the_bytes_of_its_files(base, tmp_path):
    (folder := tmp_path / "site").mkdir()
    for name, size in (("a", 200), ("b", 200)):
        (folder / f"{name}.txt").write_text("word " * (size // 5))
    lines = []
    base.ingest(folder, workers=1, progress=lines.append)
    steps = [line for line in lines if line.startswith("ingesting: ")]
    assert [(step.done, step.total) for step in steps] == [(200, 400), (400, 400)]
