import json
import shutil
import subprocess
from urllib.parse import urlencode

import pytest
import rdflib
from pyoxigraph import QueryResultsFormat, Store
from rdflib.plugins.stores.sparqlstore import SPARQLStore, SPARQLUpdateStore
from SPARQLWrapper import CSV, GET, JSON, JSONLD, POST, POSTDIRECTLY, TURTLE, URLENCODED, XML, SPARQLWrapper

TITLES = "SELECT ?title { ?page a kb:Document ; dcterms:title ?title } ORDER BY ?title"
CONSTRUCT = "CONSTRUCT WHERE { ?page a kb:Document ; dcterms:title ?title }"
CLAIMED = "ASK { ?thing schema:name 'Claimed' }"


@pytest.mark.parametrize(("method", "encoding"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper(reader, method, encoding):
    def ask(query, returned):
        client = SPARQLWrapper(reader.url + "/sparql", returnFormat=returned)
        client.setMethod(method)
        client.setRequestMethod(encoding)
        client.setQuery(query)
        return client.queryAndConvert()

    assert [row["title"]["value"] for row in ask(TITLES, JSON)["results"]["bindings"]] == ["Alpha", "Beta"]
    assert len(ask(TITLES, XML).getElementsByTagName("literal")) == 2
    assert ask(TITLES, CSV) == b"title\r\nAlpha\r\nBeta\r\n"
    assert len(ask(CONSTRUCT, XML)) == len(ask(CONSTRUCT, JSONLD)) == 4
    assert b'"Alpha"' in ask(CONSTRUCT, TURTLE)


def test_sparqlwrapper_writes_with_the_token_as_password(writer):
    client = SPARQLWrapper(writer.url + "/sparql")
    client.setMethod(POST)
    client.setCredentials("anyone", "s3cret")
    client.setQuery("INSERT DATA { <urn:s> <urn:p> 'é' }")
    client.query()
    assert writer.values("SELECT ?o { <urn:s> ?p ?o }") == [("é",)]


def test_rdflib_reads(reader):
    graph = rdflib.Graph(SPARQLStore(reader.url + "/sparql"), identifier="urn:webcat:graph:parser")
    assert graph.value(rdflib.URIRef("https://example.org/a"), rdflib.DCTERMS.title) == rdflib.Literal("Alpha")
    assert [str(row.title) for row in graph.query(TITLES)] == ["Alpha", "Beta"]
    assert len(graph.query(CONSTRUCT).graph) == 4


def test_rdflib_writes_a_transaction(writer):
    url = writer.url + "/sparql"
    graph = rdflib.Graph(SPARQLUpdateStore(url, url, autocommit=False, auth=("", "s3cret")), identifier="urn:mine")
    kept, removed = ((rdflib.URIRef("urn:s"), rdflib.RDFS.label, rdflib.Literal(text)) for text in ("a\n}", "b"))
    graph.add(kept).add(removed).remove(removed)
    graph.update("INSERT { ?s ex:seen true } WHERE { ?s ?p ?o }", initNs={"ex": "urn:ex:"})
    graph.commit()
    assert set(graph) == {kept, (kept[0], rdflib.URIRef("urn:ex:seen"), rdflib.Literal(True))}


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_curl(writer, tmp_path):
    def curl(path, *arguments):
        command = ["curl", "--noproxy", "*", "-fsS", writer.url + path, *arguments]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout

    assert curl("/sparql", "-H", "Accept: text/csv", "--data-urlencode", f"query={TITLES}") == "title\nAlpha\nBeta\n"
    assert json.loads(curl("/sparql", "--http2", "-d", "query=ASK{}"))["boolean"]
    (tmp_path / "notes.ttl").write_text("\ufeff<#note> <urn:p> 1 .", encoding="utf-8")
    curl("/store/notes", "-u", ":s3cret", "-F", f"file=@{tmp_path / 'notes.ttl'}")
    assert f"<{writer.url}/store/notes#note>" in curl("/store/notes")


@pytest.mark.parametrize(
    ("query", "accept", "expected"),
    [
        (TITLES, "", "application/sparql-results+json"),
        (TITLES, "text/csv;q=0.5, application/sparql-results+xml;q=0.9", "application/sparql-results+xml"),
        (TITLES, "text/*", "text/csv"),
        (TITLES, "*/*, text/tab-separated-values", "text/tab-separated-values"),
        (TITLES, "application/sparql-results+json;q=0, */*", "application/sparql-results+xml"),
        (TITLES, "Application/JSON; charset=utf-8", "application/json"),
        (TITLES, "text/csv, application/sparql-results+json", "text/csv"),
        (TITLES, "nonsense, a/b/c;q=x, text/csv", "text/csv"),
        (TITLES, "text/html, *; q=.2, */*; q=.2", "application/sparql-results+json"),
        (CONSTRUCT, "*/*", "text/turtle"),
        (CONSTRUCT, "application/sparql-results+xml, application/rdf+xml", "application/rdf+xml"),
    ],
)
def test_negotiation(reader, query, accept, expected):
    reply = reader.query(query, accept)
    assert (reply.status, reply.headers.get_content_type(), reply.headers["vary"]) == (200, expected, "Accept")


def test_no_acceptable_format(reader):
    reply = reader.query(TITLES, "image/png")
    assert reply.status == 406
    assert "text/csv" in reply.text


@pytest.mark.parametrize("name", ["json", "xml", "tsv"])
@pytest.mark.parametrize(
    "query",
    [
        "SELECT * {}",
        "SELECT * { {} UNION {} }",
        "SELECT ?a { FILTER(false) }",
        "SELECT ?a { VALUES ?a { UNDEF UNDEF } }",
        r"""SELECT * { VALUES (?a ?é) { (UNDEF "\t\n\"\\,é😀<&"@pt) (<urn:x> 1.5e0) (true "") } }""",
        """SELECT * { BIND(BNODE("b") AS ?b) BIND(<<( <urn:s> <urn:p> <<( <urn:s> <urn:p> 1 )>> )>> AS ?t) }""",
        f"SELECT * {{ VALUES ?{'v' * 9000} {{ '{'é' * 70_000}' 2 }} }}",
    ],
    ids=range(7),
)
def test_results_are_what_oxigraph_writes(reader, name, query):
    results_format = QueryResultsFormat.from_extension(name)
    assert reader.query(query, results_format.media_type).body == Store().query(query).serialize(format=results_format)


def test_xml_has_no_control_characters(reader):
    text = r"'a\u0001\r\n\uFFFFb'"
    client = SPARQLWrapper(reader.url + "/sparql")
    client.setQuery(f"SELECT * {{ VALUES ?o {{ {text} {text} }} }}")
    found = [node.firstChild.data for node in client.queryAndConvert().getElementsByTagName("literal")]
    client.setQuery(f"CONSTRUCT {{ <urn:s> rdfs:label {text} }} {{}}")
    found += map(str, client.queryAndConvert().objects())
    assert found == ["a\ufffd\r\n\ufffdb"] * 3


def test_a_large_result_is_streamed(reader):
    reply = reader.query("SELECT * { ?s ?p ?o } LIMIT 5000", "text/tab-separated-values")
    assert reply.headers["transfer-encoding"] == "chunked"
    assert reply.body.count(b"\n") == 5001


def test_claims_are_outside_the_default_graph(reader):
    assert not reader.values(CLAIMED)
    assert not reader.values(CLAIMED, claims="false")
    assert reader.values(CLAIMED, claims="true")
    assert reader.values(CLAIMED, **{"default-graph-uri": "https://example.org/b"})
    assert reader.values("ASK FROM <https://example.org/b> { ?thing schema:name 'Claimed' }")
    assert reader.values("SELECT ?g { GRAPH ?g { ?thing schema:name 'Claimed' } }") == [("https://example.org/b",)]


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/sparql?query=SELEC", 400, "line 1"),
        ("/sparql?query=", 400, "not valid SPARQL"),
        ("/sparql?query=ASK{}%FF", 400, "UTF-8"),
        ("/sparql?query=ASK{}&default-graph-uri=parser", 400, "not an absolute IRI"),
        ("/sparql?query=ASK{FILTER(<urn:no-such-function>(1))}", 400, "urn:no-such-function"),
        ("/store", 400, "name a graph"),
        ("/store/a?default", 400, "one graph only"),
        ("/store?graph=urn:none", 404, "no graph"),
    ],
)
def test_a_bad_request_is_told_why(reader, path, status, words):
    reply = reader.send("GET", path)
    assert (reply.status, reply.headers.get_content_type()) == (status, "text/plain")
    assert words in reply.text


def test_the_graph_store_serves_the_products_graphs(reader):
    reply = reader.send("GET", "/store?" + urlencode({"graph": "urn:webcat:graph:parser"}))
    assert rdflib.Literal("Alpha") in set(rdflib.Graph().parse(data=reply.body, format="turtle").objects())


def test_one_connection_takes_many_requests(reader):
    connection = reader.connect()
    for method, query, status in [("GET", "ASK{}", 200), ("HEAD", "ASK{}", 200), ("GET", "AS", 400)] * 2:
        connection.request(method, f"/sparql?query={query}")
        response = connection.getresponse()
        assert (response.status, bool(response.read())) == (status, method == "GET")
    connection.close()
