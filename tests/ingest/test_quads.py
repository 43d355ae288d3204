from datetime import date
from importlib.resources import files

import pytest
import rdflib
from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Store, Triple, parse

from ingest.document import Document, Image, Link
from ingest.html import read_html
from ingest.limits import Limits
from ingest.quads import describe
from ontology.namespaces import KB, PARSER_GRAPH, PREFIXES

PAGE = "https://example.org/douro"
NAME = NamedNode("http://schema.org/name")
MENU = Link("https://example.org/", "Home", in_main=False)
DOCUMENT = Document(
    text="Harvest\nPorto",
    title="Harvest",
    authors=("Ana Reis", "Rui Sá"),
    issued=date(2026, 9, 14),
    links=(MENU, MENU, Link("https://example.org/porto", "Porto", position="area@href", rel="nofollow")),
    images=(Image("https://example.org/a.png", "A vine"),),
    scripts=("https://example.org/a.js",),
    claims=(Triple(BlankNode(), NAME, Literal("Harvest")),),
)


def written(document, iri=PAGE, **options):
    facts = {"source_url": iri, "media_type": "text/html", "size": 0, "digest": "d", "parser_version": "1"}
    return describe(iri, document, **facts, **options)


def quads(document, **options):
    return list(parse(written(document, **options), RdfFormat.N_QUADS))


def predicates(found):
    return {quad.predicate.value for quad in found}


def test_the_data_model():
    store = Store()
    store.extend(quads(DOCUMENT))
    assert store.query(
        """ASK { GRAPH graph:parser { ?page a kb:Document ; kb:site "example.org" ; kb:size 0 ;
            dcterms:title "Harvest" ; dcterms:creator "Ana Reis", "Rui Sá" ; dcterms:issued "2026-09-14"^^xsd:date ;
            kb:text ?text ; kb:mainText ?text ; dcterms:references ?porto ; kb:script <https://example.org/a.js> ;
            kb:link [ kb:target ?porto ; kb:anchorText "Porto" ; kb:linkPosition "area@href" ; kb:rel "nofollow" ;
                      kb:inMainContent true ] ;
            kb:image [ kb:imageUrl <https://example.org/a.png> ; kb:altText "A vine" ] }
          GRAPH ?page { [] schema:name "Harvest" } }""",
        prefixes=PREFIXES,
    )


def test_no_quad_is_written_twice_or_for_a_default():
    found = quads(DOCUMENT)
    assert len(found) == len(set(found))
    menu = next(quad.subject for quad in found if quad.object == Literal("Home"))
    assert predicates(quad for quad in found if quad.subject == menu) == {KB + "target", KB + "anchorText"}


def test_pages_share_links_but_not_blank_nodes():
    one, other = quads(DOCUMENT), quads(DOCUMENT, iri="https://example.org/other")
    shared = {quad.subject for quad in one} & {quad.subject for quad in other}
    assert len(shared) == 3
    assert all(isinstance(subject, NamedNode) for subject in shared)


def test_the_same_claims_give_the_same_bytes():
    def document():
        first, second = BlankNode(), BlankNode()
        return Document(claims=(Triple(first, NAME, second), Triple(second, NAME, Literal("x"))))

    assert written(document()) == written(document())


def test_lean_keeps_references_and_leaves_out_nodes_and_claims():
    found = quads(DOCUMENT, lean=True)
    assert {(quad.subject.value, quad.graph_name.value) for quad in found} == {(PAGE, PARSER_GRAPH)}
    assert PREFIXES["dcterms"] + "references" in predicates(found)
    assert not predicates(found) & {KB + "link", KB + "image", KB + "script"}


def test_lean_leaves_out_the_sites_own_menus():
    other_site = Link("https://example.com/", in_main=False)
    links = (MENU, Link("https://shop.example.org/", in_main=False), Link("https://example.org/porto"), other_site)
    found = quads(Document(links=links), lean=True)
    targets = [quad.object.value for quad in found if quad.predicate.value.endswith("references")]
    assert targets == ["https://example.org/porto", "https://example.com/"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
def test_rdf_1_2_is_left_out_so_that_rdflib_reads_the_rest():
    turtle = '<urn:a> <urn:says> <<( <urn:b> <urn:c> "d" )>>, "left"@en--ltr .'
    claims = tuple(quad.triple for quad in parse(turtle, RdfFormat.TURTLE))
    dataset = rdflib.Dataset()
    dataset.parse(data=written(Document(claims=claims)), format="nquads")
    assert list(dataset.graph(PAGE).objects()) == [rdflib.Literal("left", lang="en")]


def test_a_page_cannot_use_our_names():
    ours, page = NamedNode("URN:webcat:ns#Document"), NamedNode(PAGE)
    claims = [(ours, NAME, page), (page, ours, page), (page, NAME, ours), (page, NAME, Literal("x", datatype=ours))]
    claims.append((page, NAME, Triple(ours, NAME, page)))
    hostile = Document(claims=tuple(Triple(*claim) for claim in claims), links=(Link(PARSER_GRAPH), Link("no iri>")))
    assert written(hostile) == written(Document())


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
def test_any_text_gives_valid_rdf_of_the_same_length():
    text = 'a\0b\ud800c"\\\r\n\u2028\x85\b\f\x1f\x7f\uffff😀'
    data = written(Document(text=text, links=(Link(PAGE, text),)))
    dataset = rdflib.Dataset()
    dataset.parse(data=data, format="nquads")
    assert str(dataset.graph(PARSER_GRAPH).value(rdflib.URIRef(PAGE), rdflib.URIRef(KB + "text"))) == text.replace(
        "\ud800", "\ufffd"
    )


def test_every_term_written_for_the_examples_is_defined(examples):
    vocabulary = files("ontology").joinpath("vocabulary/parser.ttl").read_bytes()
    defined = {triple.subject.value for triple in parse(vocabulary, RdfFormat.TURTLE)}
    pages = [read_html(path.read_bytes(), PAGE, charset=None, limits=Limits()) for path in examples.rglob("*.html")]
    used = {name for document in (DOCUMENT, *pages) for name in predicates(quads(document)) if name.startswith(KB)}
    assert KB + "markup" in used
    assert used <= defined
