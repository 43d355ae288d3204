import json
import os
import random
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import kb

HERE = Path(__file__).parent


def test_killed_commands_leave_whole_documents_and_converge():
    script = HERE.parents[1] / "benchmarks" / "kills.py"
    scenarios = ("ingest", "mine", "crawl", "one-pass-replace")
    done = subprocess.run(
        [sys.executable, script, *scenarios, "--kills", "4", "--pages", "10"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("1 kills, all recovered") == 4


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_ingest_says_so_and_frees_the_store(base, add, store_path, kb_command, tmp_path, stop):
    add({"url": "https://example.org/kept", "text": "kept"})
    records = ["not JSON", *(json.dumps({"url": f"https://example.org/{n}", "text": "a"}) for n in range(50_000))]
    (tmp_path / "many.jsonl").write_text("\n".join([records[1], *records]))
    command = [kb_command, "--store", store_path, "ingest", tmp_path / "many.jsonl"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert "warning" in process.stderr.readline()
        process.send_signal(stop)
        assert process.stderr.read().splitlines()[-1].startswith("kb: stopped")
    assert process.returncode == 130
    assert base.check() == []
    assert add({"url": "https://example.org/kept", "text": "kept"}).unchanged == 1


def test_a_disk_that_takes_no_more_loses_nothing_committed(base, add, cli, tmp_path, contents):
    add({"url": "https://example.org/kept", "text": "kept"})
    before = contents(base)
    (tmp_path / "large.txt").write_text(random.Random(0).randbytes(3_000_000).hex(" ", 4))

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    message = cli("ingest", tmp_path / "large.txt", status=1, preexec_fn=limit_files).stderr.splitlines()[-1]
    assert message.startswith("kb: cannot write to the store")
    assert message.endswith("all that was committed before is safe")
    assert contents(base) == before
    assert base.ingest(tmp_path / "large.txt").added == 1


def test_a_worker_that_dies_once_costs_no_document(base, add, tmp_path, caplog):
    first_time = tmp_path / "first time"
    first_time.touch()

    class Fragile(kb.Miner):
        name = "fragile"
        reads = "SELECT ?doc { VALUES ?doc {} }"
        writes = "?doc <urn:t:mined> true"

        def mine(self, document, evidence):
            if first_time.exists():
                first_time.unlink()
                os.kill(os.getpid(), signal.SIGKILL)
            return evidence

    add(*({"url": f"https://example.org/{n}", "text": "text"} for n in range(3)))
    (report,) = base.mine(Fragile, workers=1)
    assert (report.changed, report.failed) == (3, 0)
    assert "a worker process died (Killed)" in caplog.text


def test_workers_that_cannot_start_are_one_message(base, cli, examples, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os, sys\nif '-c' in sys.orig_argv: os._exit(9)")
    done = cli("ingest", examples / "site", status=1, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.stderr.splitlines()[-1] == "kb: a worker process died (status 9) before it could start"
    assert base.query("documents") == []
