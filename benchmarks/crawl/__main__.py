"""Crawls Debian's documentation sites for one media type each, beside simpler strategies, wget and Scrapy.

    python benchmarks/crawl --plot docs/crawling.png

It needs Debian's apt-get, nginx and wget, and scrapy and matplotlib from PyPI. Costs are read from nginx's log.
"""

import argparse
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from urllib.parse import unquote, urlsplit

import crawlers
from sites import Request, Site, copy, serve, unpack

from ingest.crawl.strategy import Strategy
from ingest.media.names import HTML, TypeSet

SITES = (
    Site("python3.11-doc", "python3.11/html", "image/png", "png"),
    Site("python-mpmath-doc", "python-mpmath-doc/html", "image/png", "png"),
    Site("asymptote-doc", "asymptote", "application/pdf", "pdf"),
    Site("apache2-doc", "apache2-doc/manual", "image/*", "png,gif,svg,ico"),
    Site("sqlite3-doc", "sqlite3", "image/jpeg", "jpg,jpeg"),
    Site("povray-doc", "povray/html", "image/gif", "gif"),
)
OURS, EVERYTHING = "kb crawl", "breadth-first"
CUES = {"extension": "extension", "path tokens": "token", "link position": "position", "header": "header"}
MODES = {False: "as served", True: "extensions hidden"}


@dataclass(frozen=True)
class Census:
    """The files that a complete crawl reaches, by breadth-first or by Scrapy, and their sizes."""

    wanted: dict[str, int]
    unwanted: dict[str, int]
    """Those that are not HTML."""
    folders_predict: bool
    """Whether 95% of all these are of the commonest type in their folder, where wanted types count as one."""


@dataclass(frozen=True)
class Result:
    site: Site
    hide: bool
    crawler: str
    census: Census
    requests: list[Request]
    kept: set[str]

    @property
    def figures(self) -> Counter[str]:
        wanted, unwanted = self.census.wanted, self.census.unwanted
        wasted = [request for request in self.requests if request.path in unwanted]
        return Counter(
            found=len(self.kept & wanted.keys()),
            wanted=len(wanted),
            bytes_sent=sum(request.size for request in wasted),
            bytes=sum(unwanted.values()),
            requested=len({request.path for request in wasted}),
            urls=len(unwanted),
        )


def take_census(requests: list[Request], types: dict[str, str], wanted: TypeSet) -> Census:
    sizes = {path: size for path, status, size in requests if status == 200 and types.get(path, HTML) != HTML}
    folders: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in {path for path, status, _ in requests if status == 200 and path in types}:
        folders[path.rpartition("/")[0]]["wanted" if types[path] in wanted else types[path]] += 1
    commonest = {folder: counts.most_common(1)[0][0] for folder, counts in folders.items()}
    typical = [
        commonest[path.rpartition("/")[0]] == ("wanted" if types[path] in wanted else types[path]) for path in sizes
    ]
    return Census(
        {path: size for path, size in sizes.items() if types[path] in wanted},
        {path: size for path, size in sizes.items() if types[path] not in wanted},
        sum(typical) >= 0.95 * len(typical),
    )


def measure(site: Site, source: Path, hide: bool, cpu: Counter[str], only_ours: bool) -> list[Result]:
    wanted = TypeSet.parse([site.want])
    strategies = {EVERYTHING: crawlers.BreadthFirst(wanted), OURS: Strategy(wanted)}
    if not only_ours:
        strategies |= {name: crawlers.OneCue(wanted, cue) for name, cue in CUES.items()}
    runs = {}
    with TemporaryDirectory() as folder:
        work = Path(folder)
        types = copy(source, work / "root", hide=hide)
        with serve(work / "root", work, hide=hide) as server:
            for name, strategy in strategies.items():
                kept, seconds = crawlers.webcat(server.url, strategy)
                runs[name] = server.take_requests(), {unquote(urlsplit(url).path) for url in kept}
                cpu[name] += 0 if hide else seconds
            complete = list(runs[EVERYTHING][0])
            if not only_ours and not hide:  # the pages are the same either way, and Scrapy takes half of the time
                cpu["Scrapy"] += crawlers.scrapy(server.url)
                complete += server.take_requests()
            if not only_ours:
                crawlers.wget(server.url, site.extensions)
                requests = server.take_requests()
                runs["wget --accept"] = requests, {request.path for request in requests if request.status == 200}
    census = take_census(complete, types, wanted)
    return [Result(site, hide, name, census, *run) for name, run in runs.items()]


