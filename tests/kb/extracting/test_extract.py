"""Shards, read by DuckDB and by the bulk loaders of Oxigraph and Virtuoso, and written on a real Dask cluster."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import duckdb
import pyarrow.parquet
import pyoxigraph
import pytest

import kb
from ontology.namespaces import PREFIXES

URL = "https://example.org/news"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def page(city, country):
    claim = json.dumps({"@context": "https://schema.org", "@type": "Event", "name": city})
    return f"""<html lang=en><title>News of {city}</title><meta name=author content="Ana Lima">
    <script type="application/ld+json">{claim}</script><nav><a href=/ >Home</a> <a href=/ >Home</a></nav>
    <article><p>The mayor of {city}, {country}, opened a new bridge on Monday. People in {city} had waited for years,
    and the council of {city} paid for it, as <a rel=nofollow href="https://example.com/a">"a report"</a> says.</p>"""


def rows(folder, table, columns):
    return duckdb.sql(f"SELECT {columns} FROM '{folder}/{table}/*.parquet' ORDER BY ALL").fetchall()


@pytest.fixture(scope="module")
def crawl(tmp_path_factory, warc):
    return warc(
        tmp_path_factory.mktemp("crawl") / "crawl.warc.gz",
        (URL, "2024-01-01", page("Lisbon", "Portugal")),
        (URL, "2025-01-01", page("Madrid", "Spain")),
        (URL, "2025-01-01", page("Paris", "France")),
        (URL + "/old", "2025-01-01", "", "301 Moved\r\nLocation: /news"),
        (URL + "/gone", "2025-01-01", "Gone", "404 Not Found"),
    )


@pytest.fixture(scope="module")
def quads(crawl):
    report = kb.extract(crawl, output=crawl.parent / "out", format="nquads", workers=1)
    assert str(report) == "1 shard written, 3 documents, 0 failed, 1 redirects, 1 HTTP errors"
    (path,) = (crawl.parent / "out/nquads").iterdir()
    return path


def test_the_tables_are_those_of_a_store(base, crawl, warc, tmp_path):
    single = warc(tmp_path / "single.warc.gz", ("https://example.org/b", "2025-02-02", page("Berlin", "Germany")))
    lines = []
    kb.extract(single, crawl, output=tmp_path / "out", workers=1, progress=lines.append)
    assert lines[-1] == "extracting: 2 of 2 sources, 4 documents"
    assert rows(tmp_path / "out", "documents", "version, place")[1:] == [
        (URL + "#2024-01-01T12:00:00Z", "Lisbon"),
        (URL + "#2025-01-01T12:00:00Z", "Madrid"),
        (URL + "#2025-01-01T12:00:00Z-2", "Paris"),
    ]
    base.ingest(single, workers=1)
    base.mine("geo", workers=1)
    for table, differing in (("documents", "version"), ("links", "target_captured")):
        ours, theirs = pyarrow.parquet.read_table(*tmp_path.glob(f"out/{table}/single-*")), base.table(table)
        assert ours.schema == theirs.schema and ours.num_rows
        assert sorted(map(str, ours.drop(differing).to_pylist())) == sorted(
            map(str, theirs.drop(differing).to_pylist())
        )


def test_oxigraph_loads_each_capture_as_a_dated_version(quads, tmp_path):
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or pytest.skip("pip install oxigraph")
    done = subprocess.run([program, "load", "-l", tmp_path, "-f", quads], capture_output=True, text=True, check=True)
    assert "rror" not in done.stderr
    query = """SELECT ?place ?claimed {
      GRAPH graph:parser { ?v a kb:Version ; dcterms:isVersionOf/kb:site "example.org" ; kb:link/kb:rel "nofollow" }
      GRAPH graph:captures { ?capture kb:describedAs ?v ; kb:capturedAt ?time }
      GRAPH graph:geo { ?v dcterms:spatial ?scope } GRAPH graph:ontology { ?scope gn:name ?place }
      GRAPH ?v { ?event schema:name ?claimed }
    } ORDER BY ?place"""
    store = pyoxigraph.Store(tmp_path)
    found = [(place.value, claimed.value) for place, claimed in store.query(query, prefixes=dict(PREFIXES))]
    assert found == [("Lisbon", "Lisbon"), ("Madrid", "Madrid"), ("Paris", "Paris")]
    assert len(list(store.query("SELECT DISTINCT ?e { GRAPH ?g { ?e a <http://schema.org/Event> } }"))) == 3


def test_virtuoso_loads_every_quad(quads, tmp_path):
    if not (shutil.which("virtuoso-t") and shutil.which("isql-vt")):
        pytest.skip("Virtuoso is not installed: apt install virtuoso-opensource-7-bin")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    settings = f"[Parameters]\nServerPort = {address}\nDisableUnixSocket = 1\nDirsAllowed = {quads.parent}\n"
    (tmp_path / "virtuoso.ini").write_text("[Database]\nDatabaseFile = store.db\n" + settings)
    count = "SELECT concat('quads=', cast(count(*) AS VARCHAR)) FROM DB.DBA.RDF_QUAD;"
    load = f"{count} ld_dir('{quads.parent}', '*.nq.gz', 'urn:unused'); rdf_loader_run(); {count}"
    with subprocess.Popen(["virtuoso-t", "-f"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Server online at" in line for line in server.stderr)
            answer = subprocess.check_output(["isql-vt", address, "dba", "dba", f"exec={load}"], text=True)
        finally:
            server.kill()
    before, after = (int(line[6:]) for line in answer.splitlines() if line.startswith("quads="))
    store = pyoxigraph.Store()
    store.load(subprocess.check_output(["gzip", "-dc", quads]), pyoxigraph.RdfFormat.N_QUADS)
    assert after - before == len(store)


def test_bad_sources_are_reported_and_only_they_are_tried_again(warc, served, tmp_path, cli):
    www, out = tmp_path / "www", tmp_path / "out"
    for name in ("whole", "broken"):
        warc(www / f"{name}.warc.gz", *((f"{URL}/{name}{n}", "2025-01-01", "<p>Words") for n in range(2)))
    (www / "broken.warc.gz.cut").touch()
    (www / "noise.warc.gz").write_bytes(b"noise" * 100)
    (www / "warc.paths").write_text("whole.warc.gz\nbroken.warc.gz\nabsent.warc.gz\nnoise.warc.gz\n")
    growing = tmp_path / "growing.warc.gz"
    growing.write_bytes((www / "whole.warc.gz").read_bytes()[:-30])
    sources = served.replace("//", "//user:secret@") + "warc.paths", growing, tmp_path / "missing.warc"
    done = cli("extract", *sources, "-o", out, "--workers", 1, status=1)
    assert done.stdout == "extracted: 2 shards written, 4 bad sources, 3 documents, 1 failed\n"
    assert all(f"{name}.warc" in done.stderr for name in ("broken", "absent", "noise", "missing", "growing"))
    assert "secret" not in done.stderr + "".join(path.read_text() for path in out.glob("*/*.json*"))

    (www / "broken.warc.gz.cut").unlink()
    shutil.copy(www / "whole.warc.gz", growing)
    report = kb.extract(*sources, output=out, workers=1)
    assert (report.written, report.finished_before, len(report.bad_sources)) == (2, 1, 3)
    assert len(rows(out, "documents", "url")) == 6
    assert not [*out.glob("failures/*"), *out.glob(".*")]


def test_a_page_that_hangs_or_crashes_costs_only_itself(warc, tmp_path):
    class Fragile(kb.Converter):
        def recognize(self, content):
            if content.url.endswith("crash"):
                os.kill(os.getpid(), signal.SIGKILL)
            if content.url.endswith("hang"):
                signal.setitimer(signal.ITIMER_REAL, signal.getitimer(signal.ITIMER_REAL)[0] / 1000)
                time.sleep(100)

        def convert(self, content):
            raise NotImplementedError

    source = warc(
        tmp_path / "a.warc.gz", *((f"{URL}/{name}", "2025-01-01", "<p>Hi") for name in ("a", "hang", "crash", "b"))
    )
    report = kb.extract(source, output=tmp_path, workers=1, converters=Fragile)
    assert (report.documents, report.failed) == (2, 2)
    assert rows(tmp_path, "documents", "url") == [(URL + "/a",), (URL + "/b",)]
    failures = duckdb.sql(f"""SELECT "where", cause FROM '{tmp_path}/failures/*.jsonl'""").fetchall()
    assert failures == [(URL + "/hang", "too slow"), (URL + "/crash", "crashed")]


def test_a_folder_that_cannot_be_written_is_one_message(crawl):
    with pytest.raises(kb.Error, match="cannot write to"):
        kb.extract(crawl, output=crawl, workers=1)


def test_a_cluster_writes_every_shard_though_a_worker_is_killed(warc, tmp_path):
    distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")
    sources = [warc(tmp_path / f"{n}.warc.gz", (f"{URL}/{n}", "2025-01-01", "<p>Words")) for n in range(4)]
    file, first_time = tmp_path / "scheduler.json", tmp_path / "first time"
    first_time.touch()

    class Killer(kb.Converter):
        def recognize(self, content):
            import psutil

            if content.url.endswith("1") and first_time.exists():
                first_time.unlink()
                (ours,) = (parent for parent in psutil.Process().parents() if parent.pid in pids)
                ours.kill()
                time.sleep(100)

        def convert(self, content):
            raise NotImplementedError

    with ExitStack() as stack:

        def start(role, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", file, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen([*command, *arguments], stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path) for _ in range(2)]
        pids = [worker.pid for worker in workers]
        with distributed.Client(scheduler_file=str(file), set_as_default=False, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        report = kb.extract(*sources, output=tmp_path / "out", scheduler=address, converters=Killer)
        assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}
    assert (report.written + report.finished_before, report.failed, report.bad_sources) == (4, 0, {})
    assert rows(tmp_path / "out", "documents", "url") == [(f"{URL}/{n}",) for n in range(4)]
    assert not list(tmp_path.glob("out/.*"))
