"""The selection means the same in every command, and the tables hold what it takes."""

import csv
import io
import json
from datetime import UTC, date, datetime

import pyarrow.parquet
import pyoxigraph
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from warcio import ArchiveIterator, WARCWriter

import kb
from kb.cli import kb as command
from kb.export.writers import Dataset, write

PORTO, LISBON, RECIFE = "https://news.a.example/porto", "https://a.example/lisbon", "https://b.example/recife"
COPY, IMAGE, MOVED, GONE = (f"https://c.example/{name}" for name in ("copy", "logo.gif", "moved", "gone"))
GIF = bytes.fromhex("47494638396101000100800000000000ffffff2c00000000010001000002024401003b")
PORTO_IRI = "https://sws.geonames.org/2735943/"


def page(title, issued, text, more=""):
    head = f'<title>{title}</title><meta property="article:published_time" content="{issued}">{more}'
    return 200, "Content-Type: text/html; charset=utf-8", f"<!doctype html>{head}<p>{text}</p>".encode()


def story(town, words):
    return f"The mayor of {town}, Dr. Ana Reis, said that the market of {town}, Portugal, will sell {words} this year."


CLAIM = '<script type="application/ld+json">{"@context":"https://schema.org","@type":"Event","name":"Fair"}</script>'
LINKS = f'<a href="{RECIFE}">Recife</a> <a href="https://never.example/">far</a><img src="{IMAGE}" alt="Logo">'
IN_LISBON = page("=1+1", "2018-02-03", story("Lisbon", "red wine"), '<meta name=author content="Rui Sá">' + CLAIM)
IN_RECIFE = "O prefeito do Recife, em Pernambuco, disse que o mercado do Recife vai vender peixe fresco neste ano."
CRAWLS = {
    "old": {
        (PORTO, "2019-03-04"): page("Porto", "2017-05-06", story("Porto", "sardines")),
        (LISBON, "2019-03-04"): IN_LISBON,
        (RECIFE, "2019-04-30"): page("Recife", "2017-01-02", IN_RECIFE),
        (MOVED, "2019-03-04"): (301, f"Location: {LISBON}", b""),
    },
    "new": {
        (PORTO, "2021-07-08"): page("Porto", "2017-05-06", story("Porto", "green wine") + LINKS),
        (LISBON, "2021-07-08"): IN_LISBON,
        (COPY, "2021-07-09"): IN_LISBON,
        (IMAGE, "2021-07-09"): (200, "Content-Type: image/gif", GIF),
        (GONE, "2021-07-09"): (404, "Content-Type: text/html", b"<p>No."),
    },
}
OLD_PORTO = PORTO + "#2019-03-04T10:00:00Z"


