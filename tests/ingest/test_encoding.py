import pytest

from ingest.capture import Capture
from ingest.limits import Limits
from ingest.parser import parse

SENTENCE = "A feira de São João abre às oito, e a entrada custa £5."


def text_of(body, name="a.txt"):
    return parse(Capture(f"https://example.org/{name}", body), limits=Limits()).document.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_text_file_need_not_declare_its_encoding(encoding):
    assert text_of(SENTENCE.encode(encoding)) == SENTENCE


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_page_in_utf_16_needs_no_byte_order_mark(encoding):
    assert text_of(f"<html><body><p>{SENTENCE}".encode(encoding), "a.html") == SENTENCE


def test_a_table_from_excel_keeps_its_pound_signs():
    assert "£5" in text_of("Item,Price\r\nFish and chips,£5\r\nPot of tea for two,£7\r\n".encode("cp1252"), "a.csv")


def test_the_whole_file_decides_its_encoding():
    assert text_of(("plain words\n" * 30_000 + "Régua").encode()).endswith("Régua")
