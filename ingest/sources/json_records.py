"""The objects in JSON Lines or in a JSON array."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import IO, cast

from ingest.limits import Limits
from ingest.sources import headings
from ingest.sources.compression import GZIPPED
from ingest.sources.lines import SURROGATE, as_text, read_lines
from ingest.sources.tables import Record
from ontology.errors import DocumentError

_NAME = re.compile(r"\.(?:jsonl|ndjson)(?:\.gz)?(?:\Z|\?)", re.IGNORECASE)
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)(?:"(\s*:)?)?|[\[\]{}]')
_ARRAY = re.compile(r"\s*\[\s*\{")
_BETWEEN = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)
_BLOCK = 1 << 18


def has_extension(name: str) -> bool:
    """Whether a path or a URL is named as JSON Lines."""
    return bool(_NAME.search(name))


def starts_with_record(head: bytes, chosen: Mapping[str, str]) -> bool:
    """Whether a file's first line is an object with a text, and either has a URL or is followed by another."""
    line, _, rest = _decoded(head).lstrip().partition("\n")
    keys, depth = [], 0
    for token in _TOKEN.finditer(line if line.startswith("{") else ""):  # it may be too long to be seen whole
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[2] and depth == 1:
            keys.append(token[1])
    fields = headings.match(keys, chosen)
    is_one_of_many = depth == 0 and rest.lstrip().startswith("{")
    is_addressed = bool(chosen or ("url" in keys and {"text", "html"} & set(keys)))
    is_record = is_one_of_many or (is_addressed and (depth == 0 or not rest))
    return is_record and headings.has_text(fields) and "@context" not in keys


def starts_with_array(head: bytes) -> bool:
    """Whether a file starts with an array of objects that is not JSON-LD."""
    text = _decoded(head)
    return bool(_ARRAY.match(text)) and not re.search(r'"@(?:context|id)"\s*:', text)


def holds_records(head: bytes, name: str) -> bool:
    """Whether a file that is named as JSON has a list of objects with a text somewhere in its start."""
    _, bracket, rest = re.sub(r"\[\s*\{", "[{", _decoded(head) if name.endswith(".json") else "").partition("[{")
    return bool(bracket) and headings.has_text(headings.match(re.findall(r'"([\w ]{1,20})"\s*:', rest[:2000]), {}))


def _decoded(head: bytes) -> str:
    return head.decode(json.detect_encoding(head), "replace")


def _encoding(file: IO[bytes]) -> str:
    file.seek(0)
    return json.detect_encoding(file.read(4))


def read_json_lines(file: IO[bytes], limits: Limits) -> Iterator[Record]:
    """The object on each line of a file, gzipped or not."""
    file.seek(0)
    is_gzipped = file.read(len(GZIPPED.magic)) == GZIPPED.magic
    file.seek(0)
    plain = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_gzipped else file
    number = 0
    try:
        for number, line in enumerate(read_lines(plain, _encoding(plain), limits.size), 1):
            try:
                limits.check_size(len(line))
                if line.strip():
                    yield f"line {number}", _object(_parsed(line), line)
            except DocumentError as error:
                yield f"line {number}", error
    except (EOFError, UnicodeError) as error:
        yield f"line {number + 1}", DocumentError("truncated", str(error))
    except (gzip.BadGzipFile, zlib.error) as error:
        yield f"line {number + 1}", DocumentError("corrupt", f"bad gzip data: {error}")


def _parsed(line: str) -> object:
    try:
        return _DECODER.decode(line)
    except RecursionError:
        raise DocumentError("too deep", "the line is nested too deeply to be read") from None
    except ValueError as error:
        reason = f"{error.msg} (column {error.colno})" if isinstance(error, json.JSONDecodeError) else error
        advice = "write one whole object on each line, with no brackets around them and no commas between"
        raise DocumentError("corrupt", f"not JSON: {reason}; {advice}") from None


def _object(value: object, source: str) -> dict[str, object] | DocumentError:
    if SURROGATE.search(source):
        return DocumentError("corrupt", "it is not UTF-8, perhaps Windows-1252; save the file as UTF-8")
    return value if isinstance(value, dict) else DocumentError("invalid record", "each record must be one object")


def read_array(file: IO[bytes], limits: Limits) -> Iterator[Record]:
    """The items of an array, of which only a few are in memory at a time."""
    number = 1
    try:
        with as_text(file, _encoding(file)) as text:
            for value, source in _items(text, limits):
                yield f"item {number}", _object(value, source)
                number += 1
    except DocumentError as error:
        yield f"item {number}", error
    except RecursionError:
        yield f"item {number}", DocumentError("too deep", "it is nested too deeply, and ends the reading")
    except ValueError as error:
        reason = error.msg if isinstance(error, json.JSONDecodeError) else error
        yield f"item {number}", DocumentError("corrupt", f"not JSON: {reason}; nothing after it is read")


def _items(text: IO[str], limits: Limits) -> Iterator[tuple[object, str]]:
    held = text.read(_BLOCK)
    start = held.index("[") + 1
    while True:
        start = cast(re.Match[str], _BETWEEN.match(held, start)).end()
        if held.startswith("]", start):
            if (held[start + 1 :] + text.read(_BLOCK)).strip():
                raise ValueError("more follows the end of the array")
            return
        try:
            value, end = _DECODER.raw_decode(held, start)
        except json.JSONDecodeError as error:
            is_cut = error.msg.startswith("Unterminated") or len(held) - error.pos < len("\\ud83d\\ude00")
            limits.check_size(len(held) - start if is_cut else 0)
            if not (is_cut and (more := text.read(max(_BLOCK, len(held) - start)))):
                raise
            held, start = held[start:] + more, 0
        else:
            yield value, held[start:end]
            start = end
