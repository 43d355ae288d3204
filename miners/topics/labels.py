"""The documents that the user has labelled, in a CSV file or by a SPARQL query."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ingest.encoding import decode
from ingest.urls import canonical
from miners.base import Reader
from miners.shared.documents import stored
from miners.shared.links import routes
from miners.topics.sheet import Labelled, read_sheet
from ontology.errors import Error, QueryError
from ontology.values import IRI

_OWN_RESULTS = re.compile(r"(?:kb:|urn:webcat:ns#)topic|graph:topics\b")
_BLANKS = re.compile(r"[\s\x00-\x1f\u200b\ufeff]+")


class Labels(NamedTuple):
    by_document: dict[IRI, str]
    not_stored: list[str]
    """Where a label is given to a URL that is no document."""


def from_file(store: Reader, path: Path) -> Labels:
    return _gathered(read_sheet(path, partial(_documents, store, path.absolute().parent)), str(path))


def from_query(store: Reader, query: str) -> Labels:
    """The labels from a SELECT of `?doc` and `?label`, given as text or as a file's path."""
    if "{" not in query:
        try:
            query = decode(Path(query).expanduser().read_bytes())
        except RuntimeError:
            raise Error(f"topics.query names a home folder that does not exist: {query}") from None
        except OSError as error:
            raise Error(f"topics.query is no SELECT, and no file to read: {query}: {error.strerror}") from None
    if _OWN_RESULTS.search(query):
        raise Error("topics.query reads the miner's own results, which would change it on every run")
    try:
        rows = [row for row in store.select(query) if "doc" in row and str(row.get("label", "")).strip()]
    except QueryError as error:
        raise QueryError(f"topics.query: {error}") from None
    if not rows:
        raise Error("topics.query gives no row with both ?doc and ?label")
    pairs = sorted({(str(r["doc"]), r["label"] if isinstance(r["label"], IRI) else str(r["label"])) for r in rows})
    documents = _documents(store, Path.cwd(), {url for url, _ in pairs})
    return _gathered([Labelled(url, documents.get(url), label) for url, label in pairs], "topics.query")


def _documents(store: Reader, folder: Path, names: Set[str]) -> dict[str, IRI]:
    """The stored document that each name stands for, if any, through redirects."""
    urls = {name: list(_readings(name, folder)) for name in names if "." in name or "/" in name}
    route = routes(store, {url for readings in urls.values() for url in readings})
    known = stored(store, {url for steps in route.values() for url in steps})
    found = {
        name: [step for url in readings for step in route[url] if step in known] for name, readings in urls.items()
    }
    return {name: documents[0] for name, documents in found.items() if documents}


def _readings(name: str, folder: Path) -> Iterator[IRI]:
    """The URLs that a name may stand for: it may lack its scheme, or be the path of a file."""
    spellings = [name] if "://" in name else [name, f"https://{name}", f"http://{name}", (folder / name).as_uri()]
    return map(IRI, filter(None, map(canonical, spellings)))


def _gathered(rows: list[Labelled], source: str) -> Labels:
    """Each document's label, with those that differ only in case or spacing merged into the commonest spelling."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    first: dict[IRI, Labelled] = {}
    for row in rows:
        if row.document:
            label = _tidy(row.label)
            spellings[label.casefold()][label] += 1
            earlier = first.setdefault(row.document, row._replace(label=label))
            if earlier.label.casefold() != label.casefold():
                raise Error(
                    f"{source}: {row.where} is labelled {label!r}, but {earlier.where} {earlier.label!r}; "
                    "give each document one label"
                )
    usual = {key: max(sorted(counts), key=counts.__getitem__) for key, counts in spellings.items()}
    by_document = {document: usual[first[document].label.casefold()] for document in sorted(first)}
    return Labels(by_document, [row.where for row in rows if not row.document])


def _tidy(label: str) -> str:
    return label if isinstance(label, IRI) else unicodedata.normalize("NFC", _BLANKS.sub(" ", label).strip())
