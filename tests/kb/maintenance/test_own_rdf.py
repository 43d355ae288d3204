import gzip

import pytest

import kb

PAGE = "https://a.example/p"
NOTES = f'<{PAGE}> <urn:t:note> [ <urn:t:text> "read" ] . <urn:t:g> {{ <{PAGE}> <urn:t:rating> 5 }}'
RATED = "SELECT ?title ?rating { ?doc dcterms:title ?title ; <urn:t:rating> ?rating }"


@pytest.fixture
def filled(base, add, tmp_path):
    add({"url": PAGE, "html": "<title>Harvest</title>"})
    (tmp_path / "notes.trig.gz").write_bytes(gzip.compress(NOTES.encode("utf-8-sig")))
    assert base.load(tmp_path / "notes.trig.gz") == {"urn:x-webcat:default": 2, "urn:t:g": 1}
    return base


def test_named_graphs_are_kept_and_can_join_the_default_one(filled, tmp_path):
    filled.load(tmp_path / "notes.trig.gz")
    assert filled.query("SELECT ?text { ?doc <urn:t:note>/<urn:t:text> ?text }") == [{"text": "read"}]
    assert filled.query(RATED) == []
    filled.update(f"INSERT DATA {{ GRAPH <urn:t:h> {{ <{PAGE}> <urn:t:rating> 5 }} }}")
    with filled._reading() as store:
        assert store.user_graphs() == ["urn:t:g", "urn:t:h"]
        assert len(list(store.query(RATED, more_graphs=store.user_graphs()))) == 1


def test_nothing_reaches_our_graphs_and_a_failure_leaves_nothing(filled, tmp_path, contents):
    before, good, bad = contents(filled), tmp_path / "good.nt", tmp_path / "bad.nq"
    good.write_text("<urn:t:s> <urn:t:p> <urn:t:o> .")
    for graph in (PAGE, "urn:webcat:graph:geo"):
        bad.write_text(f"<urn:t:s> <urn:t:p> <urn:t:o> <{graph}> .")
        for action in (
            lambda: filled.load(good, bad),
            lambda graph=graph: filled.load(good, graph=graph),
            lambda graph=graph: filled.update(f"DROP GRAPH <urn:t:g> ; DROP GRAPH <{graph}>"),
        ):
            with pytest.raises(kb.Error, match="belongs to the parser"):
                action()
    bad.write_text("<urn:t:s> <urn:t:p> <urn:t:o> .\n<urn:t:s> oops .")
    for path, message in ((bad, "line 2"), (tmp_path / "none.ttl", "No such file"), (tmp_path / "a.doc", "format")):
        with pytest.raises(kb.Error, match=message):
            filled.load(good, path)
    assert contents(filled) == before


def test_the_commands_take_the_store_before_or_after_their_name(filled, cli, tmp_path, store_path):
    (tmp_path / "copy titles.ru").write_text(
        "INSERT { GRAPH <urn:t:titles> { ?d rdfs:label ?t } } WHERE { ?d dcterms:title ?t }"
    )
    cli("update", tmp_path / "copy titles.ru")
    assert filled.query('ASK { GRAPH <urn:t:titles> { ?d rdfs:label "Harvest" } }')
    assert "not SPARQL" in cli("update", "INSERT DATUM {}", status=1).stderr
    assert f"no store at {tmp_path}/other" in cli("graphs", "--store", tmp_path / "other", status=1).stderr
    assert "Porto" in cli("ontology", "Porto", f"--store={store_path}").stdout


def test_the_spellings_of_schema_org_are_one_in_claims(base, add):
    item = '<p itemscope itemtype="{}/Person"><span itemprop="name">Ana</span></p>'
    spellings = ("http://schema.org", "https://schema.org", "http://www.schema.org", "https://www.schema.org")
    add({"url": PAGE, "html": "".join(map(item.format, spellings))})
    assert len(base.query("SELECT ?who { GRAPH ?page { ?who a schema:Person ; schema:name ?name } }")) == 4
