import pytest

import kb
from ingest.markup import Markup
from miners.language import Language
from miners.language.fragments import LONGEST_TEXT

ENGLISH = "The harvest began early this year, and the growers expect one of the best wines of the decade."
ARTICLE = [
    ENGLISH,
    "Hundreds of workers climbed the terraces before sunrise, carrying baskets and sharp knives.",
    "Nobody could remember such a dry summer, although the nights had stayed unusually cool.",
    "Buyers from abroad have already asked whether prices will rise again during the winter.",
]
GERMAN = "Die Ernte hat in diesem Jahr früh begonnen, und die Winzer erwarten einen sehr guten Wein."
PORTUGUESE = "A equipa está a preparar o registo dos utilizadores, que vai começar de facto na próxima semana."


def mine(text, settings=None, **more):
    """The document's language, and the text and language of each fragment."""
    rows = list(Language(settings).mine(kb.IRI("https://example.org/"), [{"text": text, **more}]))
    return rows[0]["language"] if rows else None, [(text[row["start"] : row["end"]], row["tag"]) for row in rows[1:]]


@pytest.mark.parametrize("method", ["combined", "lin"])
@pytest.mark.parametrize("gap", ["\n", " ", "\r\n\r\n"])
def test_fragments_of_a_mixed_text_get_their_own_tags(method, gap):
    english = gap.join(ARTICLE)
    assert mine(gap.join([english, GERMAN, PORTUGUESE]), {"method": method}) == (
        "en",
        [(english, "en"), (GERMAN, "de"), (PORTUGUESE, "pt-PT")],
    )


def test_foreign_names_make_no_fragment():
    names = "Rezension: The Oxford Handbook of Criminal Law and The Theory of Punishment"
    assert mine("\n".join([GERMAN, names, GERMAN])) == ("de", [])


def test_a_headline_is_not_taken_for_a_rare_neighbour_of_its_language():
    spanish = "La cosecha ha empezado pronto este año, y los productores esperan uno de los mejores vinos."
    headline = "La representación de las defensas abre una brecha en la instrucción de la causa"
    assert mine("\n".join([spanish, headline, spanish])) == ("es", [])


def test_a_repeated_line_counts_once():
    assert mine("\n".join([GERMAN, *["Read more about this"] * 20]))[0] == "de"


def test_fragments_are_all_found_and_can_be_turned_off():
    text = "\n".join([*ARTICLE, GERMAN, ""]) * 60
    assert len(mine(text)[1]) == 120
    assert mine(text, {"fragments": False}) == ("en", [])


@pytest.mark.parametrize("method", ["combined", "lin"])
def test_a_declared_language_is_only_a_hint(method):
    settings = {"method": method}
    assert mine(ENGLISH, settings, declared="Português")[0] == "en"
    assert mine("Página de entrada", settings, declared="Português")[0] == "pt"
    assert mine("Página de entrada", settings, declared="spa")[0] == "es"
    assert mine("Página de entrada", settings, declared="pt_BR")[0] == "pt-BR"
    assert mine("OK", settings, declared="en")[0] is None


def test_the_main_content_decides():
    main = f"{GERMAN}\n{GERMAN}"
    assert mine("\n".join([main, *[ENGLISH] * 6]), markup=Markup(main=((0, len(main)),)).encode())[0] == "de"


def test_a_text_past_the_limit_is_marked(base, add):
    add({"url": "https://example.org/long", "text": ENGLISH + "\n" + " " * LONGEST_TEXT + GERMAN})
    base.mine("language", workers=1)
    assert list(base.query("SELECT ?cut { ?doc kb:fragmentsTruncated ?cut }")) == [{"cut": True}]


def test_an_unknown_method_is_refused():
    with pytest.raises(kb.Error, match="choose combined or lin"):
        Language({"method": "magic"})


def test_the_store_has_one_language_for_a_mixed_page(base, add):
    add(
        {"url": "https://example.org/mixed", "html": "<p>".join(["<html lang=fr>", *ARTICLE, GERMAN])},
        {"url": "https://example.org/empty", "text": "42"},
    )
    base.mine("language", workers=1)
    assert list(base.query("languages")) == [{"language": "en", "documents": 1, "mixed": 1}]
    rows = base.query("""
        SELECT ?words { ?doc kb:text ?text ;
                             kb:fragment [ kb:fragmentLanguage "de" ; nif:beginIndex ?a ; nif:endIndex ?b ]
                        BIND(SUBSTR(?text, ?a + 1, ?b - ?a) AS ?words) }""")
    assert list(rows) == [{"words": GERMAN}]
