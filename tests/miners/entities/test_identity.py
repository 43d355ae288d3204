import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from miners.entities.identity import identify
from miners.entities.identity.labels import organization_name
from miners.names.tags import ORGANIZATION, PERSON, Tag

_MARKED = re.compile(r"\[(.*?)]")


def identities(example, kind, language="en", document="https://example.org/"):
    """The identity of each name in square brackets."""
    text = _MARKED.sub(r"\1", example)
    tags = [
        Tag(match.start() - 2 * number, match.end() - 2 * number - 2, kind, 0.9)
        for number, match in enumerate(_MARKED.finditer(example))
    ]
    return list(identify(document, text, language, tags).values())


def grouping(found):
    """A letter for each name, the same for the same node."""
    nodes = list(dict.fromkeys(identity.iri for identity in found))
    return "".join("abcdefgh"[nodes.index(identity.iri)] for identity in found)


@pytest.mark.parametrize(
    ("language", "example", "groups", "label"),
    [
        ("en", "[Okafor] won. [Maria Okafor], or [M. Okafor], is [Mrs Okafor]. [Maria’s] aim", "aaaaa", "Maria Okafor"),
        ("en", "[Bill Clinton], [Hillary Clinton], [Clinton], [Hillary]", "abcb", "Bill Clinton"),
        ("en", "[Henry James], [James Joyce], [James]", "aba", "Henry James"),
        ("en", "[Barack Hussein Obama], [Barack Obama], [Obama]", "aaa", "Barack Obama"),
        ("en", "[George W. Bush], [George H.W. Bush], [George Bush]", "abc", "George W Bush"),
        ("en", "[Sammy Davis Jr.], [Sammy Davis]", "ab", "Sammy Davis Jr"),
        ("en", "[Jane Smith], [Smith], [John Smithson]", "aab", "Jane Smith"),
        ("es", "[García Márquez], [Gabriel García Márquez], [Garcia Marquez]", "aaa", "Gabriel Garcia Marquez"),
        ("fr", "[Jean-Luc Martin], [Jean Martin], [Jean-Luc], [J.-L. Martin]", "abaa", "Jean Luc Martin"),
        ("es", "[Núñez], [NUNEZ]", "aa", "Núñez"),
        ("nl", "[Vincent van Gogh], [Van Gogh]", "aa", "Vincent van Gogh"),
        ("de", "[Merkels] Rede: [Angela Merkel], [Angela Merkels]", "aaa", "Angela Merkel"),
        ("de", "[Theo Peter], [Jan Peters], [Peters]", "abb", "Theo Peter"),
        ("pl", "[Zemana], [Miloš Zeman], [Miloša Zemana]", "aaa", "Milos Zeman"),
        ("ru", "[Иван Иванов], [Мария Иванова], [Ивановым]", "aba", "Иван Иванов"),
        ("ru", "[Дмитрия Медведева], [Дмитрий Медведев], [Медведеву]", "aaa", "Дмитрий Медведев"),
        ("ru", "[Борис Николаевич], [Борис Николаевич Ельцин], [Борис Николаевич]", "aaa", "Борис Николаевич Ельцин"),
        ("es", "[José María], [José María Ortega], [José María]", "aaa", "Jose Maria Ortega"),
        ("es", "[Pedro Ortega Ruiz], [Pedro Ortega]", "aa", "Pedro Ortega"),
        ("hr", "[Ivan Horvat], [Ivana Horvat], [Ivana Horvata]", "aba", "Ivan Horvat"),
        ("ko", "[김민수], [김], [수]", "aab", "김민수"),
        ("tr", "[Ali Kaya], [Kaya'nın]", "aa", "Ali Kaya"),
        ("ja", "[岸田文雄]と[岸田]", "aa", "岸田文雄"),
        ("ja", "[ドナルド・トランプ]と[トランプ]", "aa", "ドナルド トランプ"),
        ("ru", "[Сергей Шойгу], [Шойгу]", "aa", "Сергей Шойгу"),
        ("hi", "[नरेंद्र मोदी], [मोदी]", "aa", "नरेंद्र मोदी"),
    ],
)
def test_the_forms_of_a_name_in_one_document(language, example, groups, label):
    found = identities(example, PERSON, language)
    assert (grouping(found), found[0].label) == (groups, label)


@pytest.mark.parametrize(
    ("example", "groups", "label"),
    [
        ("[LTA] said. The [Leeds Transit Authority] ([LTA]) met.", "aaa", "Leeds Transit Authority"),
        ("[Leeds Transit Authority (LTA)] and [L.T.A.]", "aa", "Leeds Transit Authority"),
        ("[LTA] (Leeds Transit Authority)", "a", "Leeds Transit Authority"),
        ("[Banco Nacional de Angola] e o [BNA]", "aa", "Banco Nacional de Angola"),
        ("[Empresa de Electricidade da Madeira] ([Eem])", "aa", "Empresa de Electricidade da Madeira"),
        ("[Bayern Munich] ([GER])", "ab", "Bayern Munich"),
        ("[Leeds Arts Council], [Luton Athletic Club], [LAC]", "abc", "Leeds Arts Council"),
        ("[WHO], [OMS], [World Health Organisation]", "aaa", "World Health Organization"),
        ("[Welsh Housing Office] ([WHO]), [WHO]", "aaa", "Welsh Housing Office"),
        ("[British Bowling Club], [BBC]", "ab", "British Bowling Club"),
        ("[Acme Cloud Services] ([Acme])", "ab", "Acme Cloud Services"),
        ("[Leeds Arts Club] ([LAC]), [LAC]. [Luton Air Cargo] ([LAC]), [LAC]", "aaabbb", "Leeds Arts Club"),
        ("[EU:n], [EU], [EU-a]", "aaa", "European Union"),
        ("[Emory University], [EU]", "ab", "Emory University"),
        ("[Google], [Google Cloud]", "ab", "Google"),
    ],
)
def test_an_acronym_and_its_long_form_in_one_document(example, groups, label):
    found = identities(example, ORGANIZATION)
    assert (grouping(found), found[0].label) == (groups, label)


