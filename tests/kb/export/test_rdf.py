import io
import json

import pytest
import rdflib
from rdflib.compare import isomorphic

import kb

URL = "https://example.org/a"
PARSERS = {
    "nquads": "nquads",
    "trig": "trig",
    "turtle": "turtle",
    "ntriples": "nt",
    "rdfxml": "xml",
    "jsonld": "json-ld",
}
CLAIMS = {
    "@id": "https://example.org/a(1)~é",
    "@type": ["http://schema.org/Thing", "http://example.org/types/1", "http://purl.org/dc/terms/a.b."],
    "http://schema.org/name": [{"@value": 'a "b" \\ c\r\n<&> \u2028', "@language": "en-GB"}, " ", ""],
    "http://schema.org/geo": [{"@id": "geo:41.1,-8.6"}, {"@id": "http://purl.org/dc/terms/a/b?c=(d)"}],
    "http://schema.org/author": {"http://schema.org/name": "Ana"},
}

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def filled(new_base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    claims = json.dumps(CLAIMS).replace("<", "\\u003c")
    html = f'<title>T</title><a href="/x y|z^?q=[1]">link</a><script type="application/ld+json">{claims}</script>'
    odd = '<script type="application/ld+json">{"@id": "", "http://example.org/1": "odd", "urn:t:p": "even"}</script>'
    records = [{"url": URL, "html": html}, {"url": f"{URL}/odd", "html": odd}, {"url": f"{URL}/bell", "text": "a\x07b"}]
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    base = new_base(folder / "store")
    base.ingest(folder / "in.jsonl", workers=1)
    return base


def exported(base, graphs, format, **options):
    output = io.BytesIO()
    base.export(output, graphs, format=format, **options)
    dataset = rdflib.Dataset().parse(data=output.getvalue(), format=PARSERS[format])
    merged = rdflib.Graph()
    for s, p, o, _ in dataset.quads():
        merged.add((s, p, o))
    return merged


@pytest.mark.parametrize("format", PARSERS)
def test_rdflib_reads_the_same_triples_in_every_format(filled, format):
    expected = exported(filled, [URL, "captures"], "nquads")
    assert rdflib.URIRef("geo:41.1,-8.6") in set(expected.objects())
    assert isomorphic(exported(filled, [URL, "graph:captures"], format), expected)


def test_xml_warns_of_what_it_cannot_hold(filled, caplog):
    objects = set(exported(filled, ["parser", f"{URL}/odd"], "rdfxml").objects())
    assert {rdflib.Literal("a\ufffdb"), rdflib.Literal("even")} <= objects
    assert "U+FFFD" in caplog.text
    assert "1 triples, which are left out" in caplog.text


def test_a_files_ending_chooses_the_format(filled, tmp_path):
    filled.export(tmp_path / "out.ttl", "parser")
    assert len(rdflib.Graph().parse(tmp_path / "out.ttl")) == filled.graphs()["urn:webcat:graph:parser"]


def test_a_failed_export_leaves_the_file_alone(filled, tmp_path):
    (tmp_path / "out.nq").write_text("precious")
    with pytest.raises(kb.Error, match=r"no graph 'goe'.*parser"):
        filled.export(tmp_path / "out.nq", "goe")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.nq", "precious")]


def test_a_description_is_the_same_as_turtle_and_as_a_graph(filled):
    output = io.BytesIO()
    filled.export_description(output, "HTTPS://EXAMPLE.org/a#top", claims=True)
    graph = rdflib.Graph().parse(data=output.getvalue(), format="turtle")
    assert len(graph) == len(filled.describe(URL, claims=True))
    assert {rdflib.Literal("link"), rdflib.Literal("Ana")} <= set(graph.objects())


def test_describe_needs_no_store():
    graph = kb.describe('<meta charset="windows-1252"><title>Olá</title>', URL)
    assert graph.value(rdflib.URIRef(URL), rdflib.DCTERMS.title) == rdflib.Literal("Olá")


def test_a_description_keeps_claims_apart_where_the_format_has_graphs(filled):
    filled.export_description(output := io.BytesIO(), "https://example.org/a", format="nquads")
    graphs = {line.rsplit(b" ", 2)[1] for line in output.getvalue().splitlines()}
    assert graphs >= {b"<urn:webcat:graph:parser>", b"<https://example.org/a>"}


def test_a_compressed_ending_is_refused(filled, tmp_path):
    with pytest.raises(kb.Error, match="is compressed: drop"):
        filled.export(tmp_path / "all.ttl.gz")


@pytest.mark.parametrize("format", ["turtle", "ntriples", "rdfxml"])
def test_a_format_without_graphs_holds_claims_only_when_asked(filled, format):
    def written(write, *arguments, **options):
        write(output := io.BytesIO(), *arguments, format=format, **options)
        return b">Ana<" in output.getvalue() or b'"Ana"' in output.getvalue()

    assert not written(filled.export)
    assert not written(filled.export_description, URL)
    assert format != "ntriples" or written(filled.export, claims=True)
    assert written(filled.export, "captures", claims=True)
    assert written(filled.export, URL)
    assert written(filled.export_description, URL, claims=True)


def test_a_description_as_a_graph_holds_claims_only_when_asked(filled):
    assert rdflib.Literal("Ana") not in set(filled.describe(URL).objects())
