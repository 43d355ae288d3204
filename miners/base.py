"""What a miner is: SPARQL queries that read, a Python step, and a SPARQL template that writes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, Protocol

from ontology.errors import Error
from ontology.values import IRI, Row


class Reader(Protocol):
    """What a miner sees of a store."""

    def select(self, query: str, /, **values: Iterable[object]) -> Iterator[Row]:
        """The rows of a SELECT, as Python values by variable name, without the variables that are unbound.

        Each keyword fills the query's empty block of that name: `doc=[...]` fills `VALUES ?doc {}`.
        """
        ...


class Miner:
    """Adds to one document's description at a time, in the graph `graph:NAME`.

    The runner pickles the miner to worker processes, gives it batches of the documents that are new or changed,
    and runs `writes` over the rows that `mine` returns. A document's results are the triples about the document
    and about the nodes (`kb.node`, or blank nodes of the template) that those lead to.
    """

    name: ClassVar[str]
    version: ClassVar[str] = "1"
    """Change it when the results change, and every document is mined again."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The miners that run first. A document is mined again when their results for it change."""
    defaults: ClassVar[Mapping[str, str | int | float | bool]] = {}
    """The settings that users may change, each with its default, which also gives its type."""
    data_files: ClassVar[Sequence[Path]] = ()
    """Files that count towards the version: when one changes, every document is mined again."""
    mines_versions: ClassVar[bool] = True
    """Whether it is also given the earlier versions of documents, each as a document of its own."""
    reads: ClassVar[str | Mapping[str, str]] = ""
    """A SELECT, or several by name. Each returns `?doc`, and the batch fills its empty block `VALUES ?doc {}`.

    A miner that has read all it needs in `prepare` gives an empty mapping, and `mine` then sees every document.
    """
    writes: ClassVar[str]
    """`CONSTRUCT { TEMPLATE } WHERE {}`, or the template alone, over `?doc` and the names in the rows of `mine`."""

    def __init__(self, settings: Mapping[str, Any] | None = None) -> None:
        self.settings: dict[str, Any] = {**self.defaults, **(settings or {})}
        if unknown := self.settings.keys() - self.defaults.keys():
            known = ", ".join(self.defaults) or "none"
            raise Error(f"the miner {self.name} has no setting {min(unknown)!r}; its settings are: {known}")
        self.check_settings()

    def check_settings(self) -> None:
        """Raise `kb.Error` if a value in `self.settings` is not allowed. It runs before anything is mined."""

    def fingerprint(self, store: Reader) -> str:
        """A string that stands for anything else the results depend on. When it changes, all is mined again."""
        return ""

    def prepare(self, store: Reader) -> str | None:
        """Runs once before the batches, if there is work. Workers get what it leaves on `self`.

        It may return a line to show the user and to record with the run.
        """
        return None

    def read(self, store: Reader, documents: Sequence[IRI]) -> Mapping[IRI, Any]:
        """What `mine` needs for each document of a batch: its rows of `reads`, by name if there are several queries.

        It must be fit to pickle. A document that is left out, as one with no rows is, gets no results.
        """
        if isinstance(self.reads, str):
            return by_document(store.select(self.reads, doc=documents))
        found = {name: by_document(store.select(query, doc=documents)) for name, query in self.reads.items()}
        return {
            document: {name: rows.get(document, []) for name, rows in found.items()}
            for document in documents
            if not found or any(document in rows for rows in found.values())
        }

    def mine(self, document: IRI, evidence: Any) -> Iterable[Row]:
        """The rows for `writes`, from what `read` gave for this document. None leaves a variable unbound."""
        rows: list[Row] = list(chain(*evidence.values())) if isinstance(evidence, Mapping) else evidence
        return rows


class Augmenter(Miner):
    """A miner whose results for one document depend on other documents. Only results that differ are committed."""

    mines_versions = False

    def affected(self, store: Reader, changed: Set[IRI]) -> Iterable[IRI] | None:
        """The documents to mine again besides `changed`, or None for all of them. It runs before `prepare`.

        `changed` holds the documents that are new, changed or removed since this miner last finished, those whose
        results from a needed miner changed, and the URLs whose redirect changed. The store shows the present. What
        used to be shows only in this miner's own graph, so record there the other documents that a result rests on:
        a result that refers to a document goes when that document changes, and its own document counts as changed.
        """
        return None


def by_document(rows: Iterable[Row]) -> dict[IRI, list[Row]]:
    """The rows, grouped by their `?doc`."""
    grouped: dict[IRI, list[Row]] = {}
    for row in rows:
        grouped.setdefault(row["doc"], []).append(row)
    return grouped
