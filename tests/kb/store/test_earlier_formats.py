"""A store of each format version, written by the release that brought it in."""

import json
import tarfile
from pathlib import Path

import pytest

import kb
from kb.store.base import FORMAT_VERSION


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_it_opens_whole_and_takes_more_work(version, tmp_path, caplog):
    with tarfile.open(Path(__file__).with_name(f"format-{version}.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    base = kb.KnowledgeBase(tmp_path / "store")
    base.export(tmp_path / "now.nq")
    assert set((tmp_path / "now.nq").read_bytes().splitlines()) == set(
        (tmp_path / "contents.nq").read_bytes().splitlines()
    )
    assert base.check() == []
    base.query("people")
    assert ("`kb mine --miner entities`" in caplog.text) == (version == 1)  # its mentions have no shared nodes

    (tmp_path / "new.txt").write_text("The ferry from Stornoway was late again.")
    assert base.ingest(tmp_path / "new.txt", workers=1).added == 1
    assert json.loads((tmp_path / "store/store.json").read_text()) == {"format": FORMAT_VERSION}
    assert [report.failed for report in base.mine("geo", workers=1)] == [0, 0, 0]
    assert len(base.query("documents")) == 8
    assert base.query('ASK { <https://example.org/douro.html> dcterms:spatial/gn:countryCode "PT" }')
    assert base.check() == []
    assert [report.mined for report in base.mine("geo", workers=1)] == [0, 0, 0]
