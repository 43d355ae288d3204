"""A store that is not whole says so, and nothing that is left of it is deleted."""

import shutil

import pytest

import kb
from kb.store import open_writer
from kb.store.base import Batch

QUAD = b"<urn:t:s> <urn:t:p> <urn:t:o> <urn:t:graph> .\n"


@pytest.fixture
def small(tmp_path):
    with open_writer(str(tmp_path / "store"), create=True) as writer:
        writer.commit(Batch(added=[QUAD]))
    return tmp_path / "store"


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def flipped(file):
    data = file.read_bytes()
    file.write_bytes(bytes([data[0] ^ 1]) + data[1:])


@pytest.mark.parametrize("name", ["CURRENT", "MANIFEST-*", "*.sst", "checksums.json"])
@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_bytes(b""), flipped])
def test_a_snapshot_that_was_copied_in_part(small, tmp_path, name, spoil):
    copy = shutil.copytree(small / "commits/1", small / "commits/7")
    spoil(next(copy.glob(name)))
    before, base = files(small), kb.KnowledgeBase(small)
    for action in (base.ingest, base.compact, lambda: base.backup(tmp_path / "copy")):
        with pytest.raises(kb.StoreError, match=r"damaged or missing.*go back to the earlier commit 1"):
            action()
    assert base.check()
    assert files(small) == before
    assert [path.name for path in tmp_path.iterdir()] == ["store"]
    shutil.rmtree(copy)
    assert base.query("ASK { GRAPH <urn:t:graph> { ?s ?p ?o } }")


@pytest.mark.parametrize("lost", ["commits", "commits/1"])
def test_a_store_without_its_commits_is_damaged(small, tmp_path, lost):
    shutil.rmtree(small / lost)
    base = kb.KnowledgeBase(small)
    for action in (base.ingest, base.graphs, lambda: base.backup(tmp_path / "copy")):
        with pytest.raises(kb.StoreError, match="lost its commits"):
            action()
    assert "lost its commits" in base.check()[0]


def test_a_store_that_never_had_a_commit_is_empty(tmp_path):
    open_writer(str(tmp_path / "store"), create=True).close()
    kb.KnowledgeBase(tmp_path / "store").backup(tmp_path / "copy")
    assert kb.KnowledgeBase(tmp_path / "copy").check() == []


def test_a_backup_clears_away_what_a_killed_one_left(small, tmp_path):
    shutil.copytree(small, tmp_path / ".copy.4242.part")
    kb.KnowledgeBase(small).backup(tmp_path / "copy")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy", "store"]
