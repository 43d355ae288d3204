"""The layout of PDFs: margins, columns, accents, hyphens, and fonts that name the wrong letters."""

import codecs
import textwrap
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.garbage import is_misencoded

PROSE = [
    "The ferry left the quay at dawn with a cargo of salt and timber, and by noon it had passed the last of the "
    "islands where the pilots usually go ashore.",
    "Nobody on board expected the wind to turn so quickly, but the master knew the channel well and kept her close "
    "to the northern bank until evening.",
    "When they reached the harbour the customs house was shut, so the crew slept on deck and unloaded the whole "
    "cargo in the rain on the following morning.",
]


def column(text, x=72, top=700, width=32):
    return [(x, top - 12 * row, line) for row, line in enumerate(textwrap.wrap(text, width))]


def lines(*texts):
    return [(72, 700 - 12 * row, text) for row, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("margins", "kept"),
    [
        (lambda n: [(72, 780, "Lima Gazette"), (72, 60, f"Page {n + 1} of 3")], ["Lima Gazette", "Page 1 of 3"]),
        (lambda n: [(290, 130, str(n + 41))], ["41"]),
        (lambda n: [(72, 780, f"On {'ABC'[n]}"), (500, 780, str(n + 7))], ["On A", "7", "On B", "On C"]),
        (lambda n: [(72, 782, "Lima Gazette"), (72, 770, "Since 1901")], ["Lima Gazette", "Since 1901"]),
    ],
)
@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "-1 0 0 -1 595 842"])
def test_running_lines_stand_once_after_the_main_text(convert, pdf, marked, margins, kept, matrix):
    pages = [margins(number) + column(text) for number, text in enumerate(PROSE)]
    pages[0].insert(-len(column(PROSE[0])), (72, 730, "A crossing", 16))
    document = convert(pdf(*pages, matrix=matrix))
    assert document.main_text.split() == ["A", "crossing", *" ".join(PROSE).split()]
    assert sorted(document.text.removeprefix(document.main_text).strip().split("\n")) == sorted(kept)
    assert (marked(document, "main"), marked(document, "title")) == ([document.main_text], ["A crossing"])


def test_a_single_page_has_a_number_and_a_browsers_header(convert, pdf):
    page = [(30, 825, "Ferries"), (400, 825, "https://example.org/"), *column(PROSE[0]), (290, 90, "- 1 -")]
    assert convert(pdf(page)).main_text.split() == PROSE[0].split()


def test_a_repeated_heading_and_a_tables_rows_are_body(convert, pdf):
    def page(number):
        cells = [(72 + 90 * at, 700 - 30 * row, str(number + row + at)) for row in range(22) for at in range(4)]
        return [(72, 780, "Landings", 20), *cells]

    document = convert(pdf(*map(page, range(4))))
    assert (document.main_text, len(document.text.split())) == (None, 4 * 89)


def test_a_sentence_runs_on_past_the_margins(convert, pdf):
    halves = (["They loaded the ferry and sailed for Man-"], ["chester with the morning tide."])
    document = convert(pdf(*([(72, 780, "Gazette"), *lines(*half)] for half in halves)))
    assert document.main_text == "They loaded the ferry and sailed for Manchester with the morning tide."


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("order", [lambda line: (-line[1], line[0]), lambda line: line[0], lambda line: -line[0]])
@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 .7 -.7 0 595 0"])
def test_columns_are_read_in_order(convert, pdf, count, order, matrix):
    body = [line for at in range(count) for line in column(PROSE[at], x=50 + 170 * at)]
    title, last = "Three days on the river ferry, told by its crew", "Set and printed by the harbour office " * 3
    document = convert(pdf([(50, 730, title, 20), *sorted(body, key=order), (50, 600, last)], matrix=matrix))
    assert document.text.split() == " ".join([title, *PROSE[:count], last]).split()


def test_a_table_is_read_by_rows(convert, pdf):
    rows = [(f"Harbour office of {town}", f"Open on weekdays from {hour}") for hour, town in enumerate("ABCDE")]
    cells = [(72 + 200 * at, 700 - 12 * row, cell) for row, pair in enumerate(rows) for at, cell in enumerate(pair)]
    assert convert(pdf(cells)).text.split() == " ".join(map(" ".join, rows)).split()


