import pytest

import kb
from kb.commit.marks import Registration
from kb.commit.revision import Revision
from kb.commit.runs import Run

A, B = "https://a.example/", "https://b.example/"
TEXTS = "SELECT ?text { GRAPH graph:texts { ?s <urn:t:text> ?text } } ORDER BY ?text"
COPY = "# Copies the text, and not graph:geo.\nCONSTRUCT { ?doc <urn:t:text> ?text } { ?doc kb:text ?text }"
ENDLESS = "CONSTRUCT { ?a ?b ?c } { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i FILTER(CONCAT(STR(?c), STR(?f), STR(?i)) = '') }"


@pytest.fixture
def rule(tmp_path):
    def write(text, name="texts"):
        (tmp_path / f"{name}.rq").write_text(text, encoding="utf-8-sig")
        return tmp_path / f"{name}.rq"

    return write


def texts(base):
    return [row["text"] for row in base.query(TEXTS)]


def test_a_changed_rule_replaces_its_results(base, add, rule):
    add({"url": A, "text": "one"})
    base.mine(rules=[rule("CONSTRUCT { ?doc <urn:t:has> [ <urn:t:text> ?text ] } { ?doc kb:text ?text }")])
    base.mine(rules=[rule("CONSTRUCT { ?doc <urn:t:has> [ <urn:t:text> ?text ]; a <urn:t:T> } { ?doc kb:text ?text }")])
    assert texts(base) == ["one"]
    changed = rule("CONSTRUCT { ?doc <urn:t:text> ?big } { ?doc kb:text ?text BIND(UCASE(?text) AS ?big) }")
    base.mine(rules=[changed])
    assert texts(base) == ["ONE"]
    assert base.mine(rules=[changed])[0].changed == 0


def test_a_rule_does_not_feed_on_itself(base, add, rule):
    add({"url": A, "text": "x"})
    path = rule('CONSTRUCT { ?doc <urn:t:text> ?more } { ?doc kb:text|<urn:t:text> ?t BIND(CONCAT(?t, "!") AS ?more) }')
    base.mine(rules=[path])
    base.mine(rules=[path])
    assert texts(base) == ["x!"]


@pytest.mark.parametrize(
    "template", ["?doc <urn:t:has> [ <urn:t:text> ?text ]", "[] <urn:t:of> ?doc; <urn:t:text> ?text"]
)
def test_results_go_with_their_document(base, add, rule, template):
    add({"url": A, "text": "one"}, {"url": B, "text": "two"})
    base.mine(rules=[rule(f"CONSTRUCT {{ {template} }} {{ ?doc kb:text ?text }}")])
    base.remove(A)
    assert texts(base) == ["two"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("SELECT * { ?s ?p ?o }", "texts", "must be a CONSTRUCT"),
        ("CONSTRUCT { ?s ?p } {}", "texts", "the rule texts: .* line 1"),
        ("CONSTRUCT { ?s ?p ?o } { SERVICE <urn:t:nowhere> { ?s ?p ?o } }", "texts", "may not use SERVICE"),
        ("CONSTRUCT {} {}", "geo", "rename the file"),
        ("CONSTRUCT {} {}", "parser", "own graphs"),
    ],
)
def test_a_faulty_rule_gets_a_clear_error(base, rule, text, name, message):
    with pytest.raises(kb.Error, match=message):
        base.mine(rules=[rule(text, name)])
    assert "texts" not in [status.name for status in base.miners()]


def test_rules_run_after_those_that_they_read(base, add, rule):
    add({"url": A, "text": "one"})
    second = rule("CONSTRUCT { ?doc <urn:t:text> ?t } { GRAPH graph:first { ?doc ?p ?t } }")
    base.mine(rules=[second, rule("CONSTRUCT { ?doc <urn:t:copy> ?t } { ?doc kb:text ?t }", "first")])
    assert texts(base) == ["one"]
    with pytest.raises(kb.Error, match="cycle"):
        base.mine(rules=[second, rule("CONSTRUCT { ?s ?p ?o } { GRAPH graph:texts { ?s ?p ?o } }", "first")])


def test_the_store_remembers_a_rule_until_its_graph_is_removed(base, add, rule, cli):
    add({"url": A, "text": "one"})
    path = rule(COPY)
    assert [report.miner for report in base.mine(rules=[path])] == ["texts"]
    path.unlink()
    add({"url": A, "text": "new"}, {"url": B, "text": "two"})
    base.mine(workers=1)
    assert texts(base) == ["new", "two"]
    (status,) = (status for status in base.miners() if status.name == "texts")
    assert (status.default, status.description) == (True, "A rule. Copies the text, and not graph:geo.")
    assert COPY in cli("miners", "texts").stdout
    base.remove(graphs=["texts"])
    with pytest.raises(kb.Error, match="no miner is named 'texts'"):
        base.mine("texts")


def test_a_stored_rule_sees_the_latest_of_what_it_reads(base, add, rule):
    words = rule("CONSTRUCT { ?doc <urn:t:word> ?w } { GRAPH graph:terms { ?doc kb:word/kb:form ?w } }", "words")
    unnamed = rule("CONSTRUCT { ?doc <urn:t:text> ?word } { ?doc <urn:t:word> ?word }")
    add({"url": A, "text": "quince quince medlar"})
    base.mine(rules=[words, unnamed], settings={"terms": {"words": 1}}, workers=1)
    add({"url": A, "text": "damson damson medlar"})
    base.mine("texts", "words", workers=1)
    assert texts(base) == ["damson"]


def test_a_given_rule_that_is_too_slow_is_refused_and_the_last_one_stays(base, add, rule):
    add({"url": A, "text": "one"})
    base.mine(rules=[rule(COPY)])
    with pytest.raises(kb.Error, match="the rule texts: too slow"):
        base.mine(rules=[rule(ENDLESS)], max_seconds=0.2)
    assert (texts(base), base.miner_sparql("texts")) == (["one"], {"rule": COPY})


def test_a_stored_rule_that_cannot_run_is_reported_and_stops_no_other(base, add, rule):
    add({"url": A, "text": "one"})
    with base._writing() as store:
        revision = Revision(store)
        revision.register("old", Registration("rule", {}))
        revision.register("remote", Registration("rule", {"query": "CONSTRUCT {} { SERVICE <urn:t:nowhere> {} }"}))
        revision.commit(Run("test"))
    old, remote, copy = base.mine("old", "remote", rules=[rule(COPY)])
    assert (old.failed, remote.failed, copy.changed) == (1, 1, 1)
    assert "give it once more" in old.note
    assert [row["where"] for row in base.query("failures") if "SERVICE" in row["detail"]] == ["graph:remote"]


def test_a_miners_sparql_is_shown_without_a_store(tmp_path):
    found = kb.KnowledgeBase(tmp_path / "none").miner_sparql("places")
    assert "kb:text" in found["reads text"]
    assert "CONSTRUCT" in found["writes"]
    assert "kb:userPlace" in found["file user_places.rq"]
