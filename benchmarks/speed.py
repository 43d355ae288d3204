"""The cost of the commands, each beside its peer in the same run and against its target.

    python benchmarks/speed.py [PART...] [--work DIR] [--repeat 3] [--pages 50000] [--largest BYTES]

    ingest     `kb ingest` and `kb ingest --mine` against trafilatura plus extruct
    quads      the quads that the default miners write for a page
    geo        `kb mine --miner geo` against spaCy's en_core_web_sm
    cores      two cores against one
    size       a small store's size, before and after `kb compact`
    start      the time that a command takes to start
    large      the size and memory of a store of 50,000 pages, which takes 20 GB in the work folder
    add        adding 100 pages to that store, against adding them to a tenth of it
    compact    `kb compact` on that store

With none named, all but `compact` run. The last three reuse the stores that they find in --work. It needs the extra
`benchmark`, Linux and a quiet machine.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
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
from ontology.namespaces import GRAPH

KB = Path(sys.executable).with_name("kb")
PARTS = ("ingest", "quads", "geo", "cores", "size", "start", "large", "add", "compact")
COUNT = "SELECT (COUNT(*) AS ?count) { GRAPH graph:parser { ?doc a kb:Document } }"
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


def target(what: str, figure: float, *, least: float = 0, most: float = math.inf) -> None:
    goal = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"TARGET {what}: {figure:,.2f}, against {goal}: {'met' if least <= figure <= most else 'MISSED'}", flush=True)


@dataclass
class Bench:
    shared: Path
    work: Path
    pages: int
    largest: int | None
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
        arguments = ("ingest", self.archive, "--workers", 1)
        *ours, theirs = self.medians(self.kb(self.empty, *arguments), self.kb(self.empty, *arguments, "--mine"), peers)
        for cost, name, least in zip(ours, ("kb ingest", "kb ingest --mine"), (6, 2), strict=True):
            compare(f"{name} --workers 1, {self.count} pages", cost, "trafilatura and extruct", theirs)
            target(f"{name}, times less CPU", theirs.cpu / cost.cpu, least=least)

    def quads(self) -> None:
        base = kb.KnowledgeBase(self.copy(self.empty))
        miners = [report.miner for report in base.ingest(self.archive, mine=True).mined]
        sizes = base.graphs()
        each = {name: sizes.get(GRAPH + name, 0) / self.count for name in miners}
        print(", ".join(f"{name} {count:.1f}" for name, count in each.items()))
        target("mined quads for a page", sum(each.values()), most=380)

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

    def large(self) -> None:
        store, cost = self._mined(self.pages)
        target(f"kB of store for each of {self.pages:,} pages", size_of(store) / self.pages / 1000, most=170)
        target("GB of memory", cost.memory / 1e9, most=1.5)

    def add(self) -> None:
        """Each turn adds other pages, which stay, since a copy of the large store would take minutes."""
        counts = (self.pages // 10, self.pages)
        small, large = self.medians(*(partial(self._add, self._mined(count)[0]) for count in counts))
        compare(f"100 pages added to {counts[0]:,} and mined", small, f"to {counts[1]:,}", large)
        target("adding 100 pages, times the wall time", large.wall / small.wall, most=2)

    def compact(self) -> None:
        store, _ = self._mined(self.pages)
        before = size_of(store)
        print(f"kb compact: {run(KB, '--store', store, 'compact')}")
        target("size after kb compact, as a share of that before", size_of(store) / before, most=1)

    def _add(self, store: Path) -> Cost:
        count = kb.KnowledgeBase(store).query(COUNT)[0]["count"]
        return run(KB, "--store", store, "ingest", "--mine", *self._corpus(count, 100))

    def _mined(self, count: int) -> tuple[Path, Cost]:
        """A store of so many pages, and what it cost to make."""
        name = f"store-{count}-{self.largest or 'all'}"
        store, record = self.work / name, self.work / f"{name}.json"
        if not record.exists():
            archives = self._corpus(0, count)
            record.write_text(
                json.dumps(run(KB, "--store", self.copy(self.empty, name), "ingest", "--mine", *archives))
            )
        cost = Cost(*json.loads(record.read_text()))
        each = f"{1000 * cost.cpu / count:.0f} ms of CPU and {size_of(store) / count / 1000:.0f} kB of store each"
        print(f"kb ingest --mine, {count:,} pages: {cost}; {each}", flush=True)
        return store, cost

    def _corpus(self, start: int, count: int) -> list[Path]:
        """Archives of these pages, written on all cores."""
        step = min(count, max(1, self.pages // 20))
        sizes = {first: min(step, start + count - first) for first in range(start, start + count, step)}
        paths = {
            first: self.work / f"pages-{first}-{size}-{self.largest or 'all'}.warc.gz" for first, size in sizes.items()
        }
        with ProcessPoolExecutor() as pool:
            parts = {
                path: pool.submit(
                    corpus.write, path.with_suffix(".part"), sizes[first], self.shared, first, self.largest
                )
                for first, path in paths.items()
                if not path.exists()
            }
        for path, part in parts.items():
            part.result().rename(path)
        return list(paths.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--work", type=Path, help="keep the corpus and the stores here")
    parser.add_argument("--pages", type=int, default=50_000, help="of the large store")
    parser.add_argument("--largest", type=int, metavar="BYTES", help="vary only the real pages up to this size")
    parser.add_argument("--repeat", type=int, default=3, help="a time is the median of this many runs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")
    with TemporaryDirectory() as temporary:
        work = (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(options.shared.resolve(), work, options.pages, options.largest, options.repeat)
        for part in options.parts or PARTS[:-1]:
            getattr(bench, part)()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
