import json
import unicodedata

import marisa_trie
import pytest
from hypothesis import given
from hypothesis import strategies as st

from miners.places import Hints, find, label
from miners.places.names import Names
from miners.places.rules import rules_for
from miners.places.user_places import UserPlaces
from ontology.gazetteer import Entry


def found(text, language="en", **hints):
    """Each mention's words, with the label of its place or None."""
    return {m.text: m.place and label(m.place) for m in find(text, language, Hints(**hints)).mentions}


@pytest.mark.parametrize(
    ("language", "text", "words", "place"),
    [
        ("en", "She flew to Paris last week.", "Paris", "France"),
        ("en", "She drove to Paris, Texas, last week.", "Paris", "Texas"),
        ("en", "The plant in Paris, TX will close.", "Paris", "Texas"),
        ("en", "SPRINGFIELD, Mass. -- The council met.", "SPRINGFIELD", "Massachusetts"),
        ("en", "SPRINGFIELD, Mass. -- The council met.", "Mass.", "Massachusetts"),
        ("en", "LISBON, May 3 (Reuters) - Shares fell.", "LISBON", "Portugal"),
        ("en", "FLOODS HIT BANGLADESH AGAIN", "BANGLADESH", "Bangladesh"),
        ("en", "Exports to the U.S. fell.", "U.S.", "United States"),
        ("en", "Contact Us\nThe US economy grew.", "US", "United States"),
        ("en", "They moved to the city of Mobile.", "Mobile", "Alabama"),
        ("en", "Cities such as Bath, Derby or Leeds grew.", "Bath", "England"),
        ("en", "Lyon, Nice and other cities voted.", "Nice", "France"),
        ("en", "He lives in Reading, near London.", "Reading", "England"),
        ("en", "Students in Moscow and Boise say that Idaho is cheap.", "Boise", "Idaho"),
        ("en", "A Paris man was held by the Lamar County sheriff, Texas troopers said.", "Paris", "Texas"),
        ("en", "The state of Georgia borders Alabama.", "Georgia", "United States"),
        ("en", "Fires spread in the Western Cape.", "Western Cape", "South Africa"),
        ("en", "Floods hit Hebei province in China.", "Hebei", "China"),
        ("es", "Viajó a EE.\xa0UU. en mayo.", "EE.\xa0UU.", "United States"),
        ("es", "Las sanciones a Corea del norte siguen.", "Corea del norte", "North Korea"),
        ("de", "Wien/Moskau – Der Botschafter geht.", "Moskau", "Russia"),
        ("en", "anyone been to kerala? i go in may", "kerala", "India"),
        ("en", "is there good sushi in san francisco?", "san francisco", "California"),
        ("pt", "Moro em Sao Paulo desde sempre.", "Sao Paulo", "Brazil"),
        ("pt", "A fábrica de Campinas (SP) fechou.", "SP", "São Paulo"),
        ("pt", "Choveu muito no Rio durante a noite.", "Rio", "Rio de Janeiro"),
        ("pt", "Ele mora no Pará.", "Pará", "Pará, Brazil"),
        ("pt", "Fica em S. João da Madeira.", "S. João da Madeira", "Aveiro"),
        ("pt", "O ministro chegou a Brasília.", "Brasília", "Brasília"),
        ("pt-BR", "O acidente aconteceu em Palmas.", "Palmas", "Tocantins"),
        ("pt-BR", "Chove em Vila Velha e em Cariacica, no ES.", "ES", "Espírito Santo"),
        ("pt", "Os EUA e a Alemanha assinaram.", "Alemanha", "Germany"),
        ("es", "Las ventas a EE. UU. cayeron.", "EE. UU.", "United States"),
        ("es", "Viajó de Córdoba a Rosario, en Argentina.", "Córdoba", "Argentina"),
        ("es", "Viajó de Córdoba a Sevilla, en Andalucía.", "Córdoba", "Spain"),
        ("de", "Die Straßen Münchens sind voll.", "Münchens", "Munich"),
        ("de", "Baden-Württembergs Schulen bleiben zu.", "Baden-Württembergs", "Germany"),
        ("de", "Die Kämpfe in der Ostukraine dauern an.", "Ostukraine", "Ukraine"),
        ("de", "Sie wohnt in Essen.", "Essen", "Germany"),
        ("fr", "Il habite en Allemagne depuis un an.", "Allemagne", "Germany"),
        ("ru", "Он приехал в город Москва вчера.", "Москва", "Russia"),
        (None, "Tokyo", "Tokyo", "Japan"),
    ],
)
def test_a_name_is_linked(language, text, words, place):
    assert place in found(text, language)[words]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Michael Jordan scored. Jordan said that he was tired."),
        ("en", "Andrew Verona is a gambler, and Verona lost."),
        ("en", "Mr. Lincoln and Dr. Hamilton met in March."),
        ("en", "Reading is good for you. Nice weather helps."),
        ("en", "We had turkey on fine china."),
        ("en", "Write to info@paris.example or see www.london.com today."),
        ("en", "It cost US$ 10 on Google Drive."),
        ("en", "The moons of Jupiter and Mars are cold."),
        ("pt", "Fez compras de Natal na loja de madeira."),
        ("pt", "O cantor Kanye West falou. West não respondeu."),
        ("pt", "Choveu muito na Região Central."),
        ("es", "Según John Kennedy, no hay plan. Lo leyó en Google."),
        ("de", "Das Essen war gut, und die Bürger waren satt."),
        ("de", "Er kaufte eine CD-ROM."),
    ],
)
def test_people_and_ordinary_words_are_not_places(language, text):
    assert found(text, language) == {}


