"""How many planted copies the miner duplicates finds, and whether it joins pages that share only a template.

    python benchmarks/duplicates.py [--shared ../shared] [--seed 0]

Copies are the shared pages' main texts with words changed at random, and the pages themselves with one word in a
hundred changed, on their own site and on another. Template pages are a shared page with its paragraphs replaced by
other pages' words, or a short text of their own beside one long notice.
"""

import argparse
import html
import json
import math
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urljoin

from corpus import real_pages

import kb
from ingest.encoding import decode

_MAIN_TEXTS = "SELECT * { GRAPH graph:parser { ?doc kb:mainText ?text } } ORDER BY ?doc"
_CLUSTERS = "SELECT * { GRAPH graph:duplicates { ?doc kb:duplicateOf ?first } }"
_LEAST_WORDS = 100
_RATES = (0, 1, 2, 5, 20)
_SITES, _PAGES_ON_SITE = 60, 5
_TEXT_NODE = re.compile(r"<(script|style)\b.*?</\1>|>([^<>]+)(?=<)", re.DOTALL | re.IGNORECASE)

Record = dict[str, str]


def changed_text(text: str, percent: int, chance: random.Random) -> str:
    pieces = re.split(r"(\s+)", text)
    places = range(0, len(pieces), 2)
    for place in chance.sample(places, math.ceil(len(places) * percent / 100)):
        pieces[place] = f"w{chance.randrange(10**6)}"
    return "".join(pieces)


def changed_page(page: str, chance: random.Random) -> str:
    def word(match: re.Match[str]) -> str:
        return f"w{chance.randrange(10**6)}" if chance.random() < 0.01 else match[0]

    return _TEXT_NODE.sub(lambda node: ">" + re.sub(r"\S+", word, node[2]) if node[2] else node[0], page)


def copies(pages: dict[str, str], texts: dict[str, str], chance: random.Random) -> Iterator[tuple[str, str, Record]]:
    """The kind of each copy, the URL of its original, and the copy."""
    for number, (url, text) in enumerate(texts.items()):
        percent = 1 if number % 2 else _RATES[number // 2 % len(_RATES)]
        copy = {"url": f"https://copy{number}.example/", "text": changed_text(text, percent, chance)}
        yield f"text, {percent:2} in 100 words changed", url, copy
    for number, url in enumerate(chance.sample(sorted(texts.keys() & pages.keys()), 200)):
        where, site = (url, "the same site") if number % 2 else (f"https://mirror{number}.example/", "another site")
        yield (
            f"page on {site}",
            url,
            {"url": urljoin(where, f"/copy{number}"), "html": changed_page(pages[url], chance)},
        )


def template_pages(pages: dict[str, str], texts: dict[str, str], chance: random.Random) -> Iterator[tuple[str, Record]]:
    """The kind of each page that is no copy of any other, and the page."""
    long_texts = [text.split() for text in texts.values() if len(text.split()) > 600]

    def passage(length: int) -> str:
        return html.escape(" ".join(chance.sample(chance.choice(long_texts), min(length, 600))))

    def reworded(url: str) -> str:
        def replace(node: re.Match[str]) -> str:
            words = html.unescape(node[2] or "").split()
            return f"> {passage(len(words))} " if len(words) > 3 and " ".join(words) in texts[url] else node[0]

        return _TEXT_NODE.sub(replace, pages[url])

    for site, url in enumerate(chance.sample(sorted(texts.keys() & pages.keys()), _SITES)):
        notice = passage(600)
        for number in range(_PAGES_ON_SITE):
            yield "a real page's template", {"url": f"https://real{site}.example/{number}", "html": reworded(url)}
            title, own = passage(4), passage(chance.randrange(10, 60))
            body = f"<title>{title}</title><h1>{title}</h1><p>{own}</p><div><p>{notice}</p></div>"
            yield "a long notice", {"url": f"https://notice{site}.example/{number}", "html": body}


def measure(shared: Path, scratch: Path, chance: random.Random) -> None:
    base = kb.KnowledgeBase(scratch / "store")
    base.ingest(shared / "data/pages/pages.warc.gz")
    texts = {row["doc"]: row["text"] for row in base.query(_MAIN_TEXTS) if len(row["text"].split()) >= _LEAST_WORDS}
    pages = {page.url: decode(page.body) for page in real_pages(shared)}
    planted, templated = list(copies(pages, texts, chance)), list(template_pages(pages, texts, chance))
    records = scratch / "records.jsonl"
    records.write_text("".join(json.dumps(each[-1]) + "\n" for each in (*planted, *templated)))
    base.ingest(records)
    base.mine("duplicates")
    first = {row["doc"]: row["first"] for row in base.query(_CLUSTERS)}
    clustered = {*first, *first.values()}

    found = Counter(kind for kind, url, copy in planted if first.get(url, url) == first.get(copy["url"], copy["url"]))
    for kind, count in sorted(Counter(kind for kind, _, _ in planted).items()):
        print(f"{kind}: found {found[kind]} of {count} copies, {found[kind] / count:.3f}")
    joined = Counter(kind for kind, page in templated if page["url"] in clustered)
    for kind, count in Counter(kind for kind, _ in templated).items():
        print(f"sharing {kind}: joined {joined[kind]} of {count} pages")
    clusters = Counter(first.get(url, url) for url in pages)
    print(f"the shared pages themselves: joined {sum(n for n in clusters.values() if n > 1)} of {len(pages)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(options.shared, Path(folder), random.Random(options.seed))
