import re

import pytest

from miners.entities.entity import PlaceName
from miners.entities.names import find_names


def names(text, language):
    places = [
        PlaceName(*match.span(), match[0]) for match in re.finditer("Leeds|Lisboa|Madrid|Hamburg|West Bank", text)
    ]
    return list(find_names(text, language, places))


@pytest.mark.parametrize(
    ("language", "example"),
    [
        ("en", "President <Maria Okafor> met Dr. <Stone> at the [University of Leeds]."),
        ("en", "<John F. Baker> joined [Acme Widgets Inc.] in spring. <Baker> left."),
        ("en", "The [National Trade Council] ([NTC]) and the [Ministry of Trade and Industry] agreed."),
        ("en", "Don't miss the West Bank, the John Hancock Tower or the FAQ. Apple pie is served."),
        ("en", "An LLM is machine learning (ML), and the [FBI] runs LLMs and ML on an RTX 4090."),
        ("en", "The national trade council ([NTC]) met the [WTO] 2019 delegates."),
        ("en", "We met Mr <Ștefan Popescu> there."),
        ("en", "PLEASE READ THIS NOW"),
        ("pt", "O ministro <João da Silva Pereira> visitou a [Câmara Municipal de Lisboa] na Rua Almeida Garrett."),
        ("pt", "O [Governo] ouviu a [Associação de Comércio e Indústria] e o [Banco Central]."),
        ("es", "Según <Ana García López>, el [Ayuntamiento de Madrid] y la [ONU] firmaron."),
        (
            "de",
            "Gestern traf Kanzlerin <Petra Schneider> den Vorstand der [Nordlicht GmbH]. <Schneiders> Rede war kurz.",
        ),
        ("de", "Die [Universität Hamburg] baut ein Haus für die Gesellschaft."),
    ],
)
def test_people_in_angles_and_organisations_in_brackets(language, example):
    text = re.sub(r"[][<>]", "", example)
    for name in reversed(names(text, language)):
        opening, closing = "<>" if name.kind == "Person" else "[]"
        text = f"{text[: name.start]}{opening}{text[name.start : name.end]}{closing}{text[name.end :]}"
    assert text == example


@pytest.mark.parametrize(
    ("language", "text", "places"),
    [
        ("en", "The Leeds Arts Council (LAC) met. Then LAC voted.", ["Leeds"] * 3),
        ("en", "We asked Acme Ltd, based in Leeds.", ["Leeds"]),
        ("en", "We asked the Leeds-based firm Zorblax.", ["Leeds"]),
        ("en", "They protested against Google in Leeds.", [None]),
        ("pt", "A Fundação Oriente, com sede em Lisboa, abriu.", ["Lisboa"]),
        ("de", "Die Nordlicht AG mit Sitz in Hamburg wächst.", ["Hamburg"]),
    ],
)
def test_an_organisation_has_the_place_that_the_text_gives(language, text, places):
    assert [name.details["place"] for name in names(text, language)] == places
