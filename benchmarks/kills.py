"""Kills ingest, replacement, mining, one-pass mining and crawling at random moments, and checks what is left each time.

    python benchmarks/kills.py [SCENARIO...] [--kills 200] [--pages 20] [--seed 0]

After a kill the store must open and pass `kb check`, every document must be described as it was before the command
or as it is after it, and the same command must then end in the graphs of an undisturbed run. The pages are made up,
and the crawled site is served on loopback.
"""

import argparse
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=f"of {', '.join(STARTS)}; by default all")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.scenarios) - STARTS.keys():
        parser.error(f"no scenario is named {min(unknown)}")
    chance, names = random.Random(options.seed), options.scenarios or list(STARTS)
    with TemporaryDirectory() as temporary, served(Path(temporary, "first")) as url:
        work = Path(temporary)
        write_site(work / "first", options.pages, 1)
        write_site(work / "second", options.pages, 2)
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
            kills = range(index, options.kills, len(names))
            done = Counter(scenario(name).kill(work / "killed", chance) for _ in kills)
            committed = ", ".join(f"{state} {done[state]}" for state in ("nothing", "part", "all"))
            print(f"{name}: {len(kills)} kills, all recovered (committed before the kill: {committed})", flush=True)
    print(
        f"TARGET kills that recover: {options.kills}, against 200: {'met' if options.kills >= 200 else 'too few tried'}"
    )


if __name__ == "__main__":
    main()
