"""An example of an augmenter. Install this package with pip, then run `kb mine --miner cited-by`."""

from collections.abc import Iterator, Set
from pathlib import Path
from typing import ClassVar

import kb

FOLDER = Path(__file__).parent
LINKED = "SELECT ?target { VALUES ?doc {} GRAPH graph:parser { ?doc dcterms:references ?target } }"


class CitedBy(kb.Augmenter):
    """Which other documents link to a document, and how many they are."""

    name = "cited-by"
    defaults: ClassVar = {"least": 1}
    reads = (FOLDER / "citing.rq").read_text(encoding="utf-8")
    writes = (FOLDER / "writes.rq").read_text(encoding="utf-8")

    def check_settings(self) -> None:
        if self.settings["least"] < 1:
            raise kb.Error(f"cited-by.least must be 1 or more, not {self.settings['least']}")

    def affected(self, store: kb.Reader, changed: Set[kb.IRI]) -> set[kb.IRI]:
        """The pages that the changed ones link to now. Those that they used to link to refer to them already."""
        return {row["target"] for row in store.select(LINKED, doc=changed)}

    def mine(self, document: kb.IRI, evidence: list[kb.Row]) -> Iterator[kb.Row]:
        if len(evidence) >= self.settings["least"]:
            yield {"count": len(evidence)}
            yield from evidence
