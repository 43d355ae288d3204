"""Fits the model of main text with LightGBM, and prints its figures cross-validated by site."""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from publicsuffixlist import PublicSuffixList
from warcio import ArchiveIterator

from ingest.dom import parse
from ingest.html import survey
from ingest.html.main_text import choose, measure
from ingest.html.main_text.features import Features, Measures
from ingest.html.main_text.outline import Array
from ingest.html.main_text.training.labels import label, words
from ingest.html.main_text.training.made_up import made_up_pages
from ingest.html.main_text.trees import LEAVES, UNIT, Forest, Node
from ingest.limits import Limits

SEED = 0
FOLDS = 5
TREES = 120
SETTINGS = {
    "objective": "cross_entropy",
    "num_leaves": LEAVES,
    "learning_rate": 0.11,
    "max_bin": 31,
    "feature_fraction": 0.2,
    "min_sum_hessian_in_leaf": 0.3,
    "lambda_l2": 2,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
MADE_UP_PAGES = 1500
MADE_UP_WEIGHT = 0.4  # against 1 for a real page
LEAST_WEIGHT = 0.004  # a lighter block is given this weight or left out, by lot, which saves time


@dataclass(frozen=True)
class Example:
    """A labelled page, measured."""

    collection: str
    site: str | None
    """None for a made-up page."""
    gold: dict[str, Any]
    measures: Measures | None
    features: Features
    shares: Array
    weights: Array

    @property
    def fold(self) -> int | None:
        """The part of the cross-validation that tests the page, which is the same for a whole site."""
        return zlib.crc32(self.site.encode()) % FOLDS if self.site else None


def example(collection: str, site: str | None, page: bytes | str, charset: str | None, gold: dict[str, Any]) -> Example:
    """Measures and labels a page."""
    tree = parse(page, charset)
    _, meta, layout, headline = survey(tree, gold["url"], {}, Limits())
    measures = measure(tree, layout, headline.box, meta, gold["url"])
    shares, weights = label([layout.text[block.start : block.end] for block in layout.blocks], gold)
    candidates = set(measures.outline.blocks if measures else ())
    rows = np.array([block in candidates for block in layout.blocks], bool)
    return Example(
        collection, site, gold, measures, measures.features() if measures else {}, shares[rows], weights[rows]
    )


def read_examples(folder: Path) -> Iterator[Example]:
    """The pages in a folder's `pages.warc.gz` whose main text its `gold.jsonl` labels."""
    suffixes = PublicSuffixList()
    labels = {gold["url"]: gold for gold in map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines())}
    with (folder / "pages.warc.gz").open("rb") as stream:
        for record in ArchiveIterator(stream):
            gold = labels.get(record.rec_headers["WARC-Target-URI"], {})
            if "text" in gold or "must_contain" in gold:
                host = urlsplit(gold["url"]).hostname or gold["url"]
                charset = record.http_headers["Content-Type"].partition("charset=")[2]
                site = suffixes.privatesuffix(host) or host
                yield example(folder.name, site, record.content_stream().read(), charset, gold)


def made_up_examples(count: int, seed: int) -> Iterator[Example]:
    """Made-up pages under URLs of many lengths, in which a short block weighs as much as a long one."""
    for number, (page, text) in enumerate(made_up_pages(count, seed)):
        one = example("made up", None, page, None, {"url": f"https://example.org/{'a' * (number % 60)}", "text": text})
        yield replace(one, weights=np.full(len(one.weights), 1 / max(1, len(one.weights))))


def fit(examples: Sequence[Example], trees: int = TREES) -> Forest:
    """Boosted trees, for which a site's pages weigh together as the square root of their number."""
    lightgbm = import_module("lightgbm")
    examples = [one for one in examples if one.measures]
    pages = Counter(one.site for one in examples)
    names = list(examples[0].features)
    table = np.concatenate([np.array([one.features[name] for name in names], np.float32).T for one in examples])
    shares = np.concatenate([one.shares for one in examples])
    weights = np.concatenate(
        [one.weights * (pages[one.site] ** -0.5 if one.site else MADE_UP_WEIGHT) for one in examples]
    )
    drawn = np.random.default_rng(SEED).random(len(weights)) < weights / LEAST_WEIGHT
    data = lightgbm.Dataset(table[drawn], shares[drawn], weight=weights[drawn].clip(LEAST_WEIGHT))
    fitted = lightgbm.train(SETTINGS, data, trees).dump_model()
    return Forest(names, [_node(tree["tree_structure"]) for tree in fitted["tree_info"]])


def _node(node: dict[str, Any]) -> Node:
    if "leaf_value" in node:
        return [round(node["leaf_value"] * UNIT)]
    threshold = float(f"{node['threshold']:.5g}") if abs(node["threshold"]) > 1e-30 else 0
    children = _node(node["left_child"]), _node(node["right_child"])
    return [round(node["internal_value"] * UNIT), node["split_feature"], threshold, *children]


def main_text(forest: Forest, one: Example) -> str:
    """The main text that a model finds, on one line."""
    if one.measures is None:
        return ""
    kept = choose(one.measures, forest.scores(one.features))
    return " ".join(" ".join(one.measures.lines[index] for index in np.flatnonzero(kept)).split())


def report(results: Sequence[tuple[Example, str]]) -> None:
    """Prints the mean F1 of words and the F1 of snippets for each collection, fold and kind of page."""
    by_words, snippets = defaultdict(list), defaultdict[str, Counter[str]](Counter)
    for one, text in results:
        for group in (
            one.collection,
            f"{one.collection}, fold {one.fold}",
            f"type {one.gold.get('page_type', 'not given')}",
        ):
            if "text" in one.gold:
                found, wanted = Counter(words(text)), Counter(words(one.gold["text"]))
                by_words[group].append(2 * (found & wanted).total() / max(1, found.total() + wanted.total()))
            for key in ("must_contain", "must_not_contain"):
                snippets[group][key] += sum(" ".join(snippet.split()) in text for snippet in one.gold.get(key, ()))
            snippets[group]["wanted"] += len(one.gold.get("must_contain", ()))
    for group, marks in sorted(by_words.items()):
        snippet_f1 = 2 * snippets[group]["must_contain"] / max(1, snippets[group].total())
        print(f"{group:24} word_f1={mean(marks):.3f} ({len(marks)} pages) snippet_f1={snippet_f1:.3f}")


def main() -> None:
    """Cross-validates, then fits on all pages and writes the model."""
    arguments = argparse.ArgumentParser(prog="python -m ingest.html.main_text.training", description=__doc__)
    arguments.add_argument("folders", nargs="+", type=Path, help="each with pages.warc.gz and gold.jsonl")
    arguments.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "model.json")
    options = arguments.parse_args()
    examples = [one for folder in options.folders for one in read_examples(folder)]
    examples += made_up_examples(MADE_UP_PAGES, SEED)
    results = []
    for fold in range(FOLDS):
        forest = fit([one for one in examples if one.fold != fold])
        results += [(one, main_text(forest, one)) for one in examples if one.fold == fold]
    report(results)
    forest = fit(examples)
    model = json.dumps({"features": forest.features, "trees": forest.trees}, separators=(",", ":"))
    options.output.write_text(model + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