@pytest.mark.parametrize(
    ("kind", "one", "other", "is_same"),
    [
        (PERSON, "[António Guterres]", "[ANTONIO GUTERRES]", True),
        (PERSON, "[Anto\u0301nio\xa0Guterres]", "[Antonio Guterres's]", True),
        (PERSON, "[Jean-Luc Mélenchon]", "[Jean Luc Melenchon]", True),
        (PERSON, "[Lech Wałęsa]", "[Lech Walesa]", True),
        (PERSON, "[J.K. Rowling]", "[J. K. Rowling]", True),
        (PERSON, "[Smith]", "[Smith]", False),
        (PERSON, "[Mr Smith]", "[Mr Smith]", False),
        (PERSON, "[J. Smith]", "[J. Smith]", False),
        (PERSON, "[van der Berg]", "[van der Berg]", False),
        (PERSON, "[Smith]", "[Smith] is [Jane Smith]", False),
        (ORGANIZATION, "[The Acme Corporation]", "[Acme, Inc.]", True),
        (ORGANIZATION, "[Telefónica S.A.]", "[TELEFONICA]", True),
        (ORGANIZATION, "[Marks & Spencer]", "[Marks and Spencer]", True),
        (ORGANIZATION, "[Nato]", "[OTAN]", True),
        (ORGANIZATION, "[LTA], the [Leeds Transit Authority]", "[Leeds Transit Authority]", True),
        (ORGANIZATION, "[LTA] ([Leeds Transit Authority])", "[LTA] ([Lawn Tennis Association])", False),
        (ORGANIZATION, "[SUN]", "[Sun]", False),
    ],
)
def test_names_in_two_documents(kind, one, other, is_same):
    first, second = (identities(text, kind, document=f"urn:x:{n}")[0] for n, text in enumerate((one, other)))
    assert (first.iri == second.iri) == is_same
    assert not is_same or first[:3] == second[:3]


@pytest.mark.parametrize(
    ("language", "partial", "full"),
    [
        ("en", "President Okafor", "President Maria Okafor"),
        ("en", "Lloyd-Jones", "Al Jones"),
        ("fr", "Jean-Luc", "Jean-Luc Martin"),
        ("de", "von Müller-Lüdenscheid", "Eva Müller-Lüdenscheid"),
        ("es", "García Sánchez", "Anthony Hopkins"),
        ("ru", "А. Иванов", "Андрей Иванов"),
        ("zh", "特朗普", "王小明"),
        ("ko", "트럼프", "김민수"),
        ("ja", "佐々木", "山田太郎"),
    ],
)
def test_only_a_full_name_is_joined_across_documents(language, partial, full):
    found = [identities(f"[{name}]", PERSON, language, f"urn:x:{n}")[0] for name in (partial, full) for n in (1, 2)]
    assert grouping(found) == "abcc"


@pytest.mark.parametrize(
    ("name", "groups"),
    [("Universidad", "aabc"), ("Senado", "aaab"), ("Ministerio de Salud", "aaab"), ("Senado Films", "aaaa")],
)
def test_each_country_has_its_own_institutions_and_each_site_its_local_ones(name, groups):
    sites = ("https://one.cl/", "https://www.one.cl/a", "https://two.cl/", "https://one.es/")
    assert grouping([identities(f"[{name}]", ORGANIZATION, "es", site)[0] for site in sites]) == groups


@pytest.mark.parametrize(("name", "groups"), [("PS", "abb"), ("UGT", "abb"), ("BMW", "aaa"), ("UE", "aaa")])
def test_a_short_acronym_is_one_organisation_only_within_a_language_unless_it_is_well_known(name, groups):
    assert grouping([identities(f"[{name}]", ORGANIZATION, language)[0] for language in ("es", "pt", "pt")]) == groups


@pytest.mark.parametrize(
    ("written", "label", "spelling"),
    [
        ("Universität Wien", "Universitat Wien", "Universität Wien"),
        ("UNIVERSITY OF LEEDS", "University of Leeds", None),
        ("YouTube", "Youtube", "YouTube"),
        ("AT&T", "AT&T", None),
        ("FC Porto", "FC Porto", None),
        ("Marks and Spencer", "Marks & Spencer", "Marks and Spencer"),
    ],
)
def test_a_spelling_keeps_what_the_label_lacks(written, label, spelling):
    assert (organization_name(written).label, organization_name(written).spelling) == (label, spelling)


@given(
    st.lists(st.text("aAsSßİé.&'’-( )\xa0\xad®山jr", min_size=1), max_size=5), st.sampled_from([PERSON, ORGANIZATION])
)
def test_any_words_have_an_identity_that_its_node_decides(names, kind):
    found = identities(" ".join(f"[{name}]" for name in names), kind, "de")
    assert len(found) == len(names)
    assert len({identity.iri for identity in found}) == len({identity[:3] for identity in found})
