from miners.places import explain

MENTIONS = """SELECT * { ?doc kb:mention ?m . ?m a ?kind ; nif:beginIndex ?start ; nif:endIndex ?end ;
    nif:anchorOf ?words ; itsrdf:taConfidence ?confidence
    OPTIONAL { ?m itsrdf:taIdentRef ?place . ?place gn:name ?name } } ORDER BY ?start"""
TEXT = "😀 The Portuguese writer Paris Silva lives on Zorbly Street in Amarante, near Porto, and she likes it there."


def test_mentions_are_stored_with_their_places(base, add):
    add({"url": "https://example.org/", "text": TEXT})
    base.mine("places", workers=1)
    rows = list(base.query(MENTIONS))
    assert [(row["words"], row["kind"].split("#")[1], row.get("name")) for row in rows] == [
        ("Portuguese", "DemonymMention", "Portugal"),
        ("Zorbly Street", "PlaceMention", None),
        ("Amarante", "PlaceMention", "Amarante"),
        ("Porto", "PlaceMention", "Porto"),
    ]
    assert all(TEXT[row["start"] : row["end"]] == row["words"] and 0 < row["confidence"] <= 1 for row in rows)
    assert {row["name"] for row in base.query("mentions")} == {"Portugal", "Amarante", "Porto"}
    with base._reading() as store:
        assert explain(store, rows[0]["doc"]).rejections[0].text == "Paris"


def test_geotags_reach_the_miner(base, add):
    body = "<p>The fair will be held in Cambridge this summer, and everyone who lives here is welcome to come.</p>"
    for host, region in (("a", "US-MA"), ("b", "GB-ENG")):
        add({"url": f"https://{host}.example/", "html": f'<meta name="geo.region" content="{region}">{body}'})
    base.mine("places", workers=1)
    rows = base.query("SELECT * { ?doc kb:mention/itsrdf:taIdentRef/gn:countryCode ?country } ORDER BY ?doc")
    assert [row["country"] for row in rows] == ["US", "GB"]


STORY = "<p>The harbour of Lisbon was closed on Monday, Maria Okafor said, after a storm had sunk two boats.</p>"
PAGE = f"""<title>A storm off Portugal</title>
    <nav><a href="/1">News from Germany</a> <a href="/2">News from Japan</a></nav>
    <main>{STORY * 4}</main><footer>Our office is in Madrid, Spain.</footer>"""
WORDS = "SELECT DISTINCT ?words { GRAPH graph:places { ?mention nif:anchorOf ?words } }"


def test_menus_and_footers_have_mentions_only_if_asked_for(base, add):
    add({"url": "https://example.org/", "html": PAGE})
    base.mine("places", workers=1)
    assert {row["words"] for row in base.query(WORDS)} == {"Portugal", "Lisbon"}
    base.mine("places", workers=1, settings={"places": {"main_only": False}})
    assert {row["words"] for row in base.query(WORDS)} == {"Portugal", "Lisbon", "Germany", "Japan", "Madrid", "Spain"}


def test_a_run_names_the_languages_that_have_no_model(base, add):
    add({"url": "https://example.org/en", "html": STORY})
    add({"url": "https://example.org/it", "text": "Il porto di Genova è rimasto chiuso lunedì a causa della tempesta."})
    *_, run = base.mine("places", workers=1)
    assert "documents in it (1):" in run.note
