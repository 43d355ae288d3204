"""Kills ingest, replacement, mining, crawling and extraction at random moments, and checks what is left each time.

    python benchmarks/kills.py [SCENARIO...] [--kills 200] [--pages 20] [--seed 0]

After a kill the store must open and pass `kb check`, every document must be described as it was before the command
or as it is after it, and the same command must then end in the graphs of an undisturbed run. A shard's file must be
whole or absent, and the same command must then write the rest and no more. The pages are made up, and the crawled site
is served on loopback.
"""

import argparse
import gzip
import io
import random
import shutil
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread

import corpus
import psutil

import kb
from kb.store.folder import newest_number

# The command itself, but treating every few pages as a large commit, so that many kills fall in loads and merges.
EAGER = """
from kb import cli
from kb.commit import pace
from kb.store import loading, merges
pace.MOST_BYTES, pace._SPOOLED_PER_BYTE = 30_000, 1
loading._MOST_BYTES_AT_ONCE = loading._BYTES_IN_ROUND = 20_000
loading._MOST_BYTES_IN_MEMTABLE = 10_000
merges._QUIET_SECONDS = 0.02
cli.main()
"""
KB = [sys.executable, "-c", EAGER]
HISTORY = {"urn:webcat:graph:runs", "urn:webcat:graph:captures"}
STARTS = {"ingest": "empty", "mine": "ingest", "replace": "mine", "crawl": "empty"}
STARTS |= {"one-pass": "empty", "one-pass-replace": "one-pass"}
"""Each scenario, and the one whose store it starts from."""
EXTRACTS = {"extract": "parquet", "extract-nquads": "nquads"}
"""The scenarios that need no store, and their formats."""
ARCHIVES = 8
TOWNS = ("Porto", "Peso da Régua", "Edinburgh", "Inverness", "Seville", "Recife", "Regensburg", "Passau")
WORDS = ("river", "bridge", "market", "harvest", "council", "school", "railway", "harbour", "museum", "festival")


def write_site(folder: Path, pages: int, edition: int) -> None:
    """Linked pages with text, places and claims. Every fifth has the text of the one before."""
    folder.mkdir()
    for number in range(pages):
        chance = random.Random(f"{edition} {number - (number % 5 == 4)}")
        town = chance.choice(TOWNS)
        text = " ".join(f"The {' and the '.join(chance.sample(WORDS, 3))} of {town} opened in May." for _ in range(9))
        links = "".join(f'<a href="{n}.html">More</a> ' for n in ((number + 1) % pages, chance.randrange(pages)))
        claims = f'{{"@context": "https://schema.org", "@type": "Article", "author": {{"name": "{edition}"}}}}'
        (folder / f"{number}.html").write_text(
            f'<title>News from {town}</title><script type="application/ld+json">{claims}</script>'
            f'<nav><a href="0.html">Home</a></nav><main><p>{text} {links}</main>',
            encoding="utf-8",
        )


class QuietHandler(SimpleHTTPRequestHandler):
    def handle(self) -> None:
        with suppress(ConnectionError):  # the crawler was killed
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def graphs(store: Path) -> set[bytes]:
    """Every quad outside the two graphs of history."""
    base, output = kb.KnowledgeBase(store), io.BytesIO()
    base.export(output, base.graphs(claims=True).keys() - HISTORY)
    return set(output.getvalue().splitlines())


def parts(quads: set[bytes]) -> dict[tuple[bytes, bytes], set[bytes]]:
    """What must be whole or absent: a document's quads in one graph, its claims counting as the parser's."""
    grouped = defaultdict(set)
    for quad in quads:
        subject, graph = quad.split(b" ", 1)[0], quad.rsplit(b" ", 2)[1]
        if graph.startswith(b"<http"):
            grouped[graph, b"<urn:webcat:graph:parser>"].add(quad)
        elif subject.startswith(b"<http") and graph != b"<urn:webcat:graph:ontology>":
            grouped[subject, graph].add(quad)
    return grouped


