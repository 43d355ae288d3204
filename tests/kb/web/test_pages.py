"""The pages' states and limits, and search for programs, over HTTP."""

import csv
import json
import os
import re
import shutil

import pytest

from kb.search.state import locked
from kb.web import backend, document, highlighting, history, listings

PAGES = ("/", "/search", "/place", "/place?id=PT", "/query", "/entity")
MENU = "https://cafe.example/menu"


def test_search_answers_in_json(site, get):
    found = json.loads(get(site + "/search.json", q="wine", counts=1, **{"in": "Portugal"}, limit=1).text)
    assert (found["total"], found["place"]["name"], found["counts"]["languages"]) == (2, "Portugal", [["en", 2]])
    assert [(hit["url"], hit["scope"]["name"]) for hit in found["hits"]] == [("https://news.example/porto", "Porto")]
    assert get(site + "/search", "application/json", q="wine").text == get(site + "/search.json", q="wine").text


@pytest.mark.parametrize(
    ("parameters", "total"),
    [
        ({"near": "41.15, -8.61", "km": "20"}, 1),
        ({"near": "41.15,-8.61", "km": "400"}, 2),
        ({"language": "de", "in": "", "year": " "}, 1),
        ({"type": "text/html"}, 5),
        ({"site": "news.example", "year": "2021"}, 1),
        ({"collection": "old"}, 1),
        ({"q": "sardines", "captured": "2019..2020"}, 1),
        ({"q": "pottery"}, 1),
        ({"q": "pottery", "copies": "1"}, 2),
        ({"q": "pottery", "copies": "false"}, 1),
        ({"q": '"pottery\0 ('}, 1),
    ],
)
def test_filters(site, get, parameters, total):
    assert json.loads(get(site + "/search.json", **parameters).text)["total"] == total
    assert get(site + "/search", **parameters).text.count("<h3>") == total


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"in": "Xyzzyq"}, "is called"),
        ({"near": "north"}, "latitude"),
        ({"near": "nan,0"}, "no point on Earth"),
        ({"near": "1,1", "km": "far"}, "must be a number"),
        ({"year": "2021.5"}, "whole number"),
        ({"captured": "May"}, "no year, month or day"),
        ({"collection": "autumn"}, "collection is called"),
    ],
)
def test_a_bad_filter_is_explained(site, get, parameters, cause):
    for path in ("/search.json", "/search.csv", "/search", "/", "/table"):
        answer = get(site + path, q="kept", **parameters)
        assert answer.status == 400
        assert cause in answer.text
    assert 'value="kept"' in get(site + "/search", q="kept", **parameters).text


def test_odd_parameters_break_no_page(site, get):
    asked = [("/search", "offset"), ("/search.json", "limit"), ("/place", "id"), ("/place?id=PT&", "offset")]
    asked += [("/document", "url"), ("/query", "name"), ("/", "in"), ("/", "q"), ("/", "site"), ("/", "language")]
    asked += [("/", "scope"), ("/", "mentions"), ("/entity", "id"), ("/entity", "q"), ("/table", "name")]
    asked += [("/version", "url"), (f"/diff?url={MENU}&", "before"), (f"/document?url={MENU}&", "offset")]
    asked += [("/query?name=within&", "place"), ("/query?name=near&", "km")]
    for path, name in asked:
        for value in ("-1", "9" * 30, "9" * 5000, "%00", "%FF", "urn:webcat:graph:runs", "x:%25", "<img%20src=x>"):
            answer = get(f"{site}{path}{'' if '?' in path else '?'}{name}={value}")
            assert answer.status in (200, 400, 404), (path, name, value[:40])
            assert path.endswith(".json") or "<img src=x" not in answer.text


def test_hits_come_in_pages(site, get):
    first, second = (get(site + "/search", q="ledger", offset=offset).text for offset in (0, 20))
    assert 'rel="next" href="search?q=ledger&amp;offset=20#documents"' in first
    assert "21–25 of 25" in second
    assert len(set(re.findall(r"lists\.example/\d+", first + second))) == 25


def test_a_title_is_no_formula_in_csv(site, get, attack):
    (row,) = csv.DictReader(get(site + "/search.csv", site="hostile.example").text.splitlines())
    assert row["title"] == f"'=1+1 {attack}"


def test_every_page_has_a_strict_policy(site, get):
    for path in (*PAGES, "/nothing", f"/diff?url={MENU}", "/document?url=https://news.example/porto"):
        headers = get(site + path).headers
        assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
        assert "unsafe" not in headers["content-security-policy"]
        assert headers["referrer-policy"] == "no-referrer"


def test_unknown_addresses(site, get):
    for path, words in {
        "/no/such": "No such page",
        "/outlines/XX.json": "No such page",
        "/document?url=https://far.example/": "no document at this URL",
        "/document?url=https://a.example/broken.pdf": "Failed: corrupt",
        "/place?id=Xyzzyq": "No place is called",
    }.items():
        answer = get(site + path)
        assert (answer.status, words in answer.text) == (404, True), path


