"""Lists of paths, and folders."""

import gzip

import pytest

import kb
from ingest.limits import Limits
from kb.extracting.sources import expand

PATHS = ["crawl-data/X/segments/1/a.warc.gz", "crawl-data/X/segments/2/b.warc.gz"]


def expanded(source, root=None):
    return expand(str(source), root, Limits())


@pytest.fixture
def listing(tmp_path, warc):
    for path in PATHS:
        warc(tmp_path / "www" / path)
    path = tmp_path / "www/crawl-data/X/warc.paths.gz"
    path.write_bytes(gzip.compress("".join(f"{path}\n" for path in PATHS).encode()))
    return path


def test_common_crawls_paths_start_above_the_list(listing, served, tmp_path):
    assert expanded(listing) == [str(tmp_path / "www" / path) for path in PATHS]
    assert expanded(served + "crawl-data/X/warc.paths.gz") == [served + path for path in PATHS]
    assert expanded(listing, served + "mirror") == [f"{served}mirror/{path}" for path in PATHS]
    assert expanded(served + "crawl-data/X/warc.paths.gz", "/mirror") == [f"/mirror/{path}" for path in PATHS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_as_people_save_it(tmp_path, encoding):
    (tmp_path / "mine.txt").write_text("# 2025\r\n a é.warc \r\n\r\n/b.arc\r\nhttp://127.0.0.1/c.wacz", encoding)
    assert expanded(tmp_path / "mine.txt") == [str(tmp_path / "a é.warc"), "/b.arc", "http://127.0.0.1/c.wacz"]


def test_other_text_is_a_document(tmp_path):
    (tmp_path / "notes.txt").write_text("Some words.\n")
    assert expanded(tmp_path / "notes.txt") == [str(tmp_path / "notes.txt")]


def test_a_servers_list_names_no_file_outside_the_root(listing, served, tmp_path):
    (tmp_path / "www/warc.paths").write_text("/secret.warc\n../secret.warc\n")
    assert set(expanded(served + "warc.paths")) == {served + "secret.warc"}
    assert set(expanded(served + "warc.paths", "/mirror")) == {"/mirror/secret.warc"}


def test_a_list_that_is_cut_or_missing_says_so(listing, served):
    listing.write_bytes(listing.read_bytes()[:-9])
    with pytest.raises(kb.Error, match="ended before"):
        expanded(listing)
    with pytest.raises(kb.Error, match="404"):
        expanded(served + "wet.paths.gz")


def test_each_archive_of_a_folder_is_a_source(listing, tmp_path):
    assert expanded(listing.parent / "segments") == [str(tmp_path / "www" / path) for path in PATHS]
