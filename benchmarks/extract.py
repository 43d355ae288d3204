"""The cost of `kb extract` beside its peer, and what a second Dask worker gains, each against its target.

    python benchmarks/extract.py [PART...] [--work DIR] [--repeat 3] [--pages N]

    cost       `kb extract --workers 1`, in both formats, against trafilatura plus extruct
    cluster    eight archives on two Dask workers against one, all on 127.0.0.1

An archive holds the 494 shared pages, or in `cluster` as many variants of them; --pages makes it smaller. It needs the
extra `benchmark`, Linux and a quiet machine.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

import corpus
import psutil
from distributed import Client
from speed import KB, PEERS, Cost, compare, run, size_of, target

PARTS = ("cost", "cluster")
ARCHIVES = 8
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def extract(output: Path, *arguments: object) -> Cost:
    shutil.rmtree(output, ignore_errors=True)
    return run(KB, "extract", "-o", output, *arguments)


def cost(shared: Path, work: Path, pages: int | None, repeat: int) -> None:
    archive = corpus.write(work / "few.warc.gz", pages, shared) if pages else shared / "data/pages/pages.warc.gz"
    count, formats = pages or len(corpus.real_pages(shared)), ("parquet", "nquads")
    measures = [partial(extract, work / name, archive, "--format", name, "--workers", 1) for name in formats]
    measures.append(partial(run, sys.executable, "-c", PEERS, archive))
    turns = [[measure() for measure in measures] for _ in range(repeat)]
    *ours, theirs = (sorted(costs, key=lambda one: one.cpu)[(repeat - 1) // 2] for costs in zip(*turns, strict=True))
    for name, one in zip(formats, ours, strict=True):
        compare(f"kb extract --format {name} --workers 1, {count} pages", one, "trafilatura and extruct", theirs)
        print(f"  for a page: {1000 * one.cpu / count:.1f} ms of CPU, {size_of(work / name) / count / 1000:.1f} kB")
    target("kb extract, times less CPU", theirs.cpu / ours[0].cpu, least=3.2)


@contextmanager
def dask(workers: int) -> Iterator[str]:
    """The address of a new scheduler with so many workers, each of one thread."""
    with TemporaryDirectory() as folder, ExitStack() as stack:
        file = f"{folder}/scheduler.json"
        worker = ("worker", "--no-nanny", "--nthreads", "1", "--local-directory", folder)
        for role, *arguments in (("scheduler", "--port", "0"), *[worker] * workers):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", file, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen([*command, *arguments], stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
        with Client(scheduler_file=file, set_as_default=False, timeout=120) as client:
            client.wait_for_workers(workers, timeout=120)
            address = client.scheduler.address
        yield address


def cpu_of_descendants() -> float:
    """Of this process's living descendants, with the children that they have waited for."""
    seconds = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            seconds += times.user + times.system + times.children_user + times.children_system
    return seconds


def on_cluster(workers: int, archives: list[Path], output: Path) -> tuple[float, float, float]:
    """The wall time, the command's CPU time, and that of the scheduler and the workers meanwhile."""
    with dask(workers) as address:
        before = cpu_of_descendants()
        command = extract(output, *archives, "--scheduler", address)
        return command.wall, command.cpu, cpu_of_descendants() - before


def cluster(shared: Path, work: Path, pages: int | None, repeat: int) -> None:
    count = pages or len(corpus.real_pages(shared))
    archives = [corpus.write(work / f"{n}.warc.gz", count, shared, n * count) for n in range(ARCHIVES)]
    turns = [[on_cluster(workers, archives, work / "shards") for workers in (1, 2)] for _ in range(repeat)]
    one, two = map(median_low, zip(*turns, strict=True))
    for name, (wall, own, others) in (("one worker", one), ("two workers", two)):
        spent = f"{own:.2f} s of CPU in the command and {others:.1f} s on the cluster"
        print(f"kb extract, {ARCHIVES} archives of {count} pages, {name}: {wall:.1f} s, {spent}")
    target("two Dask workers, times faster than one", one[0] / two[0], least=1.8)
    target("the command's share of the CPU, in percent", 100 * two[1] / (two[1] + two[2]), most=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, help="keep the archives and the shards here")
    parser.add_argument("--pages", type=int, help="in an archive")
    parser.add_argument("--repeat", type=int, default=3, help="a time is the median of this many runs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")
    with TemporaryDirectory() as temporary:
        work = (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        for part in options.parts or PARTS:
            {"cost": cost, "cluster": cluster}[part](options.shared.resolve(), work, options.pages, options.repeat)


if __name__ == "__main__":
    main()
