import random
from collections import Counter

import pytest
from pyoxigraph import NamedNode, Quad, Store

import kb
from kb.store.planning import with_lookups


def test_only_a_plain_optional_within_another_is_wrapped():
    inner = "optional { ?p :lat ?lat ; :long ?lon }"
    outer = "SELECT * {{ ?m a ?k OPTIONAL {{ ?m :ref ?p {} }} OPTIONAL {{ ?m :start ?s }} }}"
    assert with_lookups(outer.format(inner)) == outer.format(f" LATERAL {{ {inner} }}")


@pytest.mark.parametrize(
    "inner",
    [
        "OPTIONAL { ?p :lat ?lat FILTER(?lat > ?m) }",
        "OPTIONAL { ?p :lat ?lat } ?m :lat ?lat",
        "OPTIONAL { SELECT ?p { ?p :lat ?lat } LIMIT 1 }",
        "SERVICE <urn:t:s> { ?p :a ?b OPTIONAL { ?p :lat ?lat } }",
        "; :name 'OPTIONAL { ?a ?b ?c }' # OPTIONAL { ?a ?b ?c }\n",
    ],
)
def test_anything_else_is_left_alone(inner):
    query = f"SELECT * {{ OPTIONAL {{ ?m :ref ?p {inner} }} }}"
    assert with_lookups(query) == query


def test_a_pattern_that_is_not_well_designed_is_left_alone():
    query = "SELECT * { ?w :r ?y OPTIONAL { ?x :r ?y OPTIONAL { ?z :p ?x OPTIONAL { ?y :q ?x } } } }"
    assert with_lookups(query) == query


def test_answers_are_the_same():
    chance, store = random.Random(0), Store()
    nodes = [NamedNode(f"urn:t:{name}") for name in "abcde"]
    store.extend(Quad(chance.choice(nodes), chance.choice(nodes[:3]), chance.choice(nodes)) for _ in range(12))

    def triple():
        return f"?{chance.choice('vwxyz')} {chance.choice(nodes[:3])} ?{chance.choice('vwxyz')} ."

    def group(depth):
        parts = [triple() for _ in range(chance.randrange(3))]
        parts += [chance.choice(["OPTIONAL "] * 4 + [""]) + group(depth - 1) for _ in range(chance.randint(0, depth))]
        return f"{{ {' '.join(chance.sample(parts, len(parts)))} }}"

    queries = [query for _ in range(2500) if with_lookups(query := f"SELECT * {group(3)}") != query]
    queries = [query for query in queries if query.count(" .") < 8]
    assert len(queries) > 100
    for query in queries:
        assert Counter(map(tuple, store.query(with_lookups(query)))) == Counter(map(tuple, store.query(query))), query


def test_a_mistake_is_reported_in_the_users_own_text(base):
    with pytest.raises(kb.QueryError) as raised:
        base.query("SELECT * { OPTIONAL { ?a ?b ?c OPTIONAL { ?c ?d } } }")
    assert "LATERAL" not in str(raised.value)
