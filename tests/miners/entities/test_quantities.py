from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miners.entities.language_rules import LANGUAGES
from miners.entities.quantities import find_quantities
from miners.entities.values import parse_number

WEDNESDAY = date(2024, 1, 10)


def found(text, language, issued=None, limit=100):
    """Each entity's words, followed by its values."""
    return [
        (text[e.start : e.end], *(getattr(value, "value", value) for value in e.details.values() if value is not None))
        for e in find_quantities(text, language, issued, limit)
    ]


def marked(example):
    """An example without its brackets, and the words between them."""
    return example.replace("[", "").replace("]", ""), example[example.index("[") + 1 : example.index("]")]


@pytest.mark.parametrize(
    ("language", "example", "values"),
    [
        ("en", "on [September 14, 2026].", ["2026-09-14"]),
        ("en", "on [Monday, 14th Sept. 2026 at 3:30 p.m.] sharp", ["2026-09-14T15:30:00"]),
        ("en", "on [03/04/2021]", ["2021-03-04"]),
        ("en", "on [25/04/1974]", ["1974-04-25"]),
        ("en", "[2026-09-14T08:00:00+01:00]", ["2026-09-14T08:00:00+01:00"]),
        ("en", "at [12 am]", ["00:00:00"]),
        ("en", "in [May 2020]", ["2020-05"]),
        ("en", "on [February 29]", ["--02-29"]),
        ("en", "in the [1980s]", ["1980", "1989"]),
        ("en", "the [19th century]", ["1801", "1900"]),
        ("en", "the war of [1914–18]", ["1914", "1918"]),
        ("en", "founded in [1143]", ["1143"]),
        ("en", "the [1999-00] season", ["1999", "2000"]),
        ("en", "[2020-03-01T24:00]", ["2020-03-02T00:00:00"]),
        ("en", "at [Christmas 2015]", ["2015-12-25"]),
        ("en", "in [1200 BC]", ["-1199"]),
        ("en", "the [5th century BC]", ["-0499", "-0400"]),
        ("pt", "no [século V a.C.]", ["-0499", "-0400"]),
        ("de", "um [1200-1100 v. Chr.]", ["-1199", "-1099"]),
        ("pt", "em [25 de Abril de 1974],", ["1974-04-25"]),
        ("pt", "a [03/04/2021]", ["2021-04-03"]),
        ("pt", "às [9h30]", ["09:30:00"]),
        ("pt", "às [5 da tarde]", ["17:00:00"]),
        ("pt", "no [século XIX]", ["1801", "1900"]),
        ("es", "el [1 de mayo de 2019]", ["2019-05-01"]),
        ("es", "en los [años 80]", ["1980", "1989"]),
        ("de", "am [3. Oktober 1990]", ["1990-10-03"]),
        ("de", "am [3.10.1990 um 18.30 Uhr]", ["1990-10-03T18:30:00"]),
        ("de", "am [9.\xa0MÄRZ 2001]", ["2001-03-09"]),
        ("de", "im [18. Jahrhundert]", ["1701", "1800"]),
    ],
)
def test_times(language, example, values):
    text, words = marked(example)
    assert found(text, language) == [(words, *values)]


@pytest.mark.parametrize(
    ("language", "example", "value"),
    [
        ("en", "[yesterday at 5 pm]", "2024-01-09T17:00:00"),
        ("en", "said on [Monday]", "2024-01-08"),
        ("en", "[next Monday]", "2024-01-15"),
        ("en", "[this Friday]", "2024-01-12"),
        ("pt", "[nesta terça-feira]", "2024-01-09"),
        ("en", "[last Wednesday]", "2024-01-03"),
        ("en", "[last month]", "2023-12"),
        ("en", "[next December]", "2024-12"),
        ("en", "[3 years ago]", "2021"),
        ("en", "on [December 28]", "2023-12-28"),
        ("pt", "no [ano passado]", "2023"),
        ("pt", "[há duas semanas]", "2023-12-27"),
        ("es", "[pasado mañana]", "2024-01-12"),
        ("de", "[vorgestern]", "2024-01-08"),
    ],
)
def test_relative_times_count_from_the_date_of_issue(language, example, value):
    text, words = marked(example)
    assert found(text, language, WEDNESDAY) == [(words, value)]