@pytest.fixture(scope="module")
def web(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("selection")
    base = new_base(folder / "store")
    for name, responses in CRAWLS.items():
        with (folder / f"{name}.warc").open("wb") as file:
            writer = WARCWriter(file, gzip=False)
            for (url, day), (status, header, body) in responses.items():
                message = f"HTTP/1.1 {status} X\r\n{header}\r\n\r\n".encode() + body
                headers = {"WARC-Date": f"{day}T10:00:00Z"}
                writer.write_record(
                    writer.create_warc_record(
                        url, "response", io.BytesIO(message), len(message), warc_headers_dict=headers
                    )
                )
        base.ingest(folder / f"{name}.warc", collection=name, versions=True, workers=1)
    base.mine("geo", "entities", workers=1)
    return base


@pytest.fixture
def copy(web, tmp_path):
    web.backup(tmp_path / "copy")
    return kb.KnowledgeBase(tmp_path / "copy")


def rows(base, name, **selection):
    return base.table(name, **selection).to_pylist()


def written(write, *arguments, **options):
    write(file := io.BytesIO(), *arguments, **options)
    return file.getvalue()


def quads(base, **options):
    return list(pyoxigraph.parse(written(base.export, **options), pyoxigraph.RdfFormat.N_QUADS))


def run(base, *arguments, **options):
    return CliRunner().invoke(command, ["--store", base._location, *map(str, arguments)], **options)


@pytest.mark.parametrize(
    ("selection", "wanted"),
    [
        ({}, {PORTO, LISBON, RECIFE, COPY, IMAGE}),
        ({"collection": "old"}, {PORTO, LISBON, RECIFE}),
        ({"collection": ["old", "new"], "site": ["www.a.example", "B.example"]}, {PORTO, LISBON, RECIFE}),
        ({"site": "news.a.example"}, {PORTO}),
        ({"site": "none.example"}, set()),
        ({"place": "Portugal"}, {PORTO, LISBON, COPY}),
        ({"place": "Brazil", "year": 2017}, {RECIFE}),
        ({"place": "Porto Portugal"}, {PORTO}),
        ({"place": "Europe", "near": (38.7, -9.1), "km": 20}, {LISBON, COPY}),
        ({"language": "Portuguese"}, {RECIFE}),
        ({"media_type": "images"}, {IMAGE}),
        ({"captured": 2019}, {OLD_PORTO, LISBON, RECIFE}),
        ({"captured": "2019-04-30.."}, {PORTO, LISBON, RECIFE, COPY, IMAGE}),
        ({"captured": "..2019-03"}, {OLD_PORTO, LISBON}),
        ({"captured": date(2021, 7, 9)}, {COPY, IMAGE}),
        ({"captured": "2019..2021", "site": "news.a.example"}, {OLD_PORTO, PORTO}),
        ({"captured": "2019", "collection": "new"}, set()),
        ({"matching": "wines -green"}, {LISBON, COPY}),
        ({"matching": "sardines"}, set()),
        ({"matching": "sardines", "captured": "2019", "place": "Porto"}, {OLD_PORTO}),
        ({"matching": "mayor market unicorn"}, set()),
    ],
)
def test_a_selection_takes_the_same_documents_everywhere(web, selection, wanted):
    hits = web.search(copies=True, **selection).hits
    assert {hit.version or hit.url for hit in hits} == wanted
    assert [row["version"] or row["url"] for row in rows(web, "documents", **selection)] == sorted(wanted)
    assert [row["doc"] for row in web.query("documents", **selection)] == sorted(wanted)
    assert web.stats(**selection)[0].rows[0][:2] == ("documents", len(wanted))
    if selection:
        assert {q.subject.value for q in quads(web, **selection) if q.predicate.value.endswith("#size")} == wanted


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"collection": "odl"}, "the store has: new, old"),
        ({"captured": "last year"}, "no year, month or day"),
        ({"captured": "2019-03-04T10:00"}, "no year, month or day"),
        ({"captured": "2021..2019"}, "ends before it begins"),
        ({"year": "2017-05"}, "no year"),
    ],
)
def test_a_bad_selection_is_named(web, selection, message):
    for method in (web.search, web.stats, web.remove):
        with pytest.raises(kb.Error, match=message):
            method(**selection)


def test_a_mistyped_argument_removes_nothing(web):
    with pytest.raises(TypeError, match="colection"):
        web.remove(site="a.example", colection="old")


def test_saved_queries_take_a_selection_and_count_no_version_without_one(web):
    assert [(row["person"], row["documents"]) for row in web.query("people")] == [("Ana Reis", 3)]
    assert web.query("people", place="Porto", year=2017)[0]["documents"] == 1
    assert web.query("people", place="Porto", captured="2019..")[0]["documents"] == 2
    assert [row["url"] for row in web.query("captures", site="c.example", collection="old")] == [MOVED]
    assert [(row["collection"], row["documents"], row["captures"]) for row in web.query("collections")] == [
        ("new", 4, 5),
        ("old", 3, 4),
    ]
    for name in web.saved_queries().keys() - {"failures", "site-rank"}:
        assert not web.query(name, site="none.example"), name
    with pytest.raises(kb.QueryError, match="takes no selection"):
        web.query("failures", year=2017)


