import json
import random
from pathlib import Path

import pytest

import kb
from miners.topics.training import train
from miners.topics.vectors import vector

WORDS = {
    "Sport": ["goal", "striker", "referee", "league", "stadium", "keeper", "penalty", "coach"],
    "Wine": ["grape", "barrel", "harvest", "cellar", "vineyard", "vintage", "bottle", "cork"],
}
BY_FOLDER = """SELECT ?doc ?label { ?doc a kb:Document FILTER(REGEX(STR(?doc), "/[0-3]$"))
    BIND(IF(CONTAINS(STR(?doc), "Sport"), <urn:x:sport>, <urn:x:wine>) AS ?label) }"""


def text(topic, seed):
    return " ".join(random.Random(seed).choices([*WORDS[topic], "the", "new", "year"], k=30))


def url(topic, number):
    return f"https://example.org/{topic}/{number}"


@pytest.fixture(scope="module")
def ingested(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("news")
    records = ({"url": url(topic, n), "text": text(topic, n)} for topic in WORDS for n in range(6))
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    base = new_base(folder / "store")
    base.ingest(folder / "news.jsonl", workers=1)
    return base


@pytest.fixture
def base(ingested, store_path):
    """Six documents on each topic."""
    ingested.backup(store_path)
    return kb.KnowledgeBase(store_path)


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("url,label\n" + "".join(f"{url(topic, n)},{topic}\n" for topic in WORDS for n in range(4)))
    return path


def mine(base, **settings):
    return base.mine("topics", workers=1, settings={"topics": settings})[0]


def topics(base):
    return {row["doc"]: row["topic"] for row in base.query("SELECT * { ?doc kb:topic ?topic }")}


def test_the_command_learns_reports_and_labels_the_rest(base, labels, cli):
    done = cli("mine", "--miner", "topics", "--set", f"topics.labels={labels}", "--workers", 1)
    assert "accuracy 1.000 in 5-fold cross-validation on 8 documents with 2 labels" in done.stdout
    assert topics(base) == {url(topic, n): topic for topic in WORDS for n in range(6)}
    rows = base.query("topics")
    assert [(row["topic"], row["labelled"], row["classified"]) for row in rows] == [("Sport", 4, 2), ("Wine", 4, 2)]
    assert all(0.7 < row["mean_confidence"] < 1 for row in rows)


def test_only_new_documents_are_mined_until_an_example_changes(base, labels, add):
    mine(base, labels=labels)
    add({"url": url("new", 1), "text": text("Wine", 99)}, {"url": url("new", 2), "text": "1234"})
    assert mine(base, labels=labels).mined == 2
    assert topics(base)[url("new", 1)] == "Wine"
    assert url("new", 2) not in topics(base)
    add({"url": url("Wine", 0), "text": text("Wine", 50)})
    assert mine(base, labels=labels).mined == 14
    labels.write_text(labels.read_text().replace(",Wine", ",Drink"))
    mine(base, labels=labels)
    assert set(topics(base).values()) == {"Sport", "Drink"}


def test_urls_and_labels_may_be_typed_loosely(base, labels, tmp_path):
    (tmp_path / "my note.txt").write_text(text("Wine", 77))
    base.ingest(tmp_path / "my note.txt", workers=1)
    more = "HTTPS://Example.org:443/Wine/4#top, wine \nexample.org/Sport/4,SPORT\0\nmy note.txt,Wine\nhttps://gone.example/,Wine"
    labels.write_text(labels.read_text() + more)
    note = mine(base, labels=labels).note
    assert "on 11 documents with 2 labels" in note
    assert "1 labelled but not stored, such as 'line 13 (https://gone.example/)'" in note
    assert set(topics(base).values()) == {"Sport", "Wine"}


def test_labels_come_from_a_query_or_its_file(base, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "labels.rq").write_text(BY_FOLDER)
    for query in (BY_FOLDER, Path("~/labels.rq")):
        assert mine(base, query=query).mined == 12
        assert base.query(f"ASK {{ <{url('Wine', 5)}> kb:topic <urn:x:wine> }}")


def test_bad_labels_are_refused_and_the_results_stay(base, labels):
    mine(base, labels=labels)
    before, good = topics(base), labels.read_text()
    for content, settings, message in [
        (good, {}, "one of two settings"),
        (good, {"labels": labels, "query": BY_FOLDER}, "one of two settings"),
        (good, {"labels": labels.with_name("none.csv")}, "cannot read the labels"),
        (good + f"{url('Wine', 0)},Sport", {"labels": labels}, "line 10 .* is labelled 'Sport', but line 6"),
        (good.replace(",Wine", ",Sport"), {"labels": labels}, "needs two labels.*'Sport' on 8"),
        (good, {"query": "none.rq"}, "no file to read"),
        (good, {"query": "SELECT * { ?doc"}, r"topics\.query"),
        (good, {"query": "SELECT ?doc { ?doc a kb:Document }"}, "no row with both"),
        (good, {"query": "SELECT * { ?doc kb:topic ?label }"}, "own results"),
    ]:
        labels.write_text(content)
        with pytest.raises(kb.Error, match=message):
            mine(base, **settings)
    assert topics(base) == before


def test_labels_that_say_nothing_get_a_low_accuracy_and_low_confidence():
    chance = random.Random(0)
    vectors = [vector(text("Wine", seed)) for seed in range(200)]
    classifier = train(vectors, [chance.choice("abcd") for _ in vectors])
    assert classifier.accuracy < 0.4
    assert classifier.classify(vector(text("Wine", 999)))[1] < 0.4


def test_a_document_that_is_classified_by_its_start_is_marked(base, add, labels):
    add({"url": url("Wine", "long"), "text": " ".join(text("Wine", n) for n in range(100))})
    base.mine("topics", settings={"topics": {"labels": labels}}, workers=1)
    rows = base.query("SELECT * { ?doc kb:topicTextTruncated true ; kb:topic ?topic }")
    assert rows == [{"doc": url("Wine", "long"), "topic": "Wine"}]
