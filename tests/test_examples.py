"""The example site, rule and miner, and every saved query on what they give."""

import json
import os
import re
import subprocess
import sys

import pytest

import kb
from queries import saved_queries

SITE = "https://example.org/"


@pytest.fixture(scope="module")
def mined(new_base, tmp_path_factory, examples):
    base = new_base(tmp_path_factory.mktemp("mined"))
    base.ingest(examples / "site", base_url=SITE)
    base.mine()
    base.mine("terms", rules=[examples / "rules" / "bylines.rq"])
    return base


def test_each_page_gets_its_language_and_its_country(mined):
    rows = mined.query("""
        SELECT * { ?doc dcterms:language ?language OPTIONAL { ?doc dcterms:spatial/gn:countryCode ?country } }""")
    assert {row["doc"].removeprefix(SITE): (row["language"][:2], row.get("country")) for row in rows} == {
        "index.html": ("en", None),
        "about.html": ("en", None),
        "douro.html": ("en", "PT"),
        "edinburgh.html": ("en", "GB"),
        "pt/recife.html": ("pt", "BR"),
        "es/sevilla.html": ("es", "ES"),
        "de/bayern.html": ("de", "DE"),
    }


def test_the_rule_writes_its_own_graph(mined):
    rows = mined.query(
        "SELECT ?country { GRAPH graph:bylines { ?byline <https://example.org/terms#country> ?country } }"
    )
    assert {row["country"] for row in rows} >= {"PT", "GB"}


def test_every_saved_query_runs_and_says_what_it_answers(mined):
    answers = {name: mined.query(name) for name in saved_queries()}
    assert all(isinstance(rows, list) for name, rows in answers.items() if name != "nif")
    assert all(answers[name] for name in ("documents", "places", "scopes", "mentions", "languages", "rank", "terms"))
    assert [name for name, text in saved_queries().items() if not re.match(r"# \w.{15}", text)] == []


def test_every_term_in_a_store_is_in_its_vocabulary(mined):
    undefined = mined.query("""
        SELECT DISTINCT ?term {
            { ?s ?term ?o } UNION { ?s a ?term }
            FILTER STRSTARTS(STR(?term), STR(kb:)) FILTER NOT EXISTS { ?term rdfs:comment ?comment }
        }""")
    assert undefined == []


def test_the_miner_installs_and_runs(examples, tmp_path, cli, add, store_path):
    offline = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, examples / "plugins" / "miner"], check=True)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    add({"url": SITE, "text": "word " * 500})
    listed = json.loads(cli("miners", "--format", "json", env=environment).stdout)["rows"]
    assert [row["pending"] for row in listed if row["miner"] == "reading-time"] == [1]
    query = "SELECT ?minutes { ?doc <https://example.org/terms#minutesToRead> ?minutes }"
    for flags, minutes in (((), 3), (("--set", "reading-time.words_per_minute=100"), 5)):
        cli("mine", "--miner", "reading-time", *flags, env=environment)
        assert kb.KnowledgeBase(store_path).query(query) == [{"minutes": minutes}]


def test_the_augmenter_follows_links_that_come_and_go(examples, base, add, monkeypatch):
    monkeypatch.syspath_prepend(examples / "plugins" / "augmenter")
    from cited_by import CitedBy

    def citations(**pages):
        add(*({"url": SITE + name, "html": f'<a href="/{target}">more</a>'} for name, target in pages.items()))
        base.mine(CitedBy, workers=1)
        rows = base.query("SELECT * { ?doc <https://example.org/terms#citations> ?count }")
        return {row["doc"].removeprefix(SITE): row["count"] for row in rows}

    assert citations(a="a", b="a", c="a") == {"a": 2}
    assert citations(c="b") == {"a": 1, "b": 1}
    with pytest.raises(kb.Error, match="1 or more"):
        base.mine(CitedBy, settings={"cited-by": {"least": 0}})