@pytest.mark.parametrize("place", ["Lisbon", "lisboa", "PT", "Lisbon Portugal", "Brasil", PORTO_IRI, "USA"])
def test_within_means_what_the_selection_does(web, place):
    found = {row["doc"] for row in web.query("within", {"place": place})}
    assert found == {hit.url for hit in web.search(place=place, copies=True).hits}
    assert found or place == "USA"


@pytest.mark.parametrize(
    ("text", "region"),
    [
        ("Chicago, IL", "US.IL"),
        ("chicago il", "US.IL"),
        ("Springfield, IL, USA", "US.IL"),
        ("Portland Maine USA", "US.ME"),
        ("Berlin Germany", "DE.16"),
        ("Paris (Texas)", "US.TX"),
        ("San Jose Costa Rica", "CR.08"),
        ("London, ON", "CA.08"),
    ],
)
def test_what_follows_a_name_narrows_it(web, text, region):
    assert web.find_places(text)[0].admin1_code == region


def test_a_town_means_the_same_by_name_and_by_iri(web):
    from kb.reading.places import areas_named

    by_name = areas_named(None, "Stuttgart")[0]
    assert by_name.around
    assert areas_named(None, by_name.place.iri) == [by_name]


@pytest.mark.parametrize("copies", [False, True])
@pytest.mark.parametrize("selection", [{}, {"collection": "old"}, {"captured": "2021"}, {"place": "PT"}])
def test_a_facet_counts_the_hits_that_it_gives(web, copies, selection):
    results = web.search("-unicorn", counts=True, copies=copies, **selection)
    counts = results.counts
    assert counts.documents == results.total
    facets = {
        "place": [
            (place.iri, count) for place, count in (*counts.countries, *counts.regions, *counts.parts, *counts.towns)
        ],
        "language": counts.languages,
        "media_type": counts.media_types,
        "site": counts.sites,
        "year": counts.years,
        "collection": counts.collections,
        "captured": (*counts.months, *counts.capture_years),
    }
    for name, values in facets.items():
        assert values
        for value, count in values:
            assert web.search(copies=copies, **selection | {name: value}).total == count, (name, value)


def test_facets_keep_to_days_that_split_a_month(web):
    counts = web.search(captured="2019-03-05..2021-07-08", counts=True).counts
    assert counts.months == (("2019-04", 1), ("2021-07", 2))
    assert counts.collections == (("new", 2), ("old", 1))


def test_a_filter_brings_in_no_document(web):
    assert [hit.url for hit in web.search("market green wine").hits] == [PORTO]
    assert web.search("market green wine", place="Lisbon").total == 0


def test_hits_and_rows_say_where_their_capture_is(web):
    for collection, day in (("old", date(2019, 3, 4)), ("new", date(2021, 7, 8))):
        selection = {"collection": collection, "place": "Lisbon", "site": "a.example"}
        (hit,), (row,) = web.search(**selection).hits, rows(web, "documents", **selection)
        assert (row["captured"].date(), row["collection"]) == (day, collection)
        assert (hit.captured[:10], hit.file, hit.offset) == (str(day), row["file"], row["offset"])
        with open(hit.file, "rb") as file:  # noqa: PTH123
            file.seek(hit.offset)
            assert next(ArchiveIterator(file)).rec_headers["WARC-Target-URI"] == LISBON


def test_a_text_from_outside_the_selection_is_counted(web, caplog):
    web.table("documents", collection="old")
    assert "the text of 1 document is from a capture outside" in caplog.text


def test_statistics_tell_pages_from_images(web):
    kinds = next(table for table in web.stats() if table.title == "Kinds")
    assert [row[:2] for row in kinds.rows] == [("pages", 4), ("images", 1)]


