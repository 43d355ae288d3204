"""Scans, read by the real Tesseract."""

import signal
from io import BytesIO

import pypdfium2 as pdfium
import pytest

import kb
from ingest.capture import Capture
from ingest.limits import Limits
from ingest.ocr import languages, tesseract
from ingest.parser import parse

needs_tesseract = pytest.mark.skipif(not tesseract.is_installed(), reason="Tesseract is not installed")
SENTENCE = "The ferry left the quay at dawn"


@pytest.fixture(scope="module")
def picture(pdf):
    page = pdfium.PdfDocument(pdf([(20, 810, SENTENCE, 12)]))[0]
    return page.render(3, grayscale=True, crop=(0, 780, 370, 0)).to_pil().copy()


def saved(picture, kind, **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def read(body, **limits):
    return parse(Capture("https://example.org/scan", body), limits=Limits(**limits), ocr=True).document


@needs_tesseract
def test_a_scan_is_counted_then_read_then_kept(base, picture, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "scan.pdf").write_bytes(saved(picture, "PDF", resolution=216))
    (folder / "note.txt").write_text("A note")
    query = "SELECT ?text { ?doc kb:ocr true ; kb:ocrLanguage 'eng' ; kb:text ?text }"
    first = base.ingest(folder, workers=1)
    assert (first.scans, list(base.query(query))) == (1, [])
    assert "1 with scanned pages that only --ocr reads" in str(first)
    second = base.ingest(folder, ocr=True, workers=1)
    assert (second.replaced, second.unchanged, second.scans) == (1, 1, 0)
    assert base.ingest(folder, workers=1).unchanged == base.ingest(folder, reparse=True, workers=1).unchanged == 2
    assert [str(row["text"]) for row in base.query(query)] == [SENTENCE]


@needs_tesseract
def test_only_the_scanned_pages_are_read(convert, pdf, picture):
    both = pdfium.PdfDocument(pdf([(72, 700, "A typed page.")], []))
    both.import_pages(pdfium.PdfDocument(saved(picture, "PDF", resolution=216)))
    both.save(file := BytesIO())
    assert convert(file.getvalue()).problems == ("no text layer: 1 of 3 pages",)
    document = read(file.getvalue())
    assert (document.text, document.problems, document.ocr) == (f"A typed page.\n{SENTENCE}", (), "used")


@needs_tesseract
def test_pictures_are_read(picture):
    ink = picture.point(lambda _: 0).convert("RGBA")
    ink.putalpha(picture.point(lambda value: 255 - value))
    assert read(saved(ink, "PNG")).text == SENTENCE
    assert read(saved(picture, "TIFF", save_all=True, append_images=[picture])).text == f"{SENTENCE}\n{SENTENCE}"


@needs_tesseract
def test_ocr_has_a_time_limit_of_its_own(picture, monkeypatch):
    document = read(saved(picture, "PDF"), ocr_seconds=0.001)
    assert (document.text, document.ocr) == ("", "needed")
    assert document.problems[-1].startswith("OCR unfinished: out of time")

    timers = []
    monkeypatch.setattr(tesseract, "recognize", lambda *_: timers.append(signal.getitimer(signal.ITIMER_REAL)[0]) or [])
    before = signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        read(saved(picture, "PNG"), ocr_seconds=5000)
        assert signal.getitimer(signal.ITIMER_REAL)[0] <= 1000 < timers[0]
    finally:
        signal.setitimer(signal.ITIMER_REAL, *before)


def test_without_tesseract_the_flag_says_what_to_install(base, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(kb.Error, match="apt install tesseract-ocr"):
        base.ingest(ocr=True)


def test_the_choice_of_language(monkeypatch):
    monkeypatch.setattr(tesseract, "languages", lambda: ("chi_sim", "deu", "eng", "kor", "por", "rus", "ukr"))
    assert [languages.first_guess(tag) for tag in ("pt-BR", "fr", "")] == ["por", "eng", "eng"]
    assert [languages.of_script(name) for name in ("Cyrillic", "Han", "Korean", "Thai")] == [
        "rus",
        "chi_sim",
        "kor",
        None,
    ]
    assert languages.of_text("A camara decidiu que o mercado nao pode abrir antes das obras", "eng") == "por"
