from datetime import date

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.mining.template import apply_template, stable_lines
from ontology.values import IRI, node, to_term

DOC = "https://a.test/"
TEMPLATE = '?doc <urn:t:a> ?a , "{0}" ; ?p ?b ; <urn:t:node> [ <urn:t:b> ?b ; <urn:t:in> [ <urn:t:a> ?a ] ]'
VALUES = st.none() | st.text() | st.integers(-9, 9) | st.sampled_from([True, 0.25, date(2020, 1, 2), node(1)])
ROWS = st.fixed_dictionaries({"a": VALUES, "b": VALUES, "p": st.sampled_from([None, "text", IRI("urn:t:p")])})


@given(st.lists(ROWS, min_size=1, max_size=4))
def test_a_filled_template_is_what_the_construct_gives(rows):
    cells = (("UNDEF" if row[name] is None else str(to_term(row[name])) for name in "abp") for row in rows)
    table = " ".join(f"(<{DOC}> {' '.join(row)})" for row in cells)
    triples = pyoxigraph.Store().query(f"CONSTRUCT {{ {TEMPLATE} }} WHERE {{}} VALUES (?doc ?a ?b ?p) {{ {table} }}")
    expected = stable_lines(triples.serialize(format=pyoxigraph.RdfFormat.N_TRIPLES), DOC)
    assert apply_template(TEMPLATE, DOC, rows) == expected


def test_a_row_cannot_hold_a_blank_node():
    with pytest.raises(TypeError, match="blank node"):
        apply_template(TEMPLATE, DOC, [{"a": pyoxigraph.BlankNode()}])
