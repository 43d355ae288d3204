"""JSON Lines of {"url": ..., "text": ...} or {"url": ..., "html": ...}, each with an optional "date"."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import IO, cast

from ingest.capture import Capture, Unreadable, is_future, read_time
from ingest.sources.compression import GZIPPED
from ingest.sources.reading import Reading
from ontology.errors import DocumentError

_NAME = re.compile(r"\.(?:jsonl|ndjson)(?:\.gz)?(?:\Z|\?)", re.IGNORECASE)
# An object whose text comes before any nested value. The line may be too long to be seen whole.
_RECORD = re.compile(r'\{\s*(?:"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*+"|[\w.+-]++)\s*,\s*)*"(?:text|html)"\s*:\s*"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_HELD = 10_000
"""So many bad lines at the start of a file are each reported, if a good one follows."""
_TYPES = {"html": "text/html", "text": "text/plain"}


def has_extension(name: str) -> bool:
    """Whether a path or a URL is named as JSON Lines."""
    return bool(_NAME.search(name))


def starts_with_record(head: bytes) -> bool:
    """Whether a file starts with one of our records."""
    line = head.decode(json.detect_encoding(head), "replace").lstrip().partition("\n")[0]
    return bool(_RECORD.match(line)) and '"url"' in line and '"@context"' not in line


def read(file: IO[bytes], name: str, reading: Reading) -> Iterator[Capture | Unreadable]:
    """A capture for each line. A bad line is reported by its number, and a file with no good line only once."""
    records = _records(file, name, reading)
    held: list[Unreadable] = []
    bad = 0
    for record in records:
        if isinstance(record, Capture):
            yield from held
            if bad > len(held):
                yield Unreadable(name, "invalid record", f"{bad - len(held):,} more bad lines follow {held[-1].where}")
            yield record
            yield from records
            return
        bad += 1
        if bad <= _MOST_HELD:
            held.append(record)
    if bad > 1:
        first = f"{held[0].where.rpartition(', ')[2]}: {held[0].detail}"
        yield Unreadable(name, held[0].cause, f"none of its {bad:,} lines can be used; {first}")
    else:
        yield from held


def _records(file: IO[bytes], name: str, reading: Reading) -> Iterator[Capture | Unreadable]:
    number = 0
    try:
        for number, line in enumerate(_lines(file, reading.limits.size), 1):
            try:
                reading.limits.check_size(len(line))
                if line.strip():
                    capture = _capture(line.removeprefix("\ufeff"))
                    yield reading.addresses.claim(capture, f"{name}, line {number}", capture.url.partition("#")[2])
            except DocumentError as error:
                yield Unreadable(f"{name}, line {number}", error.cause, error.detail)
    except (EOFError, UnicodeError) as error:
        yield Unreadable(f"{name}, line {number + 1}", "truncated", str(error))
    except (gzip.BadGzipFile, zlib.error) as error:
        yield Unreadable(f"{name}, line {number + 1}", "corrupt", f"bad gzip data: {error}")


def _lines(file: IO[bytes], longest: int) -> Iterator[str]:
    """Each line, cut off just past `longest`. A byte that is not UTF-8 is kept as a surrogate."""
    gzipped = file.read(len(GZIPPED.magic)) == GZIPPED.magic
    file.seek(0)
    plain = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if gzipped else file
    encoding = json.detect_encoding(plain.read(4))
    plain.seek(0)
    with io.TextIOWrapper(plain, encoding, "surrogateescape") as text:
        while line := text.readline(longest + 1):
            yield line
            while line and not line.endswith("\n"):
                line = text.readline(1 << 20)


def _capture(line: str) -> Capture:
    if _SURROGATE.search(line):
        raise DocumentError("corrupt", "the line is not UTF-8, perhaps Windows-1252; save the file as UTF-8")
    try:
        record = json.loads(line, strict=False)
    except RecursionError:
        raise DocumentError("too deep", "the line is nested too deeply to be read") from None
    except ValueError as error:
        reason = f"{error.msg} (column {error.colno})" if isinstance(error, json.JSONDecodeError) else error
        advice = "write one whole object on each line, with no brackets around them and no commas between"
        raise DocumentError("corrupt", f"not JSON: {reason}; {advice}") from None
    if not isinstance(record, dict) or not isinstance(record.get("url"), str):
        raise DocumentError("invalid record", 'each line must be one object with a "url"')
    keys = [key for key in _TYPES if isinstance(record.get(key), str)]
    if not keys:
        raise DocumentError("invalid record", 'it has neither "text" nor "html"')
    key = next((key for key in keys if record[key]), keys[-1])
    url, text = (_SURROGATE.sub("\ufffd", record[field]) for field in ("url", key))
    return Capture(url.strip(), text.encode(), date=_date(record.get("date")), media_type=_TYPES[key])


def _date(value: object) -> datetime | None:
    if value is None or value == "":
        return None
    text = str(value).strip()
    try:
        date = read_time(text)
    except (ValueError, OverflowError):
        detail = f'its "date" is {text[:40]!r}; write it like 2026-09-14 or 2026-09-14T08:30:00Z'
        raise DocumentError("invalid record", detail) from None
    if is_future(date):
        raise DocumentError(
            "future date", f'its "date", {text[:40]}, has not come yet, and would outrank any correction'
        )
    return date