@pytest.mark.parametrize(
    ("language", "example", "values"),
    [
        ("en", "it cost [$1,234.56].", [1234.56, "USD"]),
        ("en", "a [£2.5bn] deal", [2_500_000_000, "GBP"]),
        ("en", "a [$5m] deal", [5_000_000, "USD"]),
        ("en", "a [5m] wall", [5, "m"]),
        ("en", "a debt of [$31 trillion]", [31 * 10**12, "USD"]),
        ("en", "it cost [1999 euros]", [1999, "EUR"]),
        ("en", "fell to [-3.5%]", [-3.5, "%"]),
        ("en", "[twenty-five per cent]", [25, "%"]),
        ("en", "[2 to 3 million] people", [2_000_000, 3_000_000]),
        ("en", "with [1,500] people", [1500]),
        ("en", "The total was [42].", [42]),
        ("en", "[one hundred and fifty million dollars]", [150_000_000, "USD"]),
        ("en", "[three hundred billion dollars]", [300 * 10**9, "USD"]),
        ("en", "[$5 million] and two cars", [5_000_000, "USD"]),
        ("en", "[two hundred] a year", [200]),
        ("en", "[5% to 10%]", [5, 10, "%"]),
        ("en", "[5 mW]", [5, "mW"]),
        ("en", "[100 Mb]", [100, "Mbit"]),
        ("en", "[100 KM]", [100, "km"]),
        ("es", "[$500 pesos]", [500, "{peso}"]),
        ("es", "[$500 pesos mexicanos]", [500, "MXN"]),
        ("pt", "[dois mil e quinhentos euros]", [2500, "EUR"]),
        ("pt", "custou [1.234,56 €]", [1234.56, "EUR"]),
        ("pt", "mede [1,500 km]", [1.5, "km"]),
        ("pt", "[R$ 2 milhões e 300 mil]", [2_300_000, "BRL"]),
        ("pt", "[3 mil milhões de euros]", [3 * 10**9, "EUR"]),
        ("pt", "[entre 13 e 15 anos]", [13, 15, "a"]),
        ("pt", "tem [10\xa0000] habitantes", [10_000]),
        ("es", "[2 billones de dólares]", [2 * 10**12, "USD"]),
        ("es", "el [3.5 por ciento]", [3.5, "%"]),
        ("de", "[1,2 Mrd. Euro]", [1_200_000_000, "EUR"]),
        ("de", "nur [20,- €]", [20, "EUR"]),
        ("de", "[CHF 1'250.50]", [1250.5, "CHF"]),
    ],
)
def test_values(language, example, values):
    text, words = marked(example)
    assert found(text, language) == [(words, *values)]


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        ("en", "from $5 million to $3 million", [("$5 million", 5e6, "USD"), ("$3 million", 3e6, "USD")]),
        ("en", "from 40% to 25%", [("40%", 40, "%"), ("25%", 25, "%")]),
        ("en", "from 40 to 25 percent", [("40", 40, "%"), ("25 percent", 25, "%")]),
        ("en", "sales of $1.2 billion to 500 customers", [("$1.2 billion", 1.2e9, "USD"), ("500", 500)]),
        ("en", "€5 to $10", [("€5", 5, "EUR"), ("$10", 10, "USD")]),
        ("en", "up 5% to $3 million", [("5%", 5, "%"), ("$3 million", 3e6, "USD")]),
        ("en", "$5m and 3 million", [("$5m", 5e6, "USD"), ("3 million", 3e6)]),
        ("pt", "2 milhões e 3 milhões", [("2 milhões", 2e6), ("3 milhões", 3e6)]),
    ],
)
def test_numbers_that_are_neither_a_range_nor_a_sum(language, text, values):
    assert found(text, language) == values


@pytest.mark.parametrize(
    "text",
    ["You may march.", "It rained yesterday.", "see page 12 of it", "call 555 123 4567", "at 10.0.0.1", "won 3-1 then"],
)
def test_what_is_neither_time_nor_value(text):
    assert found(text, "en") == []


def test_a_capital_g_is_no_gram():
    assert found("a 5G network", "en") == []


def test_a_day_that_does_not_exist_is_no_date():
    assert found("31/04/2021", "pt") == []


def test_money_outlasts_other_numbers_at_the_limit():
    assert found("we saw 5 cats, 6 dogs, 7 hens and paid $8", "en", limit=2) == [("$8", 8, "USD"), ("5", 5)]


@given(st.decimals(0, 10**12, places=2))
def test_numbers_read_back_in_either_convention(number):
    english = f"{number:,}"
    assert parse_number(english, ".") == parse_number(english.translate(str.maketrans(".,", ",.")), ",") == number


def test_the_language_settles_only_an_ambiguous_mark():
    assert [parse_number(digits, ",") for digits in ("1.500", "0.500", "1.5")] == [1500, Decimal("0.5"), Decimal("1.5")]


