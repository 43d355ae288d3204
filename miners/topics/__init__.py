"""Document classification: learns from the documents that the user has labelled, and labels the rest."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import ClassVar

from miners.base import Miner, Reader
from miners.topics.labels import Labels, from_file, from_query
from miners.topics.vectors import LENGTH, vector
from ontology.errors import Error
from ontology.rq import rq
from ontology.values import IRI, Row, digest

__all__ = ["Topics"]

MAX_EXAMPLES = 20_000
MAX_LABELS = 100
_TEXT = rq(__file__, "text")


class Topics(Miner):
    """Learns topics from the documents that you label, and labels the rest."""

    name = "topics"
    version = "2"
    defaults: ClassVar[Mapping[str, str]] = {"labels": "", "query": ""}
    reads = _TEXT
    writes = rq(__file__, "writes")

    def fingerprint(self, store: Reader) -> str:
        labels = self._labels(store).by_document
        return digest(*(digest(doc, labels[doc], text) for doc, text in self._texts(store, labels)))

    def prepare(self, store: Reader) -> str:
        from miners.topics.training import FOLDS, train  # scipy takes a while to load

        self._given, not_stored = self._labels(store)
        texts = self._texts(store, self._given)
        examples = {doc: found for doc, text in texts if len((found := vector(text))[0])}
        labels = [self._given[doc] for doc in examples]
        sizes = Counter(labels)
        if sum(size > 1 for size in sizes.values()) < 2:
            found_labels = ", ".join(f"{label!r} on {size}" for label, size in sizes.most_common(5)) or "none"
            raise Error(
                f"topics needs two labels that are each on two stored documents with text; it has {found_labels}"
            )
        self._classifier = train(examples.values(), labels)
        note = (
            f"accuracy {self._classifier.accuracy:.3f} in {min(FOLDS, len(labels))}-fold cross-validation on "
            f"{len(labels):,} documents with {len(sizes)} labels, of which the commonest has "
            f"{max(sizes.values()) / len(labels):.3f}"
        )
        return note + (
            f"; {len(not_stored):,} labelled but not stored, such as {not_stored[0]!r}" if not_stored else ""
        )

    def mine(self, document: IRI, evidence: list[Row]) -> Iterator[Row]:
        if document in self._given:
            yield {"topic": self._given[document]}
        elif found := self._classifier.classify(vector(text := evidence[0]["text"])):
            yield {"topic": found[0], "confidence": round(found[1], 2), "truncated": len(text) > LENGTH or None}

    def _labels(self, store: Reader) -> Labels:
        path, query = self.settings["labels"], self.settings["query"]
        if bool(path) == bool(query):
            raise Error(
                "the miner topics learns from one of two settings: --set topics.labels=FILE.csv, with a URL and a "
                "label in each row, or --set topics.query=FILE.rq, which selects ?doc and ?label"
            )
        labels = from_file(store, Path(path).expanduser()) if path else from_query(store, query)
        if (count := len(labels.by_document)) > MAX_EXAMPLES:
            raise Error(f"topics learns from at most {MAX_EXAMPLES:,} documents, not {count:,}: label a sample")
        if (count := len(set(labels.by_document.values()))) > MAX_LABELS:
            raise Error(f"topics learns at most {MAX_LABELS} labels, not {count:,}: is it the right column?")
        return labels

    def _texts(self, store: Reader, documents: Collection[IRI]) -> list[tuple[IRI, str]]:
        return sorted((row["doc"], row["text"][:LENGTH]) for row in store.select(_TEXT, doc=documents))
