from types import SimpleNamespace

import pytest

from kb.commit import pace
from kb.store import open_writer


@pytest.fixture
def writer(tmp_path):
    with open_writer(str(tmp_path), create=True) as store:
        yield store


def commit_times(writer, monkeypatch, *, hurry=False):
    """The seconds at which a writer that always has something to commit does so, in its first 1,000."""
    clock = SimpleNamespace(monotonic=lambda: second)
    monkeypatch.setattr(pace, "time", clock)
    second, times = 0, []
    pacer = pace.Pace(writer)
    if hurry:
        pacer.hurry()
    for second in range(1000):
        pacer.count(1)
        if pacer.is_due():
            times.append(second)
            pacer.restart()
    return times


def test_commits_grow_seldom_and_start_later_in_a_large_store(writer, monkeypatch):
    assert commit_times(writer, monkeypatch) == [31, 63, 127, 255, 511, 812]
    monkeypatch.setattr(writer, "size", lambda: 5_000_000_000)
    assert commit_times(writer, monkeypatch) == [201, 403, 704]
    assert commit_times(writer, monkeypatch, hurry=True)[:9] == [2, 5, 11, 23, 47, 95, 191, 312, 433]


def test_quads_that_replace_others_bring_a_commit_sooner(writer, monkeypatch):
    monkeypatch.setattr(pace, "MOST_BYTES", 1000)
    pacer = pace.Pace(writer)
    pacer.hold(b"#" * 1000)
    assert not pacer.is_due()
    pacer.hold(b"#" * 1000, replaces=True)
    assert pacer.is_due()
