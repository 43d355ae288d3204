import pytest

from ontology.stemming import snowball, stemming_language


@pytest.mark.parametrize(
    ("tag", "language"), [("pt-BR", "pt"), ("gl", "pt"), ("nb", "no"), ("zh", "und"), (None, "und")]
)
def test_a_language_may_borrow_a_stemmer(tag, language):
    assert stemming_language(tag) == language
    assert (snowball(language) is None) == (language == "und")
