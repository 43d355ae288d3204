import gzip
import json
import re
import unicodedata

import pytest
from babel.core import get_global
from hypothesis import given
from hypothesis import strategies as st

import kb
from ingest.markup import Markup
from miners.language import langid, profiles, scripts
from miners.language.declared import tag_of
from miners.language.methods import METHODS, identify
from miners.language.sample import passages

SENTENCES = {
    "en": "The harvest began early this year.",
    "es": "La cosecha empezó temprano este año.",
    "de": "Die Ernte hat in diesem Jahr früh begonnen.",
    "fr": "Les vendanges ont commencé tôt cette année.",
    "cy": "Dechreuodd y cynhaeaf yn gynnar eleni.",
    "ru": "В этом году урожай начали собирать рано.",
    "hi": "इस साल फसल की कटाई जल्दी शुरू हुई।",
    "ja": "今年は収穫が早く始まりました。",
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tag", SENTENCES)
def test_each_method_knows_a_sentence(method, tag):
    assert identify([(SENTENCES[tag], 1)], METHODS[method]) == tag


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("I live in Porto.", "en"),
        ("She flew from Lisbon to Berlin.", "en"),
        ("Hotels in Berlin", "en"),
        ("Restaurants in Rome", "en"),
        ("Wetter in Hamburg", "de"),
        ("Huizen in Utrecht", "nl"),
        ("Ich wohne in Berlin.", "de"),
        ("Vivo en Madrid.", "es"),
        ("Ela mora em Lisboa.", "pt"),
    ],
)
def test_a_short_sentence_with_names_has_a_language(text, tag):
    assert kb.guess_language(text).split("-")[0] == tag


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("ᱥᱟᱱᱛᱟᱲᱤ ᱯᱟᱹᱨᱥᱤ", "sat"),
        ("ⵜⴰⵎⴰⵣⵉⵖⵜ ⵜⴰⵏⴰⵡⴰⵢⵜ", "zgh"),
        ("ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺᚾᛁᛃ", None),
        ("Kei te haere ngā tamariki ki te kura i tēnei ata.", "mi"),
        ("די קינדער זענען געגאַנגען אין שול, און די מאַמע איז געבליבן אין דער היים. " * 8, "yi"),
    ],
)
def test_languages_that_py3langid_does_not_know(text, tag):
    assert kb.guess_language(text) == tag


def test_every_tag_is_a_language_subtag_in_its_preferred_form():
    aliases = get_global("language_aliases")
    for tag in {*langid.languages(), *profiles.load().languages, *scripts.languages().values()}:
        assert re.fullmatch("[a-z]{2,3}", tag)
        assert len(tag) == 2 or len(aliases.get(tag, tag)) > 2 or tag == "fuv", tag  # CLDR prefers its macrolanguage


@pytest.mark.parametrize("text", ["", " \n", "OK", "Home", "12 345 678,90 € (2024)", "https://example.org/some/page"])
def test_too_little_text_has_no_language(text):
    assert kb.guess_language(text) is None


def test_capitals_decomposed_accents_and_control_characters_change_nothing():
    text = SENTENCES["es"]
    for variant in (text.upper(), unicodedata.normalize("NFD", text), f"\x00{text}\x85\ud800\uffff"):
        assert kb.guess_language(variant) == "es"


@given(st.text(st.characters(), max_size=200))
def test_any_text_gives_a_tag_or_none(text):
    tag = kb.guess_language(text)
    assert tag is None or 2 <= len(tag.split("-")[0]) <= 3


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("A equipa está a preparar o registo dos utilizadores no telemóvel.", "pt-PT"),
        ("A equipe está preparando o registro dos usuários no celular.", "pt-BR"),
        ("Não sei onde fica a casa.", "pt"),
    ],
)
def test_portuguese_has_a_variety_where_it_shows(text, tag):
    assert kb.guess_language(text) == tag


@pytest.mark.parametrize(
    ("declaration", "tag"),
    [
        *[(spelling, "pt") for spelling in ("Português", "portugues", "pt", "por", "PORTUGUESE", "pt, en", "pt-AO")],
        *[(spelling, "pt-BR") for spelling in ("pt_BR", "pt-br", "Português (Brasil)", "Brazilian Portuguese")],
        *[(spelling, "de") for spelling in ("de-AT", "ger", "deu", "Deutsch")],
        ("PT-pt", "pt-PT"),
        ("no", "nb"),
        ("iw", "he"),
        ("Русский", "ru"),
        *[(spelling, None) for spelling in ("", "x-default", "xx-BR", "{{ lang }}")],
    ],
)
def test_spellings_of_a_declared_language(declaration, tag):
    assert tag_of(declaration) == tag


def test_there_are_profiles_for_fifty_languages():
    assert len(profiles.load().languages) >= 50


@pytest.mark.parametrize("method", METHODS)
def test_a_title_outweighs_plain_text(method):
    spanish = "Cientos de trabajadores subieron a las viñas antes del amanecer, llevando cestas y cuchillos afilados."
    french = "Des centaines d'ouvriers sont montés aux vignes avant l'aube, avec leurs paniers et leurs couteaux."
    text = f"{SENTENCES['es']} {spanish}\n{SENTENCES['fr']} {french}"
    first, second = (0, text.index("\n")), (text.index("\n") + 1, len(text))
    assert identify(passages(text, Markup(title=(first,))), METHODS[method]) == "es"
    assert identify(passages(text, Markup(title=(second,))), METHODS[method]) == "fr"


def test_accuracy_on_news_sentences(shared):
    with gzip.open(shared / "text" / "lid_news_dev.jsonl.gz") as lines:
        records = [json.loads(line) for line in lines][1::4]
    right = sum((kb.guess_language(r["text"]) or "").split("-")[0] == r["lang"] for r in records)
    assert right / len(records) >= 0.99
