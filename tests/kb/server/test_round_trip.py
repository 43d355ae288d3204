"""What the command and the endpoint write, read back by rdflib and the standard library."""

import csv
import io

import pytest
import rdflib
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode
from rdflib.query import Result

XSD = "http://www.w3.org/2001/XMLSchema#"
ROW_TYPES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "tsv": "text/tab-separated-values",
}
GRAPH_TYPES = {
    "turtle": "text/turtle",
    "ntriples": "application/n-triples",
    "rdfxml": "application/rdf+xml",
    "jsonld": "application/ld+json",
    "nquads": "application/n-quads",
    "trig": "application/trig",
}

texts = st.text(" \t\r\n,;\"'\\=+-@<>&#a1é😀", max_size=6)
terms = st.one_of(
    st.text(",;'()=&+.a1é", max_size=5).map(lambda path: NamedNode(f"https://example.org/x{path}")),
    texts.map(Literal),
    texts.map(lambda text: Literal(text, language="pt")),
    texts.map(lambda text: Literal(text, datatype=NamedNode("urn:type:a,b"))),
    st.integers(-99, 99).map(Literal),
)
quick = settings(max_examples=30, deadline=None, derandomize=True)
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def as_rdflib(term):
    if not isinstance(term, Literal):
        return term and rdflib.URIRef(term.value)
    is_plain = term.language or term.datatype.value == XSD + "string"
    return rdflib.Literal(term.value, term.language, None if is_plain else term.datatype.value)


def written(base, query, format):
    base.export_query(output := io.BytesIO(), query, format=format)
    return output.getvalue()


def cells(data):
    return list(csv.reader(io.StringIO(data.decode(), newline=""), strict=True))


@quick
@given(st.lists(st.tuples(terms, st.none() | terms), max_size=4))
@example([(NamedNode("https://example.org/a,b"), None)] * 2)
def test_rows_come_back_the_same_in_every_format(reader, rows):
    query = f"SELECT ?a ?b {{ VALUES (?a ?b) {{ {' '.join(f'({a} {b or None})' for a, b in rows)} }} }}"
    query = query.replace(" None)", " UNDEF)")
    answers = [(name, reader.query(query, media_type).body) for name, media_type in ROW_TYPES.items()]
    answers += [(name, written(reader.base, query, name)) for name in ("json", "tsv")]
    for name, data in answers:
        found = [(row.a, row.b) for row in Result.parse(io.BytesIO(data), format=name)]
        assert found == [tuple(map(as_rdflib, row)) for row in rows], name

    exact = [["a", "b"], *([term.value if term else "" for term in row] for row in rows)]
    assert cells(reader.query(query, "text/csv").body) == exact
    for row, expected in zip(cells(written(reader.base, query, "csv")), exact, strict=True):
        for cell, value in zip(row, expected, strict=True):
            assert cell in (value, f"'{value}")
            assert not cell.lstrip().startswith(tuple("=+-@")) or float(cell) <= 0


@settings(quick, max_examples=8)
@given(st.lists(terms, max_size=12))
def test_triples_come_back_the_same_in_every_format(reader, objects):
    query = f"CONSTRUCT {{ <urn:s:a,b> rdfs:label ?o }} {{ VALUES ?o {{ {' '.join(map(str, objects))} }} }}"
    for name, media_type in GRAPH_TYPES.items():
        for data in (reader.query(query, media_type).body, written(reader.base, query, name)):
            quads = rdflib.Dataset().parse(data=data, format=media_type).quads()
            assert {quad[2] for quad in quads} == set(map(as_rdflib, objects)), name


@pytest.mark.parametrize(
    ("term", "cell"),
    [
        ("-8.61", "-8.61"),
        ("-1.5e0", "-1.5"),
        ("-3", "-3"),
        ('"-3"', "-3"),
        ('"-3+1"', "'-3+1"),
        ('"=1+1"^^xsd:integer', "'=1+1"),
        ('"@SUM(A1)"@en', "'@SUM(A1)"),
        ("UNDEF", ""),
    ],
)
def test_the_commands_csv_has_numbers_and_no_formula(reader, term, cell):
    assert cells(written(reader.base, f"SELECT ?v {{ VALUES ?v {{ {term} }} }}", "csv")) == [["v"], [cell]]
