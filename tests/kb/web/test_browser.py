"""The pages as a person uses them, in Chromium."""

import csv
import json
import re
import shlex
from urllib.parse import urlencode

import pyarrow.parquet
import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

PORTO = "/document?url=https://news.example/porto"
HOSTILE = "/document?url=https://hostile.example/"
MENU = "/document?url=https://cafe.example/menu"
PHONE = {"width": 390, "height": 800}


def heading(page):
    return page.get_by_role("heading", level=1)


def run(page, query):
    page.get_by_role("textbox", name="Query").press("Control+a")
    page.keyboard.insert_text(query)
    page.keyboard.press("Control+Enter")


def saved(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path()


def downloaded(page, label):
    return saved(page, label).read_bytes().decode()


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def tallies(scope):
    """Each counted link's label, count and address."""
    read = "links => links.map(a => [a.firstChild.textContent, +a.lastChild.textContent, a.href])"
    return scope.locator(".tally a").evaluate_all(read)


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
    page.locator(".card", has_text="publication").get_by_role("link", name="2021: 1 document").click()
    page.locator(".map").get_by_role("link", name="Portugal: 1 document").press("Enter")
    expect(page.locator(".chips a")).to_have_text(["In Portugal ×", "2021 ×"])
    page.get_by_role("link", name="Remove the filter 2021").click()
    expect(page.locator(".figures dd").first).to_have_text("2")


def test_the_map_is_one_tab_stop_whose_places_the_arrows_walk(page):
    page.goto("/")
    page.locator(".map svg").wait_for()
    page.get_by_role("link", name="List the documents").press("Tab")
    for name in ("United States: 6 documents", "Portugal: 2 documents", "Germany: 1 document"):
        expect(page.locator(":focus")).to_have_accessible_name(name)
        expect(page.locator(".map + .caption")).to_have_text(name)
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Tab")
    expect(page.locator(".tally :focus")).to_contain_text("United States")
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
    for path in (*drawn, "/search?q=hostile", "/place", PORTO, HOSTILE, MENU, MENU.replace("document", "diff"), "/no"):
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

    values = ["=1+1", " @x", "-", 'a "b",\tc\nd\\n', "é", "-64", -3, -1e-30]
    run(page, f"SELECT ?v {{ VALUES ?v {{ {' '.join(json.dumps(value) for value in values)} }} }}")
    expect(page.get_by_role("status")).to_contain_text("8 rows")
    rows = list(csv.reader(downloaded(page, "CSV").splitlines(keepends=True)))
    assert float(rows.pop()[0]) == values.pop()
    assert rows == [[cell] for cell in ("v", "'=1+1", "' @x", "'-", values[3], "é", "-64", "-3")]
    page.reload()
    expect(page.get_by_role("textbox", name="Query")).to_contain_text("=1+1")


def test_the_editor_shows_each_kind_of_answer(page):
    page.goto("/query")
    status, answer = page.get_by_role("status"), page.get_by_label("Answer")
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


def test_a_place_lists_apart_the_documents_that_only_mention_it(page):
    page.goto("/place?id=Porto")
    expect(page.locator(".tabs a")).to_have_text(["About it 1", "Only mention it 1"])
    expect(page.locator(".hits h3")).to_have_text(["Wine cellars of Porto"])
    link(page, "Only mention it 1").click()
    expect(page.locator(".hits h3")).to_have_text(["Trams of Lisbon"])
    expect(page.locator(".hits mark")).to_have_text("Porto")
    page.goto(page.url.replace("#documents", "&offset=20"))
    link(page, "Previous").click()
    expect(page.locator(".hits h3")).to_have_text(["Trams of Lisbon"])


def test_a_city_holds_its_quarters_and_a_namesake_with_documents_is_offered(page):
    page.goto("/place?id=New+York+City")
    expect(page.locator(".hits li")).to_have_count(2)
    beside = page.locator("aside").inner_text()
    assert re.search(r"Bronx.*Neighbours.*Newark", beside, re.DOTALL)
    assert "Bronx" not in beside.partition("Neighbours")[2]
    for path in ("/place?id=Paris", "/search?in=Paris", "/query?name=within&place=Paris"):
        page.goto(path)
        page.locator(".namesakes").get_by_role("link", name="Paris, Texas").click()
        expect(page.locator(".hits, #answer")).to_contain_text("us.example/texas")


def test_a_country_is_framed_by_its_mainland_and_accounts_for_every_document(page):
    page.goto("/?in=USA")
    rows = tallies(page.locator(".atlas"))
    assert sum(count for _, count, _ in rows) == 6
    expect(page.locator(".atlas")).to_contain_text("1 document about United States as a whole")
    expect(page.locator(".atlas")).to_contain_text("Away from the mainland: Hawaii (1)")
    frame, texas = (box.bounding_box() for box in (page.locator(".map svg"), link(page, "Texas: 1 document")))
    assert texas["width"] > frame["width"] / 6
    sea = page.locator(".map svg").evaluate("map => getComputedStyle(map).backgroundColor")
    expect(page.locator(".abroad")).not_to_have_css("fill", sea)
    link(page, "United States as a whole 1").click()
    expect(page.locator(".hits .url")).to_have_text(["https://us.example/nation"])


@pytest.mark.parametrize(
    "filters", ["in=US", "in=US.NY&copies=1", "site=mirror.example", "captured=2019-04..2021-07-20"]
)
def test_counts_hits_and_tables_agree(page, get, site, filters):
    page.goto(f"/search?{filters}")
    total = page.locator(".hits li").count()
    for label, count, address in tallies(page.locator("aside")):
        assert json.loads(get(address, "application/json").text)["total"] == count <= total, label
    page.get_by_text("Download as a table").click()
    rows = list(csv.DictReader(downloaded(page, "Download").splitlines(keepends=True)))
    assert sorted(row["url"] for row in rows) == sorted(page.locator(".hits .url").all_text_contents())
    assert len(get(f"{site}/search.csv?{filters}").text.splitlines()) == total + 1


def test_any_table_downloads_in_any_format_or_says_why_not(page):
    page.goto("/?collection=new")
    page.get_by_text("Download as a table").click()
    page.locator("[name=name]").select_option("captures")
    page.locator("[name=format]").select_option("Parquet")
    table = pyarrow.parquet.read_table(saved(page, "Download"))
    assert sorted(table["status"].to_pylist()) == [200, 301, 302, 404, 503]
    page.locator("[name=format]").select_option("GeoJSON")
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("alert")).to_contain_text("no points")


