"""One report, saved in each format of PDF, Office, OpenDocument, RTF and EPUB."""

import json

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.capture import Capture
from ingest.limits import Limits
from ingest.parser import parse
from ontology.errors import DocumentError

TEXTS, SHEETS, SLIDES = ("odt", "doc", "docx", "rtf"), ("ods", "xls", "xlsx"), ("odp", "ppt", "pptx")
ALL = (*TEXTS, *SHEETS, *SLIDES, "pdf", "epub")


@pytest.mark.parametrize("extension", ALL)
def test_text_links_and_properties(convert, sample, extension):
    document = convert(sample(f"report.{extension}"))
    assert document.title == "Vindima no Douro – relatório"
    assert document.authors == (("Last Editor",) if extension == "rtf" else ("João Reis",))  # as the file has it
    assert extension in ("pdf", "epub") or document.issued.isoformat().startswith("2021-09-14")
    assert "Grapes near Régua ripen early. See the Porto page." in document.text
    assert document.links[0].target == "https://example.org/porto?a=1"
    assert "the Porto page" in document.links[0].text
    assert document.problems == ()


@pytest.mark.parametrize(
    ("extension", "lines"),
    [
        *(
            (each, ["Привет 日本語 end.", "Cell two", "Footnote words foot", "Comment words", "Header words"])
            for each in TEXTS
        ),
        *((each, ["Yields", "12.5", "Prices", "Second sheet"]) for each in SHEETS),
        *((each, ["Harvest", "Speaker words", "Second slide"]) for each in SLIDES),
    ],
)
def test_text_beside_the_body(convert, sample, extension, lines):
    assert set(lines) <= set(convert(sample(f"report.{extension}")).text.split("\n"))


@pytest.mark.parametrize("extension", ["odt", "doc", "docx", "rtf", "odp", "pptx"])
def test_markup(convert, sample, marked, extension):
    document = convert(sample(f"report.{extension}"))
    assert "Régua" in marked(document, "bold")
    assert "ripen" in marked(document, "italic")
    assert extension not in ("odt", "docx") or marked(document, "heading") == ["Harvest"]


def test_the_public_samples(shared):
    for name, expected in json.loads((shared / "documents" / "expected.json").read_bytes()).items():
        body = (shared / "documents" / "files" / name).read_bytes()
        parsed = parse(Capture("https://example.org/", body), limits=Limits())
        document = parsed.document
        assert f'/format> "{expected["media_type"]}"'.encode() in parsed.nquads, name
        assert all(phrase in document.text for phrase in expected.get("must_contain", [])), name
        assert list(document.authors) == expected.get("authors", list(document.authors)), name
        assert str(document.issued).startswith(expected.get("created", "")), name
        targets = {link.target.rstrip("/") for link in document.links}
        assert {link.rstrip("/") for link in expected.get("links", [])} <= targets, name
        assert ("no text layer" in parsed.document.problems) == (name in ("testOCR.pdf", "testPDF_twoAuthors.pdf")), (
            name
        )


def test_a_pdf_whose_fonts_name_no_characters_is_garbage(convert, sample):
    document = convert(sample("report.pdf").replace(b"/ToUnicode", b"/NoUnicode"))
    assert (document.text, document.problems, document.authors) == ("", ("garbage output",), ("João Reis",))


def test_encrypted_files_are_described_as_such(convert, sample):
    manifest = "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    locked = '<encryption><CipherReference URI="OEBPS/sections/section0001.xhtml"/></encryption>'
    word = bytearray(sample("report.doc"))
    word[word.index(b"\xec\xa5") + 11] |= 1  # fEncrypted
    for body in (
        sample("locked.pdf"),
        sample("report.odt", {"META-INF/manifest.xml": manifest}),
        sample("report.epub", {"META-INF/encryption.xml": locked}),
        bytes(word),
    ):
        document = convert(body)
        assert (document.text, document.problems) == ("", ("encrypted",))


@pytest.mark.parametrize("extension", ["odt", "docx", "epub"])
def test_a_zip_bomb_is_refused(convert, sample, extension):
    with pytest.raises(DocumentError, match="--max-decompressed"):
        convert(sample(f"report.{extension}", {"bomb.xml": bytes(2_000_000)}), decompressed=1_000_000)


@pytest.mark.parametrize("extension", ["pdf", "docx", "odt", "epub"])
def test_a_truncated_file_is_corrupt(convert, sample, extension):
    body = sample(f"report.{extension}")
    with pytest.raises(DocumentError, match="corrupt"):
        convert(body[: len(body) * 3 // 4])


def test_a_long_sheet_is_read_to_its_end(convert, sample):
    rows = "".join(f'<row r="{row}"><c r="A{row}"><v>{row}</v></c></row>' for row in range(1, 10_003))
    sheet = (
        f'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>{rows}</sheetData>'
    )
    assert (
        "\n10001\n10002\n" in convert(sample("report.xlsx", {"xl/worksheets/sheet1.xml": sheet + "</worksheet>"})).text
    )


def test_an_xhtml_chapter_may_close_its_title_at_once(convert, sample):
    chapter = '<html><head><title/></head><body><h1>One</h1><p>Text <a href="two.xhtml">on</a></p></body></html>'
    document = convert(sample("report.epub", {"OEBPS/sections/section0001.xhtml": chapter}))
    assert (document.text, document.links) == ("One\nText on", ())


@pytest.mark.parametrize("extension", ALL)
@settings(max_examples=15)
@given(data=st.data())
def test_mangled_files_are_read_or_refused(sample, extension, data):
    body = bytearray(sample(f"report.{extension}"))
    for _ in range(3):
        start = data.draw(st.integers(0, len(body)))
        body[start : start + data.draw(st.integers(0, 4))] = data.draw(st.binary(max_size=4))
    try:
        parsed = parse(Capture("https://example.org/", bytes(body)), limits=Limits())
    except DocumentError as error:
        assert error.cause != "converter crashed"
        return
    assert list(pyoxigraph.parse(parsed.nquads, pyoxigraph.RdfFormat.N_QUADS))
    if markup := parsed.document.markup:
        for spans in (markup.title, markup.heading, markup.bold, markup.italic, [markup.ends]):
            offsets = [0, *(offset for span in spans for offset in span), len(parsed.document.text)]
            assert offsets == sorted(offsets)
