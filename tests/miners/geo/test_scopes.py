"""The miner on a store, and the saved queries."""

import json

import pytest
from PIL import ExifTags, Image

PLAIN = "We bake bread every morning, and we sell it until there is none left for anyone who comes late."
LISBON = "The mayor of Lisbon said on Monday that Lisbon will build more homes for the people who work there."


def page(name, text, *links, title="News", date="2024-05-01", around=""):
    head = f'<html lang=en><title>{title}</title><meta property="article:published_time" content="{date}">'
    return {"url": url(name), "html": f"{head}{around}<article><p>{text} {PLAIN} {' '.join(links)}</p></article>"}


def url(name):
    return f"https://{name}.test/page"


def link(name, text="more", rel=""):
    return f'<a href="{url(name)}" rel="{rel}">{text}</a>'


def scopes(base):
    return {row["doc"][8:].partition(".")[0]: row.get("name") for row in base.query("scopes")}


MENU = '<nav><a href="/1">Madrid</a> <a href="/2">Paris</a> <a href="/3">Berlin</a></nav>'
PAGES = [
    page("lisbon", LISBON, link("linked"), link("paid", rel="sponsored"), link("anchored", "hotels in Madrid")),
    page("porto", "The city of Porto, in Portugal, has a new bridge.", link("hamburg"), title="A new bridge for Porto"),
    page(
        "towns",
        "Floods hit Porto, and then reached Coimbra. There was damage in Faro and in Lisbon.",
        date="2023-01-02",
    ),
    page("hamburg", "The port of Hamburg is growing, and Hamburg is pleased.", title="More ships come to Hamburg"),
    page("menu", "", around=MENU),
    page("linked", "", link("second")),
    page("second", "", link("third")),
    page("third", ""),
    page("paid", ""),
    page("anchored", ""),
    page("clues", "The NHS will get more money, the government said on Monday. Downing Street told the NHS."),
]


@pytest.fixture(scope="module")
def web(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scopes")
    (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, PAGES)))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1)
    assert [report.failed for report in base.mine("geo", workers=1)] == [0, 0, 0]
    return base


def test_each_page_has_its_scope_or_none(web):
    assert scopes(web) == {
        "lisbon": "Lisbon",
        "porto": "Porto",
        "towns": "Portugal",
        "hamburg": "Hamburg",
        "menu": None,
        "linked": "Lisbon",
        "second": "Lisbon",
        "third": None,
        "paid": None,
        "anchored": "Madrid",
        "clues": "United Kingdom",
    }


def test_a_scope_records_its_basis_and_its_runners_up(web):
    bases = {row["doc"]: row["basis"] for row in web.query("SELECT * { ?doc kb:scopeBasis ?basis }")}
    assert [bases[url(name)] for name in ("porto", "linked", "clues")] == ["text", "links", "clues"]
    assert web.query(f"SELECT ?page {{ <{url('second')}> kb:scopeFrom ?page }}") == [{"page": url("linked")}]
    others = web.query(f"SELECT ?name {{ <{url('lisbon')}> kb:runnerUp/kb:candidatePlace/gn:name ?name }}")
    assert others == [{"name": "Madrid"}]


def test_no_verdicts_are_written_for_it(web):
    assert "urn:webcat:graph:nepotism" not in web.graphs()


def test_the_saved_queries_find_documents_by_place_point_and_year(web):
    in_lisbon = {url(name) for name in ("lisbon", "linked", "second")}
    assert {row["doc"] for row in web.query("within")} == {*in_lisbon, url("porto"), url("towns")}
    assert {row["doc"] for row in web.query("within", {"place": "lisboa"})} == in_lisbon
    assert [row["doc"] for row in web.query("near")] == [url("porto")]
    near = web.query("near", {"lat": 38.7, "lon": -9.1, "km": 300})
    assert [row["name"] for row in near] == ["Lisbon"] * 3 + ["Porto"]
    assert near[-1]["distance_km"] == pytest.approx(275, abs=5)
    years = {(row["country"], row["year"]): row["documents"] for row in web.query("countries-by-year")}
    assert years == {("PT", 2023): 1, ("PT", 2024): 4, ("DE", 2024): 1, ("ES", 2024): 1, ("GB", 2024): 1}
    assert [web.query("places")[0][column] for column in ("name", "documents")] == ["Lisbon", 3]


def test_a_scope_from_links_goes_with_the_links(web, tmp_path):
    web.backup(tmp_path / "copy")
    base = type(web)(tmp_path / "copy")
    base.remove(url("lisbon"))
    assert base.mine("geo", workers=1)[-1].changed == 4
    assert {name for name, scope in scopes(base).items() if scope} == {"porto", "towns", "hamburg", "clues"}


def test_one_site_s_bare_link_does_not_place_a_long_page_but_two_sites_do(base, add):
    long = " ".join([PLAIN] * 12)
    sources = [page("one", LISBON, link("once"), link("twice")), page("two", LISBON, link("twice"))]
    add(*sources, page("once", long), page("twice", long))
    base.mine("geo", workers=1)
    assert scopes(base) == {"one": "Lisbon", "two": "Lisbon", "once": None, "twice": "Lisbon"}
    assert "too few" in base.explain(url("once")).summary


def test_local_files_are_one_site(base, tmp_path):
    (tmp_path / "site" / "news").mkdir(parents=True)
    (tmp_path / "site" / "index.html").write_text(page("", "")["html"])
    (tmp_path / "site" / "news" / "a.html").write_text(page("", LISBON, '<a href="../index.html">Home</a>')["html"])
    base.ingest(tmp_path / "site", workers=1)
    base.mine("geo", workers=1)
    assert {row["doc"].rpartition("/")[2]: row.get("name") for row in base.query("scopes")} == {
        "index.html": None,
        "a.html": "Lisbon",
    }


def test_a_photograph_is_about_where_it_was_taken(base, tmp_path):
    for name, north, west in (("town", 40.2056, 8.4195), ("offshore", 40.0, 9.6), ("ocean", 40.0, 45.0)):
        exif = Image.Exif()
        exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (north, 0, 0), 3: "W", 4: (west, 0, 0)}
        Image.new("RGB", (64, 64)).save(tmp_path / f"{name}.jpg", exif=exif)
    base.ingest(*tmp_path.glob("*.jpg"), workers=1)
    base.mine("geo", workers=1)
    found = {row["doc"].rpartition("/")[2]: (row.get("name"), row.get("basis")) for row in base.query("scopes")}
    assert found == {
        "town.jpg": ("Coimbra", "position"),
        "offshore.jpg": ("Portugal", "position"),
        "ocean.jpg": (None, None),
    }
    assert "position" in base.explain(str(tmp_path / "town.jpg")).summary