def test_the_chart_of_captures_leads_to_an_earlier_version(page):
    page.goto("/?site=cafe.example")
    link(page.locator(".chart"), "old: 1 document").click()
    link(page.locator(".chart"), "2019-05: 1 document").click()
    expect(page.locator(".chips a")).to_have_text(["cafe.example ×", "Collection old ×", "Captured 2019-05 ×"])
    link(page, "List the documents").click()
    expect(page.locator(".hits .tags")).to_contain_text("earlier version")
    page.locator(".hits h3 a").click()
    expect(page.locator(".text")).to_contain_text("sardines")


def test_captures_show_the_source_the_failure_and_the_change(page):
    page.goto(MENU)
    rows = page.locator(".captures tbody tr")
    expect(rows.locator(".badge")).to_have_text(["failed: status 503", "the text shown", "text changed", "same text"])
    expect(rows.filter(has_text="the text shown")).to_contain_text("2021-07-08")
    link(page, "Changes").click()
    expect(page.locator(".diff :is(del, ins)")).to_have_text(["sardines", "lentils"])
    page.locator("[name=after]").select_option(index=0)
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".diff")).to_have_text("The main text is the same.")
    page.goto(MENU)
    link(rows.last, "Text").click()
    expect(page.locator(".note")).to_contain_text("As captured on 2019-03-04")
    expect(page.locator(".text")).to_contain_text("sardines")


def test_a_link_says_what_the_store_has_at_its_end(page):
    page.goto(MENU)
    badges = page.locator("#links .badge:not(.quiet)")
    expect(badges).to_have_text(["in the store, by a redirect", "redirects out of the store", "captured as 404"])
    link(page, "gone").click()
    expect(page.locator("#captures")).to_contain_text("failed: status 404")
    link(page.locator("#links"), "Menu").click()
    link(page, "away").click()
    expect(page.locator("#target")).to_contain_text("https://far.example/away, which was not captured")
    page.goto("/document?url=https://cafe.example/moved")
    expect(page.locator(".captures tbody tr")).to_contain_text(["301"])
    page.locator("#target a").click()
    expect(heading(page)).to_have_text("Wine cellars of Porto")


def test_a_download_is_of_the_query_as_it_stands_and_a_draft_is_kept(page):
    page.goto("/query")
    query = page.get_by_role("textbox", name="Query")
    run(page, "SELECT ?doc { BIND(<https://news.example/porto> AS ?doc) }")
    expect(page.get_by_role("status")).to_contain_text("1 row")
    page.keyboard.insert_text(" LIMIT 0")
    assert downloaded(page, "CSV") == "doc\r\n"
    query.press("End")
    page.keyboard.insert_text(" # draft")
    link(page, "languages").click()
    expect(query).to_contain_text("language")
    page.go_back()
    expect(query).to_contain_text("LIMIT 0 # draft")
    link(page, "Search").click()
    link(page, "SPARQL").click()
    expect(query).to_contain_text("LIMIT 0 # draft")


