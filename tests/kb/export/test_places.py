import csv
import io
import json

import pytest

import kb

TEXT = "😀 The city of Porto has a new bridge, and the Portuguese government says that Porto will soon have another."
PAGES = [
    {"url": "https://news.test/porto", "html": f'<html lang=en><title>=1+1, "a bridge"</title><p>{TEXT}'},
    {"url": "https://bakery.test/", "text": "We bake bread every morning, and we sell it until there is none left."},
]


def exported(base, graph, format):
    base.export(file := io.BytesIO(), graph, format=format)
    return file.getvalue().decode("utf-8-sig")


@pytest.fixture(scope="module")
def web(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, PAGES)))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1)
    base.mine("geo", workers=1)
    return base


def test_a_scope_is_a_point_with_longitude_first(web):
    [feature] = json.loads(exported(web, "geo", "geojson"))["features"]
    assert feature["geometry"] == {"type": "Point", "coordinates": pytest.approx([-8.61, 41.15], abs=0.02)}
    wanted = {"document": PAGES[0]["url"], "name": "Porto", "kind": "Settlement", "country": "PT", "region": "PT.17"}
    assert feature["properties"].items() >= wanted.items()


def test_mentions_come_in_the_order_of_the_text(web):
    rows = list(csv.DictReader(io.StringIO(exported(web, "places", "csv"))))
    [stored] = web.query(f"SELECT ?text {{ <{PAGES[0]['url']}> kb:text ?text }}")
    assert [stored["text"][int(row["start"]) : int(row["end"])] for row in rows] == ["Porto", "Portuguese", "Porto"]
    assert [row["demonym"].lower() for row in rows] == ["false", "true", "false"]
    assert float(rows[0]["longitude"]) < 0
    assert len(json.loads(exported(web, "places", "geojson"))["features"]) == 3


def test_a_title_stays_text_in_a_spreadsheet(web):
    [row] = csv.DictReader(io.StringIO(exported(web, "geo", "csv")))
    assert row["title"] == '\'=1+1, "a bridge"'


def test_only_scopes_and_mentions_are_places(web):
    with pytest.raises(kb.Error, match="geo"):
        exported(web, "parser", "geojson")


def test_a_scope_comes_with_its_basis(web):
    [row] = csv.DictReader(io.StringIO(exported(web, "geo", "csv")))
    assert row["basis"] == "text"
    assert [row.get("basis") for row in web.query("scopes")] == [None, "text"]
