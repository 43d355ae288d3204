from io import BytesIO

from warcio import WARCWriter

PNG = b"\x89PNG\r\n\x1a\n" + bytes(50)
HOME = b'<!doctype html><a href="about">a</a> <a href="gone">b</a> <img src="images/a.png"><img src="images/b">'
RESPONSES = {
    "": (200, "text/html", HOME),
    "about": (200, "text/html", b"<!doctype html><p>About</p>"),
    "gone": (404, "text/html", b""),
    "images/a.png": (200, "image/png", PNG),
    "images/b": (200, "application/octet-stream", PNG),
    "wiki/c.png": (200, "text/html", b"<!doctype html><p>A page about a picture</p>"),
}


def tables_of(base):

    return {table.title: table.rows for table in base.stats(heuristics=True)}


def test_each_cue_is_scored_against_the_true_types(base, tmp_path):
    with (tmp_path / "site.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        for path, (status, header, body) in RESPONSES.items():
            message = f"HTTP/1.1 {status} X\r\nContent-Type: {header}\r\n\r\n".encode() + body
            url = "https://example.org/" + path
            writer.write_record(writer.create_warc_record(url, "response", BytesIO(message), len(message)))
    base.ingest(tmp_path / "site.warc", workers=1)
    tables = tables_of(base)
    assert [row for row in tables["Cues by top-level type"] if row[1] == "image"][:4] == [
        ("H1 extension", "image", 2, 50.0, 50.0),
        ("H2 path token", "image", 2, 100.0, 100.0),
        ("H3 header", "image", 2, 100.0, 50.0),
        ("H4 link position", "image", 2, 100.0, 100.0),
    ]
    assert ("H1 extension", "text/html", 3, None, 0.0) in tables["Cues by media type"]
    assert ("a@href", "text", 1, 100.0, 33.3) in tables["Link positions"]
    assert tables["Status codes"] == [(200, 5, 83.3), (404, 1, 16.7)]
    assert tables["Top-level domains"] == [("org", 5, 100.0)]
    assert dict(tables["Corpus"])["links per page"] == 0.7


def test_an_empty_store_has_empty_tables(base):
    tables = tables_of(base)
    assert dict(tables.pop("Corpus"))["documents"] == 0
    assert not any(tables.values())