def test_a_mistake_is_marked_and_named(page):
    page.goto("/query")
    for query, marked, advice in [
        ("SELECT ?s { ?s ?p '🍷' } ORDER BY ?s LIMT 100\n", "LIMT", "did you mean LIMIT?"),
        ("SELECT ?type (COUNT(*) AS ?n) { ?s a ?type }\nGROUP BY ?tpye\n", "?tpye", "?tpye is not in the pattern"),
    ]:
        run(page, query)
        expect(page.get_by_role("status")).to_contain_text(advice)
        expect(page.locator(".mistake")).to_have_text(marked)
    page.keyboard.type(" ")
    expect(page.locator(".mistake")).to_have_count(0)


def test_a_saved_query_has_fields(page):
    page.goto("/query?name=within")
    field, status = page.get_by_label("Place", exact=True), page.get_by_role("status")
    expect(field).to_have_value("Portugal")
    field.fill("USA")
    page.get_by_role("button", name="Run").click()
    expect(status).to_contain_text("7 rows")
    field.fill("Xyzzyq")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("No place is called 'Xyzzyq'")
    run(page, "ASK {}")
    expect(field).to_be_disabled()


def test_the_editor_names_the_miner_that_has_not_run_and_the_limit_that_stopped_it(page, base):
    with base.serve(workers=1, timeout=1) as url:
        page.goto(url + "/query?name=near")
        expect(page.get_by_role("alert")).to_contain_text("kb mine --miner geo")
        endless = '{ ?s ?p ?o . ?a ?b ?c FILTER(CONCAT(STR(?o), STR(?c)) = "none") }'
        run(page, f"SELECT ?n {{ {{ BIND(1 AS ?n) }} UNION {endless} }}")
        expect(page.get_by_role("status")).to_contain_text("Stopped at the time limit of 1 s")
        assert page.evaluate("performance.getEntriesByType('resource').at(-1).responseStatus") == 200  # it had begun


def test_facets_come_before_the_hits(page):
    page.goto("/search?q=ledger")
    page.get_by_text("Filters", exact=True).press("Tab")
    page.keyboard.press("Tab")  # past the link that skips them
    expect(page.locator("aside .tally :focus")).to_have_count(1)
    page.set_viewport_size(PHONE)
    expect(page.locator("aside .tally").first).to_be_hidden()
    page.get_by_text("Narrow the search").tap()
    expect(page.locator("aside .tally").first).to_be_in_viewport()


def test_a_table_is_one_tab_stop(page):
    page.goto("/query?name=within")
    page.get_by_role("button", name="XML").press("Tab")
    for key in ("ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#answer tbody tr").last.locator("td").nth(1)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("aside :focus")).to_have_count(1)


def test_what_a_mark_means_shows_to_keys_and_fingers(page):
    page.set_viewport_size(PHONE)
    page.goto(PORTO)
    meaning = page.locator(".marked + .caption")
    page.locator(".marked mark.time").tap()
    expect(meaning).to_have_text("“4 May 2021” · time: 2021-05-04")
    page.keyboard.press("ArrowRight")
    expect(meaning).to_contain_text("3000000")
    expect(page.locator(".marked [tabindex='0']")).to_have_count(1)
    page.locator(".marked mark.place", has_text="Portugal").tap()
    link(meaning, "Open").tap()
    expect(heading(page)).to_have_text("Portugal")


def test_a_document_gives_the_command_that_corrects_its_scope(page, base, add, cli):
    url = "https://a.example/it's?a=1&b=$(x)"
    add({"url": url, "text": "The mayor of Lisbon said on Monday that Lisbon will build more homes."})
    with base.serve(workers=1) as server:
        page.goto(f"{server}/document?{urlencode({'url': url})}")
        page.get_by_text("Correct it").click()
        cli(*shlex.split(page.locator(".correct pre").first.inner_text().replace("PLACE", "Porto"))[1:])
        page.reload()
        expect(page.locator("#scope h2")).to_contain_text("Why it is about Porto")
        expect(page.locator("#scope")).to_contain_text("a correction")


def test_a_person_has_a_page_with_documents_and_places(page):
    page.goto("/entity")
    page.get_by_placeholder("Part of a name").fill("nunez")
    page.keyboard.press("Enter")
    link(page, "José Núñez 2").click()
    expect(heading(page)).to_have_text("José Núñez")
    expect(page.locator(".hits .url")).to_have_count(2)
    expect(page.locator(".atlas")).to_contain_text("New York City 2")
    page.locator(".hits h3 a").first.click()
    link(page.locator(".marked"), "Acme Corporation").click()  # whole, though Acme is a town too
    expect(heading(page)).to_have_text("Acme Corporation")
