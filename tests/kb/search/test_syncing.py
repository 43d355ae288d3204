import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from io import BytesIO

import pytest
from warcio import WARCWriter

import kb

SENTENCE = "The people who live here went about their work as they always do"


@pytest.fixture
def filled(base, add, page):
    """Enough documents that a change to one or two is traced, and does not have them all looked at."""
    add(*(page(f"p{n}", f"<p>{SENTENCE}, counting to {n} with the badgers.</p>") for n in range(8)))
    assert base.update_index() == 8
    return base


def zero(file):
    """In place, since cutting a file short while this process has it mapped would end the process."""
    with file.open("r+b") as opened:
        opened.write(bytes(file.stat().st_size))


def work_done(base):
    lines = []
    base.search("badger", progress=lines.append)
    return lines


def test_an_unmined_store_is_stemmed_and_says_what_it_lacks(filled):
    assert filled.search("counted badger").total == 8
    assert "kb mine" in filled.search(place="Portugal").notes[0]
    assert "kb mine" in filled.search(language="en").notes[0]


def test_an_empty_store_has_no_hits_and_a_missing_one_is_not_made(base, tmp_path):
    assert base.search("word -other", counts=True).total == base.search().total == 0
    with pytest.raises(kb.StoreError, match="no store at"):
        kb.KnowledgeBase(tmp_path / "missing").search("word")
    assert not (tmp_path / "missing").exists()


def test_only_what_changed_is_indexed(filled, add, page, names):
    assert work_done(filled) == []
    add(page("p0", "<p>Now about stoats.</p>"), page("new", "<p>Also about stoats.</p>"))
    assert work_done(filled)[-1] == "indexing: 0 of 2 documents"
    assert sorted(names(filled.search("stoats"))) == ["new", "p0"]
    assert filled.search("badgers").total == 7


def test_what_is_mined_later_reaches_the_index(filled, add, page, names):
    add(page("porto", "<p>The market opened in Porto, Portugal. Porto is proud, says the mayor of Porto.</p>"))
    assert filled.search(place="Portugal").total == 0
    filled.mine("geo", workers=1)
    assert names(filled.search(place="Portugal", language="en")) == ["porto"]


def test_anchor_text_comes_and_goes_with_its_page(filled, add, page, names):
    add(page("fan", "<p>See the <a href='https://p1.example/'>weasel</a>.</p>"))
    assert sorted(names(filled.search("weasel"))) == ["fan", "p1"]
    add(page("fan", "<p>See the <a href='https://p2.example/'>weasel</a>.</p>"))
    assert sorted(names(filled.search("weasel"))) == ["fan", "p2"]
    filled.remove("https://fan.example/")
    assert filled.search("weasel").total == 0


def test_anchor_text_follows_a_redirect_that_comes_later(filled, add, page, names, tmp_path):
    add(page("fan", "<p>See the <a href='https://old.example/'>weasel</a>.</p>"))
    assert names(filled.search("weasel")) == ["fan"]
    with (tmp_path / "moved.warc").open("wb") as file:
        writer, message = WARCWriter(file, gzip=False), b"HTTP/1.1 301 X\r\nLocation: https://p3.example/\r\n\r\n"
        writer.write_record(
            writer.create_warc_record("https://old.example/", "response", BytesIO(message), len(message))
        )
    filled.ingest(tmp_path / "moved.warc", workers=1)
    assert sorted(names(filled.search("weasel"))) == ["fan", "p3"]
    filled.remove("https://fan.example/")
    assert filled.search("weasel").total == 0


def test_a_copy_takes_the_place_of_a_removed_original(filled, add, page, names, store_path):
    add(page("a", "<p>Twice told.</p>"), page("b", "<p>Twice told.</p>"))
    assert names(filled.search("twice")) == ["a"]
    filled.remove("https://a.example/")
    assert [(hit.url, hit.copies) for hit in filled.search("twice").hits] == [("https://b.example/", 0)]
    filled.compact()
    assert not (store_path / "search").exists()
    assert names(filled.search("twice")) == ["b"]


@pytest.mark.parametrize("pattern", ["state.json", "*/meta.json", "*/*.store", "*/*.idx", "*/*.term", "*/*.fast"])
def test_a_damaged_index_is_built_anew(filled, store_path, pattern):
    for damage in (zero, lambda file: file.unlink()):
        damage(next((store_path / "search").glob(pattern)))
        assert filled.search("badgers", counts=True).total == 8
    assert len(list((store_path / "search").glob("index-*"))) == 1


def test_damage_that_leaves_no_trace_is_found_by_reading(filled, store_path, cli):
    file = next((store_path / "search").glob("*/*.store"))
    before = file.stat()
    zero(file)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "built anew" in cli("search", "badgers").stderr
    assert filled.search("badgers").total == 8


@pytest.mark.parametrize("rebuild", [False, True])
def test_a_killed_update_does_no_harm(filled, add, page, store_path, rebuild):
    filled.remove("https://p0.example/")
    add(*(page(f"q{n}", f"<p>Stoat {n}</p>") for n in range(150)))
    program = f"""if True:
        import kb, os, sys
        die = lambda line: line.startswith("indexing: 100") and os.kill(os.getpid(), {signal.SIGKILL})
        kb.KnowledgeBase(sys.argv[1]).update_index(rebuild={rebuild}, progress=die)"""
    assert subprocess.run([sys.executable, "-c", program, store_path], timeout=120).returncode == -signal.SIGKILL
    assert (filled.search("stoat").total, filled.search("badgers").total) == (150, 7)
    assert len(list((store_path / "search").glob("index-*"))) == 1


def test_threads_and_processes_search_during_an_ingest(filled, add, page, cli, caplog):
    def search_until_all_are_there():
        totals = [0]
        while totals[-1] < 3 and not ingest.done():
            totals.append(filled.search("stoat").total)
            wait([ingest], timeout=0.2)
        return [*totals, filled.search("stoat").total]

    with ThreadPoolExecutor(6) as pool:
        ingest = pool.submit(lambda: [add(page(f"q{n}", f"<p>Stoat {n}</p>")) for n in range(3)])
        commands = [pool.submit(cli, "search", "badgers") for _ in range(2)]
        threads = [pool.submit(search_until_all_are_there) for _ in range(3)]
    ingest.result()
    assert [command.result().stderr.splitlines()[-1] for command in commands] == ["8 hits"] * 2
    for totals in (thread.result() for thread in threads):
        assert totals == sorted(totals)
        assert totals[-1] == 3
    assert not caplog.records


def test_a_read_only_store_is_searched_if_its_index_is_current(filled, add, page, store_path, kb_command):
    # Root writes anywhere, unless it gives up that power.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and (not shutil.which("setpriv") or subprocess.run([*as_user, "true"]).returncode):
        pytest.skip("root cannot give up its power to write here")

    def search_read_only():
        subprocess.run(["chmod", "-R", "a-w", store_path], check=True)
        command = [*as_user, kb_command, "--store", store_path, "search", "badgers"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        subprocess.run(["chmod", "-R", "u+w", store_path], check=True)
        return done.returncode, done.stderr

    assert search_read_only() == (0, "8 hits\n")
    add(page("new", "<p>More badgers.</p>"))
    status, message = search_read_only()
    assert status == 1
    assert "read-only" in message
