"""The names of files in a folder, or in a ZIP or tar file: which are hidden, and the addresses of the rest."""

import os
from collections.abc import Iterator
from unicodedata import normalize
from urllib.parse import quote

from ingest.capture import Capture

_INDEX_PAGES = ("index.html", "index.htm")


def is_hidden(name: str) -> bool:
    """Dot files, and what Windows, Office and macOS leave beside documents."""
    return name.startswith((".", "~$")) or name in ("Thumbs.db", "desktop.ini", "__MACOSX")


def escape(path: str, *, is_web: bool) -> str:
    """A path as links spell it. On the web its accents are composed, however the file system keeps them."""
    return quote(os.fsencode(normalize("NFC", path) if is_web else path), safe="/!$&'()*+,;=:@")


def index_redirect(url: str, indexed: set[str]) -> Iterator[Capture]:
    """A server answers for a folder with its first index page, so links to the folder must lead to that."""
    folder, _, name = url.rpartition("/")
    if name.lower() in _INDEX_PAGES and folder not in indexed:
        indexed.add(folder)
        yield Capture(folder + "/", kind="redirect", headers={"location": url})
