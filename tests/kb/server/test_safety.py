import http.client
import json
import os
import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import kb
from kb.store import open_writer

NUMBERS = " ".join(map(str, range(300)))
PRODUCT = " ".join(f"VALUES ?{name} {{ {NUMBERS} }}" for name in "abcd")
ENDLESS = f"SELECT (COUNT(*) AS ?n) {{ {PRODUCT} }}"
GREEDY = "SELECT (STRLEN(?t40) AS ?n) { BIND('text' AS ?t0) %s }" % " ".join(  # noqa: UP031
    f"BIND(CONCAT(?t{n}, ?t{n}) AS ?t{n + 1})" for n in range(40)
)


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def workers_of(pid):
    return {child for child in psutil.Process(pid).children() if "kb.workers.child" in " ".join(child.cmdline())}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def hasty(new_base, client_of):
    with new_base().serve(timeout=1.5, token="s3cret") as url:
        client = client_of(url)
        wait_until(lambda: client.query("ASK {}").status == 200)
        yield client


def test_a_query_stopped_before_its_first_row_gets_503(hasty):
    with ThreadPoolExecutor() as pool:
        runaway = pool.submit(hasty.query, ENDLESS)
        assert hasty.values("ASK {}")
    assert (runaway.result().status, "time limit" in runaway.result().text) == (503, True)
    assert hasty.values("ASK {}")


def test_a_query_stopped_after_its_first_row_breaks_the_connection(hasty):
    connection = hasty.connect()
    query = f"SELECT ?n {{ {{ BIND(1 AS ?n) }} UNION {{ {PRODUCT} FILTER(?a + ?b + ?c + ?d < 0) }} }}"
    connection.request("POST", "/sparql", query, {"Content-Type": "application/sparql-query", "Accept": "text/csv"})
    response = connection.getresponse()
    assert response.status == 200
    with pytest.raises(http.client.IncompleteRead):
        response.read()
    assert hasty.values("ASK {}")


def test_a_stopped_update_changes_nothing_and_frees_the_lock(hasty):
    update = f"INSERT DATA {{ <urn:s> <urn:p> 1 }} ; INSERT {{ <urn:s> <urn:p> ?n }} WHERE {{ {ENDLESS} }}"
    assert hasty.update(update).status == 503
    assert hasty.update("CLEAR GRAPH <urn:none>").status == 404
    assert not hasty.values("ASK { <urn:s> ?p ?o }")


def test_the_memory_cap(new_base, client_of):
    with new_base().serve(memory=256, token="s3cret") as url:
        client = client_of(url)
        reply = client.query(GREEDY)
        assert (reply.status, "memory cap of 256 MB" in reply.text) == (503, True)
        assert client.update("INSERT DATA { <urn:s> <urn:p> 1 }").status == 204
        assert client.values("ASK { <urn:s> ?p ?o }")


def test_a_client_that_leaves_stops_its_query(new_base, client_of):
    others = workers_of(os.getpid())
    with new_base().serve(workers=1) as url:
        client = client_of(url)
        assert client.values("ASK {}")
        (worker,) = workers_of(os.getpid()) - others
        connection = client.connect()
        connection.request("POST", "/sparql", ENDLESS, {"Content-Type": "application/sparql-query"})
        wait_until(lambda: worker.status() == psutil.STATUS_RUNNING)
        connection.close()
        wait_until(lambda: has_ended(worker))
        assert client.values("ASK {}")


def test_clients_that_stop_reading_give_way_to_one_that_waits(new_base, client_of, monkeypatch):
    monkeypatch.setattr("kb.server.relay.STALL", 0.2)
    headers = {"Content-Type": "application/sparql-query"}
    with new_base().serve(workers=2, timeout=600) as url:
        client = client_of(url)
        stalled = []
        for _ in range(2):
            connection = client.connect()
            connection.request("POST", "/sparql", f"SELECT * {{ {PRODUCT} }}", headers)
            stalled.append(connection.getresponse())
        assert client.values("ASK {}")
        for response in stalled:
            response.close()


def test_a_client_may_pause_while_no_other_waits(reader, monkeypatch):
    monkeypatch.setattr("kb.server.relay.STALL", 0.05)
    connection = reader.connect()
    query = f"SELECT * {{ VALUES ?text {{ '{'x' * 100_000}' }} VALUES ?n {{ {NUMBERS} }} }}"
    connection.request("POST", "/sparql", query, {"Content-Type": "application/sparql-query", "Accept": "text/csv"})
    response = connection.getresponse()
    time.sleep(0.7)
    assert reader.values("ASK {}")
    assert response.read().count(b"\n") == 301


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("ASK {} #" + "x" * 30_000_000, 413),
        ("ASK { FILTER(" + "(" * 5000 + "1" + ")" * 5000 + ") }", 400),
        ("ASK " + "{" * 5000 + "}" * 5000, 400),
        ("ASK { FILTER(" + "!" * 100_000 + "true) }", 400),
        # Here the brackets pass for part of an IRI, and crash the worker.
        ("ASK { FILTER(1<1+" + "(" * 100_000 + "1" + ")" * 100_000 + "&&1>0) }", 400),
    ],
    ids=["long", "brackets", "groups", "chain", "hidden"],
)
def test_an_oversized_or_deep_query(reader, query, status):
    assert reader.query(query).status == status
    assert reader.values("ASK {}")


