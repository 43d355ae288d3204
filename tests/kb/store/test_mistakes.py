import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.store.mistakes import explain_syntax_error
from kb.store.sparql import TOKEN, syntax_error
from queries import saved_queries

COUNT = "(COUNT(*) AS ?n) { ?s a ?type }"


def explained(query):
    """The query with § at the place that is reported, and the problem."""
    message = explain_syntax_error(query, syntax_error(query))
    line, column = map(int, re.match(r"line (\d+), column (\d+)", message).groups())
    lines = query.split("\n")
    lines[line - 1] = lines[line - 1][: column - 1] + "§" + lines[line - 1][column - 1 :]
    return "\n".join(lines), message


@pytest.mark.parametrize(
    ("marked", "problem"),
    [
        ("SELECT ?s { ?s ?p ?o } ORDER BY ?s\n§LIMT 100\n", "LIMT is no keyword of SPARQL; did you mean LIMIT?"),
        ("§SELCT ?s { ?s ?p ?o }", "did you mean SELECT?"),
        ("SELECT ?s { ?s ?p 'é😀', 1e6 FILTER(MD5(?s) && §contain(?s, 'a')) }", "did you mean CONTAINS?"),
        ("SELECT ?s { _:b §dcterm:title ?o }", "dcterm: is not declared; did you mean dcterms:?"),
        ("PREFIX a: <a:> SELECT ?s { ?s a:b §c:d }", "the prefix c: is not declared"),
        (f"SELECT §?tpye {COUNT}\nGROUP BY ?type\n", "?tpye is not in the pattern; did you mean ?type?"),
        (f"SELECT ?type {COUNT}\r\nGROUP BY §?tpye\r\nORDER BY ?n LIMIT 5\r\n", "?tpye is not in the pattern"),
        (f"SELECT ?type §?s {COUNT} GROUP BY ?type", "?s must be in GROUP BY"),
        (f"SELECT §?type {COUNT}", "?type must be in GROUP BY"),
        (f"SELECT * {{ {{ SELECT (STR(§?s) AS ?t) {COUNT} GROUP BY ?type }} ?a ?b ?c }}", "?s must be in GROUP BY"),
        ("SELECT §* { ?s ?p ?o } GROUP BY ?s", "must list its variables"),
        ("SELECT ?s { ?s ?p ?o BIND(1 AS §?s) }\n", "?s has a value already"),
        ("SELECT (1 AS §?s) { ?s ?p ?o }\n", "?s has a value already"),
        ("SELECT ?s §{ ?s ?p ?o\n\n", "this { is never closed"),
        ("SELECT ?s { ?s ?p ?o FILTER(?o §}", ") must come before this }"),
        ("SELECT ?s { ?s ?p ?o } §}", "closes no bracket"),
        ('SELECT ?s { ?s ?p §"abc }\n', "not closed"),
        ("SELECT ?s { ?s ?p ?o\n  §?a ?b ?c }\nLIMIT 3", "?a cannot stand here"),
        ("SELECT ?s { ?s ?p ?o } ORDER §?s\n", "?s cannot stand here"),
        ("SELECT ?s { ?s ?p ?o } LIMIT 5 §ORDER BY ?s\n", "ORDER cannot stand here"),
        ("SELECT ?s §COUNT(*) { ?s ?p ?o }", "COUNT(*) cannot stand here"),
        ("SELECT ?s { ?s ?p ?o } §LIMIT\n", "ends too early"),
        ("§# nothing\n", "is empty"),
    ],
)
def test_a_mistake_is_reported_at_its_place(marked, problem):
    found, message = explained(marked.replace("§", ""))
    assert (found, problem in message) == (marked, True), message


@pytest.mark.parametrize("query", saved_queries().values(), ids=saved_queries())
def test_nothing_is_held_against_what_is_right(query):
    assert explained(query + "WHERE {}")[0] == query + "§WHERE {}"


@given(st.sampled_from(sorted(saved_queries().values())), st.integers(0, 1000), st.sampled_from(["", "?", "(", "x"]))
def test_any_damaged_token_gives_a_place_in_the_query(query, number, replacement):
    tokens = list(TOKEN.finditer(query))
    token = tokens[number % len(tokens)]
    damaged = query[: token.start()] + replacement + query[token.end() :]
    if syntax_error(damaged):
        assert explained(damaged)[0].partition("§")[2].strip()