def row(label: str, results: list[Result]) -> str:
    total = sum((result.figures for result in results), Counter[str]())
    shares = (total["bytes_sent"] / total["bytes"], total["requested"] / total["urls"])
    found = f"{total['found']}/{total['wanted']} ({total['found'] / total['wanted']:.1%})"
    return f"| {label} | {found} | {shares[0]:.1%} | {shares[1]:.1%} |"


def report(results: list[Result], cpu: Counter[str]) -> None:
    for hide, mode in MODES.items():
        print(f"\n| {mode} | wanted files | unwanted bytes | unwanted URLs |\n| --- | ---: | ---: | ---: |")
        runs = [result for result in results if result.hide == hide]
        for name in dict.fromkeys(result.crawler for result in runs):
            print(row(name, [result for result in runs if result.crawler == name]))
        for result in (result for result in runs if result.crawler == OURS):
            note = ", folders predict" * result.census.folders_predict
            print(row(f"{OURS}: {result.site.package}, `{result.site.want}`{note}", [result]))
    if cpu["Scrapy"]:
        ours, theirs = cpu[EVERYTHING], cpu["Scrapy"]
        print(f"\nCPU to fetch everything: {ours:.1f} s, against Scrapy's {theirs:.1f} s ({ours / theirs:.0%})")


def plot(results: list[Result], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 7.5), layout="constrained")
    for (curves, bars), (hide, mode) in zip(figure.subplots(2, 2), MODES.items(), strict=True):
        runs = [result for result in results if result.hide == hide]
        names = list(dict.fromkeys(result.crawler for result in runs))
        for index, name in enumerate(names):
            own = [result for result in runs if result.crawler == name]
            style = {"color": f"C{index}", "linewidth": 3 if name == OURS else 1.2, "zorder": 3 if name == OURS else 2}
            dashes = (2 + index, 2) if name in CUES else ()  # so that lines which coincide can both be seen
            curves.plot(range(101), harvest(own, runs), label=name, dashes=dashes, **style)
            total = sum((result.figures for result in own), Counter[str]())
            bar = bars.barh(name, 100 * total["bytes_sent"] / total["bytes"], color=f"C{index}")
            bars.bar_label(bar, [f" {bar[0].get_width():.1f}% (finds {total['found'] / total['wanted']:.0%})"])
        curves.set(title=f"Wanted files found, {mode}", xlabel="requests, % of a complete crawl", ylabel="%")
        bars.set(title=f"Unwanted bytes sent, {mode}", xlabel="% of those that are not HTML", xlim=(0, 160))
        bars.set_xticks(range(0, 101, 25))
        bars.invert_yaxis()
    figure.legend(*curves.get_legend_handles_labels(), loc="outside lower center", ncols=len(names))
    figure.savefig(path, dpi=90)


def harvest(own: list[Result], runs: list[Result]) -> list[float]:
    """The percentage of wanted files found, when each site has had each percentage of a complete crawl's requests."""
    complete = {result.site: len(result.requests) for result in runs if result.crawler == EVERYTHING}
    found = [0] * 101
    for result in own:
        arrivals = {request.path: index for index, request in enumerate(result.requests) if request.status == 200}
        for path in result.kept & result.census.wanted.keys():
            found[min(100, 1 + 100 * arrivals[path] // complete[result.site])] += 1
    return [100 * count / sum(len(result.census.wanted) for result in own) for count in accumulate(found)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cache", type=Path, default=Path(gettempdir(), "webcat-kb-debs"), help="for the packages")
    parser.add_argument("--plot", type=Path, metavar="FILE.png")
    parser.add_argument("--only-ours", action="store_true", help="leave out the single cues, wget and Scrapy")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    results, cpu = [], Counter[str]()
    for site in SITES:
        for hide, mode in MODES.items():
            print(f"{site.package}, {mode}", file=sys.stderr)
            results += measure(site, unpack(site, options.cache), hide, cpu, options.only_ours)
    report(results, cpu)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
