"""Scores the miner `nepotism` on 400 model-labelled links from the shared pages to other sites.

    python benchmarks/nepotism.py [--shared ../shared]

nepotism_labels.csv names each link by the first 16 digits of the SHA-256 of "PAGE TARGET".
"""

import argparse
import csv
from collections import Counter, defaultdict
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import kb

LINKS = """
SELECT ?doc ?target ?reason {
  GRAPH graph:parser { ?doc kb:link ?link . ?link kb:target ?target }
  OPTIONAL { GRAPH graph:nepotism {
    ?doc kb:nepotisticLink ?verdict . ?verdict kb:verdictOn ?link ; kb:reason ?reason
  } }
}"""
MERIT = "merit"


def verdicts(shared: Path) -> dict[str, str]:
    """A page may link to one target several times. One link on merit is enough to pass rank on."""
    reasons = defaultdict(set)
    with TemporaryDirectory() as folder:
        base = kb.KnowledgeBase(Path(folder, "store"))
        base.ingest(shared / "data/pages/pages.warc.gz")
        base.mine("nepotism")
        for row in base.query(LINKS):
            reasons[sha256(f"{row['doc']} {row['target']}".encode()).hexdigest()[:16]].add(row.get("reason", MERIT))
    return {link: MERIT if MERIT in found else min(found) for link, found in reasons.items()}


def main(shared: Path) -> None:
    with Path(__file__).with_name("nepotism_labels.csv").open(encoding="utf-8", newline="") as file:
        labels = {row["link"]: row["label"] for row in csv.DictReader(file)}
    found = verdicts(shared)
    pairs = Counter((label, found[link]) for link, label in labels.items() if link in found)
    print(f"{pairs.total()} of {len(labels)} labelled links found")
    for (label, reason), count in sorted(pairs.items()):
        print(f"{count:4}  labelled {label:18} judged {reason}")
    sides = Counter((label == MERIT, reason == MERIT) for label, reason in pairs.elements())
    for name, side in (("nepotistic", False), (MERIT, True)):
        right = sides[side, side]
        precision, recall = right / (right + sides[not side, side]), right / (right + sides[side, not side])
        print(f"{name}: precision={precision:.3f} recall={recall:.3f}")
    print(f"accuracy={(sides[True, True] + sides[False, False]) / sides.total():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    main(parser.parse_args().shared)