def test_a_document_is_found_as_people_type_it_and_lists_its_copies(site, get):
    assert "Wine cellars" in get(site + "/document", url=" NEWS.example/porto#top ").text
    for own, other in ("12", "21"):
        copies = get(site + "/document", url=f"https://copies.example/{own}").text.partition('id="copies"')[2]
        assert re.findall(r'url=https://copies.example/(\d)"', copies) == [other]


def test_a_place_has_its_namesakes_and_neighbours(site, get):
    assert "Lisbon, Ohio" in get(site + "/place", id="Lisbon").text
    assert ">Porto<" in get(site + "/place", id="Braga").text.partition("Neighbours with documents")[2]


def test_an_earlier_text_is_read_from_its_archive_under_the_time_limit(base, crawl, get, tmp_path, monkeypatch):
    crawl(base, tmp_path)
    monkeypatch.setattr(history, "CAPTURES_ON_PAGE", 3)
    with base.serve(workers=1) as url:
        assert "sardines" in get(url + "/version", url=MENU, at="2019").text
        assert "1–3 of 4" in get(url + "/document", url=MENU).text
        assert "2019-03-04" in get(url + "/document", url=MENU, offset=3).text
        (tmp_path / "old.warc").unlink()
        assert "Cannot read the capture" in get(url + "/diff", url=MENU).text
        os.mkfifo(tmp_path / "old.warc")  # reading it would never end
        assert "Cannot read the capture" in get(url + "/version", url=MENU, at="2019").text
    with base.serve(workers=1, timeout=0.001) as url:  # less than a worker takes to load the parser
        stopped = get(url + "/version", url=MENU, at="2019")
    assert (stopped.status, "time limit of 0.001 s" in stopped.text) == (503, True)


def test_a_changed_passage_has_its_words_marked():
    lines = ["@@", " Same.", "-We sell red wine here.", "+We sell green wine here.", "@@", "-Gone.", "+Other words."]
    assert list(history.passages(lines)) == [
        [],
        [(" ", "Same.")],
        [(" ", "We sell"), ("-", "red"), ("+", "green"), (" ", "wine here.")],
        [],
        [("-", "Gone.")],
        [("+", "Other words.")],
    ]


def test_pages_follow_a_store_from_empty_to_mined_to_gone(base, add, get, store_path):
    with base.serve(workers=1) as url:
        assert [get(url + path).status for path in PAGES] == [200] * len(PAGES)
        assert all("no documents yet" in get(url + path).text for path in PAGES[:3])
        add({"url": "https://a.example/", "text": "Porto is a city in Portugal. Porto has a river."})
        for path in ("/", "/place", "/place?id=PT", "/document?url=https://a.example/"):
            assert "<code>kb mine" in get(url + path).text, path
        base.mine("geo", workers=1)
        assert "kb mine" not in get(url).text
        assert "Portugal" in get(url).text
        shutil.rmtree(store_path)
        assert get(url + "/document?url=https://a.example/").status == 503


def test_a_page_does_not_hang_while_the_index_is_built(base, add, get, store_path, monkeypatch):
    monkeypatch.setattr(backend, "PATIENCE", 0.05)
    base.update_index()
    add({"url": "https://a.example/", "text": "Pottery"})
    with base.serve(workers=1) as url:
        with locked(store_path / "search", lambda: None):
            waiting = [get(url + path) for path in ("/", "/search")]
        assert [(answer.status, answer.headers["refresh"]) for answer in waiting] == [(202, "1")] * 2
        monkeypatch.undo()
        assert "a.example" in get(url + "/search").text


def test_the_links_of_a_long_menu_come_on_request(site, get):
    short, whole = (get(site + "/document", url="https://news.example/lisbon", menus=on).text for on in (0, 1))
    assert "Show 60 links outside the main text" in short
    assert (short.count("same site"), whole.count("same site")) == (0, 60)


def test_a_huge_document_comes_in_parts(base, add, get):
    count = document.LONGEST_EXPLAINED // 8
    links = "".join(f"<a href=/{n}>link</a> " for n in range(listings.MOST_LINKS + 1))
    claims = json.dumps({"@context": "https://schema.org", "name": [f"n{n}" for n in range(listings.MOST_CLAIMS + 1)]})
    text = " ".join(f"word{n}" for n in range(count))
    add({"url": "https://a.example/", "html": f"<script type=application/ld+json>{claims}</script>{links}<p>{text}"})
    with base.serve(workers=1) as url:
        last = len(text) // highlighting.PART + 1
        parts = [get(url + "/document", url="https://a.example/", part=n).text for n in (*range(1, last + 1), 10**9)]
    assert max(map(len, parts)) < 300_000
    shown = [re.findall(r"word\d+", part.partition('class="text marked"')[2].partition("<form")[0]) for part in parts]
    assert [word for words in shown[:-1] for word in words] == text.split()
    assert shown[-1] == shown[-2]
    assert parts[0].count("get all of them with SPARQL") == 2
    assert "kb explain" in parts[0]
