import json

import pytest
import rdflib

import kb

NIF = rdflib.Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = rdflib.Namespace("http://www.w3.org/2005/11/its/rdf#")
PORTO = "https://sws.geonames.org/2735943/"
TEXT = "😀 The council of Porto, in Portugal, met in Porto and gave €25 million to the schools of Porto."


@pytest.fixture(scope="module")
def mined(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    records = [{"url": f"https://example.org/{n}", "text": TEXT + " That is all." * n} for n in range(2)]
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    base = new_base(folder / "store")
    base.ingest(folder / "in.jsonl", workers=1)
    base.mine("geo", "entities", workers=1)
    return base


@pytest.mark.parametrize(
    ("query", "parameters", "message"),
    [
        ("near", {"lat": "41,15"}, "a point before its decimals"),
        ("near", {"lat": 152}, "latitude from -90 to 90, not '152'"),
        ("near", {"lon": "west"}, "longitude"),
        ("near", {"lon": float("nan")}, "longitude"),
        ("near", {"km": -1}, "kilometres"),
        ("near", {"km": "20km"}, "kilometres"),
        ("mentions", {"min_confidence": 80}, "from 0 to 1"),
        ("documents", {"lat": 152}, "no parameter 'lat'"),
        ("money", {"currency": "euros"}, "ISO 4217"),
        ("within", {"place": "Zorbly"}, "no place is called 'Zorbly'"),
        ("within", {"place": ""}, "no place is called"),
        ("within", {"place": kb.IRI("urn:x:none")}, "no place is called"),
    ],
)
def test_a_wrong_parameter_is_named(mined, query, parameters, message):
    with pytest.raises(kb.Error, match=message):
        mined.query(query, parameters)


@pytest.mark.parametrize(
    ("query", "parameters"),
    [
        ("near", {"lat": "41.15", "lon": "−8.61", "km": "2e1"}),
        ("money", {"currency": "eur"}),
        *(("within", {"place": place}) for place in ("porto ", "pt", "Porto, Portugal", PORTO, kb.IRI(PORTO), 2735943)),
    ],
)
def test_a_parameter_is_read_as_people_type_it(mined, query, parameters):
    assert len(mined.query(query, parameters)) == 2


def test_a_known_place_may_have_no_documents(mined):
    assert mined.query("within", {"place": "Amarante"}) == []


def test_a_users_own_query_takes_any_value(mined):
    assert mined.query("SELECT ?lat { VALUES ?lat { 0 } }", {"lat": 152}) == [{"lat": 152}]


def test_a_query_says_that_its_miner_has_not_run(mined, caplog):
    assert mined.query("rank") == []
    assert "kb mine --miner rank" in caplog.text


def test_nif_is_complete(mined):
    graph = mined.query("nif")
    phrases = list(graph.subjects(rdflib.RDF.type, NIF.Phrase))
    assert len(phrases) == len(
        mined.query("SELECT DISTINCT * { ?doc kb:mention [ nif:beginIndex ?a ; nif:endIndex ?b ] }")
    )
    for phrase in phrases:
        (context,) = graph.objects(phrase, NIF.referenceContext)
        text = str(graph.value(context, NIF.isString))
        begin, end = (int(graph.value(phrase, index)) for index in (NIF.beginIndex, NIF.endIndex))
        assert text[begin:end] == str(graph.value(phrase, NIF.anchorOf))
        assert str(context) == f"{graph.value(context, NIF.sourceUrl)}#char=0,{len(text)}"
        assert str(phrase) == f"{graph.value(context, NIF.sourceUrl)}#char={begin},{end}"
    assert rdflib.URIRef(PORTO) in set(graph.objects(None, ITS.taIdentRef))
    assert rdflib.Literal("€25 million") in set(graph.objects(None, NIF.anchorOf))
