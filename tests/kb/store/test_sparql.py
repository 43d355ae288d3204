import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal

from kb.store.sparql import MAX_DEPTH, MAX_LINKS, check_limits, is_allowed, makes_requests, names_dataset
from ontology.errors import QueryError


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT*FROM<urn:g>{}", True),
        ("select * from named graph:geo {}", True),
        ("PREFIX : <urn:> ASK FROM:g {}", True),
        ("SELECT ?from { ?from <urn:from> 'FROM <urn:g>' } # FROM <urn:g>", False),
        ("PREFIX from: <urn:> DESCRIBE from:x", False),
        ("SELECT * FROM {", False),
    ],
)
def test_names_dataset(query, expected):
    assert names_dataset(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <urn:x> {} }",
        "ASK { sErViCeSILENT?x{} }",
        "ASK { ?s ?p 1SERVICE#\n<urn:x>{} }",
        "PREFIX : <urn:> ASK { ?s ?p trueSERVICE:x{} }",
        "PREFIX : <urn:> PREFIX trueSARVICE: <urn:> ASK { ?s ?p trueSERVICE:x{} }",
        "ASK { FILTER(?a<?b)SERVICE?c{}FILTER(?c>?d) }",
        "ASK { FILTER(1<'>') SERVICE <urn:x> {} FILTER('') }",
        'ASK { VALUES ?x { """ " } SERVICE <urn:x> {} }',
        "ASK { ?s <urn:a#> schema:a\\# SERVICE <urn:x> {} }",
        "SELECT (EXISTS { SERVICE <urn:x> {} } AS ?x) {}",
        "ASK { SERVICE <http://allowed.test/> { SERVICE <http://other.test/> {} } }",
        "ASK { SERVICE # <http://allowed.test/>\n <http://other.test/> {} }",
    ],
)
def test_service_however_spelt(query):
    assert makes_requests(query, ["allowed.test"])


@pytest.mark.parametrize(
    "query",
    [
        "SELECT ?service ?sarvice { ?service a schema:Service ; <urn:load> 'x'@en-load BIND(1 AS ?load) }",
        'ASK { ?s ?p """\nSERVICE <urn:x> {}""" } # SERVICE <urn:x> {}',
        "PREFIX service: <urn:> ASK { service:x ?p service:y {} }",
        "ASK { SERVICE SILENT <http://ALLOWED.test:8890/sparql> {} }",
    ],
)
def test_the_words_elsewhere(query):
    assert not makes_requests(query, ["allowed.test"])


@given(st.lists(st.sampled_from(["SERVICE", "from", "load", *"\"'\\#<>{}()\n ", "'''"]), max_size=30))
def test_a_string_is_never_a_keyword_and_hides_none(pieces):
    text = Literal("".join(pieces) + "(" * 200)
    check_limits(f"ASK {{ ?s ?p {text} }}")
    assert not makes_requests(f"ASK {{ ?s ?p {text} }}")
    assert not names_dataset(f"ASK {{ ?s ?p {text} }}")
    assert makes_requests(f"ASK {{ ?s ?p {text} SERVICE <urn:x> {{ ?s ?p {text} }} }}")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://a.test", True),
        ("https://a.test:81/x", True),
        ("https://b.test/", True),
        ("http://b.test/", False),
        ("http://a.test.c.test/", False),
        ("http://a.test@c.test/", False),
        ("http://a.test:80@c.test/", False),
        ("http://a.test\\u0040c.test/", False),
        ("file://a.test/", False),
    ],
)
def test_is_allowed(url, expected):
    assert is_allowed(url, ["a.test", "b.test:443"]) == expected


def test_limits():
    def nested(depth):
        return "ASK { FILTER(" + "STR(" * (depth - 2) + "1" + ")" * (depth - 1) + "}"

    check_limits(nested(MAX_DEPTH))
    check_limits(f"ASK {{ VALUES (?a) {{ {'(-1.5) ' * 9000} }} FILTER(?a IN ({'<urn:a/b>, ' * 9000} 1)) }}")
    for query in (nested(MAX_DEPTH + 1), "ASK { VALUES ?a {} " + "{} UNION " * MAX_LINKS + "{} }"):
        with pytest.raises(QueryError):
            check_limits(query)
