import re

import pytest

from miners.entities.entity import PlaceName
from miners.entities.identity import identify
from miners.entities.names import named_entities
from miners.names.tags import ORGANIZATION, Tag


@pytest.mark.parametrize(
    ("language", "example", "seats"),
    [
        ("en", "The [Leeds Arts Council] ([LAC]) met. Then [LAC] voted.", ["Leeds"] * 3),
        ("en", "We asked [Acme Ltd], based in Leeds. [ACME LTD] agreed.", ["Leeds"] * 2),
        ("en", "We asked the Leeds-based firm [Zorblax].", ["Leeds"]),
        ("en", "She works for [Mercy Hospital] in Leeds.", ["Leeds"]),
        ("en", "They protested against [Google] in Leeds.", [None]),
        ("pt", "A [Fundação Oriente], com sede em Lisboa, abriu.", ["Lisboa"]),
        ("de", "Die [Nordlicht AG] mit Sitz in Hamburg wächst.", ["Hamburg"]),
        ("fr", "La société [Lumen], basée à Lyon, recrute.", ["Lyon"]),
        ("en", "We asked [Lyon].", [None]),
        ("fi", "[Leeds United] voitti.", ["Leeds"]),
    ],
)
def test_an_organisation_has_the_place_that_the_text_gives(language, example, seats):
    text = re.sub(r"[][]", "", example)
    tags, end = [], 0
    for name in re.findall(r"\[(.*?)]", example):
        end = text.index(name, end) + len(name)
        tags.append(Tag(end - len(name), end, ORGANIZATION, 0.9))
    places = [PlaceName(*match.span(), match[0]) for match in re.finditer("Leeds|Lisboa|Hamburg|Lyon", text)]
    assert [
        name.details["place"]
        for name in named_entities(text, language, identify("urn:x", text, language, tags), places)
    ] == seats
