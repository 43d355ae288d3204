"""A remote store on Oxigraph's own server and on Virtuoso, each started here on loopback."""

import io
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, RdfFormat

import kb
from ingest.capture import Capture
from ingest.limits import Limits
from ingest.sources import read
from kb.store.base import Batch
from kb.store.remote import RemoteStore, lease, query_endpoint, updates
from kb.store.remote.terms import restored, stored
from ontology.errors import QueryError, StoreError
from ontology.namespaces import KB, RDF, XSD
from ontology.values import IRI, nquads

ROW_CAP = 1000
REAL_PAGES = 5
SITE = "https://example.org/"
VIRTUOSO_INI = """
[Database]
DatabaseFile = store.db
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 10000
MaxSortedTopRows = {cap}
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {cap}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def started(command, folder, ready):
    log = folder / "output"
    with log.open("wb") as output, subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process:
        try:
            wait_until(lambda: ready in log.read_text(), process)
            yield
        finally:
            process.kill()


@contextmanager
def oxigraph(folder):
    program = shutil.which("oxigraph", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    if not program:
        pytest.skip("Oxigraph's server is not installed: pip install oxigraph")
    port = free_port()
    with started([program, "serve", "--bind", f"127.0.0.1:{port}"], folder, "Listening"):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def virtuoso(folder):
    if not (shutil.which("virtuoso-t") and shutil.which("isql-vt")):
        pytest.skip("Virtuoso is not installed: apt install virtuoso-opensource-7-bin")
    sql, http = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=sql, http=http, cap=ROW_CAP))
    with started(["virtuoso-t", "-f", "-c", "virtuoso.ini"], folder, "Server online at"):
        grant = "exec=DB.DBA.USER_CREATE('kb', 'secret'); GRANT SPARQL_UPDATE TO \"kb\";"
        subprocess.run(["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", grant], check=True, capture_output=True)
        yield f"http://127.0.0.1:{http}/sparql-auth"


@pytest.fixture(scope="module", params=[oxigraph, virtuoso])
def url(request, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, request.param(tmp_path_factory.mktemp("server")) as url:
        patch.setenv("KB_STORE_USER", "kb")
        patch.setenv("KB_STORE_PASSWORD", "secret")
        yield url


@pytest.fixture
def virtuoso_url(url):
    if not url.endswith("-auth"):
        pytest.skip("only Virtuoso has accounts and a cap on rows")
    return url


@pytest.fixture(scope="module")
def embedded(new_base, tmp_path_factory, examples):
    base = new_base(tmp_path_factory.mktemp("embedded") / "store")
    base.ingest(examples / "site", base_url=SITE, workers=1)
    base.mine(workers=1)
    base.mine(rules=[examples / "rules/bylines.rq"], workers=1)
    return base


@pytest.fixture(scope="module")
def remote(url, examples, kb_command):
    """The example site, ingested and mined after a first ingest was killed halfway through a commit."""
    with subprocess.Popen([kb_command, "--store", url, "ingest", examples / "site", "--base-url", SITE]) as process:
        reader = RemoteStore(url, writable=False)
        try:
            wait_until(lambda: reader.query("ASK FROM graph:ontology { ?place a gn:Feature }"), process)
        finally:
            process.kill()
    base = kb.KnowledgeBase(url)
    assert not base.ingest(examples / "site", base_url=SITE, workers=1).failed
    assert not any(report.failed for report in base.mine(workers=1))
    assert base.mine(rules=[examples / "rules/bylines.rq"], workers=1)[-1].changed
    return base


@pytest.fixture
def store(url):
    with RemoteStore(url, writable=True) as writer:
        yield writer


def exported(base):
    """The export's lines. The ontology would be most of them, so its triples are only counted."""
    left_out = {"runs", "captures", "ontology"}
    sizes = base.graphs(claims=True)
    graphs = [graph for graph in sizes if graph.removeprefix("urn:webcat:graph:") not in left_out]
    base.export(output := io.BytesIO(), graphs)
    return {*output.getvalue().split(b"\n"), sizes["urn:webcat:graph:ontology"]}


