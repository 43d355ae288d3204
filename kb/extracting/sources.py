"""The sources of an extraction: those that are named, those in lists of paths, and the archives in a folder."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from ingest.encoding import decode
from ingest.limits import Limits
from ingest.sources import files, is_url
from ingest.sources.archives import is_archive_name
from ingest.urls import printable
from ontology.errors import DocumentError, Error

_LIST = re.compile(r"(?:^|[./_-])paths(?: ?\(\d+\))?(?:\.txt)?(?:\.gz)?\Z", re.IGNORECASE)
_TEXT = re.compile(r"\.(?:txt|lst|list)(?:\.gz)?\Z", re.IGNORECASE)
"""Such a file is a list if its first path is an archive's."""


def expand(source: str, root: str | None, limits: Limits) -> list[str]:
    """The URLs or absolute paths that a source stands for. Raises `Error` if it is a list that cannot be read."""
    if source == "-":
        raise Error("a worker cannot read this command's input: name a file")
    if not is_url(source):
        source = str(Path(unquote(urlsplit(source).path) if source.startswith("file:/") else source).resolve())
        if Path(source).is_dir():
            found = list(files.walk(Path(source)))
            return list(map(str, found)) if found and all(_is_archive(str(path)) for path in found) else [source]
    name = _path_of(source)
    if not (_LIST.search(name) or _TEXT.search(name)):
        return [source]
    paths = list(_lines(source, limits))
    if not (_LIST.search(name) or (paths and _is_archive(paths[0]))):
        return [source]
    if not paths:
        raise Error("the list has no paths")
    return [_located(path, source, root) for path in paths]


def _path_of(source: str) -> str:
    return source.partition("?")[0] if is_url(source) else source


def _is_archive(source: str) -> bool:
    return is_archive_name(name := _path_of(source)) or name.lower().endswith(".wacz")


def _lines(source: str, limits: Limits) -> Iterator[str]:
    try:
        if is_url(source):
            from ingest.sources.web import fetch

            data = fetch(source, limits)
        else:
            limits.check_size(Path(source).stat().st_size)
            data = Path(source).read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(limits.decompressed + 1)
            limits.check_decompressed(len(data))
    except (OSError, EOFError, zlib.error) as error:
        raise DocumentError("unreadable", getattr(error, "strerror", None) or str(error)) from None
    return (line for line in map(str.strip, decode(data).splitlines()) if line and not line.startswith("#"))


def _located(path: str, listing: str, root: str | None) -> str:
    """Where a list's path leads. Common Crawl's start above the list: crawl-data/X/warc.paths.gz has crawl-data/X/…."""
    if is_url(path):
        return path
    if is_url(root or listing):
        base = root.removesuffix("/") + "/" if root else listing
        folders = urlsplit(base).path.split("/")[:-1]
        if not root and (first := path.partition("/")[0]) in folders[1:]:
            base = urljoin(base, "../" * (folders[::-1].index(first) + 1))
        return urljoin(base, "./" + path.lstrip("/"))
    if is_url(listing) and root:  # a server's list names no file of ours outside the root
        path = os.path.normpath("/" + path).lstrip("/")
    folders_here = [Path(root)] if root else [*Path(listing).parents, Path.cwd()]
    if "\0" in path:
        raise Error(f"this is no list of paths: it has the line {printable(path)[:80]!r}")
    candidates = [folder / path for folder in folders_here]
    return str(next(filter(os.path.exists, candidates), candidates[0]).resolve())
