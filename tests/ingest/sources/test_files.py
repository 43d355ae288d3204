import os
import threading
import zipfile

import pytest

from ontology.errors import Error

BASE = "https://example.org/site"


@pytest.fixture
def folder(tmp_path):
    def make(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("<p>Hello</p>")
        return tmp_path

    return make


def paths(captures):
    return [capture.url.removeprefix(BASE) for capture in captures]


def test_a_folder_is_read_in_order_without_hidden_files_or_the_store(read, folder):
    root = folder("b.HTM", "a/z.txt", "a.html", ".git/config", "~$lock.docx", "store/CURRENT")
    assert paths(read(root, BASE, skip=root / "store")) == ["/a.html", "/b.HTM", "/a/z.txt"]


def test_names_are_spelt_as_links_spell_them(read, folder):
    root = folder("Re\u0301gua (1) #2?.html", "100%.html", os.fsdecode(b"\xe9.html"))
    assert paths(read(root, BASE)) == ["/100%25.html", "/R%C3%A9gua%20(1)%20%232%3F.html", "/%E9.html"]


def test_a_file_has_one_address_however_it_is_named(read, folder, monkeypatch):
    root = folder("a/page one.html")
    monkeypatch.chdir(root / "a")
    url = (root / "a/page one.html").as_uri()
    assert {read(source)[0].url for source in (root, ".", "../a/page one.html", url)} == {url}
    assert paths(read("page one.html", BASE + "/")) == ["/page%20one.html"]


def test_links_to_a_folder_lead_to_its_index_page(read, folder):
    page, redirect = read(folder("pt/index.html"), BASE)
    assert (redirect.kind, redirect.url, redirect.headers) == ("redirect", BASE + "/pt/", {"location": page.url})


def test_loops_pipes_and_broken_links_do_not_stop_a_folder(read, folder):
    root = folder("site/sub/a.html", "elsewhere/b.html") / "site"
    for name, target in {"sub/up": "../..", "alias": "sub", "out": "../elsewhere", "gone": "no", "me": "me"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe")
    (root / "secret.txt").symlink_to("../elsewhere/b.html")
    (root / "same.html").symlink_to("sub/a.html")
    found = read(root, BASE)
    assert {os.path.relpath(each.where, root): each.cause for each in found if hasattr(each, "cause")} == {
        **dict.fromkeys(["gone", "me", "pipe"], "not a file"),
        **dict.fromkeys(["out", "secret.txt", "sub/up"], "link not followed"),
    }
    assert paths(each for each in found if hasattr(each, "url")) == ["/same.html", "/sub/a.html"]


def test_names_that_differ_only_in_unicode_form_are_reported(read, folder):
    root = folder("Re\u0301gua.html", "R\xe9gua.html")
    if len(list(root.iterdir())) == 1:
        pytest.skip("this file system takes them for one name")
    kept, lost = read(root, BASE)
    assert (kept.url, lost.cause) == (BASE + "/R%C3%A9gua.html", "same address")
    assert lost.where.endswith("R\xe9gua.html") and "Re\u0301gua.html" in lost.detail


def test_json_in_a_folder_is_itself(read, tmp_path):
    (tmp_path / "oembed.json").write_text('{"url": "https://example.org/p", "html": "<iframe></iframe>"}')
    assert paths(read(tmp_path, BASE)) == ["/oembed.json"]


def test_the_report_counts_what_was_skipped(base, folder, record):
    root = folder("in/a.html", "in/.a", "in/Thumbs.db", "in/.git/config") / "in"
    (root / "again").symlink_to(".")
    packages = {
        "mixed.zip": ["a.warc", "notes.txt", "datapackage.json"],
        "report.docx": ["[Content_Types].xml", "word/document.xml"],
    }
    for name, members in packages.items():
        with zipfile.ZipFile(root / name, "w") as package:
            for member in members:
                package.writestr(member, record("a"))
    report = base.ingest(root, workers=1)
    assert report.skipped == {"ZIP members": 1, "hidden files": 2, "hidden folders": 1, "links to folders": 1}
    assert "5 skipped (2 hidden files, " in str(report)


def test_archives_and_json_lines_in_a_folder_keep_their_own_urls(read, tmp_path, record):
    (tmp_path / "a.warc").write_bytes(record("a"))
    (tmp_path / "b.jsonl").write_text('{"url": "http://example.org/b", "text": "B"}')
    assert [capture.url for capture in read(tmp_path, BASE)] == ["http://example.org/a", "http://example.org/b"]


def test_a_pipe_that_is_named_is_read(read, tmp_path, record):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(record("a"),), daemon=True).start()
    assert [capture.url for capture in read(tmp_path / "pipe")] == ["http://example.org/a"]


def test_a_large_file_is_refused(read, folder):
    (refused,) = read(folder("a.html"), size=5)
    assert refused.cause == "too large"
    assert "--max-size" in refused.detail


@pytest.mark.parametrize(
    ("source", "base_url", "message"),
    [
        ("missing.html", None, "no file or folder missing.html"),
        ("", None, "no file or folder"),
        ("ftp://example.org/", None, "must start with http"),
        ("http://", None, "not a valid URL"),
        ("ftp://ann:secret@example.org/", None, "folder ftp://example.org/"),
        (".", "example.org", "Write it like"),
    ],
)
def test_a_wrong_source_is_an_error_before_anything_is_read(read, source, base_url, message):
    with pytest.raises(Error, match=message):
        read(source, base_url)