def test_the_graphs_are_those_of_an_embedded_store(remote, embedded, examples):
    assert exported(remote) == exported(embedded)
    places = """CONSTRUCT { ?s ?p ?o } FROM graph:ontology {
        ?place gn:name "Porto" { ?place geo:hasGeometry ?s } UNION { ?place gn:parentFeature ?s } ?s ?p ?o
    }"""
    assert set(remote.query(places)) == set(embedded.query(places)) != set()
    assert remote.check() == []
    assert remote.ingest(examples / "site", base_url=SITE, workers=1).added == 0
    assert not any(status.pending for status in remote.miners() if status.name == "geo")


@pytest.mark.parametrize(
    "query",
    [
        "documents",
        "scopes",
        "SELECT ?doc ?language { ?doc a kb:Document ; dcterms:language ?language } ORDER BY ?doc",
        "SELECT ?page (COUNT(*) AS ?n) { ?page a kb:Document GRAPH ?page { ?s ?p ?o } } GROUP BY ?page ORDER BY ?page",
        "SELECT (COUNT(*) AS ?n) { ?s schema:headline ?o }",
        "SELECT (COUNT(*) AS ?n) FROM graph:geo { ?s ?p ?o }",
        "PREFIX kb: <urn:other:> ASK { ?doc a kb:Document }",
        "# INSERT\nASK { ?doc a kb:Document }",
    ],
)
def test_queries(remote, embedded, query):
    assert remote.query(query) == embedded.query(query)


def test_claims_descriptions_and_the_command(remote, embedded, url, kb_command):
    query = "CONSTRUCT { ?s a schema:Thing } { ?s schema:name ?name }"
    assert set(remote.query(query, claims=True)) == set(embedded.query(query, claims=True)) != set()
    assert set(remote.describe(SITE + "douro.html").predicates()) == set(
        embedded.describe(SITE + "douro.html").predicates()
    )
    command = [kb_command, "--store", url, "query", "SELECT (COUNT(*) AS ?n) { ?d a kb:Document }", "--format", "csv"]
    assert subprocess.check_output(command).split() == [b"n", str(len(embedded.query("documents"))).encode()]


