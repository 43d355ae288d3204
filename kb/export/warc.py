"""A subset as a web archive: the original records of some URLs, copied from the archives that hold them."""

import gzip
import logging
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import IO

from ingest.sources import archives
from ingest.sources.copying import as_warc, new_record
from ingest.urls import canonical, printable
from kb.results.captures import WarcReport
from kb.store.base import Store
from kb.store.captures.originals import READING_BACK
from kb.store.captures.records import Record, read_records
from kb.store.captures.revisits import find_originals, names_of, references
from miners.shared.documents import stored
from ontology.errors import DocumentError, Error
from ontology.values import IRI

_log = logging.getLogger("kb")

_URLS_AT_ONCE = 2000
_NOT_ARCHIVED = "it came from no WARC or ARC file"

Response = tuple[object, ...]
"""What the records of one response share, in whichever archives and collections they are."""


def write_warc(
    store: Store,
    urls: Iterable[IRI],
    output: IO[bytes],
    *,
    captures: Container[IRI] | None = None,
    compress: bool = True,
) -> WarcReport:
    """Write the records of these documents or versions, or those that are in `captures`, and their revisits' originals.

    Each document that gets no record is a warning. Raises `Error` if there is no record at all.
    """
    copier = _Copier(output, compress=compress)
    ordered = sorted({IRI(url.partition("#")[0]) for url in urls})
    documents, left_out, missing = 0, 0, {}
    for start in range(0, len(ordered), _URLS_AT_ONCE):
        histories = read_records(store, ordered[start : start + _URLS_AT_ONCE])
        found = find_originals(store, [record for records in histories.values() for record in records])
        chosen = {
            url: [one for one in records if not one.is_void and (captures is None or one.iri in captures)]
            for url, records in histories.items()
        }
        reasons = copier.copy([one for records in chosen.values() for one in records], found, histories)
        described = stored(store, chosen)
        for url, records in sorted(chosen.items()):
            pages = [one for one in records if one.kind == "content" or one.iri in found]
            if url in described and pages and all(one.iri in reasons for one in pages):
                missing[str(url)] = reasons[max(pages, key=lambda one: one.rank).iri]
                _log.warning("no record of %s: %s", printable(url), missing[url])
            else:
                documents += url in described and bool(pages)
                left_out += len({_response(one) for one in records if one.iri in reasons})
    if not copier.written:
        raise Error(f"nothing was written: none of the {len(ordered):,} selected has a record in a web archive")
    return WarcReport(len(copier.written), documents, missing, left_out)


def _response(record: Record) -> Response:
    return record.url, record.time, record.digest, record.record_id


class _Copier:
    """Writes each response once, and an original before its revisits."""

    def __init__(self, output: IO[bytes], *, compress: bool) -> None:
        self.written: set[Response] = set()
        self._output = output
        self._compress = compress

    def copy(
        self, records: Sequence[Record], found: dict[IRI, list[Record]], histories: dict[IRI, list[Record]]
    ) -> dict[IRI, str]:
        """Returns why each record that is not written, or lacks its original, is not."""
        copies = defaultdict(list)
        for record in (one for history in histories.values() for one in history):
            copies[_response(record)].append(record)
        # Without its request, the answer to a POST would pass for the page.
        reasons = {one.iri: one.flaw for one in records if one.flaw and one.flaw.startswith("answer to")}
        plain = {one.iri: copies[_response(one)] for one in records if one.iri not in found and one.iri not in reasons}
        originals = {one.iri: _named_first(one, found[one.iri]) for one in records if one.iri in found}
        reasons |= {
            iri: "the original of its revisit is not in the store" for iri, some in originals.items() if not some
        }
        reasons |= self._copy_one_of_each(plain | {iri: some for iri, some in originals.items() if some})
        revisits = {one.iri: copies[_response(one)] for one in records if one.iri in found and one.iri not in reasons}
        return reasons | self._copy_one_of_each(revisits)

    def _copy_one_of_each(self, wanted: dict[IRI, list[Record]]) -> dict[IRI, str]:
        """Write the first of each list that can be read, in the order of the archives. Returns why none could be."""
        reasons = dict.fromkeys(wanted, _NOT_ARCHIVED)
        waiting = {iri: [one for one in some if one.archive and one.offset is not None] for iri, some in wanted.items()}
        while waiting := {iri: some for iri, some in waiting.items() if some and iri in reasons}:
            places = defaultdict(list)
            for iri, some in waiting.items():
                record = some.pop(0)
                places[record.archive or "", record.offset or 0].append((iri, record))
            for (archive, offset), here in sorted(places.items()):
                reason = self._copy_from(archive, offset, [record for _, record in here])
                for iri, record in here:
                    if _response(record) in self.written:
                        del reasons[iri]
                    else:
                        reasons[iri] = reason
        return reasons

    def _copy_from(self, archive: str, offset: int, records: list[Record]) -> str:
        """Write the records at one offset: many, where they were compressed as one. Returns why any may be missing."""
        wanted = {_response(record) for record in records} - self.written
        try:
            for response, data in _read(archive, offset) if wanted else ():
                for match in {response, (*response[:-1], None)} & wanted:  # version 1 of the parser kept no identifiers
                    if match not in self.written:
                        self._write(data)
                        self.written.add(match)
        except DocumentError as error:
            return error.detail
        return f"{archive} has no such record; {archives.MOVED}"

    def _write(self, record: bytes) -> None:
        for data in (record,) if self.written else (_warcinfo(), record):
            self._output.write(gzip.compress(data, 6, mtime=0) if self._compress else data)


def _read(archive: str, offset: int) -> Iterator[tuple[Response, bytes]]:
    for record, capture in archives.records_at(archive, offset, READING_BACK):
        yield (canonical(capture.url), capture.date, capture.digest, capture.record_id), as_warc(record)


def _named_first(revisit: Record, originals: list[Record]) -> list[Record]:
    """Other captures have the same bytes, but a reader of the archive looks for the one that the revisit names."""
    return sorted(originals, key=lambda original: -len(set(references(revisit)) & set(names_of(original))))


def _warcinfo() -> bytes:
    fields = {"WARC-Type": "warcinfo", "WARC-Date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
    about = f"software: webcat-kb/{version('webcat-kb')}\r\ndescription: records selected from other archives\r\n"
    return new_record(fields | {"Content-Type": "application/warc-fields"}, about.encode())
