import os
import signal
import time
from typing import ClassVar

import pytest

import kb
from kb.commit import pace
from kb.commit.revision import Revision
from kb.mining import pending

A, B, C = (f"https://{name}.example/" for name in "abc")
READ_TEXT = "SELECT ?doc ?text { VALUES ?doc {} GRAPH graph:parser { ?doc kb:text ?text } }"


@pytest.fixture
def miners():
    """Defined here so that they reach the workers by value, as a program's own classes do."""

    class Words(kb.Miner):
        name = "words"
        defaults: ClassVar = {"least": 1}
        reads = READ_TEXT
        writes = "?doc <urn:t:word> [ <urn:t:text> ?word ]"

        def mine(self, document, evidence):
            for word in evidence[0]["text"].split():
                if word == "raise":
                    raise ValueError("no such word")
                if word == "crash":
                    os.kill(os.getpid(), signal.SIGSEGV)
                if word == "hang":
                    time.sleep(60)
                if len(word) >= self.settings["least"]:
                    yield {"word": word}

    class Count(kb.Miner):
        name = "count"
        needs = ("words",)
        reads = "SELECT ?doc (COUNT(*) AS ?n) { VALUES ?doc {} GRAPH graph:words { ?doc ?p ?w } } GROUP BY ?doc"
        writes = "?doc <urn:t:count> ?n"

    class Cited(kb.Augmenter):
        name = "cited"
        reads = "SELECT ?doc ?by { VALUES ?doc {} GRAPH graph:parser { ?by dcterms:references ?doc } }"
        writes = "?doc <urn:t:citedBy> ?by"

        def affected(self, store, changed):
            query = "SELECT ?to { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:references ?to } }"
            return [row["to"] for row in store.select(query, doc=changed)]

    class Located(kb.Miner):
        name = "located"
        reads = READ_TEXT
        writes = "?doc dcterms:spatial ?place"

        def mine(self, document, evidence):
            return [{"place": kb.IRI(evidence[0]["text"])}]

    return {miner.name: miner for miner in (Words, Count, Cited, Located)}


def mine(base, *miners, **options):
    return {report.miner: report for report in base.mine(*miners, workers=1, **options)}


def words(base):
    return {(row["doc"], row["word"]) for row in base.query("SELECT * { ?doc <urn:t:word>/<urn:t:text> ?word }")}


def test_needs_run_first_and_a_second_run_does_nothing(base, add, miners, store_path):
    add({"url": A, "text": "one two"}, {"url": B, "text": "three"})
    assert list(mine(base, miners["count"], miners["words"])) == ["words", "count"]
    assert base.query("SELECT ?n { ?doc <urn:t:count> ?n } ORDER BY ?n") == [{"n": 1}, {"n": 2}]
    before = list((store_path / "commits").iterdir())
    assert [report.mined for report in mine(base, miners["count"], miners["words"]).values()] == [0, 0]
    assert list((store_path / "commits").iterdir()) == before


def test_a_changed_page_loses_its_results_and_alone_is_mined_again(base, add, miners):
    add({"url": A, "text": "old"}, {"url": B, "text": "kept"})
    mine(base, miners["words"])
    add({"url": A, "text": "new"})
    assert words(base) == {(B, "kept")}
    assert base.graphs()["urn:webcat:graph:words"] == 2
    assert mine(base, miners["words"])["words"].mined == 1
    assert words(base) == {(A, "new"), (B, "kept")}


def test_a_changed_setting_or_version_mines_again_and_so_on_downstream(base, add, miners):
    add({"url": A, "text": "a long"}, {"url": B, "text": "longer"})
    mine(base, miners["count"], miners["words"])
    reports = mine(base, miners["count"], miners["words"], settings={"words": {"least": "2"}})
    assert (reports["words"].mined, reports["words"].changed, reports["count"].mined) == (2, 1, 1)
    miners["words"].version = "2"
    assert mine(base, miners["words"], settings={"words": {"least": 2}})["words"].mined == 2


def test_a_run_reads_the_marks_of_changed_documents_alone(base, add, miners, monkeypatch):
    add(*({"url": f"{B}{n}", "text": "kept"} for n in range(5)))
    mine(base, miners["count"], miners["words"], miners["cited"])
    add({"url": A, "text": "new"})
    read, read_marks = set(), pending.read_marks
    monkeypatch.setattr(pending, "read_marks", lambda *given: read.update(given[-1]) or read_marks(*given))
    monkeypatch.setattr(pending, "marked", None)
    assert [report.mined for report in mine(base, miners["count"], miners["words"], miners["cited"]).values()] == [
        1
    ] * 3
    assert read == {A}
    assert not base.query('ASK { ?doc ?p ?o FILTER STRSTARTS(STR(?p), "urn:webcat:pending:") }')


