"""Names in any script: inflected, with attached words, and in text with no spaces."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from miners.places import forms
from miners.places.hints import domain_country
from miners.places.matching import match_names
from miners.places.names import Names
from miners.places.rules import rules_for
from miners.places.text import Text
from ontology.gazetteer import shipped

LANGUAGES = sorted(path.stem for path in Path(forms.__file__).parent.glob("*.toml"))


@cache
def names(language):
    return Names(rules_for(language), None)


def matches(language, text):
    return list(match_names(Text(text, {}), names(language)))


def likeliest(name):
    return shipped().place(shipped().row(name.senses[0].entry.iri)).name


def matched(language, text):
    return {text[match.start : match.end]: likeliest(match.name) for match in matches(language, text)}


@pytest.mark.parametrize(
    ("language", "text", "words", "place"),
    [
        ("pl", "Mieszka w Poznaniu.", "Poznaniu", "Poznań"),
        ("pl", "Był w Nowym Jorku.", "Nowym Jorku", "New York City"),
        ("cs", "Žije v Praze.", "Praze", "Prague"),
        ("cs", "Ve Spojených státech prší.", "Spojených státech", "United States"),
        ("fi", "Hän asuu Helsingissä.", "Helsingissä", "Helsinki"),
        ("fi", "Hän asuu Tampereella.", "Tampereella", "Tampere"),
        ("hu", "Ma Debrecenben esik.", "Debrecenben", "Debrecen"),
        ("ru", "Он живёт в Нижнем Новгороде.", "Нижнем Новгороде", "Nizhniy Novgorod"),
        ("uk", "Він живе у Львові.", "Львові", "Lviv"),
        ("el", "Το λιμάνι της Θεσσαλονίκης.", "Θεσσαλονίκης", "Thessaloníki"),
        ("sr", "Živi u Beogradu.", "Beogradu", "Belgrade"),
        ("tr", "Dün Londra'da kaldı.", "Londra", "London"),
        ("ar", "وصل إلى المطار بالقاهرة", "بالقاهرة", "Cairo"),
        ("ar", "زيارة للجزائر", "للجزائر", "Algeria"),
        ("fa", "او در اصفهان است", "اصفهان", "Isfahan"),
        ("he", "הוא גר בחיפה", "בחיפה", "Haifa"),
        ("hi", "वह जयपुर में रहता है", "जयपुर", "Jaipur"),
        ("hi", "वह फिलाडेल्फीया में है", "फिलाडेल्फीया", "Philadelphia"),
        ("ko", "그는 부산에서 산다", "부산에서", "Busan"),
        ("ja", "昨日札幌で雪が降った", "札幌", "Sapporo"),
        ("ja", "彼はロンドンに住む", "ロンドン", "London"),
        ("zh", "他住在深圳很多年", "深圳", "Shenzhen"),
        ("zh", "他住在廣州很多年", "廣州", "Guangzhou"),
        ("th", "เขาอยู่ที่เชียงใหม่มานาน", "เชียงใหม่", "Chiang Mai"),
    ],
)
def test_a_name_is_matched_in_any_form(language, text, words, place):
    assert matched(language, text)[words] == place
    assert likeliest(names(language).look_up(words)) == place


@pytest.mark.parametrize(
    ("language", "word", "place"),
    [
        ("fr", "kényanes", "Kenya"),
        ("fr", "sud-africaine", "South Africa"),
        ("it", "tedeschi", "Germany"),
        ("pl", "niemieckiego", "Germany"),
        ("pl", "krakowskich", "Kraków"),
        ("ru", "французской", "France"),
        ("fi", "norjalaisten", "Norway"),
        ("ar", "الألمانية", "Germany"),
    ],
)
def test_an_adjective_is_a_demonym(language, word, place):
    (match,) = matches(language, word)
    assert (match.name.is_demonym, likeliest(match.name), match.end) == (True, place, len(word))


def test_a_longer_name_hides_the_one_within_it():
    assert matched("ja", "東京都の人口") == {"東京都": "Tokyo"}
    assert matched("ja", "インドアスポーツ") == {}


def test_a_common_word_lowers_the_prior_of_its_namesake():
    assert names("pl").look_up("Tak").senses[0].weight < names("pl").place_name("tak ").senses[0].weight / 100


def test_a_quarter_is_no_far_town_of_its_name():
    assert matched("pt", "Chove no bairro de Tapejara, em Manaus.") == {"Manaus": "Manaus"}
    assert "Tapejara" in matched("pt", "Chove em Tapejara e em Manaus.")
    assert "Lisboa" in matched("pt", "É um bairro de Lisboa, longe do Porto.")


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_listed_name_refers_to_a_place(language):
    own = forms.forms_for(language)
    assert all(names("en").referred(place) for _, place in (*own.names, *own.demonyms))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["ja", "ar", "pl", "ko", "th"]),
    st.text("京都ロンド・の بالقاهرةـً서울에Łodziเชี\u200c\u0301.-\n", max_size=30),
)
def test_matches_are_in_order_and_within_the_text(language, text):
    offsets = [0, *(at for match in matches(language, text) for at in (match.start, match.end)), len(text)]
    assert offsets == sorted(offsets)
    names(language).look_up(text)


@pytest.mark.parametrize(
    ("host", "country"), [("a.co.uk", "GB"), ("a.pt.", "PT"), ("a.gov", "US"), ("a.io", None), ("a.eu", None)]
)
def test_a_domain_gives_its_country(host, country):
    assert domain_country(f"https://{host}/") == country


def test_a_span_may_hold_an_ending_after_an_apostrophe():
    assert likeliest(names("tr").look_up("ABD'nin")) == "United States"
