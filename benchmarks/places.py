"""The miner places and its tagger of names: their accuracy on the shared sets, their calibration, and their speed.

python benchmarks/places.py [toponyms] [names] [calibration] [speed] [--shared ../shared]
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from statistics import mean

import kb
from ingest.markup import Markup
from miners.names.training import corpora
from miners.places import Hints, Layout, find
from miners.places.findings import Mention
from ontology.gazetteer import shipped
from ontology.place import distance_km

TOPONYMS = ("toponyms-en-lgl", "toponyms-en-tudloc", "toponyms-en-geovirus")
ENTITIES = ("ner-pt-harem", "ner-es-conll2002", "ner-de-germeval", "ner-en-ewt")
BOUNDS = (0.5, 0.65, 0.8, 0.9)
NEAR_KM = 161
_PAGES = """SELECT * {
    GRAPH graph:parser { ?doc kb:text ?text ; kb:markup ?markup }
    OPTIONAL { GRAPH graph:language { ?doc dcterms:language ?language } } }"""


def read(path: Path) -> list[bytes]:
    with gzip.open(path) as lines:
        return list(lines)


def held_out(shared: Path, name: str) -> list[bytes]:
    """Every second document. The rules are tuned on the first, the third and so on."""
    return read(shared / f"data/geo/{name}.jsonl.gz")[1::2]


def score(shared: Path, task: str, name: str, lines: list[bytes], *flags: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, f"{name}.jsonl")
        path.write_bytes(b"".join(lines))
        subprocess.run([sys.executable, shared / "tools/score.py", task, path, *flags], check=True)


def toponyms(shared: Path) -> None:
    for name in TOPONYMS:
        score(shared, "toponyms", name, held_out(shared, name), *(["--demonyms"] if "lgl" in name else []))


def names(shared: Path) -> None:
    """On the sets that the tagger never saw, and on the part of each of its own sets that it was not fitted on."""
    for name in ENTITIES:
        score(shared, "entities", name, read(shared / f"data/geo/{name}.jsonl.gz"))
    for corpus in corpora.read(shared / "data/ner"):
        first, *others = sorted(shared.glob(f"data/ner/{corpus.name}-*.jsonl.gz"))
        lines = read(first)
        if not others:  # the set has one split, of which the training kept a part back
            kept = "\n".join(["", *(passage.text for passage in corpus.scored), ""])
            lines = [line for line in lines if f"\n{json.loads(line)['text']}\n" in kept]
        if lines:
            score(shared, "entities", corpus.name, lines)


def is_right(mention: Mention, span: dict | None) -> bool:
    """Whether the words are labelled as a place, and the link lies near the label's point, where it has one."""
    if span is None or "lat" not in span or mention.place is None:
        return span is not None
    point = shipped().entry(shipped().row(mention.place)).point
    is_same = mention.place.endswith(f"/{span.get('geonames_id')}/")
    return is_same or distance_km(point, (span["lat"], span["lon"])) <= NEAR_KM


def calibration(shared: Path) -> None:
    """GeoVirus is left out, since its points for countries are not the gazetteer's."""
    bins = defaultdict(list)
    for name in TOPONYMS[:2]:
        for record in map(json.loads, held_out(shared, name)):
            spans = {(span["start"], span["end"]): span for span in record["spans"]}
            for mention in find(record["text"], record["lang"]).mentions:
                if "lgl" in name or not mention.is_demonym:
                    band = f"linked, band {bisect(BOUNDS, mention.confidence)}" if mention.place else "no link"
                    bins[band].append((mention.confidence, is_right(mention, spans.get((mention.start, mention.end)))))
    print(f"bands are parted at {BOUNDS}")
    gap = 0.0
    for band, marks in sorted(bins.items()):
        confidence, right = map(mean, zip(*marks, strict=True))
        gap += abs(confidence - right) * len(marks)
        print(f"{band}: {len(marks)} mentions, confidence {confidence:.2f}, right {right:.2f}")
    print(f"expected calibration error {gap / sum(map(len, bins.values())):.3f}")


def speed(shared: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        base = kb.KnowledgeBase(Path(scratch, "store"))
        base.ingest(shared / "data/pages/pages.warc.gz")
        base.mine("language")
        pages = list(base.query(_PAGES))
    start = time.process_time()
    count = 0
    for page in pages:
        layout = Layout.of(Markup.decode(page["markup"]))
        count += len(find(page["text"], page.get("language"), Hints(page["doc"]), layout=layout).mentions)
    print(f"{1000 * (time.process_time() - start) / len(pages):.1f} ms of CPU a page, {count} mentions")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, calibration, toponyms, names)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="|".join(parts))
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options.shared)