def test_an_oversized_head_or_stream(reader):
    assert reader.send("GET", "/sparql?query=" + "x" * 1_000_000).status == 414
    assert reader.send("GET", "/sparql", None, {"Cookie": "x" * 1_000_000}).status == 414
    headers = {"Content-Type": "application/sparql-query"}
    assert reader.send("POST", "/sparql", (b" " * 100_000 for _ in range(50)), headers).status == 413
    assert reader.send("POST", "/sparql", None, {**headers, "Content-Length": str(10**12)}).status == 413
    assert reader.values("ASK {}")


def test_service_and_load_are_refused(writer, neighbour):
    neighbour.requests.clear()
    url = f"<http://{neighbour.host}/>"
    assert writer.query(f"SELECT * {{ sErViCe SILENT {url} {{ ?s ?p ?o }} }}").status == 403
    for update in (f"LOAD SILENT {url}", f"INSERT {{ <urn:s> <urn:p> ?o }} WHERE {{ SERVICE {url} {{ ?s ?p ?o }} }}"):
        assert writer.update(update).status == 403
    hidden = f'INSERT DATA {{ <urn:s> <urn:p> (""" ") }} ; LOAD {url} # \\q """ }}'
    assert writer.update(hidden).status in (400, 403)
    assert writer.values(f"SELECT ?service {{ BIND('LOAD {url}' AS ?service) }} # SERVICE") == [(f"LOAD {url}",)]
    assert not neighbour.requests


def test_an_allowed_host(new_base, client_of, neighbour):
    with new_base().serve(token="s3cret", allow_service=neighbour.host) as url:
        client = client_of(url)
        assert client.values(f"SELECT ?o {{ SERVICE <http://{neighbour.host}/> {{ ?s ?p ?o }} }}") == [("federated",)]
        assert client.update(f"LOAD <http://{neighbour.host}/data> INTO GRAPH <urn:g>").status == 204
        assert client.values("SELECT ?o { GRAPH <urn:g> { ?s ?p ?o } }") == [("loaded",)]
        assert client.update(f"LOAD <http://{neighbour.host}/data> INTO GRAPH graph:parser").status == 403
        assert client.query(f"ASK {{ SERVICE <{url}/sparql> {{}} }}").status == 403


@pytest.mark.parametrize("path", ["/sparql?query=ASK{}", "/store?default", "/"])
def test_a_foreign_host_is_refused(reader, path):
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example:80", "a@localhost", ""):
        assert reader.send("GET", path, None, {"Host": host}).status == 403
    for host in ("localhost", "LOCALHOST.:8000", "127.0.0.1:9", "[::1]:8000"):
        assert reader.send("GET", path, None, {"Host": host}).status != 403


def test_cors_and_other_names_only_when_asked_for(reader, new_base, client_of):
    def allowed(client, origin, method="GET"):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return client.send(method, "/sparql?query=ASK{}", None, headers).headers["access-control-allow-origin"]

    origin = "https://app.example"
    assert allowed(reader, origin) is allowed(reader, origin, "OPTIONS") is None
    with new_base().serve(cors=[origin], server_names=["kb.example"]) as url:
        client = client_of(url)
        assert allowed(client, origin) == allowed(client, origin, "OPTIONS") == origin
        assert allowed(client, "https://other.example") is None
        assert client.send("GET", "/sparql", None, {"Host": "kb.example:443"}).status == 200


def test_new_commits_are_seen_and_old_snapshots_let_go(new_base, client_of, tmp_path):
    store_path = tmp_path / "store"
    base = new_base(store_path)

    def add(name):
        (tmp_path / name).write_text("Some words.")
        base.ingest(tmp_path / name, workers=1)

    def old_snapshots_are_gone():
        open_writer(str(store_path)).close()
        return len(list(store_path.glob("commits/*"))) == 1

    with base.serve() as url:
        count = "SELECT (COUNT(*) AS ?n) { ?page a kb:Document }"
        assert client_of(url).values(count) == [("2",)]
        add("c.txt")
        assert client_of(url).values(count) == [("3",)]
        add("d.txt")
        wait_until(old_snapshots_are_gone)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_command_leaves_no_worker_behind(new_base, client_of, store_path, kb_command, stop):
    new_base(store_path)
    command = [kb_command, "--store", store_path, "serve", "--port", "0"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env={**os.environ, "KB_TOKEN": "s3cret"}
    ) as server:
        try:
            client = client_of(re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0])
            assert client.update("CLEAR DEFAULT").status == 204
            connection = client.connect()
            connection.request("POST", "/sparql", ENDLESS, {"Content-Type": "application/sparql-query"})
            assert json.loads(client.query("ASK {}").body)["boolean"]
            workers = workers_of(server.pid)
            server.send_signal(stop)
            assert server.wait(20) == (-stop if stop == signal.SIGKILL else 0)
            assert workers
            wait_until(lambda: all(map(has_ended, workers)))
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()


def test_the_command_says_why_it_cannot_start(new_base, store_path, cli):
    assert "no store at" in cli("serve", "--port", 0, status=1).stderr
    new_base(store_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in cli("serve", "--port", taken.getsockname()[1], status=1).stderr


@pytest.mark.parametrize(
    "option",
    [
        {"port": 70000},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"memory": 1},
        {"workers": 0},
        {"token": ""},
        {"cors": ["example.org"]},
        {"allow_service": ["http://example.org/"]},
    ],
)
def test_a_bad_setting(reader, option):
    with pytest.raises(kb.Error), reader.base.serve(**option):
        pass