WORDS = "0 1 9 12 31 000 1999 . , - / : $ % m h İ ² ٣ º may de mil e vor jahren ago years next"
PIECES = [*WORDS.split(), " ", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(sorted(LANGUAGES)), st.dates())
def test_quantities_never_overlap(pieces, language, issued):
    spans = sorted((entity.start, entity.end) for entity in find_quantities("".join(pieces), language, issued, 100))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("language", "example", "values"),
    [
        ("fr", "le [lundi 1er août 2022 à 20h30].", ["2022-08-01T20:30:00"]),
        ("fr", "[dimanche à 11 h 15]", ["2024-01-07T11:15:00"]),
        ("fr", "le [03/04/2021]", ["2021-04-03"]),
        ("fr", "le [premier mai 2020]", ["2020-05-01"]),
        ("fr", "pour [un million et demi d'euros]", [1_500_000, "EUR"]),
        ("it", "il [primo maggio 2020]", ["2020-05-01"]),
        ("it", "per [euro 1.000,00]", [1000, "EUR"]),
        ("it", "per [2 milioni e mezzo di euro]", [2_500_000, "EUR"]),
        ("nl", "voor [twee en een half miljoen euro]", [2_500_000, "EUR"]),
        ("fr", "en [mars 2020]", ["2020-03"]),
        ("fr", "en [mai dernier]", ["2023-05"]),
        ("fr", "à [8 heures du soir]", ["20:00:00"]),
        ("fr", "au [XIXe siècle]", ["1801", "1900"]),
        ("fr", "les [années quatre-vingt-dix]", ["1990", "1999"]),
        ("fr", "en [52 av. J.-C.]", ["-0051"]),
        ("fr", "dès [aujourd’hui]", ["2024-01-10"]),
        ("fr", "l'[année dernière]", ["2023"]),
        ("fr", "[il y a deux ans]", ["2022"]),
        ("fr", "pour [2,5 milliards d’euros]", [2_500_000_000, "EUR"]),
        ("fr", "pour [1\u202f234,50\xa0€]", [1234.5, "EUR"]),
        ("fr", "pour [15 M€]", [15_000_000, "EUR"]),
        ("fr", "pour [deux cent quatre-vingt-dix-sept mille dollars]", [297_000, "USD"]),
        ("fr", "de [dix pour cent]", [10, "%"]),
        ("fr", "[entre 3 et 5 %]", [3, 5, "%"]),
        ("fr", "à [2 heures] de route", [2, "h"]),
        ("it", "l'[8 marzo 2021 alle ore 18.30]", ["2021-03-08T18:30:00"]),
        ("it", "il [1° maggio]", ["2024-05-01"]),
        ("it", "alle [21.15]", ["21:15:00"]),
        ("it", "nel [XV secolo]", ["1401", "1500"]),
        ("it", "negli [anni '80]", ["1980", "1989"]),
        ("it", "nel [1348]", ["1348"]),
        ("it", "[quest'anno]", ["2024"]),
        ("it", "[tre giorni fa]", ["2024-01-07"]),
        ("it", "[lunedì scorso]", ["2024-01-08"]),
        ("it", "per [1,2 miliardi di euro]", [1_200_000_000, "EUR"]),
        ("it", "per [50mila euro]", [50_000, "EUR"]),
        ("it", "per [trecentomila dollari]", [300_000, "USD"]),
        ("it", "il [4,5 per cento]", [4.5, "%"]),
        ("nl", "op [vrijdag 5 mei 2023 om 14.30 uur]", ["2023-05-05T14:30:00"]),
        ("nl", "op [05-12-2019]", ["2019-12-05"]),
        ("nl", "om [20u30]", ["20:30:00"]),
        ("nl", "in de [17e eeuw]", ["1601", "1700"]),
        ("nl", "de [jaren zestig]", ["1960", "1969"]),
        ("nl", "[vorig jaar]", ["2023"]),
        ("nl", "[twee weken geleden]", ["2023-12-27"]),
        ("nl", "voor [€ 1.250],-", [1250, "EUR"]),
        ("nl", "voor [€ 12.50]", [12.5, "EUR"]),
        ("nl", "voor [anderhalf miljoen euro]", [1_500_000, "EUR"]),
        ("nl", "voor [tweehonderdduizend euro]", [200_000, "EUR"]),
        ("nl", "met [3,5 procent]", [3.5, "%"]),
    ],
)
def test_french_italian_and_dutch(language, example, values):
    text, words = marked(example)
    assert found(text, language, WEDNESDAY) == [(words, *values)]
