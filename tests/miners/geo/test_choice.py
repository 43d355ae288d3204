"""From mentions to a scope, on a small ontology and with no store."""

import random
from dataclasses import replace

import pytest

import kb
from ingest.markup import Markup
from miners.geo import Evidence, Geo, countries, levels, references
from miners.geo.choice import Basis, by_links, runners_up
from miners.geo.clues import find_clues
from miners.geo.countries import Pointers
from miners.geo.facts import Mention, PageFacts
from miners.geo.fitting import Example, fit
from miners.geo.genre import FILES, genre
from miners.geo.graph import Node, country_with_code, lineage
from miners.geo.model import fitted

COUNTRIES = ("Portugal", "Spain", "France", "Italy", "Greece", "Poland", "Norway", "Sweden")
AUSTRIA = country_with_code("AT")
PLACES = {
    "Europe": Node("Continent", None),
    **{name: Node("Country", "Europe") for name in (*COUNTRIES, AUSTRIA)},
    **{name: Node("Region", "Portugal") for name in ("North", "Centre", "South")},
    **{name: Node("Settlement", "North") for name in ("Porto", "Braga", "Chaves", "Viana", "Maia")},
    "Coimbra": Node("Settlement", "Centre"),
    "Faro": Node("Settlement", "South"),
}
NEWS = "The government said on Monday that police and residents agree. "
HOW_TO = "You can install the software if you click the button, and I use it daily. "


def page(names, before=NEWS, sure=0.95, gap=5, **more):
    text, mentions = before, []
    for name in names:
        text += " " * gap
        mentions.append(Mention(len(text), len(text) + len(name), name, sure))
        text += name
    return PageFacts(text, mentions=tuple(mentions), **{"language": "en"} | more)


def evidence(page, places=PLACES):
    return Evidence(page, Pointers.of(page), places=places)


def choice(page, method="descent", places=PLACES):
    return Geo({"method": method}).choose(evidence(page, places))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Porto"], "Porto"),
        (["Porto", "Portugal", "Porto"], "Porto"),
        (["North", "Porto", "Braga", "Chaves", "Viana", "Maia"], "North"),
        (["Portugal", "Porto", "Coimbra", "Faro", "Portugal"], "Portugal"),
        (["Europe", *COUNTRIES], "Europe"),
        ([], None),
    ],
)
def test_the_scope_has_the_level_at_which_the_references_agree(names, expected):
    assert choice(page(names)).scope == expected


def test_of_two_equal_countries_the_first_named_wins_and_the_other_is_a_runner_up():
    chosen = choice(page(["Spain"] * 5 + ["France"] * 5, gap=40))
    assert (chosen.scope, runners_up(chosen)) == ("Spain", ["France"])
    assert chosen.confidence < choice(page(["Spain"] * 5, gap=40)).confidence < 1


@pytest.mark.parametrize("is_plain_text", [False, True])
def test_one_mention_places_a_report_and_not_a_how_to(is_plain_text):
    assert choice(page(["Porto"], NEWS, is_plain_text=is_plain_text)).scope == "Porto"
    assert choice(page(["Porto"], HOW_TO, is_plain_text=is_plain_text)).scope is None


def test_public_affairs_on_a_country_s_domain_are_that_country_s():
    report = page([], "Die Regierung sagte am Montag, das Parlament berate das Gesetz.", language="de")
    assert choice(report).scope is None
    chosen = choice(replace(report, url="https://zeitung.at/1"))
    assert (chosen.scope, chosen.basis) == (AUSTRIA, Basis.CLUES)
    recipe = page([], "Ich rühre Butter, Zucker und Mehl zu einem Teig.", language="de", url="https://kuchen.at/1")
    assert choice(recipe).scope is None


def test_the_plain_rules_never_generalise():
    assert choice(page(["Porto", "Braga", "Chaves", "Braga"]), "frequent").scope == "Braga"
    assert choice(page(["Porto"] * 5 + ["Faro"]), "top").scope == "Porto"


def test_the_headline_outweighs_the_text_and_a_menu_weighs_nothing():
    marked = page(["Porto", "Braga", "Spain"], "", markup=Markup(title=((0, 10),), main=((20, 40),)))
    weights = {mention.place: weight for mention, _, weight in references.weigh(marked, fitted())}
    assert weights.keys() == {"Porto", "Spain"}
    assert weights["Porto"] > weights["Spain"]


def test_the_name_of_the_site_is_not_the_headline():
    text = "The council approves its budget - Porto Daily"
    assert text[slice(*PageFacts(text, Markup(title=((0, len(text)),))).headline)] == "The council approves its budget"


def test_links_give_a_scope_where_most_of_them_agree():
    one, three = (by_links({"Porto": weight}, PLACES, fitted()) for weight in (0.9, 2.7))
    assert (one.scope, one.confidence, three.confidence) == ("Porto", 0.47, 0.73)
    assert by_links({"Porto": 0.9, "Spain": 0.9}, PLACES, fitted()).scope is None


def test_clues_are_whole_words_of_the_page_s_language():
    text = "Die GmbH zahlt in Yen, sagt die AGENTUR."
    assert [text[m.start : m.end] for m in find_clues(PageFacts(text, language="de"))] == ["GmbH", "Yen"]
    assert [text[m.start : m.end] for m in find_clues(PageFacts(text, language="fi"))] == ["GmbH"]


@pytest.mark.parametrize("language", [*FILES, "fi", "xx", ""])
def test_every_feature_of_a_genre_is_one_that_the_model_knows(language):
    text = FILES[language].read_text(encoding="utf-8") if language in FILES else "Sana"
    found = genre(PageFacts(text, language=language))
    assert found.keys() <= fitted().country.keys()
    assert ("civic" in found) == (language in FILES) != ("no_word_lists" in found)


def test_the_shipped_model_was_fitted_to_today_s_features():
    model = fitted()
    for coefficients, module in ((model.mention, references), (model.country, countries), (model.level, levels)):
        assert coefficients.keys() == module.FEATURES.keys()


def test_fitting_learns_what_tells_the_labels_apart():
    def example(n):
        is_news = n % 3 > 0
        found = evidence(page(["Porto", "Portugal"], NEWS if is_news else HOW_TO, is_plain_text=n % 2 == 0))
        return Example(found, n % 5, 1, lambda place: bool(place) == is_news, lambda _: ["Porto"])

    examples = list(map(example, range(30)))
    model, choices = fit(examples)
    assert model.country["civic"] > 0 > model.country["practical"]
    assert [choices[one].scope for one in examples] == [None, "Porto", "Porto"] * 10


def test_places_that_are_each_other_s_parts_end_the_descent():
    places = {"A": Node("Settlement", "B"), "B": Node("Settlement", "A")}
    assert choice(page(["A"] * 5), places=places).scope in places


@pytest.mark.parametrize("seed", range(20))
def test_a_scope_holds_a_place_that_the_page_names(seed):
    names = random.Random(seed).choices(sorted(PLACES), k=seed + 1)
    chosen = choice(page(names))
    assert sum(chosen.ranking.ranks.values()) == pytest.approx(1)
    if chosen.scope:
        assert any(chosen.scope in lineage(name, PLACES) for name in names)
        assert 0 < chosen.confidence < 1


@pytest.mark.parametrize(("settings", "message"), [({"method": "best"}, "descent, top"), ({"hops": 9}, "from 0 to 3")])
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(kb.Error, match=message):
        Geo(settings)
