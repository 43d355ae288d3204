import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kb
from kb.maintenance.correction_sheet import read_sheet

NEWS, LINKED, OTHER = (f"https://{name}.test/" for name in ("news", "linked", "other"))
PAGES = {
    NEWS: f"""<html lang=en><title>Homes for Lisbon</title><p>The mayor of Lisbon said on Monday that Lisbon will
        build more homes for the people who work there, as <a href="{LINKED}">others</a> have asked.""",
    LINKED: "<html lang=en><p>We bake bread every morning, and we sell it until there is none left.",
    OTHER: "<html lang=en><p>Police in Hamburg said on Friday that the port of Hamburg will stay closed.",
}
MINED = {NEWS: "Lisbon", LINKED: "Lisbon", OTHER: "Hamburg"}


@pytest.fixture(scope="module")
def mined(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corrections")
    (folder / "pages.jsonl").write_text("\n".join(json.dumps({"url": u, "html": h}) for u, h in PAGES.items()))
    base = new_base(folder / "store")
    base.ingest(folder / "pages.jsonl", workers=1)
    base.mine("geo", workers=1)
    assert scopes(base) == MINED
    return base


@pytest.fixture
def base(mined, store_path):
    mined.backup(store_path)
    return kb.KnowledgeBase(store_path)


def scopes(base):
    return {row["doc"]: row.get("name") for row in base.query("scopes")}


def test_a_corrected_scope_shows_at_once_everywhere_and_undoing_leaves_no_trace(base, contents, tmp_path):
    before = contents(base)
    [made] = base.correct("HTTPS://news.test", place="Óbidos, Portugal", workers=1)
    assert base.corrections() == [made]
    assert scopes(base) == MINED | {NEWS: "Óbidos", LINKED: "Óbidos"}
    assert {hit.url for hit in base.search("homes", place="Óbidos, Portugal").hits} == {NEWS}
    base.export(tmp_path / "scopes.csv", graphs=["geo"], format="csv")
    [row] = [line for line in (tmp_path / "scopes.csv").read_text(encoding="utf-8").splitlines() if NEWS in line]
    assert "Óbidos" in row
    assert "correction" in row
    why = base.explain(NEWS)
    assert (why.scope.place, why.confidence, why.basis) == (made.place, 1, "correction")
    assert {mention.reasons[0] for mention in why.mentions} == {
        "it weighs nothing, since the scope comes from a correction"
    }
    assert base.check() == []
    assert base.correct(NEWS, undo=True, workers=1) == [made]
    assert contents(base) == before


def test_a_correction_outlasts_a_changed_page_and_new_mining_but_not_the_page_s_removal(base, add):
    base.correct(OTHER, place="Óbidos, Portugal", workers=1)
    add({"url": OTHER, "html": PAGES[OTHER].replace("Hamburg", "Bremen")})
    base.remove(graphs=["geo"])
    base.mine("geo", workers=1)
    assert scopes(base)[OTHER] == "Óbidos"
    base.remove(OTHER)
    assert base.corrections() == []


def test_a_name_that_is_no_place_leaves_mentions_and_scopes_until_it_is_undone(base, add, contents):
    before = contents(base)
    base.correct(not_a_place="HAMBURG", workers=1)
    assert scopes(base) == MINED | {OTHER: None}
    assert not base.query('ASK { ?mention nif:anchorOf "Hamburg" }')
    assert {(one.text, one.reason) for one in base.explain(OTHER).rejected} >= {
        ("Hamburg", "not a place, by a correction")
    }
    base.correct(not_a_place="Hamburg", undo=True, workers=1)
    assert contents(base) == before


def test_the_command_takes_a_file_and_lists_what_the_file_can_hold(base, cli, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(f'url,place\n{NEWS},None\n{OTHER},"Paris, Texas"\n{LINKED},\n')
    done = cli("correct", "--file", sheet, "--workers", 1)
    assert f"{OTHER} is about Paris, Texas, United States" in done.stdout
    assert "left as they are: 1" in done.stderr
    assert scopes(base) == {NEWS: None, LINKED: None, OTHER: "Paris"}
    assert base.explain(NEWS).summary.startswith("There is no scope, by a correction")
    sheet.write_text(cli("correct", "--list", "--format", "csv").stdout)
    assert [(one.url, one.place) for one in read_sheet(sheet)] == [(one.url, one.place) for one in base.corrections()]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "give one of"),
        ({"url": NEWS}, "takes one of"),
        ({"url": NEWS, "place": "Porto", "no_place": True}, "takes one of"),
        ({"not_a_place": "Java", "place": "Porto"}, "need a URL"),
        ({"url": "https://unknown.test/", "no_place": True}, "no document at"),
        ({"url": NEWS, "place": "Xyzzyville"}, "no place is called"),
        ({"url": NEWS, "place": "Springfield"}, "may be Springfield, .*; Springfield, "),
        ({"not_a_place": " ?"}, "not a name"),
        ({"url": NEWS, "undo": True}, "has no correction"),
    ],
)
def test_what_cannot_be_understood_is_refused(mined, arguments, message):
    with pytest.raises(kb.Error, match=message):
        mined.correct(**arguments)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{NEWS},Porto", "row of headings"),
        ("url,place", "no correction below"),
        (f"url,place\n{NEWS},Paris, Texas", "line 2: there are more cells"),
        (f'url,place\n{NEWS},"Porto\n{OTHER},Porto', "closing quote"),
        (f"url,place\n{NEWS},Porto\n{NEWS},Faro", "line 3: an earlier row"),
        (f"url,place\n{NEWS},Porto\n{OTHER},Xyzzyville", "line 3: no place is called"),
        ("url,place\n,Porto", "no URL beside it"),
        ("url,place,place\n", "two columns"),
        ("PK\x03\x04", "workbook"),
    ],
)
def test_a_faulty_file_changes_nothing(mined, tmp_path, text, message):
    (tmp_path / "sheet.csv").write_text(text)
    with pytest.raises(kb.Error, match=message):
        mined.correct(file=tmp_path / "sheet.csv")
    assert mined.corrections() == []


@given(
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sampled_from(["", "sep=;\r\n", "My corrections\r\n\r\n"]),
    order=st.permutations(range(4)),
)
def test_a_file_is_read_however_a_spreadsheet_saves_it(tmp_path_factory, delimiter, encoding, above, order):
    rows = [(" URL", "Place ", "Not a place", "Note"), (NEWS, "Évora, Portugal", "", "a; b"), ("",) * 4]
    rows += [(OTHER, "none", "", ""), ("", "", "Java", "")]
    text = io.StringIO(above)
    text.seek(len(above))
    csv.writer(text, delimiter=delimiter).writerows([row[at] for at in order] for row in rows)
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    expected = [(NEWS, "Évora, Portugal", None), (OTHER, None, None), (None, None, "Java")]
    assert [request[:3] for request in read_sheet(path)] == expected
