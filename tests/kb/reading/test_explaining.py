import json

import pytest

import kb

PORTO, PLAIN, NOWHERE = "https://news.test/porto", "https://bakery.test/", "https://nowhere.test/"
NAMESAKES = "https://namesakes.test/"
BREAD = "<html lang=en><p>We bake bread every morning, and we sell it until there is none left."
PAGES = {
    PORTO: f"""<html lang=en><title>A new bridge for Porto</title><nav><a href=/1>Madrid</a> <a href=/2>Sport</a></nav>
        <article><p>The city of Porto, in Portugal, has a new bridge, which is longer than the one in Paris.
        Mr. George Washington, who built it, said that he was very pleased with <a href="{PLAIN}">the lunch</a>.""",
    NAMESAKES: "<html lang=en><p>She grew up in Michigan, then moved from Paris, Texas to Paris, France for her work.",
    PLAIN: BREAD,
    NOWHERE: BREAD,
}


@pytest.fixture(scope="module")
def store_path(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explaining")
    (folder / "pages.jsonl").write_text("\n".join(json.dumps({"url": u, "html": h}) for u, h in PAGES.items()))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1)
    with pytest.raises(kb.Error, match="run `kb mine --miner geo`"):
        base.explain(PORTO)
    base.mine("geo", workers=1)
    return folder / "store"


@pytest.fixture
def base(store_path):
    return kb.KnowledgeBase(store_path)


def test_an_explanation_agrees_with_the_store(base):
    why = base.explain("HTTPS://news.test:443/porto#top")
    stored = base.query(f"SELECT * {{ <{PORTO}> dcterms:spatial ?place ; kb:scopeConfidence ?confidence }}")
    assert stored == [{"place": why.scope.place, "confidence": why.confidence}]
    assert why.summary.startswith("The scope is Porto, ")
    assert why.runners_up[0].label.startswith("Paris")
    assert sum(place.rank for place in why.ranks) == pytest.approx(1, abs=0.01)
    assert [place.label for place in why.ranks[:2]] == ["Europe", "Portugal"]


def test_it_shows_what_was_weighed_and_what_was_rejected(base):
    why = base.explain(PORTO)
    mentions = {mention.text: mention for mention in why.mentions}
    assert mentions["Porto"].weight > mentions["Paris"].weight > 0
    assert mentions["Paris"].place not in {rival.place for rival in mentions["Paris"].rivals} != set()
    assert any("Washington" in name.text and name.reason for name in why.rejected)


def test_it_names_the_links_behind_a_scope_and_says_why_there_is_none(base):
    [link] = base.explain(PLAIN).links
    assert (link.source, link.anchor_text) == (PORTO, "the lunch")
    nowhere = base.explain(NOWHERE)
    assert nowhere.scope is None
    assert "name no place" in nowhere.summary


def test_the_command_prints_tables_or_json(cli):
    shown = cli("explain", PORTO).stdout
    assert all(title in shown for title in ("Runners-up: Paris", "Mentions", "Rejected candidates", "Ranks"))
    assert json.loads(cli("explain", PLAIN, "--format", "json").stdout)["links"][0]["source"] == PORTO


def test_an_unknown_url_is_named(base):
    with pytest.raises(kb.Error, match=r"no document at https://other\.test/"):
        base.explain("https://other.test/")


def test_it_says_why_a_mention_weighs_nothing_and_what_spoke_for_the_country(base):
    why = base.explain(PORTO)
    assert all(mention.reasons[0].startswith("it weighs nothing") for mention in why.mentions if not mention.weight)
    leading = why.candidates[0]
    assert leading.label == "Portugal"
    assert "it is in the headline" in dict(leading.reasons)
    assert sum(points for _, points in leading.reasons) == pytest.approx(leading.points, abs=0.5)


def test_no_place_is_both_taken_and_rejected(base):
    mentions = base.explain(NAMESAKES).mentions
    rivals = [rival for mention in mentions for rival in mention.rivals]
    assert {mention.label for mention in mentions} >= {"Michigan, United States", "Paris, Texas, United States"}
    assert rivals
    assert {rival.place for rival in rivals}.isdisjoint(mention.place for mention in mentions)
    assert {rival.label for rival in rivals}.isdisjoint(mention.label for mention in mentions)