@pytest.fixture(scope="module")
def real_pages(embedded, shared, tmp_path_factory):
    """Adds real pages to a base and then replaces two, and what that makes of an embedded one."""
    folder = tmp_path_factory.mktemp("real")
    captures = read(shared / "pages/pages.warc.gz", base_url=None, limits=Limits(), skip=None)
    pages = list(itertools.islice((capture for capture in captures if isinstance(capture, Capture)), REAL_PAGES))
    for day, bodies in enumerate((pages, pages[1:3]), start=1):
        records = (
            {
                "url": f"https://site{n % 2}.test/{n}",
                "html": page.body.decode(errors="replace"),
                "date": f"2026-01-0{day}",
            }
            for n, page in enumerate(bodies)
        )
        (folder / f"{day}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))

    def add(base):
        base.ingest(folder / "1.jsonl", workers=1)
        base.mine(workers=1)
        assert base.ingest(folder / "2.jsonl", workers=1).replaced == 2
        return exported(base)

    embedded.backup(folder / "store")
    return add, add(kb.KnowledgeBase(folder / "store"))


def test_real_pages_are_added_replaced_and_removed(remote, embedded, real_pages):
    add, expected = real_pages
    assert add(remote) == expected
    assert remote.remove(sites=["site0.test", "site1.test"]) == REAL_PAGES
    remote.mine(workers=1)
    assert exported(remote) == exported(embedded)


def test_what_a_writer_of_format_1_leaves_unlisted_is_mined(remote, url):
    page, runs = SITE + "douro.html", "urn:webcat:graph:runs"
    remote.mine("language", workers=1)
    batch = Batch(added=[nquads("urn:webcat:run:old", {RDF + "type": IRI(KB + "Run")}, runs)])
    batch.removed_marks[runs, "urn:webcat:mined:language"].add(page)
    with RemoteStore(url, writable=True) as writer:
        writer.commit(batch)
    assert [remote.mine("language", workers=1)[0].mined for _ in range(2)] == [1, 0]


def test_awkward_terms_come_back_as_they_went(store):
    typed = {
        "integer": ["01", "many", "9" * 30],
        "int": ["7"],
        "decimal": ["0.123456789012345678", "1.50", "123456789012345678.123456789012345"],
        "double": ["1.23456789012e10", "NaN"],
        "boolean": ["1", "false", "perhaps"],
        "date": ["2024-02-29", "2026-02-30", "soon", "0044-03-15", "2026-09-14+02:00"],
        "dateTime": ["2026-09-14T10:00:00.120+00:00", "2026-09-14T10:00:00.123456789Z", "2026-09-14T24:00:00"],
        "duration": ["PT1H", "P1Y2M"],
    }
    terms = [f'"{value}"^^<{XSD}{datatype}>' for datatype, values in typed.items() for value in values]
    terms += [str(Literal(text)) for text in ("", "\0\x01\r\n\t\x85\u2028", '\\u0041 "} ; DROP ALL #', "é😀" * 9000)]
    terms += [
        '"POINT(-8.61123 41.15123)"^^<http://www.opengis.net/ont/geosparql#wktLiteral>',
        '"<b>x"^^<http://www.w3.org/1999/02/22-rdf-syntax-ns#XMLLiteral>',
        '"x"@pt-BR',
        '"x"@ar--rtl',
        '<<( _:b <urn:p> "x" )>>',
        "<https://example.org/é😀%20>",
        f"<https://example.org/{'long/' * 600}>",
        f"<https://example.org/?{'long' * 900}>",
        "_:b",
    ]
    data = "".join(f"_:s{number} <urn:p> {term} <urn:awkward> .\n" for number, term in enumerate(terms)).encode()
    expected = pyoxigraph.Store()
    expected.extend(pyoxigraph.parse(data, RdfFormat.N_QUADS))
    store.commit(Batch(added=[data]))
    assert set(store.quads("urn:awkward")) == set(expected)
    store.commit(Batch(dropped_graphs={"urn:awkward"}))
    assert not list(store.quads("urn:awkward"))


@pytest.mark.parametrize("length", [1800, 3000])
def test_a_long_iri_in_every_place(store, length):
    page = IRI(f"{SITE}?".ljust(length, "x"))
    store.commit(Batch(added=[f"<{page}> <{page}> <{page}> <{page}> .".encode()]))
    assert [[term.value for term in quad] for quad in store.quads(page)] == [[page] * 4]
    assert store.referenced(page, [page], besides=set()) == {page}
    assert store.query(f"ASK {{ GRAPH <{page}> {{ <{page}> ?p ?o }} }}")
    store.commit(Batch(dropped_graphs={page}))
    assert not list(store.quads(page))


@given(st.text("".join(map(chr, range(0x300)))), st.sampled_from(["string", "anyURI", "token"]), st.booleans())
def test_any_text_is_restored(text, datatype, guarded):
    literal = Literal(text, datatype=NamedNode(XSD + datatype))
    assert restored(stored(literal, guarded=guarded)) == literal


def test_long_lists_and_results_are_whole(store):
    count = 2 * ROW_CAP + 500
    subjects = [IRI(f"urn:s:{number}") for number in range(5000)]
    lines = (f'<{s}> <urn:p> "{"x" * 5000 * (n < 3)}{n % 7}" <urn:many> .\n' for n, s in enumerate(subjects[:count]))
    store.commit(Batch(added=[line.encode() for line in lines]))
    pattern = "GRAPH <urn:many> { ?s ?p ?o }"
    assert sorted(row["s"] for row in store.select(f"SELECT * {{ {pattern} }}")) == sorted(subjects[:count])
    ordered = [row["s"].value for row in store.query("SELECT ?s FROM <urn:many> { ?s ?p ?o } ORDER BY DESC(STR(?s))")]
    assert ordered == sorted(subjects[:count], reverse=True)
    assert len(list(store.select(f"SELECT ?s {{ {pattern} }} LIMIT {ROW_CAP + 1}"))) == ROW_CAP + 1
    assert len(list(store.select(f"SELECT DISTINCT ?p {{ VALUES ?s {{}} {pattern} }}", s=subjects))) == 1
    batch = Batch()
    batch.removed_subjects["urn:many"].update(subjects[1:])
    store.commit(batch)
    assert [quad.subject.value for quad in store.quads("urn:many")] == subjects[:1]


def test_a_commit_cut_at_any_request_is_finished_or_undone(url, monkeypatch):
    def version(number):
        lines = [f'<urn:s:{n}> <urn:p> "{number}" <urn:cut> .\n'.encode() for n in range(25)]
        batch = Batch(added=lines, marks=[f'<urn:mark> <urn:done> "{number}" <urn:cut> .\n'.encode()])
        batch.removed_marks["urn:cut", "urn:done"].add("urn:mark")
        batch.removed_subjects["urn:cut"].update(f"urn:s:{n}" for n in range(25))
        return batch

    def cut_after(requests, send):
        def update(text):
            if next(sent) == requests:
                raise KeyboardInterrupt
            send(text)

        sent = itertools.count()
        return update

    outcomes = []
    monkeypatch.setattr(updates, "_MOST_TRIPLES", 30)
    for requests in range(9):
        with RemoteStore(url, writable=True) as store:
            store.commit(version("old"))
            with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                patch.setattr(store._server, "update", cut_after(requests, store._server.update))
                store.commit(version("new"))
        with RemoteStore(url, writable=True) as store:
            values = [quad.object.value for quad in store.quads("urn:cut")]
        assert values == values[:1] * 26
        outcomes.append(values[0])
    assert outcomes == ["old"] * 2 + ["new"] * 7


def test_a_second_writer_is_refused_until_the_first_closes(url, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 8)
    with RemoteStore(url, writable=True) as first:
        with pytest.raises(StoreError, match="another process is writing"):
            RemoteStore(url, writable=True)
        first.commit(Batch(added=[b"<urn:s> <urn:p> <urn:o> <urn:first> ."]))
    with RemoteStore(url, writable=True) as second:
        assert len(list(second.quads("urn:first"))) == 1


def test_the_lease_of_a_silent_writer_lapses_and_it_writes_no_more(url, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 0.5)
    monkeypatch.setattr(lease.Lease, "_keep", lambda self: None)  # as in a process that is suspended
    with RemoteStore(url, writable=True) as silent, RemoteStore(url, writable=True) as second:
        with pytest.raises(StoreError, match="another has taken"):
            silent.commit(Batch(added=[b"<urn:s> <urn:p> 'late' <urn:lapsed> .".replace(b"'", b'"')]))
        second.commit(Batch(added=[b"<urn:s> <urn:p> <urn:o> <urn:lapsed> ."]))
        assert [quad.object.value for quad in second.quads("urn:lapsed")] == ["urn:o"]


def test_several_graphs_are_merged(store):
    store.commit(Batch(added=[f"<urn:s> <urn:{p}> <urn:s> <urn:m{n}> .\n".encode() for p in "pq" for n in range(3)]))
    query = "SELECT ?s FROM <urn:m0> FROM <urn:m1> FROM <urn:m2> { ?s <urn:p>/<urn:q> [] OPTIONAL { ?s <urn:q> ?o } }"
    assert [row["s"].value for row in store.query(query)] == ["urn:s"]


def test_a_graph_that_virtuoso_cuts_is_an_error(virtuoso_url, remote):
    with pytest.raises(QueryError, match="ResultSetMaxRows"):
        remote.query("CONSTRUCT { ?place a gn:Feature } { ?place a gn:Feature }")


def test_credentials(virtuoso_url, monkeypatch):
    open_url = virtuoso_url.removesuffix("-auth")
    with pytest.raises(StoreError, match="KB_ENDPOINT_USER"):  # the store's credentials are not tried
        query_endpoint(virtuoso_url, "ASK {}")
    with pytest.raises(StoreError, match="KB_STORE_USER"):
        RemoteStore(open_url, writable=True).commit(Batch(added=[b"<urn:s> <urn:p> <urn:o> <urn:g> ."]))
    monkeypatch.setenv("KB_STORE_PASSWORD", "mistyped")
    with pytest.raises(StoreError, match="denies access") as denied:
        RemoteStore(virtuoso_url, writable=True)
    assert "mistyped" not in str(denied.value)


def test_any_endpoint(url, cli):
    url = url.removesuffix("-auth")
    assert cli("query", "--endpoint", url, "SELECT (xsd:integer('2') AS ?n) {}", "--format", "csv").stdout.split() == [
        "n",
        "2",
    ]
    assert not query_endpoint(url, "ASK { <urn:none> ?p ?o }")
    assert len(list(query_endpoint(url, "CONSTRUCT { [] a kb:Document } {}"))) == 1
    for query in ("SELECT { nonsense", "INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1 } }"):
        with pytest.raises(QueryError):
            query_endpoint(url, query)
    with pytest.raises(StoreError, match="is no SPARQL endpoint"):
        query_endpoint(url.rpartition("/")[0] + "/none", "ASK {}")


def test_our_own_endpoint(base):
    with base.serve() as url:
        assert base.query("ASK { ?place a kb:Country }", endpoint=url + "/sparql") is True


QLEVER = b"""{"head": {"vars": ["type", "value"]}, "results": {"bindings": [
    {"type": {"type": "uri", "value": "http://a.example/a b|100%"}, "value": {"type": "literal", "value": "x"}},
    {"type": {"type": "uri", "value": "relative"}, "value": {"type": "literal", "value": "y", "xml:lang": "en_GB"}},
    {"type": {"type": "uri", "value": "http://a.example/ok"}}
]}, "meta": {"query-time-ms": 59, "result-size-total": 3}}"""


@pytest.fixture(scope="module")
def faulty():
    """A server whose path says how it goes wrong."""
    results = {"Content-Type": "application/sparql-results+json"}
    answers = {
        "/page": (200, {"Content-Type": "text/html"}),
        "/short": (200, {**results, "Content-Length": "1000"}),
        "/partial": (200, {**results, "X-SQL-State": "S1TAT"}),
        "/moved": (302, {"Location": "/page"}),
        "/token": (401, {"WWW-Authenticate": "Bearer"}),
        "/basic": (401, {"WWW-Authenticate": 'Basic realm="kb"'}),
        "/list": (401, {"WWW-Authenticate": 'Negotiate, Bearer realm="a, Digest b", error="x", Basic realm="kb"'}),
        "/lines": (401, {"WWW-Authenticate": 'Digest realm="kb", nonce="1", algorithm=X', "www-authenticate": "Basic"}),
        "/qlever": (200, results),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            is_known = self.headers["authorization"] in ("Bearer t0ken", "Basic a2I6c2VjcmV0")
            status, headers = (200, results) if is_known else answers[self.path]
            self.send_response_only(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(QLEVER if self.path == "/qlever" else b'{"head": {}, "boolean": true}')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/page", "text/html"),
        ("/short", "cut short"),
        ("/partial", "only part"),
        ("/moved", "redirects to /page"),
        ("/token", "denies access"),
    ],
)
def test_a_bad_answer(faulty, path, message):
    with pytest.raises(kb.Error, match=message):
        query_endpoint(faulty + path, "ASK {}")


def test_an_answer_with_more_members_and_invalid_terms(faulty, caplog):
    assert list(map(tuple, query_endpoint(faulty + "/qlever", "SELECT * {}"))) == [
        (NamedNode("http://a.example/a%20b%7C100%25"), Literal("x")),
        (Literal("relative", datatype=NamedNode(XSD + "anyURI")), Literal("y", language="en-GB")),
        (NamedNode("http://a.example/ok"), None),
    ]
    assert "mended: 3" in caplog.text


def test_basic_and_bearer(faulty, monkeypatch):
    monkeypatch.setenv("KB_ENDPOINT_USER", "kb")
    monkeypatch.setenv("KB_ENDPOINT_PASSWORD", "secret")
    for path in ("/basic", "/list", "/lines"):
        assert query_endpoint(faulty + path, "ASK {}")
    monkeypatch.setenv("KB_ENDPOINT_TOKEN", "t0ken")
    assert query_endpoint(faulty + "/token", "ASK {}")


def test_a_bad_address():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        for url, message in (
            (f"http://{host}/", "refused"),
            (f"http://kb:secret@{host}/", "KB_ENDPOINT_USER"),
            (host, "write it as"),
        ):
            with pytest.raises(StoreError, match=message) as error:
                query_endpoint(url, "ASK {}")
            assert "secret" not in str(error.value)
