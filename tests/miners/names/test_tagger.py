import itertools
import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miners.names import tags
from miners.names.tagger import OUTSIDE, allowed_transitions, marginals, shipped
from miners.names.tokens import LONGEST, Tokens
from miners.places import find


def marked(text, language):
    for name in reversed(find(text, language).names):
        opening, closing = "<>" if name.kind == tags.PERSON else "[]"
        text = f"{text[: name.start]}{opening}{text[name.start : name.end]}{closing}{text[name.end :]}"
    return text


@pytest.mark.parametrize(
    ("language", "example"),
    [
        ("en", "President <Maria Okafor> met Dr. <Stone> at a dinner of the [Labour Party]."),
        ("en", "<John F. Baker> joined [Acme Widgets Inc.] in spring. <Baker> left."),
        ("en", "He met the [National Trade Council] ([NTC]) and the [Ministry of Health]."),
        ("en", "We met Mr <Ștefan Popescu> there."),
        ("en", "PLEASE READ THIS NOW"),
        ("en", "Home\nContact Us\nPrivacy Policy\nHow To Bake Better Bread"),
        ("pt", "O ministro <João da Silva Pereira> criticou o [Banco de Portugal]."),
        ("pt", "O advogado <Rui Teixeira> processou a seguradora [Teixeira], que não respondeu."),
        ("es", "Según <Ana García López>, el [Ayuntamiento de Madrid] y la [ONU] firmaron."),
        ("de", "Gestern traf Kanzlerin <Petra Schneider> den Vorstand der [Nordlicht GmbH]."),
        ("fr", "Selon <Claire Dumont>, la [Banque mondiale] a tort."),
        ("ru", "Об этом заявил <Сергей Иванов> в интервью."),
        ("ja", "<山田太郎>は[東京大学]を卒業した。"),
        ("it", "Lo ha detto ieri <Giulia Bianchi> a Roma."),
        ("pl", "Powiedział o tym wczoraj <Marek Kowalski>."),
        (None, "<Angela Merkel>"),
    ],
)
def test_people_in_angles_and_organisations_in_brackets(language, example):
    assert marked(re.sub(r"[][<>]", "", example), language) == example


def test_a_name_is_the_same_in_any_normal_form_and_with_soft_hyphens():
    text = "😀 Falou ontem o ministro José Gonçalves Sá, em Évora."
    for form in (unicodedata.normalize("NFD", text), text.replace("Gon", "Gon\xad"), text.replace(" Sá", "\xa0Sá")):
        (name,), (plain,) = find(form, "pt").names, find(text, "pt").names
        assert (form[name.start], form[name.end], name.confidence) == ("J", ",", plain.confidence)


def test_a_long_text_is_tagged_to_its_end():
    line = "The report was written by Maria Okafor last week.\n"
    count = 2 * LONGEST // len(line)
    found, _ = shipped().tag(line * count, [(0, "en")])
    assert [(line * count)[name.start : name.end] for name in found] == ["Maria Okafor"] * count


def test_a_language_is_served_by_its_own_weights_its_kins_or_the_shared_ones():
    assert [shipped().model_for(code) for code in ("pt-BR", "nb", "it", None)] == ["pt", "no", "und", "und"]


@settings(max_examples=60, deadline=None)
@given(st.text("aA bB\n.-'1東京タ한\u0301\xad\ud800😀|", max_size=40), st.sampled_from(["en", "ja", None]))
def test_names_are_ordered_stretches_of_one_line(text, language):
    tokens = Tokens(text)
    assert all(tokens.starts < tokens.ends) and all(tokens.ends[:-1] <= tokens.starts[1:])
    end = 0
    for name in shipped().tag(text, [(0, language)])[0]:
        assert end <= name.start < name.end <= len(text)
        assert "\n" not in text[name.start : name.end] and 0 < name.confidence <= 1
        end = name.end


def test_marginals_are_the_sums_over_all_paths():
    chance = np.random.default_rng(0)
    transitions = chance.random((OUTSIDE + 1, OUTSIDE + 1)) * allowed_transitions()
    potentials = chance.random((4, OUTSIDE + 1))
    expected = np.zeros_like(potentials)
    for rows in ([0], [1, 2, 3]):
        for path in itertools.product(range(OUTSIDE + 1), repeat=len(rows)):
            expected[rows, path] += (
                potentials[rows, path].prod() * transitions[(OUTSIDE, *path), (*path, OUTSIDE)].prod()
            )
    found = marginals(potentials, np.array([True, True, False, False]), transitions)
    assert np.allclose(found, expected / expected.sum(axis=1, keepdims=True))


def test_stored_names_read_back():
    names = [tags.Tag(0, 12, tags.PERSON, 0.98), tags.Tag(20, 26, tags.ORGANIZATION, 0.71)]
    assert list(tags.decode(tags.encode(names))) == names
