"""A query on several graphs answers as it does on one graph that holds their merge."""

import random
from collections import Counter

import pytest
from pyoxigraph import NamedNode, Quad, RdfFormat, Store

import kb
from kb.store.merging import over_merge

PREFIXES = {"": "urn:t:", "xsd": "http://www.w3.org/2001/XMLSchema#"}
DATA = """@prefix : <urn:t:> .
:a :p :b, :c ; :q :a ; :list (1 2.5 "x"@en) ; :n -5, 1e3, true, "5"^^:unit . :b :p :c ; :q :c, :d ; a :T .
:c :r :a ; :p :d . :d :q :b ; :r :d ; a :T . :a :r :b ~ :said {| :by :c |} ."""


@pytest.fixture(scope="module")
def compare():
    merged, apart, chance = Store(), Store(), random.Random(0)
    merged.load(DATA, RdfFormat.TURTLE)
    graphs = [NamedNode(f"urn:t:g{n}") for n in range(3)]
    apart.extend(Quad(*quad.triple, graph) for quad in merged for graph in chance.sample(graphs, chance.randint(1, 3)))
    merged.extend(list(apart))

    def check(query):
        query = "PREFIX : <urn:t:> " + query
        expected = Counter(map(tuple, merged.query(query, prefixes=PREFIXES)))
        for lateral in (True, False):
            got = apart.query(over_merge(query, lateral=lateral), prefixes=PREFIXES, default_graph=graphs)
            assert Counter(map(tuple, got)) == expected, query
        return expected

    return check


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { ?s :p ?o, $x ; a :T ;; :q [ :r [] ] . }",
        "select (count(*) as ?n) where { [] :p _:b FILTER(1<2) _:b :q [] }",
        "SELECT * { ?s :list (1 ?x 'x'@en) ; :n -5, 1e3, true, '5'^^:unit }",
        "SELECT * { ?s :p/^(:q/:r) ?o }",
        "SELECT * { ?s (:p|:q)/!(:p|^:r)/:p? ?o }",
        "SELECT * { :a :p :b . :a :p+ ?o # ?s :p ?o\n }",
        "SELECT * { ?s :r ?o ~ ?said {| :by ?who |} . << ?s :r [] >> :by ?again . ?said ?p <<( ?s :r ?o )>> }",
        "SELECT * { ?s :p ?o GRAPH ?g { ?s :q ?x } }",
        "SELECT ?s (SUM(1) AS ?n) (EXISTS { ?s a :T } AS ?t) { ?s :p ?o } GROUP BY ?s VALUES ?s { :a :b }",
        "SELECT * { ?s a :T FILTER EXISTS { SELECT (COUNT(*) AS ?n) { ?x :p ?y } HAVING (COUNT(*) = 4) } }",
        "CONSTRUCT WHERE { ?s :p ?o . ?o :q ?x }",
        "CONSTRUCT { ?s :z ?o } { ?s :p ?o } ORDER BY ?s ?o LIMIT 3",
    ],
)
def test_each_form_of_pattern(compare, query):
    assert compare(query)


def test_any_nesting(compare):
    chance = random.Random(1)

    def variable():
        return "?" + chance.choice("wxyz")

    def triple():
        verb = chance.choice([":p", ":q", ":r", ":p", ":q", ":p/:q", "^:r", "(:p|:q)", ":p+"])
        return f"{variable()} {verb} {chance.choice([variable()] * 4 + ['[]', ':b'])} ."

    def part(depth):
        return chance.choice(
            [
                lambda: f"OPTIONAL {group(depth)}",
                lambda: f"OPTIONAL {group(0)}",
                lambda: f"{group(depth)} UNION {group(depth)}",
                lambda: f"MINUS {group(depth)}",
                lambda: f"FILTER({variable()} != {variable()})",
                lambda: f"FILTER NOT EXISTS {{ {triple()} }}",
                lambda: f"VALUES {variable()} {{ :a :b UNDEF }}",
                lambda: f"{{ SELECT {variable()} {group(depth)} }}",
            ]
        )()

    def group(depth):
        parts = [triple() for _ in range(chance.randint(1, 2))] + [part(depth - 1) for _ in range(depth)]
        return f"{{ {' '.join(chance.sample(parts, len(parts)))} }}"

    assert sum(bool(compare(f"SELECT ?w ?x ?y ?z {group(2)}")) for _ in range(300)) > 100


def test_claims_from_and_rules(base, add, tmp_path):
    script = '{"@context": "https://schema.org", "@id": "https://a.example/#us", "@type": "Organization", "name": "A"}'
    html = f'<title>News</title><script type="application/ld+json">{script}</script>'
    add(*({"url": f"https://a.example/{n}", "html": html} for n in range(3)))
    pattern = "{ ?o a schema:Organization ; schema:name ?name }"
    assert len(base.query(f"SELECT * {pattern}", claims=True)) == 1
    assert len(base.query(f"SELECT * FROM <https://a.example/0> FROM <https://a.example/1> {pattern}")) == 1
    assert len(base.query(f"SELECT * {{ GRAPH ?page {pattern} }}", claims=True)) == 3

    (tmp_path / "again.rq").write_text("CONSTRUCT WHERE { ?doc a kb:Document }")
    base.mine(rules=[tmp_path / "again.rq"], workers=1)
    assert len(base.query("SELECT * { ?doc a kb:Document }")) == 3
    with pytest.raises(kb.QueryError, match="line 1, column 2"):
        base.query("SELECT * { ?a ?b ?c ?d }", claims=True)
