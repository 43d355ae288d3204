"""Prints each block of a saved page with its verdict, its score in log odds, and the features that count most."""

import argparse
from pathlib import Path

from ingest.dom import parse
from ingest.html import survey
from ingest.html.main_text import choose, measure, model
from ingest.html.main_text.trees import UNIT
from ingest.limits import Limits

_REASONS = 3


def main() -> None:
    """Explains the page that the command line names."""
    arguments = argparse.ArgumentParser(prog="python -m ingest.html.main_text", description=__doc__)
    arguments.add_argument("page", type=Path)
    arguments.add_argument("url", help="where the page came from, which is not fetched")
    options = arguments.parse_args()
    try:
        tree = parse(options.page.read_bytes())
    except OSError as error:
        arguments.error(str(error))
    _, meta, layout, headline = survey(tree, options.url, {}, Limits())
    measures = measure(tree, layout, headline.box, meta, options.url)
    if measures is None:
        print("The page has no text outside its menus.")
        return
    features = measures.features()
    scores = model().scores(features)
    verdicts = zip(measures.lines, choose(measures, scores), scores, model().reasons(features), strict=True)
    for index, (line, is_kept, score, reasons) in enumerate(verdicts):
        print(f"{'keep' if is_kept else 'drop'} {score / UNIT:+.1f} {line[:100]!r}")
        for name, added in sorted(reasons.items(), key=lambda reason: -abs(reason[1]))[:_REASONS]:
            print(f"     {added / UNIT:+.1f} {name}: {features[name][index]:.3g}")


if __name__ == "__main__":
    main()
