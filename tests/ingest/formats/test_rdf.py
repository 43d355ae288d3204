import pytest
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple, serialize

from ingest.capture import Capture
from ingest.limits import Limits
from ingest.parser import parse
from ontology.errors import DocumentError

URL = "https://example.org/dir/file"
TITLE = Triple(NamedNode(URL), NamedNode("http://purl.org/dc/terms/title"), Literal("Régua"))
SYNTAXES = [
    RdfFormat.TURTLE,
    RdfFormat.N_TRIPLES,
    RdfFormat.RDF_XML,
    RdfFormat.TRIG,
    RdfFormat.N_QUADS,
    RdfFormat.JSON_LD,
]
RDF_XML = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</r:RDF>'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("syntax", SYNTAXES, ids=lambda syntax: syntax.name)
def test_triples_become_claims_in_the_documents_own_graph(syntax, encoding):
    graph = NamedNode("urn:webcat:graph:parser") if syntax.supports_datasets else None
    text = serialize([Quad(*TITLE, graph)], format=syntax, prefixes={"dct": "http://purl.org/dc/terms/"}).decode()
    parsed = parse(Capture(URL, text.encode(encoding)), limits=Limits())
    assert (parsed.document.claims, parsed.document.title) == ((TITLE,), "Régua")
    assert f'/format> "{syntax.media_type}"'.encode() in parsed.nquads
    assert f"{TITLE} <{URL}> .".encode() in parsed.nquads


def test_a_bad_statement_costs_only_itself(convert):
    document = convert('@prefix : <#> .\n:a :p 1 .\n:b :p ?! .\n<c> :p "3" .')
    assert [claim.object.value for claim in document.claims] == ["1", "3"]
    assert "line 3" in document.problems[0]


def test_broken_rdf_xml_keeps_its_start(convert):
    document = convert(RDF_XML.format('<r:Bag r:about="a"/><r:Bag r:about="b"></wrong><'))
    assert document.claims[0].subject.value == "https://example.org/dir/a"
    assert document.problems


def test_entities_may_abbreviate_but_not_explode(convert):
    small = '<!DOCTYPE r:RDF [<!ENTITY e0 "http://example.org/">{}]>'
    body = RDF_XML.format('<r:Bag r:about="&e0;a"/>')
    assert convert(small.format("") + body).claims[0].subject.value == "http://example.org/a"
    with pytest.raises(DocumentError, match="too large"):
        convert(small.format("".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))) + body)


def test_deeply_quoted_triples_are_refused(convert):
    with pytest.raises(DocumentError, match="too deep"):
        convert("@prefix : <#> . :a :p 1 . :a :p " + "<<( :a :p " * 1000 + "1" + " )>>" * 1000 + " .")
