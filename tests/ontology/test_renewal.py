"""A store that an earlier gazetteer filled comes up to date."""

from kb.commit.ontology import keep_ontology_current
from kb.store import open_writer
from kb.store.base import Batch
from ontology.graph import describe
from ontology.namespaces import KB, ONTOLOGY_GRAPH
from ontology.place import Place
from ontology.values import IRI, nquads

ASTORIA, COUNTY, OWN = (f"https://sws.geonames.org/{number}/" for number in (5107464, 5133268, 5))


def test_a_quarter_gets_its_city_and_nothing_is_lost(tmp_path):
    old = [
        Place(ASTORIA, "Astoria", "Settlement", 40.8, -73.9, parent=COUNTY),
        Place(COUNTY, "Queens County", "District", 40.7, -73.8),
        Place(OWN, "My farm", "Landmark", 40.7, -73.8, parent=COUNTY),
    ]
    with open_writer(str(tmp_path / "store"), create=True) as store:
        store.commit(Batch(added=[*map(describe, old), nquads(OWN, {KB + "userPlace": True}, ONTOLOGY_GRAPH)]))
        keep_ontology_current(store)

        def above(place):
            query = "SELECT ?name { VALUES ?it {} GRAPH graph:ontology { ?it gn:parentFeature*/gn:name ?name } }"
            return {row["name"] for row in store.select(query, it=[IRI(place)])}

        city = {"New York City", "New York", "United States", "North America"}
        assert above(ASTORIA) == {"Astoria", "Queens", *city}
        assert above(OWN) == {"My farm", "Queens County", *city}
