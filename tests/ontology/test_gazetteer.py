import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse

from ontology import graph
from ontology.build import files
from ontology.build.draft import Draft
from ontology.gazetteer import Gazetteer, shipped
from ontology.lexicon import lexicon
from ontology.place import distance_km
from ontology.spelling import name_key

PORTO = "https://sws.geonames.org/2735943/"


def test_a_place_has_its_facts_and_ancestors():
    gazetteer = shipped()
    porto, *above = map(gazetteer.place, gazetteer.lineage(gazetteer.row(PORTO)))
    assert (porto.name, porto.kind, porto.country_code, porto.admin1_code) == ("Porto", "Settlement", "PT", "PT.17")
    assert distance_km((porto.latitude, porto.longitude), (41.15, -8.61)) < 5
    assert "Oporto" in dict(porto.alternate_names)
    assert [place.kind for place in above][-3:] == ["Region", "Country", "Continent"]


@pytest.mark.parametrize(("a", "b"), [("PT", "ES"), ("US-TX", "US-OK"), ("DE-BY", "AT-7")])
def test_neighbours_are_mutual(a, b):
    gazetteer = shipped()
    a, b = gazetteer.rows_by_code[a], gazetteer.rows_by_code[b]
    assert a in gazetteer.neighbours(b)
    assert b in gazetteer.neighbours(a)


@given(st.integers(0, len(shipped()) - 1))
def test_any_place_is_found_by_iri_and_written_as_rdf(row):
    gazetteer = shipped()
    place = gazetteer.place(row)
    assert gazetteer.row(place.iri) == row
    assert abs(place.latitude) <= 90
    assert abs(place.longitude) <= 180
    assert place.name in {quad.object.value for quad in parse(graph.place_nquads(place.iri), RdfFormat.N_QUADS)}


def test_the_backbone_holds_its_own_ancestors():
    gazetteer = shipped()
    assert all(gazetteer.backbone.issuperset(gazetteer.lineage(row)) for row in gazetteer.backbone)


@pytest.mark.parametrize("iri", ["https://sws.geonames.org/1/", "https://sws.geonames.org/9999999999/", "urn:x"])
def test_other_iris_are_no_places(iri):
    assert (shipped().row(iri), graph.lineage(iri), graph.place_nquads(iri)) == (None, [], b"")


@pytest.mark.parametrize(
    ("a", "b"), [("São Paulo", "SAO-PAULO"), ("St. Louis", "Saint Louis"), ("Gießen", "GIESSEN"), ("Łódź", "Lodz")]
)
def test_spellings_share_a_key(a, b):
    assert name_key(a) == name_key(b)


def test_the_lexicon_knows_what_words_are():
    assert lexicon("en").word("Reading").is_ordinary
    assert lexicon("en").word("Andrew").is_given_name
    assert lexicon("de").word("München").is_place
    assert not any(lexicon("fi").word("Zorbly"))


def test_what_the_builder_writes_is_read_back(tmp_path):
    country = Draft("https://sws.geonames.org/7/", "Utopia", "Country", None, (1.0, 2.0), 900, code="UT", iso_code="UT")
    town = Draft("https://sws.geonames.org/5/", "Amaurot", "Settlement", country, (-1.5, 179.25), 60)
    town.translations, town.aliases = {"pt": "Amaurota"}, {"Mist Town", "AMT"}
    nowhere = Draft("https://sws.geonames.org/6/", "Nowhere", "Settlement", country)
    files.write([country, town, nowhere], {"la": ["UT"]}, tmp_path)
    gazetteer = Gazetteer(tmp_path)
    place = gazetteer.place(gazetteer.row(town.iri))
    assert (len(gazetteer), place.parent, place.country_code, place.longitude) == (2, country.iri, "UT", 179.25)
    assert place.alternate_names == (("Amaurota", "pt"),)
    assert sorted(gazetteer.names) == ["amaurot ", "amaurota ", "mist town ", "utopia "]


@pytest.mark.parametrize(
    ("part", "city"), [("Bronx", "New York City"), ("Islington", "London"), ("Kreuzberg", "Berlin")]
)
def test_a_city_holds_its_quarters_and_boroughs(part, city):
    gazetteer = shipped()
    row, _ = next(gazetteer.named(name_key(part)))
    assert gazetteer.place(gazetteer.row(gazetteer.entry(row).parent)).name == city


def test_places_have_the_identifiers_that_wikidata_joins_on():
    gazetteer = shipped()
    assert b'#geonamesID> "2735943" ' in graph.place_nquads(PORTO)
    texas = graph.place_nquads(gazetteer.iri(gazetteer.rows_by_code["US-TX"]))
    assert b"#sameAs> <http://www.wikidata.org/entity/Q1439> " in texas
    assert all(gazetteer.wikidata(row) for code, row in gazetteer.rows_by_code.items() if len(code) == 2)
