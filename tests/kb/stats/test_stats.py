import csv
import json
from collections import Counter

import pytest

from kb.stats.shares import shares

HEAD = '<title>One</title><meta name="description" content="About it"><meta name="keywords" content="a, b">'
LINKS = '<a href="https://www.a.pt/2">two</a> <a href="https://b.org/">Two</a>'
PAGES = [
    {"url": "https://a.pt/1", "html": f"{HEAD}<p>café {LINKS}</p>"},
    {"url": "https://www.a.pt/2", "text": "same words here"},
    {"url": "https://b.org/", "text": "same words here"},
]


def tables_of(base, **options):
    return {table.title: list(table.rows) for table in base.stats(**options)}


def test_the_figures_of_a_small_collection(base, add):
    add(*PAGES, {"url": "https://c.org/", "neither": "text nor html"})
    tables, size = tables_of(base), len(PAGES[0]["html"].encode()) + 30
    assert tables["Collection"] == [
        ("documents", 3, None),
        ("sites", 2, None),
        ("bytes downloaded", size, round(size / 3, 1)),
        ("bytes of text", 47, 15.7),
        ("words", 10, 3.3),
        ("distinct words", 6, 3.0),
        ("links", 2, 0.7),
        ("external links", 1, 0.3),
    ]
    assert tables["Averages"] == [("characters per word", 3.9), ("documents per site", 1.5)]
    assert tables["Formats"] == [("text/plain", 2, 66.7), ("text/html", 1, 33.3)]
    assert {("description", 1, 33.3), ("keywords", 1, 33.3), ("author", 0, 0)} < set(tables["Metadata"])
    assert tables["Replicas"] == [("original", 2, 66.7), ("replica", 1, 33.3)]
    assert tables["Top-level domains"] == [("pt", 2, 66.7), ("org", 1, 33.3)]
    assert [(stage, count) for stage, _, count in tables["Failures"]] == [("ingest", 1)]
    assert ("documents", 3) in tables_of(base, heuristics=True)["Corpus"]


def test_what_was_mined_is_counted(base, add):
    text = "News\nThe market opened in Porto, Portugal. Porto is proud of it, says the mayor of Porto."
    add({"url": "https://a.pt/", "text": text})
    assert tables_of(base)["Languages"] == [("(unknown)", 1, 100)]
    base.mine("geo", workers=1)
    tables = tables_of(base)
    assert (tables["Languages"], tables["Countries of scopes"]) == ([("en", 1, 100)], [("Portugal", 1, 100)])


def test_an_empty_store_has_no_averages(base):
    tables = tables_of(base)
    assert ("words", 0, None) in tables["Collection"]
    assert tables["Formats"] == tables["Failures"] == tables["Captures"] == []


def test_rare_values_are_one_row_so_that_shares_add_up():
    rows = shares(Counter({f"site{n:02}": 1 for n in range(40)}))
    assert rows[-1] == ("(20 others)", 20, 50)
    assert sum(share for _, _, share in rows) == pytest.approx(100)


def test_the_command_prints_a_table_json_and_csv_without_formulas(add, cli):
    add({"url": "https://=1+1.org/", "text": "words"})
    assert "bytes downloaded" in cli("stats").stdout
    assert json.loads(cli("stats", "--format", "json").stdout)["Sites"] == [
        {"site": "=1+1.org", "documents": 1, "%": 100}
    ]
    assert ["'=1+1.org", "1", "100.0"] in csv.reader(cli("stats", "--format", "csv").stdout.splitlines())
