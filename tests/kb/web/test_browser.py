"""The pages as a person uses them, in Chromium."""

import csv
import json
import re

import pytest

from kb.export.tables import for_spreadsheet

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

PORTO = "/document?url=https://news.example/porto"
HOSTILE = "/document?url=https://hostile.example/"


def heading(page):
    return page.get_by_role("heading", level=1)


def run(page, query):
    page.get_by_role("textbox", name="Query").press("Control+a")
    page.keyboard.insert_text(query)
    page.keyboard.press("Control+Enter")


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path().read_bytes().decode()


def test_clicks_on_the_map_narrow_to_a_country_and_a_region(page):
    page.goto("/")
    page.locator(".map").get_by_role("link", name="Germany: 1 document").click()
    expect(heading(page)).to_have_text("Germany")
    page.locator(".map").get_by_role("link", name="Bavaria: 1 document").click()
    expect(heading(page)).to_have_text("Bavaria")
    page.get_by_role("link", name="List the documents").click()
    expect(page.locator(".hits h3")).to_have_text(["Bier in München"])


def test_a_bar_narrows_and_the_map_keeps_its_filter(page):
    page.goto("/")
    page.locator(".chart").get_by_role("link", name="2021: 1 document").click()
    page.locator(".map").get_by_role("link", name="Portugal: 1 document").press("Enter")
    expect(page.locator(".chips a")).to_have_text(["In Portugal ×", "2021 ×"])
    page.get_by_role("link", name="Remove the filter 2021").click()
    expect(page.locator(".figures dd").first).to_have_text("2")


def test_the_map_is_one_tab_stop_whose_places_the_arrows_walk(page):
    page.goto("/")
    page.locator(".map svg").wait_for()
    page.get_by_role("link", name="List the documents").press("Tab")
    expect(page.locator(":focus")).to_have_accessible_name("Portugal: 2 documents")
    page.keyboard.press("ArrowRight")
    expect(page.locator(":focus")).to_have_accessible_name("Germany: 1 document")
    page.keyboard.press("Tab")
    expect(page.locator(".tally :focus")).to_contain_text("Portugal")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("Germany")


def test_from_a_search_to_a_document_and_its_place_by_keyboard(page):
    page.goto("/search")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # the link that skips the header
    page.keyboard.press("Tab")
    page.keyboard.type("wines")
    for key in ("Tab", "Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("Oporto\n")
    expect(page.locator(".hits h3")).to_have_text(["Wine cellars of Porto"])
    expect(page.locator(".hits mark").first).to_have_text(re.compile("wine", re.IGNORECASE))
    page.locator(".hits h3 a").press("Enter")
    page.locator("#text mark.place a", has_text="Portugal").press("Enter")
    expect(heading(page)).to_have_text("Portugal")
    expect(page.get_by_label("Parents").get_by_role("link")).to_have_text(["World", "Europe"])
    expect(page.locator(".hits li")).to_have_count(2)
    page.locator("aside").get_by_role("link", name="Spain").press("Enter")
    expect(heading(page)).to_have_text("Spain")


def test_a_document_shows_its_mentions_metadata_links_and_reasons(page):
    page.goto(PORTO)
    assert set(page.locator(".text mark.place").all_text_contents()) == {"Porto", "Portugal"}
    expect(page.locator(".text mark.person")).to_have_text("Rui Moreira")
    expect(page.locator(".text mark.time")).to_have_attribute("title", "time: 2021-05-04")
    expect(page.locator("#scope .chosen")).to_contain_text("Porto")
    expect(page.locator("#metadata")).to_contain_text("Ana Reis")
    expect(page.locator("#captures")).to_contain_text("spring")
    expect(page.locator("#links").get_by_role("link", name="more")).to_have_attribute("href", "https://far.example/")
    page.get_by_role("link", name="the beer").click()
    expect(heading(page)).to_have_text("Bier in München")
    expect(page.locator("#links").get_by_role("link")).to_have_text(["Wine cellars of Porto"])


def test_crawled_text_stays_text_and_its_links_inert(page, attack):
    places = {HOSTILE: "#claims", PORTO: "#links", "/search?q=hostile": ".hits", "/query?name=documents": "#answer"}
    for path, selector in {**places, "/document?url=javascript:alert(5)": None}.items():
        page.goto(path)
        expect(page.locator(selector or "h1")).to_contain_text(attack if selector else "javascript:")
        expect(page.locator("main :is(img, script, iframe)")).to_have_count(0)
        assert set(page.evaluate("[...document.links].map(link => link.protocol)")) <= {"http:", "https:"}


def test_every_page_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    drawn = {"/": ".map svg", "/place?id=Porto": ".map svg", "/query?name=documents": "#answer table"}
    for path in (*drawn, "/search?q=hostile", "/place", PORTO, HOSTILE, "/no/such/page"):
        page.goto(path)
        page.locator(drawn.get(path, "main")).wait_for()
        page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
        expect(page.locator("body")).to_have_css("margin", "0px")


def test_the_editor_highlights_runs_saved_queries_and_downloads(page):
    page.goto("/query")
    page.get_by_label("Saved queries").get_by_role("link", name="within").click()
    expect(page.get_by_role("status")).to_contain_text("2 rows")
    expect(page.locator(".tok-keyword").first).to_have_text("SELECT")
    expect(page.locator(".tok-keyword").first).to_have_css("font-weight", "600")
    assert len(json.loads(downloaded(page, "JSON"))["results"]["bindings"]) == 2

    values = ["=1+1", " @x", "-", 'a "b",\tc\nd\\n', "é", "", -3, -1e-30]
    run(page, f"SELECT ?v {{ VALUES ?v {{ {' '.join(json.dumps(value) for value in values)} }} }}")
    expect(page.get_by_role("status")).to_contain_text("8 rows")
    rows = list(csv.reader(downloaded(page, "CSV").splitlines(keepends=True)))
    assert float(rows.pop()[0]) == values.pop()
    assert rows == [["v"], *([str(for_spreadsheet(value))] for value in values)]
    page.reload()
    expect(page.get_by_role("textbox", name="Query")).to_contain_text("=1+1")


def test_the_editor_shows_each_kind_of_answer(page):
    page.goto("/query")
    status, answer = page.get_by_role("status"), page.get_by_label("Answer")
    run(page, "SELECT nonsense")
    expect(status).to_contain_text("line 1")
    run(page, 'ASK { ?s schema:name "Ana" }')
    expect(answer).to_have_text("false")
    page.get_by_label("With the pages' claims").check()
    page.get_by_role("button", name="Run").click()
    expect(answer).to_have_text("true")
    run(page, "CONSTRUCT WHERE { <https://news.example/porto> dcterms:creator ?name }")
    expect(answer).to_contain_text("Ana Reis")
    assert downloaded(page, "N-Triples").endswith('"Ana Reis" .\n')
    run(page, "SELECT ?p { ?s ?p ?o . ?a ?b ?c }")
    expect(status).to_contain_text("The first 1,000 rows")
    run(page, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o . ?a ?b ?c . ?d ?e ?f }")
    page.get_by_role("button", name="Stop").click()
    expect(status).to_have_text("Stopped.")


def test_the_editor_completes_terms_and_lets_the_keyboard_go(page):
    page.goto("/query")
    page.get_by_role("textbox", name="Query").press("Control+a")
    page.keyboard.type("kb:mainT")
    expect(page.get_by_role("option").first).to_have_text("kb:mainText")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Run")).to_be_focused()