def test_documents_have_real_types_in_every_format(web):
    table = web.table("documents")
    by_url = {row["url"]: row for row in table.to_pylist()}
    wanted = {"title": "=1+1", "authors": ["Rui Sá"], "issued": date(2018, 2, 3), "place": "Lisbon", "country": "PT"}
    assert by_url[LISBON].items() >= (wanted | {"captured": datetime(2021, 7, 8, 10, tzinfo=UTC)}).items()
    assert "red wine" in by_url[LISBON]["text"]
    assert by_url[IMAGE]["place"] is by_url[IMAGE]["lat"] is None

    def first(format):
        return written(web.export_table, "documents", format=format, site="a.example")

    parquet = written(web.export_table, "documents", format="parquet")
    assert pyarrow.parquet.read_table(io.BytesIO(parquet)).to_pylist() == table.to_pylist()
    sheet = next(csv.DictReader(io.StringIO(first("csv").decode())))
    assert (sheet["title"], float(sheet["lon"]), sheet["text"]) == (
        "'=1+1",
        by_url[LISBON]["lon"],
        by_url[LISBON]["text"],
    )
    assert json.loads(first("jsonl").splitlines()[0]).items() >= (wanted | {"issued": "2018-02-03"}).items()
    assert json.loads(first("geojson"))["features"][0]["geometry"]["coordinates"] == pytest.approx(
        [-9.1, 38.7], abs=0.1
    )


def test_an_empty_table_has_its_columns(web):
    for name in web.tables():
        empty, whole = web.table(name, site="none.example"), web.table(name)
        assert (empty.num_rows, empty.schema) == (0, whole.schema)
        assert whole.num_rows, name


def test_the_other_tables(web, monkeypatch):
    monkeypatch.setattr("kb.reading.datasets._DOCUMENTS_AT_ONCE", 2)

    def columns(name, *names, **selection):
        return [tuple(row[column] for column in names) for row in rows(web, name, **selection)]

    assert columns("captures", "url", "status", site="c.example") == [
        (COPY, 200),
        (GONE, 404),
        (IMAGE, 200),
        (MOVED, 301),
    ]
    assert columns("sites", "site", "documents", "pages") == [
        ("a.example", 2, 2),
        ("c.example", 2, 1),
        ("b.example", 1, 1),
    ]
    assert columns("links", "target", "anchor", "target_captured") == [
        (RECIFE, "Recife", True),
        ("https://never.example/", "far", False),
    ]
    assert columns("site-links", "month", "source", "target", "links") == [
        ("2021-07", "a.example", target, 1) for target in ("b.example", "never.example")
    ]
    assert columns("images", "page", "url", "alt", "size") == [(PORTO, IMAGE, "Logo", len(GIF))]
    assert columns("files", "name", "extension", "type") == [("logo.gif", "gif", "image/gif")]
    assert ("Ana Reis", "Person", 3) in columns("entities", "name", "kind", "documents")
    assert columns("places", "name", "documents", "mentioning", "mentions")[0] == ("Lisbon", 2, 2, 4)
    texts = dict(columns("texts", "url", "text"))
    for url, start, end, text in columns("mentions", "url", "start", "end", "text"):
        assert texts[url][start:end] == text


def test_the_link_graph_takes_in_uncaptured_targets_on_request(web):
    assert set(web.link_graph(sites=True).edges) == {("a.example", "b.example")}
    graph = web.link_graph(all_targets=True, place="Porto")
    assert dict(graph.nodes(data="stored")) == {PORTO: 1, RECIFE: 1, "https://never.example/": 0}
    assert b"never.example" in written(web.export, format="gexf", sites=True, all_targets=True)


def test_a_subset_in_rdf_stands_alone(web):
    found = quads(web, place="Lisbon", site="a.example")
    assert len(found) == len(set(found))
    assert set(found) <= set(quads(web))
    subjects = {quad.subject for quad in found}
    assert {term.value for term in subjects if ".example" in term.value} == {LISBON}
    needed = ("spatial", "taIdentRef", "parentFeature", "mention", "sourceCapture", "hasGeometry")
    assert {quad.object for quad in found if quad.predicate.value.endswith(needed)} <= subjects
    assert pyoxigraph.NamedNode(PORTO_IRI) not in subjects
    claims = quads(web, claims_only=True, place="Lisbon", site="a.example")
    assert claims
    assert set(claims) == {quad for quad in found if quad.graph_name.value == LISBON}
    assert b"Fair" not in written(web.export, format="turtle", site="a.example")


