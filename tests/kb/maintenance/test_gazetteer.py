import json

import pytest

import kb
from ontology.gazetteer import Gazetteer

PORTO = "https://sws.geonames.org/2735943/"
TURTLE = f'<urn:x:z> a kb:Landmark ; gn:name "Zorbly" ; gn:alternateName "Casa Zorba"@pt ; gn:parentFeature <{PORTO}> .'
DUMP = "90000001\tZorbly\t\t\t41.2\t-8.1\tP\tPPL\tPT\t\t17\n"
LINKS = "SELECT * { ?doc kb:mention [ nif:anchorOf ?words ; itsrdf:taIdentRef ?place ] }"


@pytest.mark.parametrize(
    ("text", "name", "country"),
    [
        ("porto", "Porto", "PT"),
        ("SAO PAULO", "São Paulo", "BR"),
        ("Paris, Texas", "Paris", "US"),
        ("Londres", "London", "GB"),
        ("Alemanha", "Germany", "DE"),
        ("USA", "United States", "US"),
        ("uk", "United Kingdom", "GB"),
        ("EE.UU.", "United States", "US"),
        ("pt", "Portugal", "PT"),
        ("US-TX", "Texas", "US"),
        ("2735943", "Porto", "PT"),
        (f"<{PORTO}>", "Porto", "PT"),
    ],
)
def test_places_are_looked_up_with_no_store(store_path, text, name, country):
    first = kb.KnowledgeBase(store_path).find_places(text)[0]
    assert (first.name, first.country_code) == (name, country)
    assert not store_path.exists()


@pytest.mark.parametrize("text", ["", ",", "Zorbly", "Porto, Japan", "0", "²", "urn:x:none"])
def test_an_unknown_name_finds_nothing(base, text):
    assert base.find_places(text) == []


def test_a_malformed_iri_is_refused(base):
    with pytest.raises(kb.Error, match="bad"):
        base.find_places("http://[bad")


@pytest.mark.parametrize(
    ("name", "content", "iri"), [("own.ttl", TURTLE, "urn:x:z"), ("PT.txt", DUMP, "https://sws.geonames.org/90000001/")]
)
def test_the_miners_find_a_users_place_in_documents_already_mined(base, add, tmp_path, name, content, iri):
    add({"url": "https://example.org/", "text": "The fair is held in Zorbly every year. People in Zorbly like it."})
    base.mine("geo", workers=1)
    assert not list(base.query(LINKS))
    (tmp_path / name).write_text(content)
    assert base.add_places(tmp_path / name) == 1
    base.mine("geo", workers=1)
    assert {row["place"] for row in base.query(LINKS)} == {iri}
    assert list(base.query("SELECT ?code { ?doc dcterms:spatial/kb:admin1Code ?code }")) == [{"code": "PT.17"}]
    assert [place.iri for place in base.find_places("zorbly, Portugal")] == [iri]


def test_adding_again_replaces_and_a_bad_file_changes_nothing(base, tmp_path, contents):
    path = tmp_path / "own.ttl"
    path.write_text(TURTLE)
    base.add_places(path)
    path.write_text(TURTLE.replace("Zorbly", "Yorbly"))
    base.add_places(path)
    assert (base.find_places("Zorbly"), base.find_places("Casa Zorba")[0].name) == ([], "Yorbly")
    before = contents(base)
    path.write_text(TURTLE + '<urn:x:y> gn:name "Adrift" .')
    with pytest.raises(kb.Error, match="urn:x:y"):
        base.add_places(path)
    assert contents(base) == before


def test_loading_adds_every_row_once(base, monkeypatch, contents):
    # The first rows stand for all, which take minutes.
    monkeypatch.setattr(Gazetteer, "__len__", lambda self: 300)
    assert base.load_gazetteer() == 300
    (row,) = base.query('SELECT (COUNT(*) AS ?n) { ?p a gn:Feature FILTER(!STRSTARTS(STR(?p), "https://sws.")) }')
    assert row["n"] == 300
    loaded = contents(base)
    base.load_gazetteer()
    assert contents(base) == loaded


def test_the_command_adds_and_finds(base, cli, tmp_path):
    (tmp_path / "own.ttl").write_text(TURTLE)
    done = cli("ontology", "add", tmp_path / "own.ttl")
    assert "places added: 1" in done.stdout + done.stderr
    assert "urn:x:z" in json.dumps(json.loads(cli("ontology", "Casa", "Zorba", "--format", "json").stdout))
    assert "no place is called 'Yorbly'" in cli("ontology", "find", "Yorbly", status=1).stderr
