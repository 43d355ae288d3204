"""Each method of the miner language, and py3langid alone: accuracy on the shared sets, and CPU time for a real page.

python benchmarks/language.py [--shared ../shared]
"""

import argparse
import gzip
import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from corpus import real_pages
from rdflib import Namespace, URIRef

import kb
from miners.language import Language, langid
from miners.language.methods import METHODS, Passages, identify

KB = Namespace("urn:webcat:ns#")
_SAME = {"nb": "no", "nn": "no", "fil": "tl"}
_PAGES = 100


def alone(passages: Passages, hint: str | None) -> str | None:
    return langid.likeliest(passages[0][0])


def accuracy(path: Path) -> None:
    with gzip.open(path) as lines:
        records = [record for record in map(json.loads, lines) if record["kind"] == "sentence"]
    marks = defaultdict(list)
    for record in records:
        for name, method in {**METHODS, "py3langid alone": alone}.items():
            tag = (identify([(record["text"], 1.0)], method) or "").partition("-")[0]
            marks[name].append(_SAME.get(tag, tag) == _SAME.get(record["lang"], record["lang"]))
    print(f"{path.name}, sentences:", ", ".join(f"{name} {mean(right):.3f}" for name, right in marks.items()))


def cost(shared: Path) -> None:
    pages = []
    for page in real_pages(shared)[:_PAGES]:
        graph, url = kb.describe(page.body, page.url), URIRef(page.url)
        values = {"text": KB.text, "markup": KB.markup, "declared": KB.declaredLanguage}
        pages.append({name: str(graph.value(url, predicate) or "") for name, predicate in values.items()})
    for method in METHODS:
        miner, start = Language({"method": method}), time.process_time()
        for evidence in pages:
            list(miner.mine(kb.IRI("https://example.org/"), [evidence]))
        print(f"{method}: {1000 * (time.process_time() - start) / len(pages):.1f} ms a page, with fragments")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    options = parser.parse_args()
    for name in ("lid_news_dev", "lid_web_dev"):
        accuracy(options.shared / f"data/text/{name}.jsonl.gz")
    cost(options.shared)
