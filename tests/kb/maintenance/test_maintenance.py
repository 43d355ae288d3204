import random
import string

import pytest

import kb
from kb.store import open_writer
from kb.store.base import Batch

A, B = "https://a.example/", "https://b.example/"


def documents(base):
    return [row["doc"] for row in base.query("documents")]


def test_a_site_takes_in_its_subdomains_and_no_lookalike(base, add):
    kept = ["https://b.example/a.example", "https://nota.example/"]
    add(*({"url": url, "text": "x"} for url in (A, "http://www.a.example:8080/x", *kept)))
    assert base.remove(sites=["A.example"]) == 2
    assert documents(base) == [row["url"] for row in base.query("captures")] == kept


@pytest.mark.parametrize("site", ["https://a.co.uk/pt/", "a.co.uk/?page=2", "co.uk", "uk", "a.co.uk:81", "localhost"])
def test_a_site_never_means_more_than_was_named(base, add, site):
    add(*({"url": url, "text": "x"} for url in ("https://a.co.uk/pt/", "http://localhost:8001/")))
    with pytest.raises(kb.Error, match="nothing was removed"):
        base.remove(sites=site)
    assert base.remove(sites="localhost:8001") == 1


def test_a_failure_goes_with_its_url(base, tmp_path):
    (tmp_path / "large.txt").write_text("x" * 100)
    for named in ({"urls": [A + "large.txt"]}, {"sites": "a.example"}):
        assert base.ingest(tmp_path / "large.txt", base_url=A, limits=kb.Limits(size=10)).failed == 1
        base.remove(*named.pop("urls", ()), **named)
        assert base.query("failures") == []


def test_one_unknown_url_removes_nothing(base, add):
    add({"url": A, "text": "x"})
    with pytest.raises(kb.Error, match="nothing was removed"):
        base.remove(A, B)
    assert documents(base) == [A]


def test_a_removed_page_can_be_ingested_again(base, add):
    add({"url": A, "text": "x", "date": "2020-01-01"})
    base.remove(A)
    assert add({"url": A, "text": "x", "date": "2020-01-01"}).added == 1


def test_compact_erases_removed_text_from_every_file(base, add, store_path, contents):
    # Random letters, because the store's compression would hide words that repeat.
    secret = "".join(random.Random(1).choices(string.ascii_lowercase, k=39))

    def holders():
        return [path for path in store_path.rglob("*") if path.is_file() and secret[8:30].encode() in path.read_bytes()]

    add({"url": A, "html": f'<title>{secret}</title><a href="{B}">{secret}</a>'}, {"url": B, "text": "kept"})
    base.mine(workers=1)
    base.search("kept")
    base.remove(A)
    before = contents(base)
    assert holders()
    base.compact()
    assert holders() == []
    assert contents(base) == before
    assert base.check() == []


def test_a_backup_made_during_a_write_restores(base, add, store_path, tmp_path, contents, cli):
    add({"url": A, "text": "saved"})
    saved = contents(base)
    with open_writer(str(store_path)):
        cli("backup", tmp_path / "backup")
    base.remove(A)
    kb.KnowledgeBase(tmp_path / "backup").backup(tmp_path / "restored")
    restored = kb.KnowledgeBase(tmp_path / "restored")
    assert contents(restored) == saved
    assert restored.remove(A) == 1
    with pytest.raises(kb.StoreError, match="already exists"):
        base.backup(tmp_path / "backup")


def test_check_finds_a_half_document(base, add, store_path, cli):
    add({"url": A, "html": '<a href="/x">x</a>'})
    assert cli("check").stdout.startswith("ok")
    with open_writer(str(store_path)) as writer:
        batch = Batch()
        batch.removed_subjects["urn:webcat:graph:parser"].add(A)
        writer.commit(batch)
    found = cli("check", status=1).stdout
    assert f"1 documents have lost their description, such as {A}" in found
    assert "belong to nothing" in found


@pytest.mark.parametrize("rank", [0, 5])
def test_check_finds_a_damaged_file(base, store_path, cli, rank):
    files = sorted(store_path.glob("commits/*/*.sst"), key=lambda path: -path.stat().st_size)
    data = bytearray(files[rank].read_bytes())
    data[len(data) // 3] ^= 0xFF
    files[rank].write_bytes(data)
    assert f"{files[rank]} is damaged" in cli("check", status=1).stdout
