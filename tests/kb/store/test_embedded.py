import json

import pytest

import kb
from kb.commit import ontology
from kb.store import folder, loading, merges, open_reader, open_writer
from kb.store.base import Batch

GRAPH = "urn:t:graph"


def quad(value):
    return f'<urn:t:s> <urn:t:p> "{value}" <{GRAPH}> .\n'.encode()


def values(store):
    return sorted(found.object.value for found in store.quads(GRAPH))


def test_a_reader_keeps_its_snapshot_while_the_writer_commits(tmp_path):
    with open_writer(str(tmp_path), create=True) as writer:
        writer.commit(Batch(added=[quad(1)]))
        with open_reader(str(tmp_path)) as early:
            writer.commit(Batch(dropped_graphs={GRAPH}, added=[quad(2)]))
            writer.commit(Batch(added=[quad(3)]))
            with open_reader(str(tmp_path)) as late:
                assert (values(early), values(late)) == (["1"], ["2", "3"])
                assert (early.is_stale(), late.is_stale()) == (True, False)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["commits", "store.json"]
    assert len(list((tmp_path / "commits").iterdir())) == 1


def test_a_batch_that_fails_after_its_deletions_changes_nothing(tmp_path):
    with open_writer(str(tmp_path), create=True) as writer:
        writer.commit(Batch(added=[quad(1)]))
        with pytest.raises(SyntaxError):
            writer.commit(Batch(dropped_graphs={GRAPH}, added=[b"not a quad\n"]))
    with open_writer(str(tmp_path)) as writer:
        assert values(writer) == ["1"]


def test_blank_nodes_keep_their_labels(tmp_path):
    with open_writer(str(tmp_path), create=True) as writer:
        writer.commit(Batch(added=[f"_:first <urn:t:p> _:second <{GRAPH}> .\n".encode() + quad("_:text")]))
        assert values(writer) == ["_:text", "second"]


@pytest.fixture
def large_commits(monkeypatch):
    """A few dozen quads load in several rounds."""
    monkeypatch.setattr(loading, "_MOST_BYTES_IN_MEMTABLE", 0)
    monkeypatch.setattr(loading, "_MOST_BYTES_AT_ONCE", 500)
    monkeypatch.setattr(loading, "_BYTES_IN_ROUND", 200)


def test_a_large_commit_is_whole_at_once_and_is_published_again_when_merged(tmp_path, large_commits):
    expected = sorted(map(str, range(60)))
    with open_writer(str(tmp_path), create=True) as writer:
        writer.commit(Batch(added=[writer.spool(quad(n)) for n in range(60)]))
        with open_reader(str(tmp_path)) as early:
            writer.settle()
            with open_reader(str(tmp_path)) as late:
                assert values(early) == values(late) == expected
                assert (folder.newest_number(tmp_path), late.damaged_files()) == (2, [])


def test_the_end_of_merges_does_not_publish_a_failed_commit(tmp_path, large_commits, monkeypatch):
    monkeypatch.setattr(merges, "_QUIET_SECONDS", 0.2)
    with open_writer(str(tmp_path), create=True) as writer:
        writer.commit(Batch(added=[quad(n) for n in range(60)]))
        with pytest.raises(SyntaxError):
            writer.commit(Batch(dropped_graphs={GRAPH}, added=[b"not a quad\n"]))
        writer.settle()
    with open_reader(str(tmp_path)) as reader:
        assert len(values(reader)) == 60


def test_spooled_quads_leave_no_file(tmp_path):
    with open_writer(str(tmp_path), create=True) as writer:
        chunks = [writer.spool(data) for data in (quad("secret"), b"", quad(2))]
        assert list(map(bytes, chunks)) == [quad("secret"), b"", quad(2)]
        assert not any(b"secret" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_second_writer_is_told_why_not(base, store_path, cli, examples):
    with open_writer(str(store_path)):
        assert "another process is writing" in cli("ingest", examples / "site", status=1).stderr
        assert base.query("ASK { ?place a kb:Country }")


def test_a_newer_format_is_refused(base, store_path):
    (store_path / "store.json").write_text(json.dumps({"format": 99}))
    for action in (base.graphs, base.ingest):
        with pytest.raises(kb.StoreError, match=r"format version 99.*newer"):
            action()


def test_a_folder_of_other_files_is_not_taken_for_a_store(tmp_path):
    (tmp_path / "work-notes").mkdir()
    with pytest.raises(kb.StoreError, match="not a store"):
        kb.KnowledgeBase(tmp_path).ingest()
    assert [path.name for path in tmp_path.iterdir()] == ["work-notes"]


def test_a_store_of_another_release_gets_this_ontology(base, store_path, contents, monkeypatch):
    current = contents(base)
    outdated = b'<urn:webcat:ns#Document> <urn:t:p> "outdated" <urn:webcat:graph:ontology> .\n'
    with open_writer(str(store_path)) as writer:
        writer.commit(Batch(added=[outdated]))
    monkeypatch.setattr(ontology.gazetteer, "fingerprint", lambda: "another")
    base.ingest()
    assert contents(base) == current
