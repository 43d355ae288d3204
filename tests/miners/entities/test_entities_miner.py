import pytest

import kb
from ingest.markup import Markup
from miners.entities import Entities

PAGE = """<html lang=en><title>A grant for research</title>
<meta property="article:published_time" content="2024-01-10">
<article><p>😀 Maria Okafor said yesterday that the University of Porto, in Portugal, will get €25 billion.
It is the largest grant that the university has ever had, and work on the new laboratories will begin soon.
</p></article>"""

SURENESS = {"Okafor": 90, "Baker": 50, "Stone": 50}


def anchors(text, settings=None, **more):
    evidence = {"text": text, "language": "en", "places": [], "fragments": [], **more}
    found = Entities(settings).mine(kb.IRI("https://example.org/"), {**evidence, "text": [evidence]})
    rows = [row for row in found if "mention" in row]
    assert all(text[row["start"] : row["end"]] == row["anchor"] for row in rows)
    return [row["anchor"] for row in rows]


def test_a_page_is_mined_and_the_saved_queries_answer(base, add):
    add({"url": "https://example.org/grant", "html": PAGE})
    base.mine("entities", workers=1)
    assert [(row["person"], row["documents"]) for row in base.query("people")] == [("Maria Okafor", 1)]
    assert list(base.query("dates")) == [{"date": "2024-01-09", "documents": 1}]
    seats = [(row["organization"], row["place_name"]) for row in base.query("organizations")]
    assert seats == [("University of Porto", "Porto")]
    assert [(row["amount"], row["text"]) for row in base.query("money")] == [(25 * 10**9, "€25 billion")]
    rows = base.query("""
        SELECT (SUBSTR(?text, ?a + 1, ?b - ?a) = ?anchor AS ?fits) { ?doc kb:text ?text
          GRAPH graph:entities { ?doc kb:mention [ nif:beginIndex ?a ; nif:endIndex ?b ; nif:anchorOf ?anchor ] } }""")
    assert list(rows) == [{"fits": True}] * 4


def test_only_the_main_text_is_read_unless_asked():
    text, markup = "Save $5\nWe paid $6\nSave $7\nWe owe $8", Markup(main=((8, 18), (27, 36))).encode()
    assert anchors(text, markup=markup) == ["$6", "$8"]
    assert anchors(text, {"main_only": False}, markup=markup) == ["$5", "$6", "$7", "$8"]


def test_a_fragment_is_read_by_the_rules_of_its_language():
    text = "It cost 2 million euros.\nEs waren 3 Millionen Euro.\nMija 4 lata. "
    fragments = [{"start": 25, "end": 51, "tag": "de"}, {"start": 52, "end": 65, "tag": "pl"}]
    assert anchors(text, fragments=fragments) == ["2 million euros", "3 Millionen Euro"]


def test_a_long_table_keeps_all_its_mentions():
    assert len(anchors("\n".join(f"2020-01-02\t${number}" for number in range(1, 1001)))) == 2000


def test_a_text_too_long_to_read_is_marked(monkeypatch):
    monkeypatch.setattr("miners.entities.LONGEST", 5)
    evidence = {"text": [{"text": "and so on", "language": "en"}], "places": [], "fragments": []}
    assert list(Entities().mine(kb.IRI("https://example.org/"), evidence)) == [{"truncated": True}]


def test_a_document_with_too_many_mentions_is_marked(base, add):
    opening = "These are the prices that we have paid for all of the goods: "
    texts = {"full": "$5, $6", "over": "$5, $6, $7"}
    add(*({"url": f"https://example.org/{name}", "text": opening + text} for name, text in texts.items()))
    base.mine("entities", settings={"entities": {"limit": 2}}, workers=1)
    rows = base.query("""
        SELECT ?doc ?cut (COUNT(*) AS ?n) { ?doc kb:mention [ a kb:ValueMention ]
          OPTIONAL { ?doc kb:entitiesTruncated ?cut } } GROUP BY ?doc ?cut ORDER BY ?doc""")
    assert [(row["n"], row.get("cut")) for row in rows] == [(2, None), (2, True)]


def test_a_limit_below_one_is_refused():
    with pytest.raises(kb.Error, match="at least 1"):
        Entities({"limit": 0})


def test_a_word_within_a_quantity_is_no_name():
    assert anchors("It gave 500 MW on 2 April 2020 for 40 CNY.", names="o12,14,60 p20,25,50") == [
        "2 April 2020",
        "40 CNY",
        "500 MW",
    ]


def test_cells_and_labels_keep_only_sure_names_and_numbers_with_a_unit():
    blocks = ["Floods displace 300", "Okafor", "Baker", "232 x 196", "40 kg", "Stone bought 12 horses."]
    text = "\n".join(blocks)
    ends = tuple(text.index(block) + len(block) for block in blocks)
    names = " ".join(f"p{(at := text.index(name))},{at + len(name)},{sure}" for name, sure in SURENESS.items())
    found = anchors(text, markup=Markup(heading=((0, ends[0]),), ends=ends).encode(), names=names)
    assert set(found) == {"300", "Okafor", "40 kg", "Stone", "12"}


def test_names_outside_the_main_text_are_found_if_asked_for():
    text, markup = "Written by Maria Okafor\nWe paid $6", Markup(main=((24, 34),)).encode()
    assert anchors(text, markup=markup, names="p11,23,90") == ["$6"]
    assert anchors(text, {"main_only": False}, markup=markup) == ["Maria Okafor", "$6"]
