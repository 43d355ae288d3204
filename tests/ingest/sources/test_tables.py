import csv
import gzip
import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.capture import Unreadable
from ingest.limits import Limits
from ingest.sources import json_records, read_all
from ingest.sources.cell_dates import read_day
from ingest.sources.reading import Reading
from ontology.errors import Error

HEADER = ["URL", "Headline", "Author", "Date", "Lang", "Desk", "Full Text"]
ROWS = [
    [
        "https://a.example/1",
        "Vindima na Régua",
        "Reis, Ana; Rui Sá",
        "2024-03-04",
        "pt",
        "7",
        'Não é "mau";\n5 € o quilo',
    ],
    ["https://a.example/2", "“Mercado” de Évora", "", "2024-03-25", "en", "", "A praça reabriu, após três verões."],
]
BASE = "https://files.example/"


def written(rows=ROWS, header=HEADER, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header, *rows])
    return out.getvalue()


def dated(*dates):
    return [[*row[:3], day, *row[4:]] for row, day in zip(ROWS, dates, strict=True)]


@pytest.fixture
def table(tmp_path):
    def table(data, name="stories.csv", **columns):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return list(read_all([tmp_path / name], Reading(Limits(), columns=columns), BASE))

    return table


def test_a_row_has_its_fields_and_keeps_the_rest(table):
    row, _ = table(written())
    assert (row.url, row.title, row.body.decode()) == (ROWS[0][0], ROWS[0][1], ROWS[0][6])
    assert (row.authors, row.issued, row.language) == (("Reis, Ana", "Rui Sá"), date(2024, 3, 4), "pt")
    assert (row.date, row.columns) == (None, (("Desk", "7"),))


SAVED = {
    "semicolons": written(delimiter=";").encode("cp1252"),
    "unicode text": written(delimiter="\t").encode("utf-16"),
    "mark": written().encode("utf-8-sig"),
    "sep line": "sep=;\r\n" + written(delimiter=";"),
    "title": "Stories of 2024,,,,,,\nExported:,today\n\n" + written(),
    "empty rows": written([[], ROWS[0], [""] * 7, HEADER, ROWS[1], []]),
    "empty column": written([["", *row, ""] for row in ROWS], ["", *HEADER, ""]),
    "old Mac": written(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "gzip": gzip.compress(written().encode(), mtime=0),
    "day first": written(dated("04/03/2024", "25/03/2024")),
    "month first": written(dated("3/4/24", "3/25/24 0:00")),
    "names": written(dated("4 de março de 2024", "25-Mar-24")),
    "serial": written(dated("45355", "45376")),
}


@pytest.mark.parametrize("how", SAVED)
def test_files_as_spreadsheets_save_them(table, how):
    assert table(SAVED[how]) == table(written())


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("04.03.2024", date(2024, 3, 4)),
        ("20240304", date(2024, 3, 4)),
        ("March 4, 2024", date(2024, 3, 4)),
        ("1851-09-18", date(1851, 9, 18)),
        ("3/25/2024 1:30 PM", datetime(2024, 3, 25, 13, 30)),
        ("Mon, 04 Mar 2024 10:00:00 GMT", datetime(2024, 3, 4, 10, tzinfo=UTC)),
        (1709546400, datetime(2024, 3, 4, 10, tzinfo=UTC)),
        (1709546400000, datetime(2024, 3, 4, 10, tzinfo=UTC)),
        ("20240304100000", datetime(2024, 3, 4, 10, tzinfo=UTC)),
    ],
)
def test_spellings_of_dates(cell, expected):
    assert read_day(cell, None) == expected


def test_an_ambiguous_date_is_kept_as_a_column_and_reported(table, caplog):
    row, _ = table(written(dated("04/03/2024", "05/03/2024")))
    assert (row.issued, dict(row.columns)["Date"]) == (None, "04/03/2024")
    assert "line 2: unreadable date: '04/03/2024' may have the day or the month first" in caplog.text


def test_quotes_between_tabs_may_be_text(table):
    rows = table('id\ttext\n1\t"Yes," she said\n2\t"Never\n3\tclosed', "a.tsv")
    assert [row.body for row in rows] == [b'"Yes," she said', b'"Never', b"closed"]


@pytest.mark.parametrize("line", ["1,a,b", '1,"a"b'])
def test_a_bad_row_is_reported_by_its_line(table, line):
    bad, good = table(f"id,text\n{line}\n2,fine\n")
    assert (bad.where.rpartition(", ")[2], good.url) == ("line 2", BASE + "stories.csv?row=2")


def test_rows_without_urls_keep_their_addresses_when_others_move(table):
    before = [row.url for row in table("text,n\nOne,1\nTwo,2\nTwo,3\n")]
    after = [row.url for row in table("text,n\nNew,0\nTwo,2\nTwo,3\nOne,1\n")]
    assert len(set(before)) == 3 and after[1:] == [*before[1:], before[0]]


def test_rows_that_share_a_url_are_reported(table):
    _, lost = table("url,text,desk\nhttps://a.example/,Same,1\nhttps://a.example/,Same,2\n")
    assert lost.cause == "same address"