class Scenario:
    """A command, the store that it starts from, and the store that it ends in when undisturbed."""

    def __init__(self, start: Path, end: Path, arguments: Sequence[object]) -> None:
        self.start, self.end, self.arguments = start, end, list(map(str, arguments))
        kb.KnowledgeBase(start).backup(end)
        self.moments = self.run(end)
        self.before, self.after = graphs(start), graphs(end)

    def run(self, store: Path, kill_at: tuple[int, float] | None = None) -> list[float]:
        """Returns when it started, committed and ended. `kill_at` is a number of commits, and seconds after them."""
        first, moments = newest_number(store), [time.monotonic()]
        command = [*KB, "--store", str(store), *self.arguments]
        with TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
            while process.poll() is None:
                moments += [time.monotonic()] * (newest_number(store) - first + 1 - len(moments))
                if kill_at and len(moments) > kill_at[0] and time.monotonic() > moments[kill_at[0]] + kill_at[1]:
                    process.kill()
                    return []
                time.sleep(0.005)
            if process.returncode:
                log.seek(0)
                sys.exit(f"kb {' '.join(self.arguments)} failed: {log.read().decode()}")
        return [*moments, time.monotonic()]

    def kill(self, store: Path, chance: random.Random) -> str:
        """Kill it once and check the store. Returns how far it had come.

        Each stretch between commits is as likely as any other, or most kills would fall in the start-up.
        """
        while True:
            shutil.rmtree(store, ignore_errors=True)
            kb.KnowledgeBase(self.start).backup(store)
            commits = chance.randrange(len(self.moments) - 1)
            moment = chance.uniform(0, self.moments[commits + 1] - self.moments[commits])
            if not self.run(store, (commits, moment)):
                break
        faults, left = kb.KnowledgeBase(store).check(), graphs(store)
        before, after = parts(self.before), parts(self.after)
        faults += (f"{key} is half there" for key, part in parts(left).items() if part not in (before[key], after[key]))
        self.run(store)
        faults += (f"after running again, {quad!r} differs" for quad in sorted(graphs(store) ^ self.after)[:5])
        if faults:
            sys.exit(
                f"kb {' '.join(self.arguments)}, killed {moment:.2f} s after commit {commits}:\n" + "\n".join(faults)
            )
        return "nothing" if left == self.before else "all" if left == self.after else "part"


def write_archives(folder: Path, *sites: Path) -> None:
    """The sites' pages, dealt out among some WARC files."""
    folder.mkdir()
    for number, page in enumerate(page for site in sites for page in sorted(site.iterdir())):
        url = f"https://{page.parent.name}.example/{page.name}"
        with (folder / f"{number % ARCHIVES}.warc.gz").open("ab") as file:
            file.write(corpus.record(number, url, "text/html; charset=utf-8", page.read_bytes()))


def shards(folder: Path) -> dict[str, object]:
    """What each file outside the hidden folder holds. N-Quads are in no order."""
    return {
        f"{path.parent.name}/{path.name}": (
            sorted(gzip.decompress(path.read_bytes()).splitlines()) if path.suffix == ".gz" else path.read_bytes()
        )
        for path in folder.glob("[!.]*/*")
    }