def test_a_stopped_run_with_other_settings_is_undone_by_one_with_the_old(base, add, miners, monkeypatch):
    add(*({"url": f"{B}{n}", "text": "a long"} for n in range(3)))
    mine(base, miners["words"])
    before = words(base)
    monkeypatch.setattr(pace, "MOST_BYTES", 1)
    commit = Revision.commit
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Revision, "commit", lambda *given, **options: commit(*given, **options) or 1 / 0)
        mine(base, miners["words"], settings={"words": {"least": 2}})
    assert words(base) < before
    assert mine(base, miners["words"])["words"].mined == 1
    assert words(base) == before


def test_a_miner_follows_what_a_needed_one_did_in_an_earlier_run(base, add, miners):
    add({"url": A, "text": "a long"}, {"url": B, "text": "longer"})
    mine(base, miners["count"], miners["words"])
    settings = {"words": {"least": 2}}
    mine(base, miners["words"], settings=settings)
    assert mine(base, miners["count"], miners["words"], settings=settings)["count"].mined == 1


def test_text_stays_text_in_a_template(base, add, miners):
    hostile = ['"})};DROP', "\\u0022\\", "'''", "<urn:x>", "_:b", "\x00\x1b"]
    add({"url": A, "text": " ".join(hostile)})
    mine(base, miners["words"])
    assert words(base) == {(A, word) for word in hostile}


@pytest.mark.parametrize(("word", "cause"), [("raise", "crashed"), ("crash", "crashed"), ("hang", "too slow")])
def test_a_failure_on_one_document_is_recorded_and_the_rest_are_mined(base, add, miners, word, cause):
    add({"url": A, "text": word}, *({"url": f"{B}{n}", "text": "fine"} for n in range(30)))
    assert mine(base, miners["words"], max_seconds=2)["words"].failed == 1
    assert len(words(base)) == 30
    assert [(row["stage"], row["cause"], row["where"]) for row in base.query("failures")] == [("words", cause, A)]
    assert mine(base, miners["words"])["words"].mined == 0


def test_a_retry_mines_only_what_failed(base, add, miners, tmp_path):
    class Needy(miners["words"]):
        def mine(self, document, evidence):
            return [{"word": (tmp_path / evidence[0]["text"]).read_text()}]

    add({"url": A, "text": "first"}, {"url": B, "text": "second"})
    (tmp_path / "first").write_text("one")
    assert mine(base, Needy)["words"].failed == 1
    (tmp_path / "second").write_text("two")
    assert mine(base, Needy, retry=True)["words"].mined == 1
    assert words(base) == {(A, "one"), (B, "two")}


def test_a_setting_that_lapses_is_reported(base, add, miners, caplog):
    add({"url": A, "text": "a word"})
    mine(base, miners["words"], settings={"words": {"least": 2}})
    assert mine(base, miners["words"])["words"].changed == 1
    assert "words.least was 2 in the last run" in caplog.text


def test_a_removed_graph_leaves_the_store_as_it_was(base, add, miners, contents):
    add({"url": A, "text": base.find_places("Lamego")[0].iri})
    before = contents(base)
    mine(base, miners["words"], miners["located"])
    with pytest.raises(kb.Error, match="no miner or rule wrote 'parser'"):
        base.remove(A, graphs=["words", "parser"])
    base.remove(graphs=["words", "graph:located"])
    assert contents(base) == before
    assert "urn:webcat:graph:words" not in base.graphs()
    assert mine(base, miners["words"])["words"].changed == 1


def test_an_augmenter_follows_changes_in_other_documents(base, add, miners):
    cited = "SELECT ?doc ?by { ?doc <urn:t:citedBy> ?by }"
    add({"url": B, "text": "b"}, {"url": C, "text": "c"})
    mine(base, miners["cited"])
    add({"url": A, "html": f'<a href="{B}">b</a>'})
    assert mine(base, miners["cited"])["cited"].mined == 2
    assert base.query(cited) == [{"doc": B, "by": A}]
    add({"url": A, "html": f'<a href="{C}">c</a>'})
    assert base.query(cited) == []
    mine(base, miners["cited"])
    assert base.query(cited) == [{"doc": C, "by": A}]
    base.remove(A)
    assert base.query(cited) == []