@pytest.mark.parametrize(
    ("drawn", "text"),
    [
        ("M¨unchen, Cura¸cao, Le´on, Jo˜ao, Rhˆone, Gen`eve", "München, Curaçao, León, João, Rhône, Genève"),
        ("it´s d´ouro, `a word', /˜user", "it´s d´ouro, `a word', /˜user"),
    ],
)
def test_accents_before_their_letters(convert, pdf, drawn, text):
    assert convert(pdf(lines(drawn))).text == text


def test_an_accent_drawn_over_its_letter(convert, pdf):
    assert convert(pdf([(72, 700, "In"), (86, 702, "´"), (84, 700, "Evora")])).text == "In Évora"


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("govern-", "ment", "government"),
        ("to-", "gether", "together"),
        ("segment-", "ing", "segmenting"),
        ("Guimar-", "aes", "Guimaraes"),
        ("UNES-", "CO", "UNESCO"),
        ("family-", "owned", "family-owned"),
        ("Guinea-", "Bissau", "Guinea-Bissau"),
        ("Aix-en-", "Provence", "Aix-en-Provence"),
        ("state-of-", "the-art", "state-of-the-art"),
        ("COVID-", "19", "COVID-19"),
        ("pre-", "and post-war", "pre- and post-war"),
        ("disse-", "-lhe", "disse-lhe"),
        ("a zorb-qux or zorb-", "qux", "a zorb-qux or zorb-qux"),
        ("TomTom or Tom-", "Tom", "TomTom or TomTom"),
    ],
)
def test_hyphens(convert, pdf, end, start, joined):
    page = lines(f"It was said by all of them that the {end}", f"{start} was what they had in mind.")
    assert f"the {joined} was" in convert(pdf(page)).text


def test_german_compounds_are_closed(convert, pdf):
    page = lines("Es ist nicht so, dass wir mit der Hafen-", "verwaltung und auch mit ihm nicht reden.")
    assert "Hafenverwaltung" in convert(pdf(page)).text


def shifted(text, by):
    return "".join(character if character == " " else chr(ord(character) + by) for character in text)


@pytest.mark.parametrize("by", [-29, -31, -1, 1, 3])
def test_shifted_letters_are_misencoded(by):
    assert all(is_misencoded(shifted(text, by)) for text in PROSE)


@pytest.mark.parametrize(
    "text",
    [
        PROSE[0].upper(),
        "W Szczebrzeszynie chrząszcz brzmi w trzcinie, a wszyscy mieszkańcy przychodzą wieczorem, by go słuchać. ",
        "Mae'r cwch yn gadael yr harbwr bob dydd gyda llwyth o lechi, ac yn dychwelyd gyda'r hwyr i Gaernarfon. ",
        "1,204.50 3,310.00 887.25 (12.5%) 2019-04-01 ",
        "GATTACA CCGTAGGT TTAGGC ",
        codecs.encode(PROSE[1].encode(), "base64").decode(),
        "Паром отошёл от причала на рассвете с грузом соли и леса. ",
    ],
)
def test_unusual_text_is_not(text):
    assert not is_misencoded(text * 8)


def test_only_the_page_of_gibberish_is_left_out(convert, pdf):
    document = convert(pdf(column(PROSE[0]), column(shifted(PROSE[1], 1))))
    assert (document.text.split(), document.problems, document.ocr) == (PROSE[0].split(), ("garbage output",), "needed")


def test_placeholder_properties_are_left_out(convert, pdf):
    info = "/Title(untitled)/Author(\\(anonymous\\))/Subject(unspecified)/CreationDate(D:20000101000000+00'00')"
    page = [(72, 750, "Harbour Office"), (72, 730, "A crossing", 16), *column(PROSE[0])]
    document = convert(pdf(page, info=info))
    assert (document.title, document.authors, document.description, document.issued) == ("A crossing", (), None, None)


words = st.lists(st.sampled_from(["ferry", "Salt", "12", "iv", "of", "timber"]), min_size=1, max_size=8).map(" ".join)


@settings(max_examples=40)
@given(st.dictionaries(st.tuples(st.sampled_from([20, 300]), st.integers(1, 40)), words, min_size=1, max_size=30))
def test_no_word_of_a_page_is_lost(convert, pdf, placed):
    document = convert(pdf([(x, 20 * row, text) for (x, row), text in placed.items()]))
    assert Counter(document.text.split()).keys() == Counter(" ".join(placed.values()).split()).keys()
    assert Counter((document.main_text or document.text).split()) <= Counter(" ".join(placed.values()).split())