class Extraction:
    """`kb extract`, and the shards that it ends in when undisturbed."""

    def __init__(self, archives: Path, end: Path, format: str, chance: random.Random) -> None:
        self.chance = chance
        self.command = [*KB, "extract", str(archives), "--format", format, "--workers", "2", "-o"]
        self.moments = self.run(end)
        self.after = shards(end)

    def run(self, output: Path, kill_at: tuple[int, float] | None = None, *, only_worker: bool = False) -> list[float]:
        """Returns when it started, began on its first shard, finished each one and ended."""
        moments = [time.monotonic()]
        with TemporaryFile() as log, subprocess.Popen([*self.command, output], stdout=log, stderr=log) as process:
            while process.poll() is None:
                steps = output.exists() + len(list(output.glob("reports/*")))
                moments += [time.monotonic()] * (steps + 1 - len(moments))
                if kill_at and len(moments) > kill_at[0] and time.monotonic() > moments[kill_at[0]] + kill_at[1]:
                    if not only_worker:
                        process.kill()
                        return []
                    kill_at = None if self.kill_worker(process.pid) else kill_at
                time.sleep(0.002)
            if process.returncode:
                log.seek(0)
                sys.exit(f"kb extract failed: {log.read().decode()}")
        return [] if only_worker and not kill_at else [*moments, time.monotonic()]

    def kill_worker(self, command: int) -> bool:
        with suppress(psutil.NoSuchProcess, IndexError):
            self.chance.choice(psutil.Process(command).children(recursive=True)).kill()
            return True
        return False

    def kill(self, output: Path, chance: random.Random) -> str:
        """Kill it once, or one time in three a worker, which it must outlive. Returns how far it had come."""
        only_worker = chance.random() < 1 / 3
        while True:
            shutil.rmtree(output, ignore_errors=True)
            step = chance.randrange(len(self.moments) - 1)
            moment = chance.uniform(0, self.moments[step + 1] - self.moments[step])
            if not self.run(output, (step, moment), only_worker=only_worker):
                break
        left = shards(output)
        finished = {path: path.stat().st_mtime_ns for path in output.glob("reports/*")}
        faults = [f"{name} is half there" for name in left if left[name] != self.after.get(name)]
        faults += (f"it ended without {name}" for name in self.after.keys() - left.keys() if only_worker)
        self.run(output)
        faults += ["after running again, the shards differ"] * (shards(output) != self.after)
        faults += (f"{path} was written again" for path in finished if path.stat().st_mtime_ns != finished[path])
        faults += (f"{path} is left over" for path in output.glob(".*/*"))
        if faults:
            sys.exit(f"kb extract, killed {moment:.2f} s after step {step}:\n" + "\n".join(faults))
        return "nothing" if not left else "all" if left == self.after else "part"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    known = [*STARTS, *EXTRACTS]
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"of {', '.join(known)}; by default all")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.scenarios) - set(known):
        parser.error(f"no scenario is named {min(unknown)}")
    chance, names = random.Random(options.seed), options.scenarios or known
    with TemporaryDirectory() as temporary, served(Path(temporary, "first")) as url:
        work = Path(temporary)
        write_site(work / "first", options.pages, 1)
        write_site(work / "second", options.pages, 2)
        write_archives(work / "archives", work / "first", work / "second")
        kb.KnowledgeBase(work / "empty").ingest()
        first, second = (("ingest", work / edition, "--base-url", url) for edition in ("first", "second"))
        commands = {"ingest": first, "mine": ("mine",), "replace": second}
        commands |= {"one-pass": (*first, "--mine"), "one-pass-replace": (*second, "--mine")}
        commands |= {"crawl": ("crawl", url + "0.html", "--delay", 0.01, "--max-depth", options.pages)}

        @cache
        def scenario(name: str) -> Scenario:
            start = scenario(STARTS[name]).end if STARTS[name] in STARTS else work / "empty"
            return Scenario(start, work / name, commands[name])

        for index, name in enumerate(names):
            tried = Extraction(work / "archives", work / name, EXTRACTS[name], chance) if name in EXTRACTS else None
            kills = range(index, options.kills, len(names))
            done = Counter((tried or scenario(name)).kill(work / "killed", chance) for _ in kills)
            committed = ", ".join(f"{state} {done[state]}" for state in ("nothing", "part", "all"))
            print(f"{name}: {len(kills)} kills, all recovered (committed before the kill: {committed})", flush=True)
    print(
        f"TARGET kills that recover: {options.kills}, against 200: {'met' if options.kills >= 200 else 'too few tried'}"
    )


if __name__ == "__main__":
    main()
