"""The cost of the commands, each beside its peer in the same run.

    python benchmarks/speed.py [PART...] [--work DIR] [--pages 50000] [--largest BYTES] [--miner NAME]

The parts are ingest, geo, cores, size, start and scale; with none named, all run. `scale` takes an hour and
20 GB in the work folder. It needs the extra `benchmark`, spaCy's en_core_web_sm, Linux and a quiet machine.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import NamedTuple

import corpus
import psutil

import kb

KB = Path(sys.executable).with_name("kb")
PEERS = "import sys, pathlib, parser; parser.run_peers(parser.read_pages(pathlib.Path(sys.argv[1])))"
SPACY = """
import json, sys, spacy
names = spacy.load("en_core_web_sm", exclude=["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"])
assert sum(len(text.ents) for text in names.pipe(json.load(open(sys.argv[1])), batch_size=16))
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    memory: int
    """The most that a command and its workers held together, with shared pages counted once."""

    def then(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu, max(self.memory, other.memory))

    def __str__(self) -> str:
        return f"{self.wall:.2f} s, {self.cpu:.2f} s of CPU, {self.memory / 1e6:,.0f} MB"


def run(*command: object, cores: int | None = None) -> Cost:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start, memory, ended = time.perf_counter(), [0], Event()
    process = subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        cwd=Path(__file__).parent,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )

    def watch() -> None:
        while not ended.wait(1):
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                memory.append(sum(member.memory_full_info().pss for member in (parent, *parent.children())))

    Thread(target=watch).start()
    _, status, usage = os.wait4(process.pid, 0)
    ended.set()
    if status:
        sys.exit(f"failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, max(*memory, usage.ru_maxrss * 1024))


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def compare(what: str, ours: Cost, peer: str, theirs: Cost) -> None:
    print(f"{what}: {ours}\n  {peer}: {theirs}")
    print(f"  ratio: {theirs.wall / ours.wall:.2f} in wall time, {theirs.cpu / ours.cpu:.2f} in CPU")


@dataclass
class Bench:
    shared: Path
    work: Path
    pages: int
    largest: int | None
    miner: str | None
    repeat: int

    def __post_init__(self) -> None:
        self.archive = self.shared / "data/pages/pages.warc.gz"
        self.empty = self.copy(None, "empty")
        kb.KnowledgeBase(self.empty).ingest()
        self.count = len(corpus.real_pages(self.shared))

    @cached_property
    def ingested(self) -> Path:
        store = self.copy(self.empty, "ingested")
        kb.KnowledgeBase(store).ingest(self.archive)
        return store

    def copy(self, store: Path | None, name: str = "copy") -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        if store:
            kb.KnowledgeBase(store).backup(self.work / name)
        return self.work / name

    def medians(self, *measures: Callable[[], Cost], times: int = 1) -> list[Cost]:
        """They take turns, which spreads any other load on the machine over all of them."""
        turns = [[measure() for measure in measures] for _ in range(self.repeat * times)]
        return list(map(median_low, zip(*turns, strict=True)))

    def kb(self, store: Path, *arguments: object, cores: int | None = None) -> Callable[[], Cost]:
        """A command on a fresh copy of a store."""
        return lambda: run(KB, "--store", self.copy(store), *arguments, cores=cores)

    def ingest(self) -> None:
        peers = partial(run, sys.executable, "-c", PEERS, self.archive)
        ours, theirs = self.medians(self.kb(self.empty, "ingest", self.archive, "--workers", 1), peers)
        compare(f"kb ingest --workers 1, {self.count} pages", ours, "trafilatura and extruct", theirs)

    def geo(self) -> None:
        rows = kb.KnowledgeBase(self.ingested).query("SELECT ?text { GRAPH graph:parser { ?doc kb:text ?text } }")
        (self.work / "texts.json").write_text(json.dumps([row["text"] for row in rows]))
        spacy = partial(run, sys.executable, "-c", SPACY, self.work / "texts.json")
        ours, theirs = self.medians(self.kb(self.ingested, "mine", "--miner", "geo"), spacy)
        compare("kb mine --miner geo", ours, "spaCy", theirs)

    def cores(self) -> None:
        for store, *arguments in ((self.empty, "ingest", self.archive), (self.ingested, "mine", "--miner", "geo")):
            two, one = self.medians(*(self.kb(store, *arguments, cores=cores) for cores in (2, 1)))
            compare(f"kb {arguments[0]} on two cores", two, "on one", one)

    def size(self) -> None:
        for flags in ((), ("--lean",)):
            store, sizes = self.copy(self.empty), []
            for arguments in (("ingest", self.archive, *flags), ("mine",), ("compact",)):
                run(KB, "--store", store, *arguments)
                sizes.append(f"{size_of(store) / self.count / 1000:.0f} kB after {arguments[0]}")
            print(f"{'lean ' * len(flags)}store for each page, the ontology included: {', '.join(sizes)}")

    def start(self) -> None:
        query = ("--store", self.ingested, "query", "SELECT ?title { ?doc dcterms:title ?title } LIMIT 3")
        commands = {"import rdflib": (sys.executable, "-c", "import rdflib"), "kb --help": (KB, "--help")}
        commands |= {"a small kb query": (KB, *query)}
        costs = self.medians(*(partial(run, *command) for command in commands.values()), times=5)
        for name, cost in zip(commands, costs, strict=True):
            print(f"{name}: {1000 * cost.wall:.0f} ms")

    def scale(self) -> None:
        """The small run is short, and so at the mercy of the machine's load: it is made before and after the large."""
        before, _ = self._full_run(self.pages // 10)
        large, store = self._full_run(self.pages)
        after, _ = self._full_run(self.pages // 10)
        ratios = [large[field] / before.then(after)[field] / 5 for field in (0, 1)]
        print(f"  cost for each page, large against small: {ratios[0]:.2f} in wall time, {ratios[1]:.2f} in CPU")
        more = run(KB, "--store", store, "ingest", self._corpus(self.pages, 100)).then(self._mine(store))
        shares = f"{more.wall / large.wall:.1%} of the full run's wall time, {more.cpu / large.cpu:.1%} of its CPU"
        print(f"100 more pages, ingested and mined: {more}; {shares}")

    def _full_run(self, count: int) -> tuple[Cost, Path]:
        step = self.pages // 10
        archives = [self._corpus(start, step) for start in range(0, count, step)]
        store = self.copy(self.empty, f"store-{count}")
        ingest = run(KB, "--store", store, "ingest", *archives)
        print(f"{count:,} pages\n  ingest: {ingest}, {size_of(store) / count / 1000:.0f} kB of store each", flush=True)
        mine = self._mine(store)
        print(f"  mine: {mine}, {size_of(store) / count / 1000:.0f} kB of store each", flush=True)
        return ingest.then(mine), store

    def _mine(self, store: Path) -> Cost:
        return run(KB, "--store", store, "mine", *(("--miner", self.miner) if self.miner else ()))

    def _corpus(self, start: int, count: int) -> Path:
        path = self.work / f"pages-{start}-{start + count}-{self.largest or 'all'}.warc.gz"
        if not path.exists():
            corpus.write(path.with_suffix(".part"), count, self.shared, start, self.largest).rename(path)
        return path


def main(parts: Sequence[str] = ("ingest", "geo", "cores", "size", "start", "scale")) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, help="keep the corpus and the stores here")
    parser.add_argument("--pages", type=int, default=50_000, help="of the large store")
    parser.add_argument("--largest", type=int, metavar="BYTES", help="vary only the real pages up to this size")
    parser.add_argument("--miner", help="in `scale`, run this miner in place of the default ones")
    parser.add_argument(
        "--repeat", type=int, default=3, help="all but `size` and `scale` report the median of this many runs"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part is named {min(unknown)}")
    with TemporaryDirectory() as temporary:
        work = (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(options.shared.resolve(), work, options.pages, options.largest, options.miner, options.repeat)
        for part in options.parts or parts:
            getattr(bench, part)()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
