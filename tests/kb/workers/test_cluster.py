"""Against a real Dask scheduler and workers, each a process bound to 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import kb

distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def scheduler(tmp_path):
    """The address of a cluster with two workers."""
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(role, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", file, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen([*command, *arguments], stderr=subprocess.DEVNULL))
            stack.callback(process.kill)

        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", tmp_path)
        deadline = time.monotonic() + 120
        while not (file.exists() and file.read_text().endswith("}")) and time.monotonic() < deadline:
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address


def workers_of(scheduler):
    with distributed.Client(scheduler, set_as_default=False) as client:
        return list(client.run(os.getpid).values())


def test_a_cluster_gives_the_same_graphs_though_a_worker_is_killed(
    base, new_base, tmp_path, examples, scheduler, contents, cli
):
    workers, first_time = workers_of(scheduler), tmp_path / "first time"

    class Length(kb.Miner):
        name = "length"
        reads = "SELECT ?doc ?text { VALUES ?doc {} GRAPH graph:parser { ?doc kb:text ?text } }"
        writes = "?doc <urn:t:length> ?length"

        def mine(self, document, evidence):
            if document.endswith("douro.html") and first_time.exists() and os.getppid() in workers:
                first_time.unlink()
                os.kill(os.getppid(), signal.SIGKILL)  # the Dask worker, in the middle of this task
            return [{"length": len(evidence[0]["text"])}]

    local = new_base(tmp_path / "local")
    local.ingest(examples / "site", base_url="https://example.org/")
    local.mine(Length)
    local.mine()

    cli("ingest", examples / "site", "--base-url", "https://example.org/", "--scheduler", scheduler)
    first_time.touch()
    assert base.mine(Length, scheduler=scheduler)[0].failed == 0
    assert len(workers_of(scheduler)) == 1
    cli("mine", "--scheduler", scheduler)
    assert contents(base) ^ contents(local) == set()


def test_an_address_with_no_scheduler_is_one_message(base, examples, monkeypatch):
    monkeypatch.setattr("kb.workers.cluster._CONNECT_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(kb.Error, match="no Dask scheduler with workers answers"):
            base.ingest(examples / "site", scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