def test_an_augmenter_that_is_stopped_is_taken_up_again(base, add, miners, monkeypatch):
    targets = [f"{B}{n}" for n in range(5)]
    add(*({"url": url, "text": "x"} for url in targets))
    mine(base, miners["cited"])
    add({"url": A, "html": "".join(f'<a href="{url}">x</a>' for url in targets)})
    monkeypatch.setattr(pace, "MOST_BYTES", 1)

    def stop(line):
        if "3 of" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mine(base, miners["cited"], progress=stop)
    assert len(base.query("SELECT * { ?doc <urn:t:citedBy> ?by }")) == 2
    mine(base, miners["cited"])
    assert len(base.query("SELECT * { ?doc <urn:t:citedBy> ?by }")) == 5


def test_a_place_comes_with_its_first_link_and_goes_with_its_last(base, add, miners, contents):
    empty = contents(base)
    town = "https://sws.geonames.org/2742611/"
    country = f"SELECT ?name {{ <{town}> gn:parentFeature+ [ a kb:Country ; gn:name ?name ] }}"
    assert base.query(country) == []
    add({"url": A, "text": town}, {"url": B, "text": town})
    mine(base, miners["located"])
    base.remove(A)
    assert base.query(country) == [{"name": "Portugal"}]
    base.remove(B)
    assert contents(base) == empty


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"needs": ("count",)}, "cycle: words -> count -> words"),
        ({"needs": ("langauge",)}, "did you mean language"),
        ({"writes": "?doc ?"}, "template `writes` of the miner words"),
        ({"reads": "SELECT ?doc { VALUES ?doc {} ?"}, "the miner words cannot read"),
        ({"reads": "SELECT ?doc { ?doc ?p ?o }"}, r"VALUES \?doc"),
        ({"name": "parser"}, "one of the store's own graphs"),
        ({"prepare": lambda self, store: 1 / 0}, "the miner words failed: ZeroDivisionError"),
    ],
)
def test_a_faulty_miner_gets_a_clear_error(base, add, miners, change, message):
    add({"url": A, "text": "x"})
    with pytest.raises(kb.Error, match=message):
        mine(base, type("Faulty", (miners["words"],), change), miners["count"])


def test_settings_come_from_a_file_as_people_save_it(base, add, miners, tmp_path):
    add({"url": A, "text": "a long"})
    (tmp_path / "kb.toml").write_bytes("[words]\r\nleast = 2\r\n".encode("utf-16"))
    mine(base, miners["words"], settings=tmp_path / "kb.toml")
    assert words(base) == {(A, "long")}
    for settings, message in [({"least": "many"}, "must be a whole number"), ({"lest": 1}, "its settings are: least")]:
        with pytest.raises(kb.Error, match=message):
            mine(base, miners["words"], settings={"words": settings})


def test_miners_shows_what_is_pending(base, add):
    def pending():
        return {miner.name: miner.pending for miner in base.miners() if miner.name in ("language", "places")}

    add({"url": A, "text": "This page is written in plain English."})
    mine(base, "language")
    assert pending() == {"language": 0, "places": 1}
    add({"url": B, "text": "So is this one, as anybody can see."})
    assert pending() == {"language": 1, "places": 2}


class TitleAndSite(kb.Miner):
    name = "title-and-site"
    reads: ClassVar = {
        "titles": "SELECT ?doc ?title { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:title ?title } }",
        "sites": "SELECT ?doc ?site { VALUES ?doc {} GRAPH graph:parser { ?doc kb:site ?site } }",
    }
    writes = "# A comment\nPREFIX ex: <urn:ex:>\nCONSTRUCT { ?doc ex:says ?title, ?site, ?counts } WHERE { } # another"


def test_several_queries_give_their_rows_by_name_and_a_template_may_be_a_whole_query(base, add):
    class Counting(TitleAndSite):
        name = "counting"

        def mine(self, document, evidence):
            return [{"counts": f"{len(evidence['titles'])} and {len(evidence['sites'])}"}]

    add({"url": "https://a.test/", "html": "<title>One</title>"}, {"url": "https://b.test/", "html": "<p>x"})
    base.mine(TitleAndSite, Counting, workers=1)
    said = {row["o"] for row in base.query("SELECT ?o { ?s <urn:ex:says> ?o }")}
    assert set(map(str, said)) == {"One", "a.test", "b.test", "1 and 1", "0 and 1"}


def test_a_changed_data_file_has_everything_mined_again(base, add, tmp_path):
    class Listed(TitleAndSite):
        data_files = (tmp_path / "words.txt",)

    add({"url": "https://a.test/", "text": "x"})
    with pytest.raises(kb.Error, match=r"title-and-site.*words\.txt"):
        base.mine(Listed, workers=1)
    mined = []
    for words in ("a", "a", "b"):
        Listed.data_files[0].write_text(words)
        mined.append(base.mine(Listed, workers=1)[0].mined)
    assert mined == [1, 0, 1]