def test_a_subset_in_warc_holds_the_selected_records(web, tmp_path):
    assert run(web, "export", "--collection", "old", "--in", "Portugal", "-o", tmp_path / "a.warc.gz").exit_code == 0
    with (tmp_path / "a.warc.gz").open("rb") as file:
        headers = [record.rec_headers for record in ArchiveIterator(file) if record.rec_type == "response"]
    assert {(found["WARC-Target-URI"], found["WARC-Date"][:4]) for found in headers} == {
        (PORTO, "2019"),
        (LISBON, "2019"),
    }


def test_a_document_of_another_collection_stays_in_that_one(copy):
    assert copy.remove(collection="new") == 2
    texts = {row["url"]: row["text"] for row in rows(copy, "documents", captured="2000..")}
    assert texts.keys() == {PORTO, LISBON, RECIFE}
    assert "sardines" in texts[PORTO]
    assert {row["collection"] for row in rows(copy, "captures")} == {"old"}
    assert copy.check() == []


def test_a_document_goes_with_its_versions(copy):
    assert copy.remove(place="Porto") == 1
    copy.mine("geo", workers=1)
    assert not [quad for quad in quads(copy) if PORTO in str(quad) or "sardines" in str(quad)]
    assert copy.check() == []


def test_removing_a_selection_asks_first(copy):
    for answer in ("", "n\n"):
        refused = run(copy, "remove", "--language", "pt", input=answer)
        assert f"would remove: 1 document, 1 capture\n  {RECIFE}" in refused.stderr
        assert "nothing was removed" in str(refused.exception)
    for wider in (["--site", "a.example", "--collection", ""], ["--site", "a.example/x", "--year", "2017"]):
        assert "nothing was removed" in str(run(copy, "remove", "--yes", *wider).exception)
    assert copy.table("documents").num_rows == 5
    assert "removed: 1 document" in run(copy, "remove", "--language", "pt", input="y\n").stdout
    assert "removed: 1 document" in run(copy, "remove", "--type", "gif", "--yes").stdout


def test_a_query_sees_the_users_graphs_on_request(copy):
    copy.update("INSERT DATA { GRAPH <urn:x:mine> { <urn:x:a> <urn:x:b> 1 } }")
    question = "ASK { <urn:x:a> ?p ?o }"
    assert not copy.query(question)
    assert copy.query(question, graphs="urn:x:mine") is copy.query(question, user_graphs=True) is True
    with pytest.raises(kb.QueryError, match="no graph <urn:x:other>"):
        copy.query(question, graphs="urn:x:other")


def test_the_other_columns_of_a_table_come_back(base, tmp_path):
    (tmp_path / "a.csv").write_text("url,text,Country,balance,unused\nhttps://a.example/,Some words.,Peru,-8.5,\n")
    typed = {"url": ["https://b.example/"], "text": ["More words."], "words": [2], "tags": [["a"]], "balance": [3]}
    pyarrow.parquet.write_table(pyarrow.table(typed | {"seen": [date(2020, 1, 2)]}), tmp_path / "b.parquet")
    base.ingest(tmp_path / "a.csv", tmp_path / "b.parquet", workers=1)
    first, second = rows(base, "documents")
    assert first.items() >= {"country": None, "Country_2": "Peru", "balance": "-8.5", "unused": None}.items()
    assert second.items() >= {"words": 2, "tags": '["a"]', "balance": "3", "seen": date(2020, 1, 2)}.items()
    assert rows(base, "documents", site="b.example")[0]["balance"] == 3
    assert b",Peru,-8.5," in written(base.export_table, "documents", format="csv")


@given(st.lists(st.text(st.sampled_from('ab ,;"\t\r\n=+-@1é'), min_size=1), min_size=2, max_size=2))
def test_csv_reads_back_and_holds_no_formula(cells):
    dataset = Dataset({"a": "string", "b": "string"}, [cells])
    write(dataset, file := io.BytesIO(), "csv")
    _, found = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    assert [cell.removeprefix("'") for cell in found] == cells
    assert not any(cell.lstrip().startswith(tuple("=+-@")) and not cell[1:].isdigit() for cell in found)
