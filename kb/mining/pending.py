"""Which documents a miner has yet to mine."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path
from typing import Self

from kb.commit.marks import FAILED, STALE, Mark, PendingList, Registration, listed, marked, pending_lists, read_marks
from kb.store.base import Store
from miners.base import Augmenter, Miner
from miners.shared.documents import count_up_to, is_version
from ontology.errors import Error
from ontology.values import IRI, digest

_AT_ONCE = 1000
_OF_CLASS = "SELECT ?doc { GRAPH graph:parser { ?doc a %s } }"
_DESCRIBED = "SELECT ?doc { VALUES ?doc {} GRAPH graph:parser { ?doc kb:digest ?digest } }"
_RUNS_WITHOUT_LISTS = """
SELECT (COUNT(*) AS ?count) { GRAPH graph:runs { ?run a kb:Run FILTER NOT EXISTS { ?run kb:storeFormat ?format } } }"""


@dataclass(frozen=True)
class Backlog:
    pending: set[IRI] = field(default_factory=set)
    gone: set[IRI] = field(default_factory=set)
    """URLs that have a mark, or are listed, and are not the miner's to mine."""
    current: set[IRI] = field(default_factory=set)
    """Documents that are listed, and yet up to date."""
    is_listed: bool = False
    """Whether the store keeps the miner's list of pending documents, on today's terms."""


@dataclass(frozen=True)
class Ledger:
    """One miner's marks in a store, and what they must be today."""

    store: Store
    miner: Miner
    signature: str
    terms: PendingList

    @classmethod
    def of(cls, store: Store, miner: Miner, needs: Sequence[str]) -> Self:
        with blamed_on(miner):
            data = (blake2b(path.read_bytes()).hexdigest() for path in sorted(map(Path, miner.data_files)))
            settings = json.dumps(miner.settings, sort_keys=True)
            signature = digest(miner.version, settings, miner.fingerprint(store), *data)
        # Nothing keeps a release of format 1 from writing to a server, and it lists nothing as pending.
        unlisted_runs = next(store.select(_RUNS_WITHOUT_LISTS))["count"]
        terms = short_digest(signature, isinstance(miner, Augmenter), miner.mines_versions, unlisted_runs)
        return cls(store, miner, signature, PendingList(terms, tuple(needs)))

    @property
    def registration(self) -> Registration:
        return Registration("augmenter" if isinstance(self.miner, Augmenter) else "miner", self.miner.settings)

    def backlog(self, *, retry: bool = False) -> Backlog:
        """It reads the list of pending documents, or every mark where the list cannot be trusted."""
        name = self.miner.name
        backlog = Backlog(is_listed=pending_lists(self.store).get(name) == self.terms)
        on_list = listed(self.store, name)
        documents: Iterable[IRI] = self.among(on_list)
        backlog.gone.update(on_list.difference(documents))
        if retry or not backlog.is_listed:
            documents = self.documents()
            for urls in _in_groups(marked(self.store, name)):
                backlog.gone.update(set(urls) - self.among(urls))
        for document, mark, wanted in self.entries(documents):
            if mark is None or mark.input != wanted or (retry and mark.result == FAILED):
                backlog.pending.add(document)
            elif document in on_list:
                backlog.current.add(document)
        return backlog

    def changes(self, backlog: Backlog) -> set[IRI]:
        """What the miner must hear of: the pending documents, and the URLs that are gone."""
        return backlog.pending | set(filter(self._takes, backlog.gone))

    def entries(self, documents: Iterable[IRI]) -> Iterator[tuple[IRI, Mark | None, str]]:
        """Each document with its mark, and the INPUT that is up to date."""
        for group in _in_groups(documents):
            own, *upstream = (read_marks(self.store, name, group) for name in (self.miner.name, *self.terms.needs))
            for document in group:
                yield document, own.get(document), self.input(marks.get(document, STALE).result for marks in upstream)

    def input(self, results: Iterable[str]) -> str:
        """The INPUT of a mark, given the RESULT of each needed miner."""
        return short_digest(self.signature, *results)

    def documents(self) -> Iterator[IRI]:
        """All that is the miner's to mine."""
        return (row["doc"] for row in chain.from_iterable(self.store.select(_OF_CLASS % c) for c in self._classes))

    def has_more_than(self, count: int) -> bool:
        return sum(count_up_to(self.store, count + 1, name) for name in self._classes) > count

    def among(self, urls: Iterable[IRI]) -> set[IRI]:
        """Those of the URLs that are the miner's to mine."""
        groups = _in_groups(filter(self._takes, urls))
        return {row["doc"] for group in groups for row in self.store.select(_DESCRIBED, doc=group)}

    @property
    def _classes(self) -> tuple[str, ...]:
        return ("kb:Document", "kb:Version") if self.miner.mines_versions else ("kb:Document",)

    def _takes(self, url: str) -> bool:
        return self.miner.mines_versions or not is_version(url)


def _in_groups(urls: Iterable[IRI]) -> Iterator[list[IRI]]:
    rest = iter(urls)
    while group := list(islice(rest, _AT_ONCE)):
        yield group


def short_digest(*parts: object) -> str:
    return digest(*parts)[:16]


@contextmanager
def blamed_on(miner: Miner) -> Iterator[None]:
    """Turns a fault in a miner's own code, outside any one document, into a message that names the miner."""
    try:
        yield
    except Error:
        raise
    except Exception as error:
        raise Error(f"the miner {miner.name} failed: {type(error).__name__}: {error}") from error