def test_columns_can_be_chosen(table, caplog):
    data = "Kind,Words,When\ntext,Hello,2020-01-02\n"
    (whole,) = table(data)
    assert whole.url == BASE + "stories.csv" and "--column text=HEADING, one of: 'Kind', 'Words'" in caplog.text
    (row,) = table(data, text="words", captured="When")
    assert (row.body, row.date) == (b"Hello", datetime(2020, 1, 2, tzinfo=UTC))
    (failure,) = table(data, text="Story")
    assert failure.cause == "no such column"
    with pytest.raises(Error, match="FIELD=HEADING"):
        table(data, colour="Kind")


@pytest.mark.parametrize(
    "write", [lambda rows: json.dumps(rows, indent=1), lambda rows: "\n".join(map(json.dumps, rows))]
)
def test_in_json_a_bare_date_is_the_capture_time(table, write):
    rows = [{"tags": ["a"], "text": "A"}, {"html": "<p>B"}, {"text": "C", "published": "2019-01-01"}]
    found = table(write([row | {"date": "2020-05-06"} for row in rows]), "rows.json")
    assert {row.date for row in found} == {datetime(2020, 5, 6, tzinfo=UTC)}
    assert [getattr(row, "issued", None) for row in found] == [date(2020, 5, 6), None, date(2019, 1, 1)]


def test_a_cut_array_gives_what_it_has(table):
    row, cut = table('[{"text": "A"}, {"text": "B', "rows.json")
    assert (row.body, cut.cause) == (b"A", "corrupt")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(st.text(max_size=3), st.text() | st.integers() | st.booleans()), min_size=1))
def test_an_array_is_read_whatever_the_size_of_a_block(items):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "_BLOCK", 3)
        assert [
            cells for _, cells in json_records.read_array(io.BytesIO(json.dumps(items).encode()), Limits())
        ] == items


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("0123456789/-.: TZ+apmMar", max_size=24))
def test_any_cell_is_a_date_or_a_value_error(cell):
    try:
        assert isinstance(read_day(cell, None), date)
    except ValueError as error:
        assert str(error)


def test_parquet_keeps_its_types_in_the_store(base, tmp_path):
    cells = {"n": 3, "share": 1e-30, "ok": False, "price": Decimal("1.5"), "tags": ["a"], "seen on": date(2020, 1, 2)}
    row = {"url": "https://a.example/", "text": "Hello", "date": datetime(2021, 2, 3), "gap": float("nan"), **cells}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), tmp_path / "rows.parquet")
    base.ingest(tmp_path / "rows.parquet", workers=1)
    graph = base.describe("https://a.example/")
    stored = {str(name).rpartition(":")[2]: value.toPython() for _, name, value in graph if ":column:" in name}
    assert stored == {
        "n": 3,
        "share": 1e-30,
        "ok": False,
        "price": 1.5,
        "tags": stored["tags"],
        "seen%20on": date(2020, 1, 2),
    }
    assert json.loads(stored["tags"]) == ["a"]
    assert [value.toPython() for _, name, value in graph if name.endswith("/issued")] == [date(2021, 2, 3)]


def test_a_damaged_parquet_file_is_reported(table):
    (failure,) = table(b"PAR1\x15" + bytes(50), "rows.parquet")
    assert isinstance(failure, Unreadable) and failure.cause == "corrupt"


def test_a_table_in_a_folder_replaces_no_page(base, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "a.html").write_text("<p>The page itself</p>")
    (site / "a-list.csv").write_text(f"url,text\n{BASE}a.html,Click here\n{BASE}b.html,Only listed\n")
    (site / "list.json").write_text(json.dumps([{"url": BASE + "a.html", "text": "Stray"}]))
    for _ in range(2):
        report = base.ingest(site, base_url=BASE, workers=1)
        assert report.failed == 0
        texts = {str(row["text"]) for row in base.query("SELECT ?text { ?doc kb:text ?text }")}
        assert texts == {"The page itself", "Only listed"}


def test_a_usual_heading_over_another_kind_of_value_is_only_a_column(table):
    others = {"data": {"a": 1}, "published": True, "title": ["A"], "html": False}
    (row,) = table(json.dumps({"url": "https://a.example/", "text": "A", **others}), "rows.jsonl")
    assert ([heading for heading, _ in row.columns], row.problems, row.title) == (list(others), (), None)


def test_records_inside_other_json_get_a_hint(table, caplog):
    (whole,) = table('{"articles": [{"title": "A", "content": "B"}]}', "answer.json")
    assert whole.url == BASE + "answer.json" and "a JSON array with nothing around it" in caplog.text


def test_a_corrected_cell_replaces_the_description(base, tmp_path):
    for title, replaced in (("Old", 0), ("New", 1), ("New", 0)):
        (tmp_path / "a.csv").write_text(f"url,name,text,captured\nhttps://a.example/,{title},Same,2020-01-01\n")
        assert base.ingest(tmp_path / "a.csv", columns={"title": "name"}, workers=1).replaced == replaced
    assert [str(row["title"]) for row in base.query("SELECT * { ?doc dcterms:title ?title }")] == ["New"]


def test_a_listed_row_ends_no_redirect_and_is_captured_once(base, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "index.html").write_text("<p>Home</p>")
    (site / "list.csv").write_text(f"url,text\n{BASE},Folder\n{BASE}index.html,Click here\n")
    for _ in range(2):
        base.ingest(site, base_url=BASE, workers=1)
        assert [str(row["to"]) for row in base.query("SELECT * { ?url kb:redirectsTo ?to }")] == [BASE + "index.html"]
        assert len(list(base.query("SELECT * { GRAPH graph:captures { ?capture kb:captureOf ?url } }"))) == 4
