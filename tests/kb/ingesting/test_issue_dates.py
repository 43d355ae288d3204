"""A date of issue is bounded by the first capture of the same bytes, whatever the order of ingestion."""

import json

import pytest

import kb

PAGE = "<meta name=pubdate content=2015-06-01><h1>Tides</h1><p>Posted: 20 March 2014<p>The tables are on the board."
CHANGED = PAGE.replace("board", "door").replace("2015", "2025")
ISSUED = "SELECT ?issued ?problem { ?page dcterms:issued ?issued OPTIONAL { ?page kb:problem ?problem } }"


@pytest.mark.parametrize(
    ("runs", "count"),
    [
        ([[2014], [2016]], 1),
        ([[2016], [2014]], 1),
        ([[2017, 2014, 2016]], 1),
        ([[2020, 2016], [2014]], 2),
    ],
)
def test_a_later_capture_of_the_same_bytes_does_not_admit_a_later_date(tmp_path, runs, count):
    base = kb.KnowledgeBase(tmp_path / "store")
    for number, years in enumerate(runs):
        pages = {year: CHANGED if year == 2020 else PAGE for year in years}
        rows = ({"url": "https://a.example/", "date": f"{year}-04-01", "html": page} for year, page in pages.items())
        (source := tmp_path / f"{number}.jsonl").write_text("\n".join(map(json.dumps, rows)))
        base.ingest(source, workers=1, versions=True)
    assert [tuple(map(str, row.values())) for row in base.query(ISSUED)] == [
        ("2014-03-20", "date after capture")
    ] * count
