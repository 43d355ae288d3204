"""Times `kb table documents`, its memory, and a selection of 100 documents against the whole table.

    python benchmarks/tables.py STORE [--pages 10000] [--shared ../shared]

A store that does not exist is first filled from benchmarks/corpus.py and mined for scopes. Its first 100 pages are the
collection `sample`, the rest of its first quarter `early`, and the others `late`. Each figure is the best of three
runs, each in a new process. Seconds are CPU time, once Python has started and loaded its modules.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import corpus
import psutil

import kb

SAMPLE = 100
RUNS = 3


def fill(store: Path, pages: int, shared: Path) -> None:
    base, quarter = kb.KnowledgeBase(store), max(SAMPLE + 1, pages // 4)
    with TemporaryDirectory() as folder:
        for name, start, end in (("sample", 0, SAMPLE), ("early", SAMPLE, quarter), ("late", quarter, pages)):
            base.ingest(corpus.write(Path(folder, f"{name}.warc.gz"), end - start, shared, start), collection=name)
    base.mine("geo")


def run(store: str, format: str, selection: dict[str, Any]) -> None:
    """Write the table once, and print the seconds and the most resident memory after any batch, in MB."""
    base = kb.KnowledgeBase(store)
    with TemporaryDirectory() as folder:
        output = Path(folder, f"documents.{format}")
        base.export_table(output, "documents", site="none.invalid")  # loads the modules
        process, sizes, start = psutil.Process(), [], time.process_time()
        base.export_table(output, "documents", progress=lambda _: sizes.append(process.memory_info().rss), **selection)
        seconds = time.process_time() - start
    print(json.dumps([seconds, max(*sizes, process.memory_info().rss) / 10**6]))


def measure(store: Path, format: str, **selection: Any) -> tuple[float, float]:
    command = [sys.executable, __file__, str(store), "--run", json.dumps([format, selection])]
    seconds, peaks = zip(*(json.loads(subprocess.check_output(command)) for _ in range(RUNS)), strict=True)
    return min(seconds), min(peaks)


def main(store: Path) -> None:
    base = kb.KnowledgeBase(store)
    sites = base.table("sites").to_pylist()
    total, some = sum(row["documents"] for row in sites), []
    while sites and sum(row["documents"] for row in some) < SAMPLE:
        some.append(sites.pop(0))
    print(f"{total:,} documents")
    for format in ("csv", "jsonl", "parquet"):
        whole, peak = measure(store, format)
        _, quarter_peak = measure(store, format, collection=["sample", "early"])
        print(f"{format}: {total / whole:,.0f} rows a second; {peak:.0f} MB, and {quarter_peak:.0f} MB for a quarter")
        for name, value in (("collection", "sample"), ("site", [row["site"] for row in some])):
            seconds, _ = measure(store, format, **{name: value})
            print(f"  {SAMPLE} documents by {name}: {seconds:.3f} s, {seconds / whole:.1%} of the whole table")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--run", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.run:
        run(str(options.store), *options.run)
    else:
        if not options.store.exists():
            fill(options.store, options.pages, options.shared)
        main(options.store)
