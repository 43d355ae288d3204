import gzip
import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.markup import Markup
from ingest.text import tokenize
from ontology.errors import Error


def words(text, language="en", markup=None):
    return [token.text for sentence in tokenize(text, language, markup) for token in sentence.tokens]


@pytest.mark.parametrize(
    "token",
    [
        *("Mr.", "$1,234.56", "-5", "R$5", "U.S.", "e.g.", "don't", "AT&T", "10:30", "2026-09-14", "1.º", "..."),
        *("https://example.org/a?b=1", "ana.reis@example.org", "हिन्दी", "cafe\u0301", "hy\u00adphen", "👍🏽"),
    ],
)
@pytest.mark.parametrize("language", ["en", None])
def test_one_token(token, language):
    assert words(f"see ({token}) here", language) == ["see", "(", token, ")", "here"]


def test_hyphens_follow_the_language():
    assert words("well-known") == ["well", "-", "known"]
    assert words("disse-lhe", "pt") == ["disse-lhe"]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Mr. Smith paid $1,234.56.|It was -5 outside."),
        ("en", "Acme Inc. makes nails, screws etc., as Fig. 3 shows."),
        ("en", "J. R. Hartley left the U.S.|He never came back."),
        ("en", "He said no.|Ana agreed."),
        ("en", '"Why?" she asked.|"Because."|(Nobody laughed.)'),
        ("en", "1. Mix the flour.|Bake it."),
        ("en", "Rain at last|The farmers are glad."),
        ("en", "Gone With the Wind is long, and so I read The Times."),
        ("pt-BR", "O Sr. Silva mora na Av. Paulista.|Ele gosta."),
        ("PT_pt", "A vitamina A é boa.|«Sim», disse."),
        ("es", "—¿Vienes? —preguntó la Sra. Ruiz.|¡Claro!"),
        ("de", "Am 3. Oktober kamen ca. 20 Leute, z.B. Anna.|„Gut.“|Sie ging."),
        ("de", "Es war 1990.|Kohl regierte."),
        ("xx", "Dr. Dupont est là.|Il pleut."),
        (None, "Пришла зима.|Стало холодно."),
    ],
)
def test_sentences(language, marked):
    assert [sentence.text for sentence in tokenize(marked.replace("|", " "), language)] == marked.split("|")


def test_ideographic_stops_need_no_space():
    assert [sentence.text for sentence in tokenize("下雨了。我们走。", "zh")] == ["下雨了。", "我们走。"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not(newline):
    assert len(tokenize(f"one{newline}two{newline}{newline}three")) == 2


@pytest.mark.parametrize("markup", [Markup(ends=(5,)), Markup(heading=((0, 5),)), Markup(title=((0, 5),)).encode()])
def test_a_block_ends_a_sentence(markup):
    assert [sentence.text for sentence in tokenize("Douro wine", "en", markup)] == ["Douro", "wine"]


def test_a_change_of_markup_ends_a_token_but_leaves_an_abbreviation_whole():
    assert words("Portowine", markup=Markup(bold=((0, 5),))) == ["Porto", "wine"]
    assert words("Dr. Reis", markup=Markup(bold=((0, 2),))) == ["Dr.", "Reis"]


@given(
    st.text() | st.text("aA1. \n\"'-$,)!@:/"),
    st.sampled_from(["en", "pt", "es", "de", "", None]),
    st.lists(st.integers(0, 30), min_size=3, max_size=3).map(sorted),
)
def test_tokens_fit_the_text_and_cover_it(text, language, offsets):
    sentences = tokenize(text, language, Markup(bold=(tuple(offsets[:2]),), ends=(offsets[2],)))
    tokens = [token for sentence in sentences for token in sentence.tokens]
    assert all(part.text == text[part.start : part.end] != "" for part in [*sentences, *tokens])
    assert all(first.end <= second.start for first, second in pairwise(tokens))
    invisible = dict.fromkeys(map(ord, "\u200b\ufeff"))
    assert "".join(token.text for token in tokens).translate(invisible) == "".join(text.translate(invisible).split())


@pytest.mark.parametrize(("language", "floor"), [("en", 0.85), ("pt", 0.81), ("es", 0.96), ("de", 0.97)])
def test_accuracy_on_treebanks(shared, language, floor):
    found, gold = set(), set()
    with gzip.open(shared / "text" / f"seg_{language}_dev.jsonl.gz") as lines:
        for number, record in enumerate(map(json.loads, lines)):
            found |= {(number, sentence.start, sentence.end) for sentence in tokenize(record["text"], language)}
            gold |= {(number, *span) for span in record["sentences"]}
    assert 2 * len(found & gold) / (len(found) + len(gold)) >= floor


@pytest.mark.parametrize("text", [None, b"Hi"])
def test_only_a_string_is_text(text):
    with pytest.raises(TypeError, match="must be a str"):
        tokenize(text)


@pytest.mark.parametrize("markup", ["<b>", "bold", "b1", "x1,2"])
def test_what_is_no_markup(markup):
    with pytest.raises(Error, match="is not markup"):
        tokenize("Hi", markup=markup)