@pytest.mark.parametrize(
    ("language", "text", "words", "place"),
    [
        ("en", "The Portuguese team won.", "Portuguese", "Portugal"),
        ("pt", "As empresas alemãs cresceram.", "alemãs", "Germany"),
        ("es", "Los vinos chilenos gustan.", "chilenos", "Chile"),
        ("de", "Die französischen Bauern streiken.", "französischen", "France"),
        ("de", "Die Hamburger Polizei ermittelt.", "Hamburger", "Hamburg"),
    ],
)
def test_demonyms(language, text, words, place):
    (mention,) = find(text, language).mentions
    assert (mention.text, mention.is_demonym) == (words, True)
    assert label(mention.place).startswith(place)


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", "The shop on Lincoln Street closed.", "Lincoln Street"),
        ("en", "They paddled down the Zorbly River today.", "Zorbly River"),
        ("en", "She grew up in the village of Zorbly.", "Zorbly"),
        ("en", "He was born in Braga Falls, Ohio.", "Braga Falls"),
        ("en", "He was born in Zweisimmen, Ohio.", "Zweisimmen"),
        ("pt", "A loja fica na Rua 31 de Janeiro.", "Rua 31 de Janeiro"),
        ("de", "Sie wohnt in der Mainzer Straße.", "Mainzer Straße"),
    ],
)
def test_a_place_that_the_gazetteer_lacks_has_no_link(language, text, words):
    assert found(text, language)[words] is None


@pytest.mark.parametrize(
    ("hints", "place"),
    [
        ({"url": "https://diario.example.ar/"}, "Argentina"),
        ({"url": "https://diario.example.es/"}, "Spain"),
        ({"declared_places": ("37.88;-4.77",)}, "Spain"),
        ({"declared_places": ("MX-VER",)}, "Mexico"),
        ({"declared_places": ("Xalapa, Veracruz, MX",)}, "Mexico"),
    ],
)
def test_a_pages_hints_choose_between_namesakes(hints, place):
    assert found("La feria se celebra en Córdoba.", "es", **hints)["Córdoba"].endswith(place)


def test_a_name_has_one_sense_unless_its_clues_differ():
    one = find("Paris, Texas, is small. People like Paris.", "en").mentions
    assert one[0].place == one[-1].place
    two = find("From Paris, Texas, to Paris, France.", "en").mentions
    assert [label(m.place).split(", ")[-1] for m in two if m.text == "Paris"] == ["United States", "France"]


def test_evidence_raises_confidence():
    bare, qualified = (find(text, "en").mentions[0] for text in ("It is in Portland.", "It is in Portland, Oregon."))
    assert bare.confidence < qualified.confidence <= 1


def test_findings_give_reasons_rivals_and_rejections():
    findings = find("Michael Jordan visited Porto, Portugal.", "en")
    assert ("Jordan", "part of a person's name") in [(r.text, r.reason) for r in findings.rejections]
    assert "followed by a place that holds it" in findings.mentions[0].reasons
    assert findings.mentions[0].rivals


def test_offsets_count_code_points_in_any_normal_form():
    text = unicodedata.normalize("NFD", "😀 Vive em São Paulo.")
    (mention,) = find(text, "pt").mentions
    assert unicodedata.normalize("NFC", text[mention.start : mention.end]) == "São Paulo"


PIECES = "Paris|Texas|TX|in|of|no|ES|Rua|25|de|River|U.S.|Berliner|"
PIECES += "Mr.|city|and|other|cities|Ost|ß|İ|😀|(AP)|lisboa|Isle of|Zorbly"
GAPS = ["", " ", " ", " ", ", ", ". ", "\n", "-", " -- ", "\xad", "@"]


@given(
    st.lists(st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from(GAPS)), max_size=25),
    st.sampled_from(["en", "pt", "es", "de", "fi"]),
)
def test_mentions_are_ordered_stretches_of_any_text(parts, language):
    text = "".join(word + gap for word, gap in parts)
    end = 0
    for mention in find(text, language).mentions:
        assert end <= mention.start < mention.end
        assert text[mention.start : mention.end] == mention.text
        assert 0 < mention.confidence <= 1
        end = mention.end


@pytest.mark.parametrize("language", ["en", "pt", "es", "de"])
def test_every_place_in_the_rules_is_in_the_gazetteer(language):
    rules = rules_for(language)
    names = Names(rules, None)
    assert all(names.referred(reference).iri for reference in {r for _, r in (*rules.names, *rules.demonyms)})


@pytest.mark.parametrize("kind", ["Region", "Country"])
def test_an_added_area_with_no_code_qualifies_its_town(kind):
    entries = {
        "quelm ": Entry("urn:x:quelm", "Settlement", (1, 1), 5000, "", "", "urn:x:zorbia"),
        "zorbia ": Entry("urn:x:zorbia", kind, (1, 1), 5000, "", "", ""),
    }
    user = UserPlaces(marisa_trie.BytesTrie((key, json.dumps(entry).encode()) for key, entry in entries.items()))
    assert [m.place for m in find("Quelm, Zorbia", "en", Hints(), user).mentions] == ["urn:x:quelm", "urn:x:zorbia"]


def test_a_country_after_a_comma_does_not_turn_a_world_region_into_a_quarter():
    assert found("Oil is scarce in the Middle East, US officials say.")["Middle East"] == "Middle East"
